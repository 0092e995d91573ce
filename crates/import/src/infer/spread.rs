//! What the spread of answers over some whole numbers shows: a rating, a count or codes. Each number
//! comes with how many people gave it.

use std::ops::RangeInclusive;

use super::{
    numeric::{LARGE_SAMPLE, WELL_CHOSEN},
    rating::USUAL_ENDS,
};

/// A point of a rating is seldom this many times rarer than points on both sides of it.
const MAX_DIP: usize = 3;
/// A dip between points that fewer people chose may be chance.
const MIN_PEAK: usize = 14;
/// A peak that is this many times lower than another is a ripple in its tail.
const MAX_PEAK_RATIO: usize = 9;
/// An outlier is this many times the next highest number.
const MIN_OUTLIER_RATIO: f64 = 10.0;
/// Among higher numbers, gaps and peaks say little.
const MAX_JAGGED_CODE: i64 = 30;
/// More than one person in this many chooses from the top quarter of a rating.
const THIN_TAIL_ONE_IN: usize = 40;

/// Whether answers end where most scales do, and have no deep dip between two well-chosen points.
pub(super) fn is_like_rating(points: &[(i64, usize)]) -> bool {
    let mut points = points.to_vec();
    points.sort_unstable();
    let peak = |side: &[(i64, usize)]| side.iter().map(|&(_, count)| count).max().unwrap_or(0);
    let is_dip = |at: usize| {
        let rim = peak(&points[..at]).min(peak(&points[at + 1..]));
        rim >= LARGE_SAMPLE && points[at].1 * MAX_DIP < rim
    };
    let has_usual_end = points.last().is_some_and(|(high, _)| USUAL_ENDS.contains(high));
    let is_small = points.iter().map(|(_, count)| count).sum::<usize>() < LARGE_SAMPLE;
    is_small || has_usual_end && !(0..points.len()).any(is_dip)
}

/// Whether the answers of a large sample trail off like a count, or start high like a school year.
pub(super) fn is_like_quantity(points: &[(i64, usize)]) -> bool {
    let mut points = points.to_vec();
    points.sort_unstable();
    let [(low, at_low), .., (next, _), (high, at_high)] = points[..] else { return false };
    let commonest = points.iter().max_by_key(|(_, count)| count).map_or(0, |(point, _)| *point);
    let trails_off = commonest <= 2 && high > 5 && at_high <= 2 && (high - next > 1 || high > 7);
    let people: usize = points.iter().map(|(_, count)| count).sum();
    let in_tail = points.iter().filter(|(point, _)| point * 4 > high * 3).map(|(_, count)| count);
    let has_thin_tail = low == 0 && high > 7 && in_tail.sum::<usize>() * THIN_TAIL_ONE_IN < people;
    people >= LARGE_SAMPLE && (trails_off || has_thin_tail || low > 5 && at_low >= WELL_CHOSEN)
}

/// Whether answers peak in several places, as codes do. Ratings also peak at their ends and their
/// middle, or on both sides of it, and counts peak at round numbers.
pub(super) fn is_jagged(points: &[(i64, usize)]) -> bool {
    let (Some(&(low, _)), Some(&(high, _))) = (points.iter().min(), points.iter().max()) else {
        return false;
    };
    let count = |at: i64| points.iter().find(|(own, _)| *own == at).map_or(0, |(_, count)| *count);
    let is_middle = |at: i64| (2 * at - low.min(1) - high).abs() <= 1;
    let is_natural = |at: i64| at == low || at == high || is_middle(at) || at % 5 == 0;
    let peak = |side: RangeInclusive<i64>| side.max_by_key(|&at| count(at));
    let is_odd_dip = |at: i64| {
        let peaks = peak(low..=at - 1).zip(peak(at + 1..=high));
        peaks.is_some_and(|(before, after)| {
            let rim = count(before).min(count(after));
            let is_polarised = is_middle(at) && before + after == low.min(1) + high;
            let is_counted = before <= 2 && after % 5 == 0;
            rim >= MIN_PEAK
                && rim * MAX_PEAK_RATIO >= count(before).max(count(after))
                && count(at) * MAX_DIP < rim
                && !(is_natural(before) && is_natural(after) || is_polarised || is_counted)
        })
    };
    low >= 0 && high <= MAX_JAGGED_CODE && (low..high).any(is_odd_dip)
}

/// Whether one person's number lies so far from all others that it distorts the mean, as a phone
/// number does among ages.
pub(super) fn has_outlier(numbers: impl Iterator<Item = (f64, usize)>) -> bool {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(lowest, at_lowest), (second, _), .., (next, _), (highest, at_highest)] = numbers[..]
    else {
        return false;
    };
    let is_below = at_lowest == 1 && lowest < 0.0 && second > 0.0;
    let is_above = at_highest == 1 && next > 0.0 && highest >= MIN_OUTLIER_RATIO * next;
    numbers.iter().map(|(_, count)| count).sum::<usize>() >= LARGE_SAMPLE && (is_below || is_above)
}
