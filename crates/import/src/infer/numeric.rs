//! Columns of numbers: a rating, an NPS question, a code or a quantity.

use std::ops::Range;

use domain::{Doubt, Kind};

use super::{
    batteries::Span,
    choices::{self, MIN_SAFE_COUNT, SHORT_LIST},
    clues::Clues,
    rating::{MAX_POINT, MIN_BATTERY_NEIGHBOURS, USUAL_ENDS, rating, stated_range},
    reading::Reading,
    spread,
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::{platform::EntryMode, spelling::is_placeholder};

/// With at least this many answers, a point that nobody chose was probably not offered.
pub(super) const LARGE_SAMPLE: usize = 30;
/// If fewer people than this chose the last point in use, the next may well have gone unchosen.
pub(super) const WELL_CHOSEN: usize = 10;
/// A column with a larger share of stray texts is not numeric.
const MAX_STRAY_PERCENT: usize = 10;
/// The same where the question asks for a quantity, which people answer with "about 5" and "2-3".
const MAX_STRAY_PERCENT_OF_QUANTITY: usize = 25;
/// At most one answer in this many to a rating may be mistyped.
const MISFITS_ONE_IN: usize = 50;
/// An age that ends below this is the code of a band.
const MAX_AGE_BANDS: i64 = 10;
/// A longer header than "What is your age?" may ask for a child's.
const MAX_AGE_HEADER_WORDS: usize = 4;
/// A spreadsheet's day numbers from 1927 to 2064.
const SERIAL_DAYS: Range<f64> = 1e4..6e4;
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

/// The reading of a column that holds numbers, apart from non-answers and a rare stray text.
pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let answers = tally.only(|answer| !answer.is_non_answer());
    let numbers = Some(answers.only(|answer| answer.number.is_some())).filter(|n| n.total > 0)?;
    let strays = answers.only(|answer| answer.number.is_none());
    // A word that recurs among few numbers is an option, as in 1, 2, 3+.
    let is_stray = |answer: &DistinctAnswer<'_>| {
        let is_rare =
            answer.count == 1 || answer.count * 100 < tally.total && !is_band(answer.text);
        !clues.is_listed() && (is_rare || numbers.answers.len() > SHORT_LIST)
    };
    let max_percent =
        if clues.asks.quantity { MAX_STRAY_PERCENT_OF_QUANTITY } else { MAX_STRAY_PERCENT };
    if strays.total * 100 > tally.total * max_percent
        || !strays.answers.iter().all(is_stray)
        || clues.asks.postcode
    {
        return None;
    }
    let numbers = without_misfits(numbers, clues);
    let grouping = clues.export.notation.grouping(numbers.texts());
    let whole = |answer: &DistinctAnswer<'_>| Some((grouping?.whole(answer.text)?, answer.count));
    let whole: Option<Vec<(i64, usize)>> = numbers.answers.iter().map(whole).collect();
    let quantity = |reason| Reading::new(Kind::Number, Vec::new(), reason);
    let unlabelled_options = |reason| {
        Some(choices::reading(tally, clues)?.doubting(Some(Doubt::PossibleScale)).because(reason))
    };
    let mut reading = match whole {
        Some(_) if is_rare_count(&numbers, clues) => {
            quantity("it is mostly zero, like the counts around it")
        }
        Some(whole) if are_jagged_codes(&whole, clues) => {
            return unlabelled_options("its numbers rise and fall as codes do");
        }
        Some(whole) if are_age_bands(&whole, clues) => {
            return unlabelled_options("it asks for an age, and its numbers are too small for one");
        }
        Some(whole) if let Some(rating) = rating(&whole, clues) => {
            if rating.doubts == [Doubt::PossibleCodes] && !spread::is_like_rating(&whole) {
                return unlabelled_options("nothing shows that its numbers are a rating");
            }
            rating
        }
        Some(whole) if are_codes(&whole, &numbers, clues) => {
            let reason = "the numbers name groups, and count nothing";
            return choices::reading(tally, clues).map(|reading| reading.because(reason));
        }
        _ if are_serial_dates(tally, clues) => {
            let reason = "it asks for a date, and holds a spreadsheet's day numbers";
            return Some(Reading::new(Kind::Date, Vec::new(), reason));
        }
        Some(whole)
            if is_bare(&without_other(&whole), clues) || may_be_long_list(&whole, clues) =>
        {
            quantity("the cells are numbers").doubting(Some(Doubt::PossibleCodes))
        }
        _ => quantity("the cells are numbers"),
    };
    reading.options.extend(tally.non_answers());
    // Many people's "35 or older" is an answer that the mean cannot include.
    let offered = strays.only(|answer| answer.count >= MIN_SAFE_COUNT);
    let labels: Vec<String> = offered.answers.iter().map(|answer| answer.option().label).collect();
    reading.options.extend(offered.answers.iter().map(|answer| answer.option().missing()));
    reading.has_write_ins = answers.total > numbers.total + offered.total;
    let has_bands = labels.iter().any(|label| is_band(label));
    let has_outlier = reading.kind.is_open_number() && spread::has_outlier(numbers.real_numbers());
    reading.doubts.extend(has_outlier.then_some(Doubt::PossibleTypingError));
    Some(reading.doubting(has_bands.then_some(Doubt::AssumedMissing { labels })))
}

/// Leaves out a rare 44 or 4.5 among the points of the rating that the neighbouring columns are on.
fn without_misfits<'a>(numbers: AnswerCounts<'a>, clues: Clues<'_>) -> AnswerCounts<'a> {
    let neighbours = clues.context.batteries.neighbours(clues.columns[0]).concat();
    let is_shared = |end: &i64| {
        let alike = neighbours.iter().filter(|span| span.low >= 1 && span.high == *end).count();
        alike >= MIN_BATTERY_NEIGHBOURS && alike * 2 > neighbours.len()
    };
    let Some(end) = USUAL_ENDS.into_iter().find(is_shared) else { return numbers };
    let is_point =
        |number: f64| number.fract() == 0.0 && (0.0..=MAX_POINT as f64).contains(&number);
    let points = numbers.only(|answer| answer.number.is_some_and(is_point));
    let is_rating = points.real_numbers().map(|(point, _)| point as i64).max() == Some(end)
        && (numbers.total - points.total) * MISFITS_ONE_IN <= numbers.total
        && !(clues.asks.quantity || clues.is_typed());
    if is_rating { points } else { numbers }
}

/// Whether a few small numbers stand under a header that does not say what they are.
fn is_bare(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let numbers = || whole.iter().map(|&(number, _)| number);
    is_undescribed(clues)
        && numbers().min().is_some_and(|low| (0..=2).contains(&low))
        && numbers().max().is_some_and(|high| (2..=MAX_GROUPS as i64).contains(&high))
}

fn is_undescribed(clues: Clues<'_>) -> bool {
    let Clues { asks, .. } = clues;
    let is_described = asks.quantity || asks.rating || asks.percentage || clues.is_labelled;
    !(is_described || clues.is_typed() || clues.mixes_write_ins)
        && stated_range(clues.text()).is_none()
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

/// Whether bare numbers peak in several places. One row of a battery may do so by chance.
fn are_jagged_codes(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let listed = without_other(whole);
    let high = listed.iter().map(|&(number, _)| number).max();
    let mut alike = clues.context.batteries.neighbours(clues.columns[0]).concat();
    alike.retain(|span| Some(span.high) == high);
    let is_in_battery =
        alike.len() >= MIN_BATTERY_NEIGHBOURS && !alike.iter().any(|span| span.is_jagged);
    is_bare(&listed, clues) && spread::is_jagged(&listed) && !is_in_battery
}

fn are_age_bands(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let is_own_age = clues.asks.age && clues.text().split(' ').count() <= MAX_AGE_HEADER_WORDS;
    is_own_age && !clues.is_typed() && whole.iter().all(|(age, _)| (1..MAX_AGE_BANDS).contains(age))
}

fn without_other(whole: &[(i64, usize)]) -> Vec<(i64, usize)> {
    whole.iter().copied().filter(|(number, _)| !OTHER_CODES.contains(number)).collect()
}

fn is_band(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether these are days since 1900, as a spreadsheet writes a date that has lost its format.
fn are_serial_dates(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let is_day = |answer: &DistinctAnswer<'_>| {
        answer.number.map_or(is_placeholder(answer.text), |days| SERIAL_DAYS.contains(&days))
    };
    clues.asks.date && tally.answers.iter().all(is_day)
}

/// Whether small numbers are counts, although the question does not say so. Mostly-zero ratings
/// come in a battery whose rows share one maximum, whereas each count has its own maximum.
fn is_rare_count(numbers: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let Some(own) = Span::of(numbers).filter(|own| own.low == 0) else { return false };
    if clues.asks.rating || clues.asks.background || clues.is_listed() || clues.is_labelled {
        return false;
    }
    let sides = clues.context.batteries.neighbours(clues.columns[0]);
    let is_count = |span: &&Span| span.is_mostly_zero && span.low == 0 && span.high > 1;
    let mut ends: Vec<i64> =
        sides.iter().flatten().filter(is_count).map(|span| span.high).collect();
    ends.extend((own.high > 1).then_some(own.high));
    let are_uneven = ends.iter().max().zip(ends.iter().min()).is_some_and(|(a, b)| a - b > 1);
    // A yes/no column also holds 0 or 1, so such a column needs counts on both sides to be one.
    let is_amid_counts = sides.iter().all(|side| side.iter().any(|span| is_count(&span)));
    let zeros = numbers.count(|answer| answer.number == Some(0.0));
    are_uneven
        && (is_amid_counts && zeros * MISFITS_ONE_IN > numbers.total
            || own.is_mostly_zero && own.high > 1)
}

/// Whether a few whole numbers name groups rather than count something.
fn are_codes(whole: &[(i64, usize)], numbers: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let is_binary = whole.iter().all(|(number, _)| (-1..=2).contains(number)) && whole.len() <= 2;
    let names_groups =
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
            && (is_binary || names_groups || are_padded || are_long && !clues.asks.date)
            && !clues.asks.quantity
}
