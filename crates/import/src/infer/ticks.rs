//! Finds the options in cells that join several, though a label may hold the separator too.

use domain::{Kind, limits};
use foldhash::{HashMap, HashSet};

use super::{choices, kinds::Clues, shape::Shape, tally::Tally};
use crate::{convert::SEPARATORS, platform::Entry, spelling::key};

/// The pieces of each distinct cell, and the people who gave it.
type Lists<'a> = Vec<(Vec<&'a str>, usize)>;

/// A multi-select, or a ranking if everybody lists every option.
pub(super) fn shape(tally: &Tally<'_>, clues: Clues<'_>) -> Option<Shape> {
    let is_joined = clues.entry == Entry::Joined;
    let holding = |separator: &char| tally.texts().filter(|cell| cell.contains(*separator)).count();
    let mut separators = SEPARATORS.into_iter().filter(|separator| holding(separator) > 0);
    if is_joined {
        return split_at(separators.next()?, tally, clues);
    }
    separators.find_map(|separator| split_at(separator, tally, clues))
}

fn split_at(separator: char, tally: &Tally<'_>, clues: Clues<'_>) -> Option<Shape> {
    let lists = lists(tally, separator);
    let counts =
        lists.iter().flat_map(|(pieces, count)| pieces.iter().map(move |&piece| (piece, *count)));
    let pieces = Tally::from_counts(counts);
    let is_sure = clues.entry == Entry::Joined;
    let pieces =
        if clues.mixes_write_ins && !is_sure { vouch(pieces, &lists, separator) } else { pieces };
    let (options, has_write_ins) = choices::options(&pieces, clues).or_else(|| {
        choices::options(&pieces, Clues { entry: Entry::Picked, ..clues }).filter(|_| is_sure)
    })?;
    let offered: HashSet<String> = options.iter().map(|offer| key(&offer.cell)).collect();
    if options.len() >= limits::MULTI_OPTIONS
        || options.is_empty()
        || !is_sure && !combine_freely(&lists, &offered)
    {
        return None;
    }
    let is_complete = |(pieces, _): &(Vec<&str>, usize)| {
        pieces.len() == options.len()
            && pieces.iter().map(|piece| key(piece)).collect::<HashSet<_>>() == offered
    };
    let is_ranking = options.len() > 2 && lists.len() > 1 && lists.iter().all(is_complete);
    Some(Shape {
        has_write_ins,
        ..Shape::new(if is_ranking { Kind::Ranking } else { Kind::Multi }, options)
    })
}

/// A write-in ends its cell, so a piece before an option was offered.
fn vouch<'a>(mut pieces: Tally<'a>, lists: &Lists<'a>, separator: char) -> Tally<'a> {
    let counts: HashMap<&str, usize> =
        pieces.answers.iter().map(|said| (said.text, said.count)).collect();
    let count = |piece: &str| counts.get(piece).copied().unwrap_or(0);
    let offered: HashSet<&str> = choices::without_write_ins(&pieces).texts().collect();
    let mut leading = HashSet::default();
    for (list, _) in lists {
        let last_option = list.iter().rposition(|piece| offered.contains(piece)).unwrap_or(0);
        // Only in a download from Google Forms is a write-in one piece. Elsewhere its own commas
        // cut it, so a piece must recur.
        let vouched = list[..last_option]
            .iter()
            .zip(list.iter().skip(1))
            .filter(|(piece, next)| count(piece) > 1 || separator == ';' && count(next) > 2);
        leading.extend(vouched.map(|(piece, _)| *piece));
    }
    pieces.answers.iter_mut().for_each(|said| said.is_vouched = leading.contains(said.text));
    pieces
}

/// Whether options occur together, and one of them in more than one way. "Leeds, UK" and
/// "York, UK" are joined too, but neither half ever stands alone or changes sides.
fn combine_freely(lists: &Lists<'_>, offered: &HashSet<String>) -> bool {
    let mut positions: HashMap<String, HashSet<(bool, bool)>> = HashMap::default();
    let (mut joined, mut covered, mut people) = (0, 0, 0);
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
        && joined * 50 >= people
        && covered * 10 >= people * 7
        && positions.values().any(|ways| ways.len() > 1)
}

/// Cuts each cell at the separators that are not part of a label.
fn lists<'a>(tally: &Tally<'a>, separator: char) -> Lists<'a> {
    let cut = |cell: &'a str| pieces(cell, separator);
    let lists: Lists<'a> = tally.answers.iter().map(|said| (cut(said.text), said.count)).collect();
    if separator != ',' {
        return lists;
    }
    let neighbours = Neighbours::of(&lists);
    let rejoin = |(said, (pieces, count)): (&super::tally::Said<'a>, &(Vec<&'a str>, usize))| {
        let offset = |piece: &str| piece.as_ptr().addr() - said.text.as_ptr().addr();
        let runs = pieces.chunk_by(|first, second| neighbours.are_one_label(first, second));
        let spans = runs.map(|run| {
            &said.text[offset(run[0])..offset(run[run.len() - 1]) + run[run.len() - 1].len()]
        });
        (spans.collect(), *count)
    };
    tally.answers.iter().zip(&lists).map(rejoin).collect()
}

/// Cuts outside brackets, and not inside a number such as 1,000.
fn pieces(cell: &str, separator: char) -> Vec<&str> {
    let is_balanced = cell.matches('(').count() == cell.matches(')').count();
    let is_amount = cell.contains(|c: char| !c.is_ascii_digit() && c != ',');
    let (mut depth, mut start, mut pieces) = (0, 0, Vec::new());
    for (at, character) in cell.char_indices() {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let groups_digits = || {
            let digits = cell[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
            separator == ','
                && is_amount
                && digits == 3
                && cell[..at].ends_with(|c: char| c.is_ascii_digit())
        };
        if character == separator && (depth <= 0 || !is_balanced) && !groups_digits() {
            pieces.push(cell[start..at].trim());
            start = at + 1;
        }
    }
    pieces.push(cell[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// What comes before and after each piece. The empty text stands for either end of the cell.
#[derive(Default)]
struct Neighbours<'a> {
    before: HashMap<&'a str, HashMap<&'a str, usize>>,
    /// The pieces that end some cell.
    last: HashSet<&'a str>,
    /// The pieces that something follows which also occurs without them.
    free: HashSet<&'a str>,
}

impl<'a> Neighbours<'a> {
    fn of(lists: &Lists<'a>) -> Self {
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
        if self.last.contains(first) {
            // "Never" is an option, and so is "Never, but open to it".
            continues && before.len() == 1 && before.get(first) > Some(&1)
        } else {
            !self.free.contains(first) || continues && before.get(first) > Some(&1)
        }
    }
}
