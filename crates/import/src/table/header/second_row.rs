//! Decides whether the row under the header is a second header, a row of units or a response.

use super::{MIN_VALUES, Row, is_numeric};
use crate::spelling::{FILLER, is_non_answer, is_placeholder, numbers, units};

/// Whether the first row holds only units and formats, at least one of them above numbers.
pub(super) fn holds_units(rows: &[&Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let holds_numbers = |column: usize| {
        let mut cells = answers(below, column).peekable();
        cells.peek().is_some() && cells.all(|cell| numbers::parse(cell).is_some())
    };
    // A single letter such as "F" or "L" is a unit only above numbers. Elsewhere it is an answer.
    let is_unit = |column: usize, cell: &str| {
        units::describes_column(cell)
            && (cell.len() > 1 || !cell.contains(char::is_alphabetic) || holds_numbers(column))
    };
    // A row of nothing but dashes can be dropped without losing an answer.
    let is_bare = first.len() > 1 && filled(first).all(|(_, cell)| is_placeholder(cell));
    filled(first).all(|(column, cell)| is_unit(column, cell) || units::may_describe_column(cell))
        && filled(first)
            .any(|(column, cell)| (is_bare || is_unit(column, cell)) && holds_numbers(column))
        && is_unlike(first, below)
}

/// Whether the first row holds question texts. That takes words above two columns of numbers, or
/// questions above two columns of numbers or options.
pub(super) fn holds_texts(rows: &[&Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let holds_numbers = |column: usize| {
        answers(below, column).count() >= MIN_VALUES && answers(below, column).all(is_numeric)
    };
    let holds_options = |column: usize| {
        let cells: Vec<&str> = answers(below, column).collect();
        let recurs = |cell: &&str| cells.iter().filter(|other| *other == cell).count() > 1;
        cells.len() >= MIN_VALUES && cells.iter().all(recurs)
    };
    let worded = || {
        filled(first).filter(|(_, cell)| {
            cell.contains(char::is_alphabetic) && !is_non_answer(cell) && !FILLER.matches(cell)
        })
    };
    let above_numbers = worded().filter(|&(column, _)| holds_numbers(column));
    let questions = worded().filter(|&(column, cell)| {
        cell.ends_with('?') && (holds_numbers(column) || holds_options(column))
    });
    (above_numbers.count() > 1 || questions.count() > 1)
        && !first.iter().any(|cell| is_numeric(cell))
        && is_unlike(first, below)
}

fn filled(row: &Row) -> impl Iterator<Item = (usize, &String)> {
    row.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
}

fn answers<'a>(rows: &[&'a Row], column: usize) -> impl Iterator<Item = &'a str> {
    let cells = rows.iter().filter_map(move |row| row.get(column)).map(String::as_str);
    cells.filter(|cell| !cell.is_empty() && !is_placeholder(cell))
}

/// Whether no cell of `row` occurs again in its column.
fn is_unlike(row: &Row, below: &[&Row]) -> bool {
    filled(row).all(|(column, cell)| below.iter().all(|other| other.get(column) != Some(cell)))
}
