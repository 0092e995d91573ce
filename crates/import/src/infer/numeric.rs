//! Columns of numbers: a rating, an NPS question, a code or a quantity.

use std::{ops::Range, sync::LazyLock};

use domain::{Doubt, Kind};
use regex::Regex;

use super::{
    choices::{self, MIN_SAFE_COUNT, SHORT_LIST},
    clues::Clues,
    context::Span,
    missing_codes,
    reading::Reading,
    spread,
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::{
    platform::EntryMode,
    spelling::{is_placeholder, pattern, split_at_capitals, words},
};

const AROUND_ZERO: &str = "the cells are small whole numbers around zero";
/// With at least this many answers, a point that nobody chose was probably not offered.
pub(super) const LARGE_SAMPLE: usize = 30;
/// If fewer people than this chose the last point in use, the next may well have gone unchosen.
pub(super) const WELL_CHOSEN: usize = 10;
/// A column with a larger share of stray texts is not numeric.
const MAX_STRAY_PERCENT: usize = 10;
/// The same where the question asks for a quantity, which people answer with "about 5" and "2-3".
const MAX_STRAY_PERCENT_OF_QUANTITY: usize = 25;
/// A spreadsheet's day numbers from 1927 to 2064.
const SERIAL_DAYS: Range<f64> = 1e4..6e4;
/// Codes for groups, such as regions, have at most two digits and are not many.
const GROUP_CODES: Range<i64> = 0..100;
const MAX_GROUPS: usize = 30;
/// Codes that start at 1 may be as many as the states of a country.
const MAX_NUMBERED_GROUPS: usize = 60;
/// Where the platform says that numbers are codes, a list can be as long as one of countries.
const MAX_DECLARED_CODES: usize = 300;
/// A text this long is a full question, in which a word such as "team" says little.
const MAX_BACKGROUND_TEXT_BYTES: usize = 40;
/// The highest point of a rating that is inferred, and of one around zero.
const MAX_POINT: i64 = 10;
pub(super) const MAX_SIGNED_POINT: i64 = 5;
/// How many points a neighbour's scale may add above a column's own.
const MAX_ADDED_POINTS: i64 = 4;
/// If at most one person in this many chose the last point in use, the answers trail off there.
const TAIL_ONE_IN: usize = 12;
/// Where most numbered scales end.
pub(super) const USUAL_ENDS: [i64; 3] = [5, 7, 10];
/// This many neighbours that end at the same point make a battery.
const MIN_BATTERY_NEIGHBOURS: usize = 3;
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
        Some(whole) if is_bare(&whole, clues) && spread::is_jagged(&whole) => {
            return unlabelled_options("its numbers rise and fall as codes do");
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
        Some(whole) if is_bare(&whole, clues) => {
            quantity("the cells are numbers").doubting(Some(Doubt::PossibleCodes))
        }
        _ => quantity("the cells are numbers"),
    };
    reading.options.extend(tally.non_answers());
    // Many people's "35 or older" is an answer that the mean cannot include.
    let offered = strays.only(|answer| answer.count >= MIN_SAFE_COUNT);
    let labels: Vec<String> = offered.answers.iter().map(|answer| answer.option().label).collect();
    reading.options.extend(offered.answers.iter().map(|answer| answer.option().missing()));
    reading.has_write_ins = strays.total > offered.total;
    let has_bands = labels.iter().any(|label| is_band(label));
    Some(reading.doubting(has_bands.then_some(Doubt::AssumedMissing { labels })))
}

/// Whether a few small numbers stand under a header that does not say what they are.
fn is_bare(whole: &[(i64, usize)], clues: Clues<'_>) -> bool {
    let Clues { asks, .. } = clues;
    let is_described = asks.quantity || asks.rating || asks.percentage || clues.is_labelled;
    let numbers = || whole.iter().map(|&(number, _)| number);
    !is_described
        && !clues.is_typed()
        && !clues.mixes_write_ins
        && stated_range(clues.text()).is_none()
        && numbers().min().is_some_and(|low| (0..=2).contains(&low))
        && numbers().max().is_some_and(|high| (2..=MAX_GROUPS as i64).contains(&high))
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
    if clues.asks.rating || clues.is_listed() || clues.is_labelled {
        return false;
    }
    let sides = clues.context.neighbours(clues.columns[0]);
    let is_count = |span: &&Span| span.is_mostly_zero && span.low == 0 && span.high > 1;
    let mut ends: Vec<i64> =
        sides.iter().flatten().filter(is_count).map(|span| span.high).collect();
    ends.extend((own.high > 1).then_some(own.high));
    let are_uneven = ends.iter().max().zip(ends.iter().min()).is_some_and(|(a, b)| a - b > 1);
    // A yes/no column also holds 0 or 1, so such a column needs counts on both sides to be one.
    let is_amid_counts = sides.iter().all(|side| side.iter().any(|span| is_count(&span)));
    are_uneven && (is_amid_counts || own.is_mostly_zero && own.high > 1)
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
    let are_long = whole.iter().all(|&(number, _)| number >= MIN_LONG_CODE)
        && whole.iter().filter(|(number, _)| number % 10 == 0).count() * 2 < whole.len();
    clues.entry == EntryMode::Coded && whole.len() <= MAX_DECLARED_CODES
        || !clues.is_typed()
            && recurs
            && (is_binary || names_groups || are_padded || are_long && !clues.asks.date)
            && !clues.asks.quantity
}

/// The scale or NPS question that whole numbers are points of, if they are a rating. Each comes
/// with the number of people who gave it.
pub(super) fn rating(points: &[(i64, usize)], clues: Clues<'_>) -> Option<Reading> {
    let Clues { asks, is_labelled, .. } = clues;
    let (low, high) = (points.iter().min()?.0, points.iter().max()?.0);
    let stated = stated_range(clues.text()).filter(|&(min, max)| min <= low && high <= max);
    let neighbours = clues.context.neighbours(clues.columns[0]).concat();
    let is_shared = |end: i64| neighbours.iter().any(|span| span.high == end);
    let alike = neighbours.iter().filter(|span| span.low >= 1 && span.high == high).count();
    let is_something_else = asks.quantity
        || asks.background && clues.text().len() < MAX_BACKGROUND_TEXT_BYTES
        || clues.entry == EntryMode::Coded;
    // In a battery, a word such as "hours" or "team" says nothing about the answer.
    let is_in_battery = low >= 1
        && USUAL_ENDS.contains(&high)
        && alike >= MIN_BATTERY_NEIGHBOURS
        && !asks.count
        && (clues.text().len() >= MAX_BACKGROUND_TEXT_BYTES || !stands_apart(clues));
    let is_unlikely = is_something_else && !is_in_battery && !is_linear_scale(points, clues)
        || clues.is_typed()
        || low >= 0 && high <= 2 && !(clues.is_grid_row && (low, high) == (0, 2));
    let is_unrated =
        !asks.rating && !clues.is_grid_row && !clues.is_listed() && alike < MIN_BATTERY_NEIGHBOURS;
    let signed_end = clues
        .context
        .signed_end(clues.columns[0])
        .filter(|&end| -end <= low && high <= end && (low < 0 || high > 1 && clues.is_grid_row));
    let (range, reason) = match (low, high) {
        (0.., ..=MAX_POINT) if clues.entry == EntryMode::Nps => {
            ((0, MAX_POINT), "the file says that it is an NPS question")
        }
        _ if stated.is_some() => (stated?, "the question states the range of its scale"),
        _ if is_unlikely && !asks.rating && !is_labelled || high > MAX_POINT => return None,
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
        _ => (usual_range(points, clues)?, "the cells are whole numbers up to 10"),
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

/// Whether a column has only a variable's name, and neither that nor its neighbours put it in a battery.
fn is_lone_variable(clues: Clues<'_>) -> bool {
    let column = clues.columns[0];
    let high = clues.context.span(column).map(|span| span.high);
    let is_sibling = |other: usize| {
        let ends = high.zip(clues.context.span(other));
        clues.context.are_siblings(column, other)
            && ends.is_some_and(|(own, theirs)| own.abs_diff(theirs.high) <= 1)
    };
    let neighbours = clues.context.neighbours(column).concat();
    let alike = neighbours.iter().filter(|span| Some(span.high) == high).count();
    let is_in_battery = alike >= MIN_BATTERY_NEIGHBOURS
        || [column.wrapping_sub(1), column + 1].into_iter().any(is_sibling);
    // Where 9 means "refused", the numbers follow a codebook, in which a 6 may mean "does not apply".
    let has_codebook = clues.context.missing_codes.iter().copied().any(missing_codes::is_short);
    let has_usual_end = high.is_some_and(|high| high == 4 || USUAL_ENDS.contains(&high));
    !clues.asks.rating
        && !clues.text().contains(' ')
        && !clues.is_listed()
        && !clues.is_grid_row
        && (!is_in_battery || has_codebook && !has_usual_end)
}

/// The ends may have gone unchosen, so the range is that of a neighbour, or else a usual one.
fn usual_range(points: &[(i64, usize)], clues: Clues<'_>) -> Option<(i64, i64)> {
    let neighbours = clues.context.neighbours(clues.columns[0]).concat();
    let (&(low, at_low), &(high, at_high)) = (points.iter().min()?, points.iter().max()?);
    let people: usize = points.iter().map(|(_, count)| count).sum();
    let is_small = people < LARGE_SAMPLE;
    let ending_at = |end: i64| neighbours.iter().filter(move |span| span.high == end);
    let longer = (high + 1..=(high + MAX_ADDED_POINTS).min(MAX_POINT))
        .filter(|&end| end != 8 && ending_at(end).count() > ending_at(high).count())
        .max_by_key(|&end| ending_at(end).count());
    let is_own_end = at_high >= WELL_CHOSEN || ending_at(high).count() >= MIN_BATTERY_NEIGHBOURS;
    let trails_off =
        at_high < WELL_CHOSEN || !USUAL_ENDS.contains(&high) && at_high < people / TAIL_ONE_IN;
    let max = match (high, longer.filter(|_| trails_off)) {
        (_, Some(end)) => end,
        (9, None) if is_own_end && ending_at(MAX_POINT).count() == 0 => high,
        (8.., None) => MAX_POINT,
        (..=4, None) if is_small && (high < 4 || !is_own_end) => 5,
        (6, None) if is_small && low > 0 && !is_own_end => 7,
        _ => high,
    };
    let from_zero = ending_at(max).filter(|span| span.low == 0).count();
    let is_usual = from_zero * 2 > ending_at(max).count();
    let starts_at_zero = at_low < WELL_CHOSEN && is_usual
        || low > 1 && clues.context.battery_has_zero(clues.columns[0], max);
    Some((if starts_at_zero { 0 } else { low.min(1) }, max))
}

/// The range in "(0-10)", "on a scale of 1 to 7" or "(1 = poor, 5 = good)".
fn stated_range(text: &str) -> Option<(i64, i64)> {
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
