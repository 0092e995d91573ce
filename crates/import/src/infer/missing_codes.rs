//! Finds the numbers that stand for "don't know" or "refused", such as 99 and -1, where the file
//! does not declare them.

use std::collections::BTreeMap;

use domain::Doubt;

use super::{
    clues::Clues,
    numeric::{LARGE_SAMPLE, WELL_CHOSEN},
    tally::AnswerCounts,
};
use crate::{platform::EntryMode, spelling::NonAnswer};

/// A code at least this many times the highest real value stands apart from the rest.
const APART: f64 = 2.0;
/// At this many times, even one person's answer is a code rather than an extreme.
const FAR_APART: f64 = 5.0;
/// With fewer real answers than this, outliers cannot be recognised.
const MIN_REAL_ANSWERS: usize = 10;
/// A value that is not an outlier counts as a code only if this many people gave it, and more than
/// gave any real value near it.
const MIN_SPIKE: usize = 3;
const SPIKE_NEIGHBOURS: usize = 5;
/// From here on, a code among words is one even if no other column has it.
const MIN_CODE_AMONG_WORDS: f64 = 98.0;
/// A 99 this close above real values continues them, as in ages up to 96.
const MIN_GAP: f64 = 5.0;
/// A column with more distinct negative values than this holds signed quantities.
const MAX_NEGATIVE_CODES: usize = 4;
/// Negative numbers down to this one can be the points of a scale or small differences.
const SMALL_NEGATIVE: f64 = -5.0;
/// Codes of one digit run from this one to 9.
const FIRST_SHORT_CODE: f64 = 7.0;
/// A code of one digit is this far above the last point, so that two numbers between go unused.
const MIN_SHORT_GAP: f64 = 3.0;
/// It takes this many consecutive labelled points to show that a code after a gap is not a point.
const MIN_RUN: usize = 3;
/// This many people must have chosen the last point to rule out that the gap above it is chance.
const MIN_AT_LAST_POINT: usize = 5;

/// A code means no answer throughout the file if it clearly does so in this many columns.
const MIN_COLUMNS_WITH_CODE: usize = 3;

/// A number, and how many people gave it.
type Counted = (f64, usize);

/// Some values that may be codes, and how sure that is.
enum Verdict {
    Certain(Vec<f64>),
    Likely(Vec<f64>),
    Possible(Vec<f64>),
}

/// Marks the answers that are codes as non-answers. Returns the doubt that remains, if any does.
pub(super) fn mark(tally: &mut AnswerCounts<'_>, clues: Clues<'_>) -> Option<Doubt> {
    let values = ascending(tally);
    let is_file_code = |value: &f64| is_file_code(*value, clues);
    let verdicts = if is_file_code(&0.0) && is_filled_with_zero(tally) {
        vec![Verdict::Certain(vec![0.0])]
    } else if is_among_words(tally) {
        let codes = values.iter().map(|&(value, _)| value).filter(|&value| is_usual(value));
        vec![Verdict::Certain(
            codes
                .filter(|code| is_file_code(code) || !(0.0..MIN_CODE_AMONG_WORDS).contains(code))
                .collect(),
        )]
    } else {
        let signed_end = clues.context.batteries.signed_end(clues.columns[0]);
        let may_have_short = !clues.asks.quantity && clues.entry != EntryMode::Coded;
        let short = may_have_short.then(|| short(&values, &clues.context.missing_codes));
        let negative = negative(&values)
            .filter(|_| signed_end.is_none() || values.first().is_some_and(|own| is_usual(own.0)));
        let found = [
            negative,
            high(&values, clues),
            short.map(Verdict::Likely),
            filler_zero(&values, clues),
        ];
        found.into_iter().flatten().chain([throughout(&values, clues)]).collect()
    };
    let mut doubt = None;
    for verdict in verdicts {
        let (Verdict::Certain(codes) | Verdict::Likely(codes) | Verdict::Possible(codes)) =
            &verdict;
        let is_settled = codes.iter().all(is_file_code) || matches!(verdict, Verdict::Certain(_));
        let is_marked = is_settled || matches!(verdict, Verdict::Likely(_));
        let mut texts = Vec::new();
        // A labelled value means what its label says.
        for answer in tally.answers.iter_mut().filter(|answer| {
            answer.number.is_some_and(|number| codes.contains(&number))
                && clues.heading.label_of(answer.text).is_none()
        }) {
            answer.non_answer = answer.non_answer.or(is_marked.then_some(NonAnswer::NoAnswer));
            texts.push(answer.text.to_owned());
        }
        if !is_settled && !texts.is_empty() {
            doubt = Some(match is_marked {
                true => Doubt::AssumedMissing { labels: texts },
                false => Doubt::PossibleMissingCodes { values: texts },
            });
        }
    }
    doubt
}

fn ascending(tally: &AnswerCounts<'_>) -> Vec<Counted> {
    let mut values: Vec<Counted> = tally.real_numbers().collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    values
}

/// The codes that stand for no answer throughout a file.
pub(super) fn of_file(columns: &[AnswerCounts<'_>]) -> Vec<i64> {
    let mut uses: BTreeMap<i64, usize> = BTreeMap::new();
    for tally in columns {
        let short = short(&ascending(tally), &[]).into_iter().map(|code| code as i64);
        let zero = is_filled_with_zero(tally).then_some(0);
        for code in plain_codes(tally).into_iter().chain(short).chain(zero) {
            *uses.entry(code).or_default() += 1;
        }
    }
    uses.retain(|_, columns| *columns >= MIN_COLUMNS_WITH_CODE);
    // Whoever writes 8 and 9 beside one digit writes 98 and 99 beside two.
    let widened = uses.keys().filter(|&&code| is_short(code)).map(|code| 90 + code);
    uses.keys().copied().chain(widened).collect()
}

/// Whether a code has one digit.
pub(super) fn is_short(code: i64) -> bool {
    (FIRST_SHORT_CODE..=9.0).contains(&(code as f64))
}

/// The answers in a column, less its codes of one digit.
pub(super) fn without_short_codes<'a>(
    tally: &AnswerCounts<'a>,
    file_codes: &[i64],
) -> AnswerCounts<'a> {
    let codes = short(&ascending(tally), file_codes);
    tally.only(|answer| answer.number.is_none_or(|number| !codes.contains(&number)))
}

/// The codes that one column shows plainly: they are far from its numbers, or are among its words.
fn plain_codes(tally: &AnswerCounts<'_>) -> Vec<i64> {
    let numbers = || tally.real_numbers().map(|(number, _)| number);
    let largest = numbers().filter(|&number| !is_usual(number)).map(f64::abs).reduce(f64::max);
    let is_plain = |code: &f64| {
        is_among_words(tally) || largest.is_some_and(|largest| code.abs() >= FAR_APART * largest)
    };
    numbers().filter(|&number| is_usual(number)).filter(is_plain).map(|code| code as i64).collect()
}

/// Of the ascending codes that have labels, those that stand apart from the points of a scale: the
/// 98 after 0 and 10, the 9 after 1 to 5, and the -1 before them.
pub(super) fn apart_among_labelled(codes: &[i64]) -> Vec<i64> {
    let runs = || codes.chunk_by(|a, b| a + 1 == *b);
    let run = runs().rev().max_by_key(|run| run.len()).filter(|run| run.len() >= MIN_RUN);
    let highest = codes.iter().rev().find(|&&code| !is_usual(code as f64));
    let is_apart = |&code: &i64| {
        let is_far = highest.is_none_or(|&highest| code.abs() as f64 >= APART * highest as f64);
        let is_small = is_short(code) || code < 0;
        let is_far_past_run = run
            .and_then(<[i64]>::last)
            .is_some_and(|&last| code as f64 >= FAR_APART * last.max(2) as f64);
        is_usual(code as f64) && is_far
            || is_far_past_run
            || is_small && run.is_some_and(|run| !run.contains(&code))
    };
    codes.iter().copied().filter(is_apart).collect()
}

/// Whether a number is written like a code: 66, 77, 88 or 96 to 99, the same with more digits, or
/// the negative of any of those.
pub(super) fn is_usual(number: f64) -> bool {
    let size = number.abs();
    let nines = 10_f64.powf(size.log10().ceil()) - 1.0;
    let repeats = |digit: f64| size == nines / 9.0 * digit;
    let is_nearly_nines = size.fract() == 0.0 && (nines - 3.0..=nines).contains(&size);
    size > 10.0 && ([6.0, 7.0, 8.0].into_iter().any(repeats) || is_nearly_nines)
}

/// Like [`is_usual`], but also for -1 to -9.
pub(super) fn may_be_code(number: f64) -> bool {
    is_usual(number) || number.fract() == 0.0 && (-9.0..0.0).contains(&number)
}

/// Whether the only number beside several options in words is 0, as where gaps were filled with it.
pub(super) fn is_filled_with_zero(tally: &AnswerCounts<'_>) -> bool {
    let (zeros, others): (Vec<&str>, Vec<&str>) = tally.texts().partition(|&text| text == "0");
    let is_amount = |text: &&str| text.starts_with(|c: char| !c.is_alphabetic());
    !zeros.is_empty() && others.len() > 1 && !others.iter().any(is_amount)
}

fn is_among_words(tally: &AnswerCounts<'_>) -> bool {
    let words = tally.count(|answer| answer.number.is_none() && !answer.is_non_answer());
    words > tally.count(|answer| answer.number.is_some_and(|number| !is_usual(number)))
}

/// Negative codes, in a column whose real values are not negative or are far from them.
fn negative(values: &[Counted]) -> Option<Verdict> {
    let (negative, rest) = values.split_at(values.partition_point(|&(value, _)| value < 0.0));
    let negative: Vec<f64> = negative.iter().map(|&(value, _)| value).collect();
    let highest = rest.iter().rev().map(|&(value, _)| value).find(|&value| !is_usual(value));
    let highest = highest.or(rest.last().map(|&(value, _)| value))?;
    let (usual, small): (Vec<f64>, Vec<f64>) = negative.iter().partition(|&&value| is_usual(value));
    let Some(&lowest) = small.first() else { return Some(Verdict::Certain(usual)) };
    let has_zero = rest[0].0 == 0.0;
    let is_symmetric = lowest >= SMALL_NEGATIVE && highest <= 1.0 - lowest && has_zero
        || highest == -lowest
        || small.len() > MAX_NEGATIVE_CODES;
    if is_symmetric || !small.iter().all(|&value| may_be_code(value)) {
        let is_far = |code: &f64| -code >= FAR_APART * highest.max(-lowest);
        return Some(Verdict::Certain(usual.into_iter().filter(is_far).collect()));
    }
    // Values that run up to zero without a gap may be differences.
    let reaches_zero = has_zero && small.last() == Some(&-1.0) && lowest >= SMALL_NEGATIVE;
    Some(if reaches_zero { Verdict::Likely(negative) } else { Verdict::Certain(negative) })
}

/// Codes above all real values.
fn high(values: &[Counted], clues: Clues<'_>) -> Option<Verdict> {
    let ceiling = if clues.asks.percentage { 100.0 } else { 0.0 };
    let is_code = |&&(value, _): &&Counted| value > ceiling && is_usual(value);
    let first = values.len() - values.iter().rev().take_while(is_code).count();
    let is_apart = |&at: &usize| values[at].0 >= APART * values[at - 1].0;
    let apart = (first.max(1)..values.len()).find(is_apart);
    let (real, codes) = values.split_at(apart.unwrap_or(first));
    let ((highest, _), (lowest_code, _)) = (*real.last()?, *codes.first()?);
    let people = |values: &[Counted]| values.iter().map(|(_, count)| count).sum::<usize>();
    let is_nines = codes.iter().all(|(code, _)| code.to_string().starts_with('9'));
    let is_spike = |&(_, count): &Counted| {
        count >= MIN_SPIKE && real.iter().rev().take(SPIKE_NEIGHBOURS).all(|near| near.1 < count)
    };
    let is_far = lowest_code >= FAR_APART * highest
        && (people(real) >= MIN_REAL_ANSWERS || clues.asks.age || highest <= 10.0);
    let numbers = codes.iter().map(|&(code, _)| code).collect();
    match apart {
        Some(_) if is_far && (is_nines || people(codes) > 1) => Some(Verdict::Certain(numbers)),
        Some(_) if is_nines && people(codes) > 1 => Some(Verdict::Certain(numbers)),
        Some(_) => Some(Verdict::Possible(numbers)),
        // Beside the file's own codes, a 97 is "97 or more".
        None if codes.iter().any(|code| is_file_code(code.0, clues)) => None,
        None if !is_nines || lowest_code - highest < MIN_GAP => None,
        None if codes.iter().any(is_spike) => Some(Verdict::Likely(numbers)),
        None => (people(codes) > 1).then_some(Verdict::Possible(numbers)),
    }
}

/// A 0 under a usual scale, which far more people have than its 1, although most rate highly.
fn filler_zero(values: &[Counted], clues: Clues<'_>) -> Option<Verdict> {
    let [(0.0, zeros), ref points @ .., (highest, _)] = *values else { return None };
    let ones = points.first().filter(|(point, _)| *point == 1.0).map_or(0, |(_, count)| *count);
    let (commonest, _) = values[1..].iter().max_by_key(|(_, count)| count)?;
    let is_filler = [5.0, 7.0].contains(&highest)
        && zeros >= WELL_CHOSEN.max(ones * MIN_SPIKE)
        && values[1..].iter().map(|(_, count)| count).sum::<usize>() >= LARGE_SAMPLE
        && commonest * 2.0 > highest
        && !(clues.asks.quantity || clues.is_labelled || clues.text().contains('0'));
    is_filler.then(|| Verdict::Possible(vec![0.0]))
}

/// A 7, 8 or 9 beside the points of a short scale, as in 1, 2, 3, 4, 9. One of the `file_codes` needs
/// less evidence: any gap below it, or more answers than the values just below it.
fn short(values: &[Counted], file_codes: &[i64]) -> Vec<f64> {
    // A column that needs 98 or 99 has real values up to 9.
    let has_wide_code =
        values.iter().any(|(value, _)| (MIN_CODE_AMONG_WORDS..100.0).contains(value));
    let values: Vec<Counted> =
        values.iter().copied().filter(|&(value, _)| !may_be_code(value)).collect();
    if values.iter().any(|&(value, _)| value > 9.0 || value.fract() != 0.0) {
        return Vec::new();
    }
    let is_apart = |at: &usize| {
        let (points, codes) = values.split_at(*at);
        let ((last, at_last), (code, at_code)) = (points[at - 1], codes[0]);
        let is_short_scale = [0.0, 1.0].contains(&points[0].0)
            && points.len() as f64 == last - points[0].0 + 1.0
            && (points[0].0 == 1.0 || last == 1.0)
            && points.iter().map(|(_, count)| count).sum::<usize>() >= LARGE_SAMPLE
            && at_last >= MIN_AT_LAST_POINT;
        let is_spike = at_code >= MIN_SPIKE && at_code as f64 >= APART * at_last as f64;
        let are_known = codes.iter().all(|code| file_codes.contains(&(code.0 as i64)));
        code >= FIRST_SHORT_CODE
            && (is_short_scale && code - last >= MIN_SHORT_GAP
                || are_known && (code - last > 1.0 || is_spike && !has_wide_code))
    };
    let first = (1..values.len()).find(is_apart).unwrap_or(values.len());
    values[first..].iter().map(|&(code, _)| code).collect()
}

/// The file's longer codes, if several people gave one. One of two digits must also lie above all
/// real values.
fn throughout(values: &[Counted], clues: Clues<'_>) -> Verdict {
    let mut downwards = values.iter().rev().map(|&(value, _)| value);
    let highest = downwards.find(|&value| !is_file_code(value, clues)).unwrap_or(f64::MAX);
    let lowest_code = if clues.asks.percentage { 100.0 } else { highest.clamp(10.0, 100.0) };
    let is_code = |&&(value, count): &&Counted| {
        value > lowest_code && count > 1 && is_file_code(value, clues)
    };
    Verdict::Certain(values.iter().filter(is_code).map(|&(value, _)| value).collect())
}

fn is_file_code(value: f64, clues: Clues<'_>) -> bool {
    clues.context.missing_codes.contains(&(value as i64))
}
