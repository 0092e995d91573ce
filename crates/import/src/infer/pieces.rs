//! Cuts the cells that join several options into pieces. A label may itself contain the separator.

use std::sync::LazyLock;

use domain::{TICK_SEPARATOR, names::unquoted};
use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::tally::{AnswerCounts, DistinctAnswer};
use crate::{
    convert::QUOTES,
    spelling::{NO, YES, pattern},
};

/// The pieces of each distinct cell, and the number of people who gave it.
pub(super) type SplitCells<'a> = Vec<(Vec<&'a str>, usize)>;

/// Cuts each cell at the separators that are not part of a label.
pub(super) fn lists<'a>(tally: &AnswerCounts<'a>, separator: char) -> SplitCells<'a> {
    let bracketed = tally.answers.iter().map(|own| Some((bracketed_pieces(own.text)?, own.count)));
    if let Some(lists) = bracketed.collect() {
        return lists;
    }
    let cut = |cell: &'a str| match separator == TICK_SEPARATOR && cell.contains('"') {
        true => quoted_pieces(cell),
        false => pieces(cell, separator),
    };
    let lists: SplitCells<'a> =
        tally.answers.iter().map(|answer| (cut(answer.text), answer.count)).collect();
    if ![',', '/'].contains(&separator) {
        return lists;
    }
    // A label in three pieces may show only once two of them are one.
    rejoined(tally, &rejoined(tally, &lists))
}

/// Joins the neighbouring pieces that are one label.
fn rejoined<'a>(tally: &AnswerCounts<'a>, lists: &SplitCells<'a>) -> SplitCells<'a> {
    let neighbours = Neighbours::of(lists);
    let rejoin = |(answer, (pieces, count)): (&DistinctAnswer<'a>, &(Vec<&'a str>, usize))| {
        let offset = |piece: &str| piece.as_ptr().addr() - answer.text.as_ptr().addr();
        let runs = pieces.chunk_by(|first, second| neighbours.are_one_label(first, second));
        let spans = runs.map(|run| {
            &answer.text[offset(run[0])..offset(run[run.len() - 1]) + run[run.len() - 1].len()]
        });
        (spans.collect(), *count)
    };
    tally.answers.iter().zip(lists).map(rejoin).collect()
}

/// Splits a list as a program writes it: `["Tea","Cake"]` or `['Tea', 'Cake']`.
pub(super) fn bracketed_pieces(cell: &str) -> Option<Vec<&str>> {
    static BETWEEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'], ?["']"#));
    let inner = cell.strip_prefix('[')?.strip_prefix(QUOTES)?;
    let inner = inner.strip_suffix(']')?.strip_suffix(QUOTES)?;
    Some(BETWEEN.split(inner).map(str::trim).filter(|piece| !piece.is_empty()).collect())
}

/// Splits a cell of Peil's own export, in which a label that holds the separator is in quotes.
fn quoted_pieces(cell: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = cell;
    while !rest.is_empty() {
        let end = match rest.starts_with('"') {
            true => rest.find("\";").map_or(rest.len(), |quote| quote + 1),
            false => rest.find(";\"").unwrap_or(rest.len()),
        };
        match unquoted(&rest[..end]) {
            label if label.len() < end => found.push(label.trim()),
            others => found.extend(pieces(others, TICK_SEPARATOR)),
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    found.retain(|piece| !piece.is_empty());
    found
}

/// Splits a cell at each separator that is outside brackets and not in a number such as 1,000.
fn pieces(cell: &str, separator: char) -> Vec<&str> {
    let is_balanced = cell.matches('(').count() == cell.matches(')').count();
    let is_amount = cell.contains(|c: char| !c.is_ascii_digit() && c != ',');
    let mut depth = 0;
    let mut start = 0;
    let mut pieces = Vec::new();
    for (at, character) in cell.char_indices() {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let groups_digits = || {
            let digits =
                cell[at + separator.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
            separator == ','
                && is_amount
                && digits == 3
                && cell[..at].ends_with(|c: char| c.is_ascii_digit())
        };
        if character == separator && (depth <= 0 || !is_balanced) && !groups_digits() {
            pieces.push(cell[start..at].trim());
            start = at + separator.len_utf8();
        }
    }
    pieces.push(cell[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// Which pieces follow which, to tell a separator from a comma inside a label.
#[derive(Default)]
struct Neighbours<'a> {
    /// For each piece, how often each other piece comes just before it. The empty text stands for
    /// the start of the cell.
    before: HashMap<&'a str, HashMap<&'a str, usize>>,
    /// The pieces that end some cell.
    last: HashSet<&'a str>,
    /// The pieces whose next piece also occurs without them.
    free: HashSet<&'a str>,
}

impl<'a> Neighbours<'a> {
    fn of(lists: &SplitCells<'a>) -> Self {
        let mut neighbours = Self::default();
        for (pieces, count) in lists {
            for (&earlier, &piece) in [""].iter().chain(pieces).zip(pieces) {
                *neighbours.before.entry(piece).or_default().entry(earlier).or_default() += count;
            }
            neighbours.last.extend(pieces.last());
        }
        let shared = neighbours.before.values().filter(|earlier| earlier.len() > 1);
        neighbours.free = shared.flat_map(|earlier| earlier.keys().copied()).collect();
        neighbours
    }

    fn are_one_label(&self, first: &str, second: &str) -> bool {
        let Some(before) = self.before.get(second).filter(|before| !before.contains_key("")) else {
            return false;
        };
        let continues =
            second.starts_with(char::is_lowercase) && !first.starts_with(char::is_lowercase);
        let together = before.get(first).copied().unwrap_or(0);
        if YES.matches(first) || NO.matches(first) {
            // Nobody ticks "No" and something else, so the rest says why.
            true
        } else if self.last.contains(first) {
            // "Never" is an option, and so is "Never, but open to it".
            continues && second.contains(' ') && before.len() == 1 && together > 1
        } else {
            // Write-ins may hold either piece, but two options would mostly occur apart.
            let uses = |piece| self.before.get(piece).map_or(0, |own| own.values().sum());
            let are_bound = together > 1
                && (continues && together * 2 > uses(second) || together == uses(first));
            !self.free.contains(first) || second.starts_with(char::is_lowercase) && are_bound
        }
    }
}
