//! SurveyMonkey: a question in the first header row spans the options or grid rows in the second.

use super::{ColumnRole, EntryMode, Heading, Title, joins::DASH, plain, with_part};
use crate::{
    Format,
    spelling::{Vocabulary, is_other, tidy},
    table::{Row, Table, continues_question},
};

static RESPONDENT: Vocabulary = Vocabulary::new("respondent id, respondentid");
static IDENTIFIERS: Vocabulary = Vocabulary::new(
    "ip address, email address, first name, last name, lastname, custom data, custom data 1,
     custom 1",
);
static COLLECTOR: Vocabulary = Vocabulary::new("collector id, collectorid, collectornm");

const MIN_CODED_LISTS: usize = 5;
const MIN_CODED_PERCENT: usize = 90;

const PICKED: &str = "Response";
const TYPED: &str = "Open-Ended Response";

pub(super) fn header_height(rows: &[&Row]) -> Option<usize> {
    if has_two_header_rows(rows) {
        return Some(2);
    }
    (rows[0].iter().filter(|name| is_variable(name)).count() > 1).then_some(1)
}

fn has_two_header_rows(rows: &[&Row]) -> bool {
    let Some(second) = rows.get(1) else { return false };
    let is_mark = |cell: &String| cell == PICKED || cell == TYPED;
    let is_marked =
        second.iter().any(is_mark) && !rows.get(2).is_some_and(|row| row.iter().any(is_mark));
    // Owners delete and move the first columns, which have nothing in the second row.
    let pairs = || rows[0].iter().zip(*second);
    let is_spanned = pairs().any(|(question, part)| question.is_empty() && !part.is_empty());
    let has_id = pairs().any(|(name, part)| part.is_empty() && RESPONDENT.matches(name));
    has_id && (is_spanned || is_marked || second[0].is_empty())
        || is_marked && (is_spanned || second[0].is_empty() || is_mark(&second[0]))
}

/// Whether a header is a variable name such as `q0004_0001`.
fn is_variable(name: &str) -> bool {
    let digits = name.strip_prefix('q').unwrap_or_default();
    digits.len() == "0004_0001".len()
        && digits.starts_with('0')
        && digits.split('_').all(|part| part.len() == 4 && part.parse::<u16>().is_ok())
}

/// Describes the columns. Other platforms and hand-made files use the same two header rows.
pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let [questions, parts] = table.header.as_slice() else { return variable_headings(table) };
    // A cell that spanned both rows can be repeated in the second.
    let pairs = questions.iter().zip(parts);
    let parts: Vec<&str> =
        pairs.map(|(question, part)| if part == question { "" } else { part }).collect();
    let mut headings: Vec<Heading> = Vec::new();
    let mut first = 0;
    let mut stem = "";
    for (column, (question, &part)) in questions.iter().zip(&parts).enumerate() {
        let is_whole_question = part.is_empty() || part == PICKED || part == TYPED;
        if !continues_question(questions, column) || is_whole_question && !question.is_empty() {
            first = column;
            stem = question;
        }
        // In a hand-made header, a question that follows some ticks is not one of them.
        let is_tick = |at: usize| table.columns[at].values().all(|cell| cell == parts[at]);
        if question.is_empty()
            && part.ends_with('?')
            && !is_tick(column)
            && (stem.is_empty() || is_tick(first))
        {
            (first, stem) = (column + 1, "");
            headings.push(Heading::new(part));
            continue;
        }
        let (part, entry) = match part {
            PICKED => ("", EntryMode::Picked),
            TYPED => ("", EntryMode::Typed),
            _ if column > first && is_other(part) => (part, EntryMode::WriteIn),
            _ => (part, EntryMode::Unknown),
        };
        let mut heading =
            Heading { part: tidy(part), entry, ..Heading::new(&with_part(stem, part)) };
        if !parts[column].is_empty() {
            heading.join(first, Title::text(stem));
        } else if question.is_empty() {
            heading = Heading::new("");
        }
        heading.role = metadata_role(&heading, column);
        headings.push(heading);
    }
    split_matrices(&mut headings, table);
    if table.format == Format::SurveyMonkey {
        mark_zero_ticks(&mut headings, table);
    }
    mark_codes(&mut headings, table);
    plain::assign_roles(&mut headings, table);
    headings
}

/// Whether the export was made with expanded columns, in which no list has one column for its answer.
pub(super) fn is_expanded(table: &Table) -> bool {
    table.format == Format::SurveyMonkey
        && table
            .header
            .get(1)
            .is_some_and(|parts| !parts.iter().any(|part| part.eq_ignore_ascii_case(PICKED)))
}

/// Makes a question of each row of a matrix that has a column `Row - Option` for each of its cells.
fn split_matrices(headings: &mut [Heading], table: &Table) {
    let mut columns = Vec::from_iter(headings.iter_mut().zip(&table.columns));
    for block in columns.chunk_by_mut(|(a, _), (b, _)| a.block.is_some() && a.block == b.block) {
        let count = block.iter().take_while(|(own, _)| own.entry != EntryMode::WriteIn).count();
        let matrix = &mut block[..count];
        let parts = Vec::from_iter(matrix.iter().map(|(heading, _)| heading.part.clone()));
        let holds_ticks = || matrix.iter().all(|(_, cells)| cells.tally(2).len() <= 1);
        let Some(cells) = matrix_cells(&parts).filter(|_| holds_ticks()) else { continue };
        for ((heading, _), (row, option)) in matrix.iter_mut().zip(cells) {
            let Some(grid) = heading.block.take() else { continue };
            let title = Title::text(&with_part(&grid.title.text, row));
            heading.join(format!("{} {row}", grid.key), title);
            heading.part = option.to_owned();
        }
    }
}

/// The row and the option in each part, if all rows offer the same options.
fn matrix_cells(parts: &[String]) -> Option<Vec<(&str, &str)>> {
    let [first, second, ..] = parts else { return None };
    let mut rows = first.rmatch_indices(DASH).map(|(at, _)| &first[..at + DASH.len()]);
    let row = rows.find(|row| second.starts_with(row))?;
    let options = Vec::from_iter(parts.iter().map_while(|part| part.strip_prefix(row)));
    let cells = parts
        .iter()
        .zip(options.iter().cycle())
        .map(|(part, &option)| Some((part.strip_suffix(option)?.strip_suffix(DASH)?, option)));
    cells.collect()
}

/// In a numerical export, "Don't know" has the code 0. That is a tick if no other column of its
/// question has a 0.
fn mark_zero_ticks(headings: &mut [Heading], table: &Table) {
    let mut columns = Vec::from_iter(headings.iter_mut().zip(&table.columns));
    for block in columns.chunk_by_mut(|(a, _), (b, _)| a.block.is_some() && a.block == b.block) {
        if block.len() < 2 {
            continue;
        }
        let mut with_zero =
            block.iter_mut().filter(|(_, cells)| cells.values().any(|cell| cell == "0"));
        if let (Some((heading, cells)), None) = (with_zero.next(), with_zero.next())
            && heading.entry == EntryMode::Unknown
            && cells.values().all(|cell| cell == "0")
            && cells.iter().any(str::is_empty)
        {
            heading.ticked = Some("0".into());
        }
    }
}

/// In a numerical export, the answer to a list is the position of its option.
fn mark_codes(headings: &mut [Heading], table: &Table) {
    let columns = headings.iter_mut().zip(&table.columns);
    let mut picked = Vec::from_iter(columns.filter(|(own, _)| own.entry == EntryMode::Picked));
    let lists = picked.len();
    picked.retain(|(_, cells)| cells.values().all(|cell| cell.parse::<u8>().is_ok()));
    // A few lists offer numbers, but any questionnaire has words in others.
    if picked.len() >= MIN_CODED_LISTS && picked.len() * 100 >= lists * MIN_CODED_PERCENT {
        picked.into_iter().for_each(|(heading, _)| heading.entry = EntryMode::Coded);
    }
}

fn metadata_role(heading: &Heading, column: usize) -> ColumnRole {
    match &heading.name {
        _ if heading.block.is_some() => ColumnRole::Answer,
        name if column == 0 && RESPONDENT.matches(name) => ColumnRole::Id,
        name if IDENTIFIERS.matches(name) => ColumnRole::Identifier,
        name if COLLECTOR.matches(name) => ColumnRole::Metadata,
        _ => ColumnRole::Answer,
    }
}

/// The layout with one row of names such as `q0004_0001`.
fn variable_headings(table: &Table) -> Vec<Heading> {
    let mut headings = plain::headings(table);
    for (column, heading) in headings.iter_mut().enumerate() {
        heading.blanks = vec!["No answer".into(), "Not selected".into()];
        if heading.role == ColumnRole::Answer {
            heading.role = metadata_role(heading, column);
        }
    }
    headings
}
