//! Typeform: Markdown in the headers, a column an option, and metadata at the end.

use std::sync::LazyLock;

use regex::Regex;

use super::{Entry, Heading, Label, Role, Title, plain, with_part};
use crate::{
    spelling::{is_other, pattern},
    table::{Row, Table},
};

pub(super) fn is_header(row: &Row) -> bool {
    let has = |name: &str| row.iter().any(|header| header == name);
    has("Network ID")
        || has("Submit Date (UTC)")
        || row.len() > 1 && row.last().is_some_and(|last| last == "Token")
}

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let mut headings: Vec<Heading> = table.header[0].iter().map(|name| heading(name)).collect();
    plain::join_columns(&mut headings, table);
    for (column, cells) in table.columns.iter().enumerate() {
        if let Ok([earlier, heading]) = headings.get_disjoint_mut([column.wrapping_sub(1), column])
            && earlier.role == Role::Answer
            && is_other(&heading.name)
        {
            heading.follow(earlier, column);
            (heading.part, heading.entry) = (heading.name.clone(), Entry::WriteIn);
            heading.title.text = with_part(&earlier.title.text, &heading.part);
        } else if cells.values().next().is_some()
            && cells.values().all(|cell| cell == "0" || cell == "1")
        {
            let label = |(cell, text): (&str, &str)| Label {
                cell: cell.into(),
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
    let role = match name {
        "#" | "Token" => Role::Id,
        "Start Date (UTC)" => Role::Started,
        "Submit Date (UTC)" | "Submitted At" => Role::Submitted,
        "Response Type" => Role::Completed,
        "Network ID" => Role::Identifier,
        "Stage Date (UTC)" | "Tags" | "Ending" => Role::Metadata,
        _ => Role::Answer,
    };
    Heading {
        role,
        title: Title::text(&MARKDOWN.replace_all(name, "$1$2$3")),
        ..Heading::new(name)
    }
}
