//! Whether whole numbers are the codes of options, which have no mean. Each number comes with how
//! many people gave it.

use std::ops::Range;

use super::{
    clues::Clues,
    numeric::LARGE_SAMPLE,
    rating::{MIN_BATTERY_NEIGHBOURS, stated_range},
    spread,
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::platform::EntryMode;

/// Codes for groups, such as regions, have at most two digits and are not many.
const GROUP_CODES: Range<i64> = 0..100;
const MAX_GROUPS: usize = 30;
/// A list of codes often ends with one of these, for "Other" or "None".
const OTHER_CODES: Range<i64> = 90..100;
/// Codes that start at 1 may be as many as the states of a country.
const MAX_NUMBERED_GROUPS: usize = 60;
/// Where the platform says that numbers are codes, a list can be as long as one of countries.
const MAX_DECLARED_CODES: usize = 300;
/// The lowest long code. Amounts this large recur only if they are round numbers.
const MIN_LONG_CODE: i64 = 10_000;
/// An age that ends below this is the code of a band.
const MAX_AGE_BANDS: i64 = 10;
/// A longer header than "What is your age?" may ask for a child's.
const MAX_AGE_HEADER_WORDS: usize = 4;

/// Whether a few whole numbers name groups rather than count something.
pub(super) fn name_groups(
    whole: &[(i64, usize)],
    numbers: &AnswerCounts<'_>,
    clues: Clues<'_>,
) -> bool {
    let is_binary = whole.iter().all(|(number, _)| (-1..=2).contains(number)) && whole.len() <= 2;
    let are_groups =
        clues.asks.background && whole.iter().all(|(number, _)| GROUP_CODES.contains(number));
    let starts_at_one = whole.iter().map(|(number, _)| *number).min() == Some(1);
    let max_groups = if starts_at_one { MAX_NUMBERED_GROUPS } else { MAX_GROUPS };
    let recurs = whole.len() <= max_groups && numbers.total >= whole.len() * 2;
    // Nobody writes an amount as 007.
    let is_padded =
        |own: &DistinctAnswer<'_>| matches!(own.text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let are_padded = numbers.count(is_padded) * 4 > numbers.total;
    let lowest = if clues.asks.background { GROUP_CODES.end } else { MIN_LONG_CODE };
    let are_long = whole.iter().all(|&(number, _)| number >= lowest)
        && whole.iter().filter(|(number, _)| number % 10 == 0).count() * 2 < whole.len();
    clues.entry == EntryMode::Coded && whole.len() <= MAX_DECLARED_CODES
        || !clues.is_typed()
            && recurs
            && (is_binary || are_groups || are_padded || are_long && !clues.asks.date)
            && !clues.asks.quantity
}

/// Whether bare numbers peak in several places. One row of a battery may do so by chance.
pub(super) fn are_jagged(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let listed = without_other(whole);
    let high = listed.iter().map(|&(number, _)| number).max();
    let mut alike = clues.neighbours();
    alike.retain(|span| Some(span.high) == high);
    let is_in_battery =
        alike.len() >= MIN_BATTERY_NEIGHBOURS && !alike.iter().any(|span| span.is_jagged);
    are_small_and_bare(&listed, clues) && spread::is_jagged(&listed) && !is_in_battery
}

pub(super) fn are_age_bands(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let is_own_age = clues.asks.age && clues.text().split(' ').count() <= MAX_AGE_HEADER_WORDS;
    is_own_age && !clues.is_typed() && whole.iter().all(|(age, _)| (1..MAX_AGE_BANDS).contains(age))
}

/// Whether numbers that are read as a quantity may be codes all the same.
pub(super) fn are_possible(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    are_small_and_bare(&without_other(whole), clues) || may_be_long_list(whole, clues)
}

/// Whether a few small numbers stand under a header that does not say what they are.
fn are_small_and_bare(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let numbers = || whole.iter().map(|&(number, _)| number);
    is_undescribed(clues)
        && numbers().min().is_some_and(|low| (0..=2).contains(&low))
        && numbers().max().is_some_and(|high| (2..=MAX_GROUPS as i64).contains(&high))
}

/// Whether numbers in a file of codes may be those of a list such as countries. Its most common
/// code is seldom round, as the most common amount is.
fn may_be_long_list(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let Some(&(commonest, most)) = whole.iter().max_by_key(|(_, count)| count) else {
        return false;
    };
    let is_near = |&&(number, _): &&(i64, usize)| number.abs_diff(commonest) == 1;
    let beside = whole.iter().filter(is_near).map(|(_, count)| count).sum::<usize>();
    clues.context.is_coded
        && is_undescribed(clues)
        && whole.iter().all(|&(number, _)| (1..=MAX_DECLARED_CODES as i64).contains(&number))
        && commonest % 5 != 0
        && most >= LARGE_SAMPLE.max(beside * 2)
}

fn is_undescribed(clues: Clues<'_>) -> bool {
    let Clues { asks, .. } = clues;
    let is_described = asks.quantity || asks.rating || asks.percentage || clues.is_labelled;
    !(is_described || clues.is_typed() || clues.mixes_write_ins)
        && stated_range(clues.text()).is_none()
}

fn without_other(whole: &[(i64, usize)]) -> Vec<(i64, usize)> {
    whole.iter().copied().filter(|(number, _)| !OTHER_CODES.contains(number)).collect()
}
