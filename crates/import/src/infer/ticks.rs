//! Finds the options in cells that join several of them. A label may itself contain the separator.

use std::sync::LazyLock;

use domain::{Kind, TICK_SEPARATOR, limits, names::unquoted};
use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::{
    choices, clues::Clues, option_order, reading::Reading, tally::AnswerCounts, write_ins,
};
use crate::{
    convert::{QUOTES, SEPARATORS},
    platform::EntryMode,
    spelling::{NO, YES, is_placeholder, key, pattern},
};

/// A multi-select has several options in at least this share of its cells.
const MIN_JOINED_PERCENT: usize = 2;
/// It has at least one option in this share. The rest may be write-ins.
const MIN_COVERED_PERCENT: usize = 70;

/// Where a slash may join ticks, this many options must occur in several combinations.
const MIN_RECOMBINED_OPTIONS: usize = 3;

/// The pieces of each distinct cell, and the number of people who gave it.
type SplitCells<'a> = Vec<(Vec<&'a str>, usize)>;

/// A multi-select, or a ranking if everybody lists every option.
pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let holds_records = tally.texts().all(|cell| cell.starts_with('{'));
    if holds_records || clues.heading.is_stored_alone() && clues.entry != EntryMode::Coded {
        return None;
    }
    let tally = &tally.only(|answer| !is_placeholder(answer.text) || answer.text == "N/A");
    if tally.total > 0 && tally.texts().all(|cell| bracketed_pieces(cell).is_some()) {
        return split_at(',', tally, Clues { entry: EntryMode::Joined, ..clues });
    }
    let is_joined = clues.entry == EntryMode::Joined;
    let holding = |separator: &char| tally.texts().filter(|cell| cell.contains(*separator)).count();
    let mut separators = SEPARATORS.into_iter().filter(|separator| holding(separator) > 0);
    if is_joined {
        return split_at(separators.next()?, tally, clues);
    }
    separators.find_map(|separator| split_at(separator, tally, clues))
}

fn split_at(separator: char, tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let lists = lists(tally, separator);
    let counts =
        lists.iter().flat_map(|(pieces, count)| pieces.iter().map(move |&piece| (piece, *count)));
    let pieces = AnswerCounts::from_counts(counts);
    let is_sure = clues.entry == EntryMode::Joined;
    let pieces = if clues.mixes_write_ins && !is_sure {
        mark_known_options(pieces, &lists, separator)
    } else {
        pieces
    };
    let (mut options, has_write_ins) = choices::options(&pieces, clues).or_else(|| {
        choices::options(&pieces, Clues { entry: EntryMode::Picked, ..clues }).filter(|_| is_sure)
    })?;
    let offered = write_ins::keys_of(&options, &pieces);
    // A person puts a space after a comma, and a program that joins ticks often does not.
    let is_tight =
        separator != '/' && !tally.texts().any(|cell| cell.contains(&format!("{separator} ")));
    // Numbers between slashes are dates or fractions.
    let are_numbers = pieces.count(|piece| piece.number.is_some()) * 2 > pieces.total;
    if options.len() >= limits::MULTI_OPTIONS
        || options.is_empty()
        || !is_sure && !combine_freely(&lists, &offered, is_tight || clues.asks.several)
        || separator == '/' && (are_numbers || !has_many_combinations(&lists, &offered))
    {
        return None;
    }
    option_order::sort(&mut options);
    let is_complete = |(pieces, _): &(Vec<&str>, usize)| {
        pieces.len() == options.len()
            && pieces.iter().map(|piece| key(piece)).collect::<HashSet<_>>() == offered
    };
    let is_ranking = options.len() > 2 && lists.len() > 1 && lists.iter().all(is_complete);
    let doubt =
        has_write_ins.then(|| write_ins::doubt_about_write_ins(&pieces, &options)).flatten();
    let reading = match is_ranking {
        true => Reading::new(Kind::Ranking, options, "every cell lists all options, in some order"),
        false => Reading::choice(Kind::Multi, options, "the cells join options"),
    };
    Some(Reading { has_write_ins, ..reading }.doubting(doubt))
}

/// Marks the pieces that come before an option. A write-in is always last in its cell, so those
/// pieces were offered.
fn mark_known_options<'a>(
    mut pieces: AnswerCounts<'a>,
    lists: &SplitCells<'a>,
    separator: char,
) -> AnswerCounts<'a> {
    let counts: HashMap<&str, usize> =
        pieces.answers.iter().map(|answer| (answer.text, answer.count)).collect();
    let count = |piece: &str| counts.get(piece).copied().unwrap_or(0);
    let offered: HashSet<&str> = write_ins::without_write_ins(&pieces).texts().collect();
    let mut leading = HashSet::default();
    for (list, _) in lists {
        let last_option = list.iter().rposition(|piece| offered.contains(piece)).unwrap_or(0);
        // Only a Google Forms download, which joins with semicolons, keeps a write-in in one piece.
        // Elsewhere its own commas split it, so a piece must also recur.
        let known = list[..last_option]
            .iter()
            .zip(list.iter().skip(1))
            .filter(|(piece, next)| count(piece) > 1 || separator == ';' && count(next) > 2);
        leading.extend(known.map(|(piece, _)| *piece));
    }
    pieces
        .answers
        .iter_mut()
        .for_each(|answer| answer.is_known_option = leading.contains(answer.text));
    pieces
}

/// Whether options occur together, and at least one of them in different positions. "Leeds, UK" and
/// "York, UK" look joined too, but neither half ever stands alone or changes sides.
fn combine_freely(lists: &SplitCells<'_>, offered: &HashSet<String>, is_likely: bool) -> bool {
    let mut positions: HashMap<String, HashSet<(bool, bool)>> = HashMap::default();
    let mut joined = 0;
    let mut covered = 0;
    let mut people = 0;
    for (pieces, count) in lists {
        let keys: Vec<String> =
            pieces.iter().map(|piece| key(piece)).filter(|key| offered.contains(key)).collect();
        joined += if keys.len() > 1 { *count } else { 0 };
        covered += if keys.is_empty() { 0 } else { *count };
        people += count;
        for (at, key) in keys.iter().enumerate() {
            positions.entry(key.clone()).or_default().insert((at == 0, at + 1 == keys.len()));
        }
    }
    joined > 0
        && (is_likely || joined * 100 >= people * MIN_JOINED_PERCENT)
        && covered * 100 >= people * MIN_COVERED_PERCENT
        && positions.values().any(|ways| ways.len() > 1)
}

/// A slash is more often part of a label, as in "Separated/divorced", so it separates ticks only if
/// options are combined in more ways than a list of such labels would show.
fn has_many_combinations(lists: &SplitCells<'_>, offered: &HashSet<String>) -> bool {
    let joined = lists.iter().filter(|(pieces, _)| pieces.len() > 1);
    let mut uses: HashMap<String, usize> = HashMap::default();
    for piece in joined.flat_map(|(pieces, _)| pieces).map(|piece| key(piece)) {
        *uses.entry(piece).or_default() += 1;
    }
    let recombined = uses.iter().filter(|(piece, uses)| **uses > 1 && offered.contains(*piece));
    recombined.count() >= MIN_RECOMBINED_OPTIONS.max(offered.len() / 2)
}

/// Cuts each cell at the separators that are not part of a label.
fn lists<'a>(tally: &AnswerCounts<'a>, separator: char) -> SplitCells<'a> {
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
    let rejoin =
        |(answer, (pieces, count)): (&super::tally::DistinctAnswer<'a>, &(Vec<&'a str>, usize))| {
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
fn bracketed_pieces(cell: &str) -> Option<Vec<&str>> {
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
