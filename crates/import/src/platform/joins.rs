//! Finds the columns that belong together, by the pattern of their headers.

use std::sync::LazyLock;

use regex::Regex;

use super::{ColumnRole, EntryMode, Heading, Title, kobo, split_part};
use crate::{
    spelling::{is_none_option, is_other, key, pattern, tidy},
    table::{Cells, Table},
};

pub(super) const DASH: &str = " - ";
/// Two headers may share a shorter text by chance.
const MIN_SHARED_STEM_BYTES: usize = 9;
/// The header of an empty column can be an option only if it is shorter than this.
const MAX_OPTION_BYTES: usize = 60;

/// Puts such columns in blocks.
pub(super) fn join_columns(headings: &mut [Heading], table: &Table) {
    static UNNAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:column ?\d+|unnamed: \d+|\.\.\.\d+|x\.\d+|)$"));
    kobo::join_options(headings, table);
    for heading in headings.iter_mut() {
        if heading.role == ColumnRole::Answer && heading.block.is_none() {
            join_by_name(heading);
        }
    }
    for column in 1..headings.len() {
        let Ok([earlier, heading]) = headings.get_disjoint_mut([column - 1, column]) else {
            continue;
        };
        if earlier.role != ColumnRole::Answer || heading.role != ColumnRole::Answer {
            continue;
        }
        let before = &table.columns[column - 1];
        let cells = &table.columns[column];
        let is_option = |cells: &Cells| cells.tally(2).len() <= 1;
        if UNNAMED.is_match(&heading.name)
            && is_option(before)
            && earlier.entry != EntryMode::WriteIn
        {
            heading.follow(earlier, column);
            earlier.is_unnamed = earlier.part.is_empty();
            heading.is_unnamed = true;
        } else if heading.name == earlier.name && is_write_in_for(&heading.name, earlier) {
            // The previous column holds the tick for "Other", and this one holds what was typed.
            heading.entry = EntryMode::Typed;
        } else if heading.entry != EntryMode::Tick && is_write_in_for(&heading.name, earlier) {
            heading.follow(earlier, column);
            heading.entry = if is_option(cells) { EntryMode::Unknown } else { EntryMode::WriteIn };
        } else if heading.entry == EntryMode::Tick
            && heading
                .block
                .as_ref()
                .is_some_and(|block| block.key.split('\0').next() == Some(&earlier.name))
        {
            // Before the columns of the options, KoBo has one that repeats the ticks, joined by
            // spaces.
            earlier.role = ColumnRole::Metadata;
        } else if let Some(stem) = shared_stem(earlier, heading)
            && !cells.values().next().is_some_and(|cell| is_whole_option(cell, &stem))
        {
            for own in [earlier, heading] {
                let after = own.name.strip_prefix(&stem).and_then(|rest| rest.strip_prefix(DASH));
                let before = || own.name.strip_suffix(&stem)?.strip_suffix(':');
                own.part = tidy(after.or_else(before).unwrap_or_default());
                own.join(&stem, Title::text(&stem));
            }
        }
    }
    join_own_labels(headings, table);
}

/// Adds a column to a block if its name is like `Question [Row]` or `question_1`.
fn join_by_name(heading: &mut Heading) {
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(\S*?[^\s_.])(?:_+|\.)\d{1,4}$"));
    let name = heading.name.clone();
    if let Some((stem, part)) = split_part(&name) {
        heading.part = tidy(part);
        heading.join(stem, Title::text(stem));
    } else if let Some(stem) = NUMBERED.captures(&name).and_then(|found| found.get(1)) {
        heading.join(stem.as_str(), Title::coded(stem.as_str(), stem.as_str()));
    }
}

/// The question that two headers share. Flattening two header rows into one gives `Question - Part`,
/// and Alchemer writes `Part:Question`.
fn shared_stem(earlier: &Heading, heading: &Heading) -> Option<String> {
    let (first, second) = (&earlier.name, &heading.name);
    let before_colon = first.match_indices(':').map(|(at, _)| &first[at..]);
    let before_colon = before_colon.filter(|end| second.ends_with(end)).map(|end| &end[1..]);
    let after_dash = first.rmatch_indices(DASH).map(|(at, _)| &first[..at]).filter(|stem| {
        heading.block.is_none()
            && second.strip_prefix(stem).is_some_and(|rest| rest.starts_with(DASH))
    });
    let is_question = |stem: &&str| {
        earlier.block.as_ref().is_none_or(|block| block.key == *stem)
            && (stem.len() >= MIN_SHARED_STEM_BYTES || stem.ends_with('?'))
    };
    before_colon.chain(after_dash).find(is_question).map(str::to_owned)
}

/// Whether a tick repeats the end of a supposed question, which is then the start of an option.
fn is_whole_option(cell: &str, stem: &str) -> bool {
    cell.split_once(DASH).is_some_and(|(start, _)| stem.ends_with(start))
}

fn is_write_in_for(name: &str, earlier: &Heading) -> bool {
    let stem = earlier.block.as_ref().map_or(&earlier.name, |block| &block.key);
    name.strip_prefix(stem.as_str())
        .is_some_and(|rest| rest.starts_with(['_', '-', ' ', '.']) && is_other(rest))
}

/// Joins neighbouring columns whose cells repeat their header. They are the options of a question
/// whose text is not in the file.
fn join_own_labels(headings: &mut [Heading], table: &Table) {
    let is_option: Vec<bool> =
        headings.iter().zip(&table.columns).map(|(h, cells)| repeats_header(h, cells)).collect();
    // "None" is the last option, unless it is the first.
    let is_last = |at: usize| at > 0 && is_option[at - 1] && is_none_option(&headings[at].name);
    let columns: Vec<usize> = (0..headings.len()).collect();
    let ends_list = Vec::from_iter(columns.iter().map(|&at| is_last(at)));
    for run in columns.chunk_by(|&a, &b| is_option[a] && is_option[b] && !ends_list[a]) {
        let has_ticks = run.iter().any(|&column| table.columns[column].values().next().is_some());
        if run.len() > 1 && has_ticks {
            let names: Vec<_> = run.iter().map(|&column| headings[column].name.as_str()).collect();
            let title = Title::of_options(&names);
            for &column in run {
                let heading = &mut headings[column];
                heading.part = heading.title.text.clone();
                heading.entry = EntryMode::Tick;
                heading.join(format!("\0{}", run[0]), title.clone());
            }
            if let Some(next) =
                headings.get_mut(run[0] + run.len()).filter(|next| is_other(&next.name))
            {
                (next.part, next.entry) = (next.name.clone(), EntryMode::WriteIn);
                next.join(format!("\0{}", run[0]), title);
            }
        }
    }
}

/// Whether every cell repeats the header. An empty column counts if its header reads as an option.
fn repeats_header(heading: &Heading, cells: &Cells) -> bool {
    let name = &heading.name;
    let reads_as_option =
        || name.len() < MAX_OPTION_BYTES && !name.ends_with(['?', ':']) && !is_other(name);
    heading.role == ColumnRole::Answer
        && heading.block.is_none()
        && cells.values().all(|cell| key(cell) == key(name))
        && (cells.values().next().is_some() || reads_as_option())
}
