//! Tells a second row of headers, or a row of units, from a first response.

use super::{Row, is_numeric, width_of};
use crate::spelling::{is_non_answer, is_placeholder, numbers, units};

/// Whether the first row says only how columns are filled in, one of numbers among them.
pub(super) fn holds_units(rows: &[&Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let holds_numbers = |column: usize| {
        let mut cells = answers(below, column).peekable();
        cells.peek().is_some() && cells.all(|cell| numbers::parse(cell).is_some())
    };
    filled(first).all(|(_, cell)| units::describes_column(cell))
        && filled(first).any(|(column, _)| holds_numbers(column))
        && is_unlike(first, below)
}

/// Whether the first row holds questions, or words above columns that otherwise have none.
pub(super) fn holds_texts(rows: &[&Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let above = |test: &dyn Fn(Vec<&str>) -> bool| {
        let worded = filled(first).filter(|(_, cell)| !is_non_answer(cell));
        worded.filter(|&(column, _)| test(answers(below, column).collect())).count()
    };
    let numbers = above(&|cells| cells.len() >= 3 && cells.iter().all(|cell| is_numeric(cell)));
    let options = above(&|cells| {
        let is_common = |cell: &&str| cells.iter().filter(|other| *other == cell).count() > 2;
        cells.len() >= 8 && cells.iter().all(|cell| !is_numeric(cell) && is_common(cell))
    });
    let questions = filled(first).filter(|(_, cell)| cell.ends_with('?')).count();
    (numbers > 0 && numbers + options > 1 || questions > 1 && questions * 2 >= width_of(first))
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
