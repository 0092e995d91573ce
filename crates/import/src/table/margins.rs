//! Finds the rows at the top and the bottom of a table that are no responses: more header rows, and
//! the means or counts that someone added under the data.

use std::ops::Range;

use foldhash::HashSet;

use super::{Cells, header::is_numeric};
use crate::spelling::is_non_answer;

/// How many rows at each end are looked at.
const SAMPLE_ROWS: usize = 200;
/// It takes this many responses to show what a column holds.
const MIN_RESPONSES: usize = 20;
/// In a table without ids or times, at most this many rows at either end are no responses.
const MAX_UNKEYED_ROWS: usize = 12;
/// In a column of options, this many people give each answer, on average.
const MIN_PEOPLE_PER_OPTION: usize = 3;
/// Of the cells that odd rows have in columns of options, this many and this share are foreign.
const MIN_FOREIGN_CELLS: usize = 3;
const MIN_FOREIGN_PERCENT: usize = 70;
/// The id or the time of a response is among this many first columns, and this share are distinct.
const MAX_KEY_COLUMN: usize = 4;
const MIN_DISTINCT_KEYS_PERCENT: usize = 90;
/// A number that is this many times a column's highest answer is a count or a sum.
const MAX_ANSWER_RATIO: i64 = 3;

/// The number of odd rows at the top.
pub(super) fn leading(columns: &[Cells], rows: usize) -> usize {
    odd_rows(columns, &Vec::from_iter(0..rows.min(SAMPLE_ROWS)))
}

/// The odd rows at the bottom.
pub(super) fn trailing(columns: &[Cells], rows: usize) -> Range<usize> {
    rows - odd_rows(columns, &Vec::from_iter((0..rows).rev().take(SAMPLE_ROWS)))..rows
}

/// How many of `rows`, from the first on, are no responses.
fn odd_rows(columns: &[Cells], rows: &[usize]) -> usize {
    match columns.iter().take(MAX_KEY_COLUMN).find_map(|cells| rows_without_key(cells, rows)) {
        Some(0) => 0,
        Some(count) => {
            let (edge, responses) = rows.split_at(count);
            let found = Foreign::among(&Options::of(columns, responses), edge);
            let is_odd = found.are_most() && (found.all >= MIN_FOREIGN_CELLS || found.numbers > 0);
            if is_odd { count } else { 0 }
        }
        None if rows.len() >= MAX_UNKEYED_ROWS + MIN_RESPONSES => unkeyed_odd_rows(columns, rows),
        None => 0,
    }
}

/// If a column holds ids or times, how many of `rows`, from the first on, lack theirs.
fn rows_without_key(cells: &Cells, rows: &[usize]) -> Option<usize> {
    let count = rows.iter().position(|&row| is_numeric(cells.get(row)))?;
    let keys = || rows[count..].iter().map(|&row| cells.get(row));
    // The other end of a short table may have odd rows too.
    let keys = Vec::from_iter(keys().take_while(|cell| is_numeric(cell)));
    let distinct = HashSet::from_iter(&keys).len();
    (keys.len() >= MIN_RESPONSES.max(rows[count..].len() / 3)
        && distinct * 100 >= keys.len() * MIN_DISTINCT_KEYS_PERCENT)
        .then_some(count)
}

/// Without a key, only columns of numbers count, as a response may be in another language.
fn unkeyed_odd_rows(columns: &[Cells], rows: &[usize]) -> usize {
    let (edge, responses) = rows.split_at(MAX_UNKEYED_ROWS);
    let mut options = Options::of(columns, responses);
    options.retain(|options| options.highest.is_some());
    let is_odd = |&row: &usize| {
        let found = Foreign::among(&options, &[row]);
        found.are_most() && found.all >= MIN_FOREIGN_CELLS
    };
    // A row of small counts among odd ones can pass for answers.
    let count = edge.iter().rposition(is_odd).map_or(0, |last| last + 1);
    if edge.iter().filter(|row| is_odd(row)).count() * 2 > count { count } else { 0 }
}

/// The answers that recur in a column.
struct Options<'a> {
    cells: &'a Cells,
    answers: HashSet<&'a str>,
    /// The highest of them, if all are whole numbers.
    highest: Option<i64>,
}

impl<'a> Options<'a> {
    fn of(columns: &'a [Cells], responses: &[usize]) -> Vec<Self> {
        let of_column = |cells: &'a Cells| {
            let filled = responses.iter().map(|&row| cells.get(row)).filter(|own| !own.is_empty());
            let filled = Vec::from_iter(filled);
            let answers = HashSet::from_iter(filled.iter().copied());
            let mut numbers = answers.iter().map(|answer| answer.parse().ok());
            let highest = numbers.try_fold(0, |highest: i64, own| Some(highest.max(own?)));
            let recur = !filled.is_empty() && answers.len() * MIN_PEOPLE_PER_OPTION <= filled.len();
            recur.then_some(Self { cells, answers, highest })
        };
        columns.iter().filter_map(of_column).collect()
    }

    /// Whether a cell cannot be an answer. An unused point of a scale can.
    fn is_foreign(&self, cell: &str) -> bool {
        let is_in_reach = |(own, highest): (i64, i64)| own / MAX_ANSWER_RATIO <= highest;
        !self.answers.contains(cell)
            && !is_non_answer(cell)
            && !cell.parse().ok().zip(self.highest).is_some_and(is_in_reach)
    }
}

/// Counts of the cells that some rows have in columns of options.
#[derive(Default)]
struct Foreign {
    compared: usize,
    /// Those that cannot be answers.
    all: usize,
    /// Those among them that are fractions or large numbers under whole ones.
    numbers: usize,
}

impl Foreign {
    fn among(columns: &[Options<'_>], rows: &[usize]) -> Self {
        let mut found = Self::default();
        for options in columns {
            for cell in rows.iter().map(|&row| options.cells.get(row)).filter(|c| !c.is_empty()) {
                let is_foreign = options.is_foreign(cell);
                found.compared += 1;
                found.all += usize::from(is_foreign);
                found.numbers +=
                    usize::from(is_foreign && options.highest.is_some() && is_numeric(cell));
            }
        }
        found
    }

    fn are_most(&self) -> bool {
        self.all * 100 >= self.compared * MIN_FOREIGN_PERCENT
    }
}
