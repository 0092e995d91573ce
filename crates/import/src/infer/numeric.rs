//! Columns of numbers: a rating, an NPS question, a code or a quantity.

use std::ops::Range;

use domain::{Doubt, Kind};

use super::{
    batteries::Span,
    choices::{self, MIN_SAFE_COUNT, SHORT_LIST},
    clues::Clues,
    codes,
    rating::{MAX_POINT, MIN_BATTERY_NEIGHBOURS, USUAL_ENDS, rating},
    reading::Reading,
    spread,
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::spelling::is_placeholder;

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
/// In a count of something rare, at least one answer in this many is zero.
const ZEROS_ONE_IN: usize = 50;
/// A spreadsheet's day numbers from 1927 to 2064.
const SERIAL_DAYS: Range<f64> = 1e4..6e4;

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
        Some(whole) if codes::are_jagged(&whole, clues) => {
            return unlabelled_options("its numbers rise and fall as codes do");
        }
        Some(whole) if codes::are_age_bands(&whole, clues) => {
            return unlabelled_options("it asks for an age, and its numbers are too small for one");
        }
        Some(whole) if let Some(rating) = rating(&whole, clues) => {
            if rating.doubts == [Doubt::PossibleCodes] && !spread::is_like_rating(&whole) {
                return unlabelled_options("nothing shows that its numbers are a rating");
            }
            rating
        }
        Some(whole) if codes::name_groups(&whole, &numbers, clues) => {
            let reason = "the numbers name groups, and count nothing";
            return choices::reading(tally, clues).map(|reading| reading.because(reason));
        }
        _ if are_serial_dates(tally, clues) => {
            let reason = "it asks for a date, and holds a spreadsheet's day numbers";
            return Some(Reading::new(Kind::Date, Vec::new(), reason));
        }
        Some(whole) if codes::are_possible(&whole, clues) => {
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
    let neighbours = clues.neighbours();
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
        && (is_amid_counts && zeros * ZEROS_ONE_IN > numbers.total
            || own.is_mostly_zero && own.high > 1)
}
