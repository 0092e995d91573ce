//! Typeform: Markdown in the headers, one column per option, and metadata at the end.

use std::sync::LazyLock;

use regex::Regex;

use super::{ColumnRole, EntryMode, Heading, Title, ValueLabel, joins, with_part};
use crate::{
    spelling::{is_other, pattern},
    table::{Row, Table},
};

pub(super) fn is_header(row: &Row) -> bool {
    let has = |name: &str| row.iter().any(|header| header.eq_ignore_ascii_case(name));
    has("Network ID")
        || ["Start", "Stage", "Submit"].iter().any(|step| has(&format!("{step} Date (UTC)")))
        || row.len() > 1 && row.last().is_some_and(|last| last == "Token")
}

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let mut headings: Vec<Heading> = table.header[0].iter().map(|name| heading(name)).collect();
    joins::join_columns(&mut headings, table);
    for (column, cells) in table.columns.iter().enumerate() {
        if let Ok([earlier, heading]) = headings.get_disjoint_mut([column.wrapping_sub(1), column])
            && earlier.role == ColumnRole::Answer
            && is_other(&heading.name)
        {
            heading.follow(earlier, column);
            heading.part = heading.name.clone();
            heading.entry = EntryMode::WriteIn;
            heading.title.text = with_part(&earlier.title.text, &heading.part);
        } else if cells.is_binary() {
            let cell_for =
                |digit| cells.values().find(|cell| cell.starts_with(digit)).unwrap_or(digit);
            let label = |(cell, text): (&'static str, &str)| ValueLabel {
                cell: cell_for(cell).into(),
                text: text.into(),
                is_missing: false,
            };
            headings[column].labels = [("1", "Yes"), ("0", "No")].map(label).into();
        }
    }
    headings
}

fn heading(name: &str) -> Heading {
    static MARKDOWN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\[([^\]]*)\]\([^)\s]*\)|\*+([^*]+)\*+|\b_([^_]+)_\b|\{\{[^}]*\}\}")
    });
    let role = match name.to_ascii_lowercase().as_str() {
        "#" | "token" => ColumnRole::Id,
        "start date (utc)" => ColumnRole::Started,
        "submit date (utc)" | "submitted at" => ColumnRole::Submitted,
        "response type" => ColumnRole::Completed,
        "network id" => ColumnRole::Identifier,
        "stage date (utc)" | "tags" | "ending" => ColumnRole::Metadata,
        _ => ColumnRole::Answer,
    };
    Heading {
        role,
        title: Title::text(&MARKDOWN.replace_all(name, "$1$2$3")),
        ..Heading::new(name)
    }
}
