//! Decides whether cells join several options, and finds those options.

use domain::{Kind, limits};
use foldhash::{HashMap, HashSet};

use super::{
    choices,
    clues::Clues,
    missing_codes, option_order,
    pieces::{SplitCells, bracketed_pieces, lists},
    reading::Reading,
    tally::AnswerCounts,
    write_ins,
};
use crate::{
    convert::SEPARATORS,
    platform::EntryMode,
    spelling::{NonAnswer, is_placeholder, key},
};

/// A multi-select has several options in at least this share of its cells.
const MIN_JOINED_PERCENT: usize = 2;
/// It has at least one option in this share. The rest may be write-ins.
const MIN_COVERED_PERCENT: usize = 70;

/// Where a slash may join ticks, this many options must occur in several combinations.
const MIN_RECOMBINED_OPTIONS: usize = 3;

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
    if missing_codes::is_filled_with_zero(tally) {
        let zero = options.iter_mut().filter(|option| option.cell == "0");
        zero.for_each(|option| option.non_answer = Some(NonAnswer::NoAnswer));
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
