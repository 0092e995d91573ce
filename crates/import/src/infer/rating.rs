//! Whether whole numbers are the points of a rating, and where its scale starts and ends.

use std::sync::LazyLock;

use domain::{Doubt, Kind};
use regex::Regex;

use super::{
    batteries::Span,
    choices::MIN_SAFE_COUNT,
    clues::Clues,
    missing_codes,
    numeric::{LARGE_SAMPLE, WELL_CHOSEN},
    reading::Reading,
    spread,
};
use crate::{
    platform::EntryMode,
    spelling::{pattern, split_at_capitals, words},
};

const AROUND_ZERO: &str = "the cells are small whole numbers around zero";
/// A text this long is a full question, in which a word such as "team" says little.
const MAX_BACKGROUND_TEXT_BYTES: usize = 40;
/// The highest point of a rating that is inferred, and of one around zero.
pub(super) const MAX_POINT: i64 = 10;
pub(super) const MAX_SIGNED_POINT: i64 = 5;
/// How many points a neighbour's scale may add above a column's own.
const MAX_ADDED_POINTS: i64 = 4;
/// If at most one person in this many chose the last point in use, the answers trail off there.
const TAIL_ONE_IN: usize = 12;
/// Where most numbered scales end.
pub(super) const USUAL_ENDS: [i64; 3] = [5, 7, 10];
/// This many neighbours that end at the same point make a battery.
pub(super) const MIN_BATTERY_NEIGHBOURS: usize = 3;
/// Among this many, even a short header such as "Country" is a row of it.
const MIN_SURROUNDING_NEIGHBOURS: usize = 7;

/// The scale or NPS question that whole numbers are points of, if they are a rating. Each comes
/// with the number of people who gave it.
pub(super) fn rating(points: &[(i64, usize)], clues: Clues<'_>) -> Option<Reading> {
    let Clues { asks, is_labelled, .. } = clues;
    let (low, high) = (points.iter().min()?.0, points.iter().max()?.0);
    let stated = stated_range(clues.text()).filter(|&(min, max)| min <= low && high <= max);
    let neighbours = clues.neighbours();
    let is_shared = |end: i64| neighbours.iter().any(|span| span.high == end);
    let alike = neighbours.iter().filter(|span| span.low >= 1 && span.high == high).count();
    let is_something_else = asks.quantity
        || asks.background && clues.text().len() < MAX_BACKGROUND_TEXT_BYTES
        || clues.entry == EntryMode::Coded;
    let is_surrounded = alike >= MIN_SURROUNDING_NEIGHBOURS && !asks.age;
    // In a battery, a word such as "hours" or "team" says nothing about the answer.
    let is_in_battery = low >= 1
        && USUAL_ENDS.contains(&high)
        && alike >= MIN_BATTERY_NEIGHBOURS
        && !asks.count
        && (clues.text().len() >= MAX_BACKGROUND_TEXT_BYTES
            || !stands_apart(clues)
            || is_surrounded);
    let is_unlikely = is_something_else && !is_in_battery && !is_linear_scale(points, clues)
        || clues.is_typed()
        || low >= 0 && high <= 2 && !(clues.is_grid_row && (low, high) == (0, 2));
    let is_unrated =
        !asks.rating && !clues.is_grid_row && !clues.is_listed() && alike < MIN_BATTERY_NEIGHBOURS;
    let signed_end =
        clues.context.batteries.signed_end(clues.columns[0]).filter(|&end| {
            -end <= low && high <= end && (low < 0 || high > 1 && clues.is_grid_row)
        });
    let (range, reason) = match (low, high) {
        (0.., ..=MAX_POINT) if clues.entry == EntryMode::Nps => {
            ((0, MAX_POINT), "the file says that it is an NPS question")
        }
        _ if stated.is_some() => (stated?, "the question states the range of its scale"),
        _ if is_unlikely && !asks.rating && !is_labelled && signed_end.is_none()
            || high > MAX_POINT =>
        {
            return None;
        }
        (..=1, _) if let Some(end) = signed_end => ((-end, end), AROUND_ZERO),
        (0.., ..=1) => return None,
        (..0, _) if points.len() <= 2 && !is_labelled => return None,
        (..0, _) => {
            let end = Some(high.max(-low)).filter(|&end| end <= MAX_SIGNED_POINT)?;
            ((-end, end), AROUND_ZERO)
        }
        (_, 8..) | (0, 7) if asks.recommendation => {
            ((0, MAX_POINT), "it asks about recommending, with numbers up to 10")
        }
        _ if is_labelled => ((low.min(1), high), "the file labels points of a scale"),
        _ if is_unrated && spread::is_like_quantity(points) => return None,
        _ => (usual_range(points, &neighbours, clues)?, "the cells are whole numbers up to 10"),
    };
    let is_nps = range == (0, MAX_POINT) && (clues.entry == EntryMode::Nps || asks.recommendation);
    let kind = if is_nps { Kind::Nps } else { Kind::Scale };
    let is_given = stated.is_some() || is_labelled || is_nps;
    let is_alone = !is_given && !is_shared(range.1) && !clues.is_grid_row;
    let is_end_unsure = range.1 > high || !USUAL_ENDS.contains(&high) && low >= 0;
    let doubt = match is_alone {
        _ if !is_given && low >= 0 && is_lone_variable(clues) => Some(Doubt::PossibleCodes),
        // Three points are as often three options.
        _ if range == (1, 3) && !is_given && !asks.rating => Some(Doubt::PossibleCodes),
        true if is_end_unsure => Some(Doubt::UnchosenPoints),
        _ => None,
    };
    Some(Reading { range: Some(range), ..Reading::new(kind, Vec::new(), reason) }.doubting(doubt))
}

/// Whether a header asks for an age, or is too short to be a row of a battery, as "Region" is.
fn stands_apart(clues: Clues<'_>) -> bool {
    let words = words(&split_at_capitals(clues.text()));
    words.split(' ').filter(|word| word.contains(char::is_alphabetic)).count() < 3 || clues.asks.age
}

/// Whether these are the points of a form's linear scale. A count that people type does not stop at
/// a well-chosen 5 or 10.
fn is_linear_scale(points: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let Some(&(high, at_high)) = points.iter().max() else { return false };
    let people: usize = points.iter().map(|(_, count)| count).sum();
    clues.mixes_write_ins
        && !clues.asks.count
        && [5, MAX_POINT].contains(&high)
        && (1..=high).all(|point| points.iter().any(|(own, _)| *own == point))
        && (high == MAX_POINT || points.len() as i64 == high)
        && at_high >= MIN_SAFE_COUNT
        && people >= LARGE_SAMPLE
}

/// Whether a column has only a variable's name or stands in a file of codes, and is in no battery.
fn is_lone_variable(clues: Clues<'_>) -> bool {
    let column = clues.columns[0];
    let high = clues.context.batteries.span(column).map(|span| span.high);
    let is_sibling = |other: usize| {
        let ends = high.zip(clues.context.batteries.span(other));
        clues.context.batteries.are_siblings(column, other)
            && ends.is_some_and(|(own, theirs)| own.abs_diff(theirs.high) <= 1)
    };
    let alike = clues.neighbours().iter().filter(|span| Some(span.high) == high).count();
    let sides = [column.wrapping_sub(1), column + 1];
    let is_in_battery = alike >= MIN_BATTERY_NEIGHBOURS || sides.into_iter().any(is_sibling);
    let is_numeric_row = |other: usize| {
        clues.context.batteries.span(other).is_some()
            && clues.export.headings[other].block == clues.heading.block
    };
    // Where 9 means "refused", the numbers follow a codebook, in which a 6 may mean "does not apply".
    let has_codebook = clues.context.missing_codes.iter().copied().any(missing_codes::is_short);
    let has_usual_end = high.is_some_and(|high| high == 4 || USUAL_ENDS.contains(&high));
    let is_unexplained = !clues.text().contains(' ') || clues.context.is_coded;
    let is_in_grid = clues.is_grid_row && sides.into_iter().any(is_numeric_row);
    is_unexplained
        && !(clues.asks.rating || clues.is_listed() || is_in_grid)
        && (!is_in_battery || has_codebook && !has_usual_end)
}

/// The ends may have gone unchosen, so the range is that of a neighbour, or else a usual one.
fn usual_range(
    points: &[(i64, usize)],
    neighbours: &[Span],
    clues: Clues<'_>,
) -> Option<(i64, i64)> {
    let (&(low, at_low), &(high, at_high)) = (points.iter().min()?, points.iter().max()?);
    let people: usize = points.iter().map(|(_, count)| count).sum();
    let is_small = people < LARGE_SAMPLE;
    let ending_at = |end: i64| neighbours.iter().filter(move |span| span.high == end);
    let longer = (high + 1..=(high + MAX_ADDED_POINTS).min(MAX_POINT))
        .filter(|&end| end != 8 && ending_at(end).count() > ending_at(high).count())
        .max_by_key(|&end| ending_at(end).count());
    let is_battery_end = ending_at(high).count() >= MIN_BATTERY_NEIGHBOURS;
    let is_own_end = at_high >= WELL_CHOSEN || is_battery_end;
    let is_known_end = USUAL_ENDS.contains(&high) || is_battery_end;
    let trails_off = at_high < WELL_CHOSEN || !is_known_end && at_high < people / TAIL_ONE_IN;
    let max = match (high, longer.filter(|_| trails_off)) {
        (_, Some(end)) => end,
        (8 | 9, None)
            if is_own_end
                && low > 0
                && ending_at(MAX_POINT).count() == 0
                && (high == 9 || ending_at(high).count() > 1) =>
        {
            high
        }
        (8.., None) => MAX_POINT,
        (..=4, None) if is_small && (high < 4 || !is_own_end) => 5,
        (6, None) if is_small && low > 0 && !is_own_end => 7,
        _ => high,
    };
    let from_zero = ending_at(max).filter(|span| span.low == 0).count();
    let is_usual = from_zero * 2 > ending_at(max).count();
    let starts_at_zero = at_low < WELL_CHOSEN && is_usual
        || low > 1 && clues.context.batteries.has_zero(clues.columns[0], max);
    Some((if starts_at_zero { 0 } else { low.min(1) }, max))
}

/// The range in "(0-10)", "on a scale of 1 to 7" or "(1 = poor, 5 = good)".
pub(super) fn stated_range(text: &str) -> Option<(i64, i64)> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        let between = r" ?(?:-|–|to|tot|t/m|bis|à|al?|до|do) ?| ?[=(][^0-9]{2,40}[\s,;(]";
        pattern(&format!(r"(?i)(?:^|[\s(\[])([01])(?:{between})([3-79]|10)(?:$|[^\w-])"))
    });
    let ranges = RANGE.captures_iter(text).map(|found| {
        let rest = &text[found.get(2)?.end()..];
        // In "1 = poor, 3 = fair, 5 = good" the first two anchors are not the ends.
        let has_more_anchors = found[0].contains('=') && rest.matches('=').count() > 1;
        Some((found[1].parse().ok()?, found[2].parse().ok()?)).filter(|_| !has_more_anchors)
    });
    ranges.flatten().next()
}
