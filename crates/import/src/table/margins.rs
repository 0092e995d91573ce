//! Finds the rows at the top and the bottom of a table that are no responses: more header rows, and
//! the means or counts that someone added under the data.

use std::ops::Range;

use foldhash::HashMap;

use super::{Cells, header::is_numeric};

/// How many rows at each end are compared.
const SAMPLE_ROWS: usize = 200;
/// At most this many rows at either end are no responses.
const MAX_ODD_ROWS: usize = 12;
/// With fewer rows, any answer may be the only one of its kind.
const MIN_ROWS: usize = 30;
/// In a column of options, at most one answer in this many is the only one of its kind.
const LONE_ONE_IN: usize = 8;
/// Of the cells that an odd row has in columns of options, this share is nobody else's answer.
const MIN_LONE_PERCENT: usize = 70;
/// In a table without ids or times, they must also be this many.
const MIN_LONE_CELLS: usize = 3;
/// The id or the time of a response is among this many first columns.
const MAX_KEY_COLUMN: usize = 4;

/// The number of odd rows at the top.
pub(super) fn leading(columns: &[Cells], rows: usize) -> usize {
    odd_rows(columns, &Vec::from_iter(0..rows.min(SAMPLE_ROWS)))
}

/// The odd rows at the bottom.
pub(super) fn trailing(columns: &[Cells], rows: usize) -> Range<usize> {
    rows - odd_rows(columns, &Vec::from_iter((0..rows).rev().take(SAMPLE_ROWS)))..rows
}

/// How many of `rows`, from the first on, hold what nobody else answered. A row with an id or a time
/// like the others is a response. Without those, only numbers count, as words may be translated.
fn odd_rows(columns: &[Cells], rows: &[usize]) -> usize {
    if rows.len() < MIN_ROWS {
        return 0;
    }
    let (edge, inner) = rows.split_at(MAX_ODD_ROWS);
    let is_key = |cells: &&Cells| {
        inner.iter().all(|&row| is_numeric(cells.get(row)))
            && uses(cells, inner).len() * 2 > inner.len()
    };
    let key = columns.iter().take(MAX_KEY_COLUMN).find(is_key);
    let lacks_key = |row: &&usize| key.is_none_or(|cells| !is_numeric(cells.get(**row)));
    let edge = Vec::from_iter(edge.iter().take_while(lacks_key).copied());
    if edge.is_empty() {
        return 0;
    }
    let holds_options = |cells: &&Cells| {
        let uses = uses(cells, inner);
        let lone = uses.values().filter(|&&count| count == 1).count();
        lone * LONE_ONE_IN < uses.values().sum()
            && (key.is_some() || uses.keys().all(|cell| is_numeric(cell)))
    };
    let closed = Vec::from_iter(columns.iter().filter(holds_options).map(|c| (c, uses(c, rows))));
    let is_odd = |&row: &usize| {
        let counts = || closed.iter().filter_map(|(cells, uses)| uses.get(cells.get(row)));
        let lone = counts().filter(|&&count| count == 1).count();
        (lone >= MIN_LONE_CELLS || lone > 0 && key.is_some())
            && lone * 100 >= counts().count() * MIN_LONE_PERCENT
    };
    // A row of small counts among odd ones can pass for answers.
    let count = edge.iter().rposition(is_odd).map_or(0, |last| last + 1);
    let odd = edge.iter().filter(|row| is_odd(row)).count();
    if key.is_some() || odd * 2 > count { count } else { 0 }
}

/// How many of `rows` hold each text.
fn uses<'a>(cells: &'a Cells, rows: &[usize]) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::default();
    for cell in rows.iter().map(|&row| cells.get(row)).filter(|cell| !cell.is_empty()) {
        *uses.entry(cell).or_default() += 1;
    }
    uses
}
