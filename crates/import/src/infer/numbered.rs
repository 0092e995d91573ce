//! Scales whose labels hold their own numbers, as in "1 - Not at all", "2", "3", "Very likely (4)".

use std::sync::LazyLock;

use regex::Regex;

use super::{
    choices::MIN_SAFE_COUNT,
    clues::{Clues, STARS},
    missing_codes,
    numeric::LARGE_SAMPLE,
    rating::{USUAL_ENDS, rating},
    reading::{InferredOption, Reading},
    tally::AnswerCounts,
    worded::{self, Arrangement, MAX_POINTS},
};
use crate::{platform::EntryMode, spelling::pattern};

/// This many bare numbers show that the labels beside them are points too.
const MIN_BARE_POINTS: usize = 2;
/// The most labels without a number: the two ends and the middle.
const MAX_ANCHORS: usize = 3;
/// This many numbered labels are a scale if the question asks for a rating, whatever their words.
const MIN_RATED_POINTS: usize = 3;
/// Numbered labels in unknown words are a scale if this many recur in this many columns.
const MIN_BATTERY_POINTS: usize = 4;
const MIN_BATTERY_COLUMNS: usize = 4;
/// Longer labels in a battery describe situations, not degrees.
const MAX_MEAN_WORDS: usize = 4;
/// Authors disagree about the order of words whose degrees are closer than this.
const MIN_CLEAR_STEP: i32 = 40;

/// A scale whose cells are numbers. Some have words added, and the anchors may be only words.
pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let rated = tally.only(|answer| !answer.is_non_answer());
    if rated.answers.len() > MAX_POINTS || rated.answers.iter().all(|a| a.number.is_some()) {
        return None;
    }
    // "9 = Did not see it" is no point of a scale from 1 to 4.
    let mut codes: Vec<i64> = rated.texts().filter_map(|text| Some(point_in(text)?.0)).collect();
    codes.sort_unstable();
    let apart = missing_codes::apart_among_labelled(&codes);
    let is_point = |option: &InferredOption| {
        point_in(&option.label).is_none_or(|(code, words)| {
            code < 0
                || !apart.contains(&code)
                || !worded::is_nothing(words)
                || worded::degree(words).is_some()
        })
    };
    let (points, others): (Vec<_>, Vec<_>) =
        rated.texts().map(InferredOption::observed).partition(is_point);
    let mut reading = scale(points, clues)?;
    // What one person wrote beside the numbers must not become a label.
    let is_typed = |option: &InferredOption| {
        option.is_missing
            && rated.answers.iter().any(|own| {
                own.count < MIN_SAFE_COUNT
                    && point_in(own.text).is_none()
                    && own.option().cell == option.cell
            })
    };
    if reading.options.iter().any(is_typed) {
        return None;
    }
    reading.options.extend(others.into_iter().map(InferredOption::missing));
    reading.options.extend(tally.non_answers());
    Some(reading)
}

/// The point in "7", "★★★", "1 - Not at all" or "Very likely (10)", and the words beside it.
pub(super) fn point_in(label: &str) -> Option<(i64, &str)> {
    static POINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^[(\[]?([-+]?[0-9]{1,2})(?:$|[\s\-–=:.,)(\]_]+([^0-9]*?)\)?$)|^([^0-9]+?)[\s\-–=:(\[_.…]*([0-9]{1,2})[)\]]?$",
        )
    });
    let stars = label.chars().filter(|c| ['★', '⭐'].contains(c)).count();
    if stars > 0 && !label.contains(char::is_alphanumeric) {
        return Some((stars as i64, ""));
    }
    let found = POINT.captures(label)?;
    let point = found.get(1).or(found.get(4))?.as_str().parse().ok()?;
    Some((point, found.get(2).or(found.get(3)).map_or("", |words| words.as_str())))
}

/// Scores options by the numbers in their labels, if those are points of a scale.
pub(super) fn scale(mut candidates: Vec<InferredOption>, clues: Clues<'_>) -> Option<Reading> {
    let unnumbered = unnumbered_beside_whole_scale(&candidates);
    if unnumbered.len() > 1 {
        return None;
    }
    let aside = unnumbered.first().copied().or_else(|| denial_past_top(&candidates));
    let aside = aside.map(|at| candidates.remove(at).missing());
    let mut reading = scale_of_all(candidates, clues)?;
    let doubt = worded::doubt_about_off_scale(aside.as_slice()).filter(|_| !unnumbered.is_empty());
    reading.options.extend(aside);
    Some(reading.doubting(doubt))
}

/// The labels without a number, if the numbered ones run from 1 to the end of a usual scale. They then
/// leave no end for such a label to be.
fn unnumbered_beside_whole_scale(options: &[InferredOption]) -> Vec<usize> {
    let points = Vec::from_iter(options.iter().map(|option| Some(point_in(&option.label)?.0)));
    let is_whole = |end: i64| {
        points.iter().flatten().max() == Some(&end)
            && (1..=end).all(|own| points.contains(&Some(own)))
    };
    let unnumbered = Vec::from_iter((0..points.len()).filter(|&at| points[at].is_none()));
    // "8+" and "Fully agree" go on from the numbers.
    let goes_on = |&at: &usize| {
        let label = &options[at].label;
        label.contains(char::is_numeric) || worded::degree(label) > Some(0)
    };
    let are_off = USUAL_ENDS.into_iter().any(is_whole) && !unnumbered.iter().any(goes_on);
    if are_off { unnumbered } else { Vec::new() }
}

/// The index of an option such as "6. Never met them" that follows "5. Very good".
fn denial_past_top(options: &[InferredOption]) -> Option<usize> {
    let points = options.iter().zip(0..).filter_map(|(own, at)| Some((point_in(&own.label)?, at)));
    let mut points = Vec::from_iter(points);
    points.sort_unstable();
    let [((_, bottom), _), _, .., ((_, top), _), ((_, last), at)] = points[..] else { return None };
    let rises =
        worded::degree(bottom).zip(worded::degree(top)).is_some_and(|(a, b)| a < 0 && b > 0);
    (rises && worded::is_nothing(last)).then_some(at)
}

fn scale_of_all(candidates: Vec<InferredOption>, clues: Clues<'_>) -> Option<Reading> {
    let numbered: Vec<_> = candidates.iter().map(|option| point_in(&option.label)).collect();
    let mut in_order: Vec<(i64, &str)> = numbered.iter().flatten().copied().collect();
    in_order.sort_unstable();
    let words: Vec<&str> = in_order.iter().map(|(_, words)| *words).collect();
    let is_whole = in_order.len() == candidates.len() && in_order.len() >= MIN_BATTERY_POINTS;
    let is_scale = are_points(&words, clues) || is_whole && is_in_battery(&words, clues);
    if !is_scale || rises_and_falls(&words) || are_recodes(&in_order) {
        return None;
    }
    let middle = in_order.iter().find(|(_, words)| worded::is_neutral(words)).map(|own| own.0);
    // "1 (None at all)" to "10 (All my time)" is a scale, even under "How much time".
    let is_anchored = candidates.iter().filter(|option| option.label.ends_with(')')).count() == 2
        && matches!(words[..], [low, "", .., high] if !low.is_empty() && !high.is_empty());
    let clues = Clues { is_labelled: clues.is_labelled || is_anchored, ..clues };
    let mut scores: Vec<Option<i64>> = numbered.iter().map(|point| Some((*point)?.0)).collect();
    if scores.contains(&None) {
        let has_bare = words.iter().filter(|words| words.is_empty()).count() >= MIN_BARE_POINTS;
        has_bare.then(|| place_anchors(&mut scores, &candidates))??;
    }
    let mut options: Vec<InferredOption> = (candidates.into_iter().zip(scores))
        .map(|(option, score)| Some(option.scored(score?)))
        .collect::<Option<_>>()?;
    options.sort_by_key(|option| option.score);
    // A label shows that its point was offered, however few people chose it.
    let points: Vec<(i64, usize)> =
        options.iter().filter_map(|option| Some((option.score?, LARGE_SAMPLE))).collect();
    let entry = if clues.entry == EntryMode::Nps { EntryMode::Nps } else { EntryMode::Unknown };
    let mut reading = rating(&points, Clues { entry, ..clues })?;
    let (min, max) = reading.range?;
    // A neutral point is the middle, even if nobody chose the last ones.
    let max = middle
        .map(|middle| 2 * middle - min)
        .filter(|end| USUAL_ENDS.contains(end))
        .map_or(max, |end| end.max(max));
    reading.range = Some((min, max));
    let is_sound = points.is_sorted_by(|a, b| a.0 < b.0)
        && points.iter().all(|(point, _)| (min..=max).contains(point));
    reading.options = options;
    reading.doubts.clear();
    is_sound.then(|| ascending(reading.because("its labels are numbered points")))
}

/// Whether the words beside some numbers make them a scale. "1 day" and "2. Sales" are numbered
/// too, but express no degree.
fn are_points(words: &[&str], clues: Clues<'_>) -> bool {
    let worded = || words.iter().copied().filter(|words| !words.is_empty());
    let bare = words.len() - worded().count();
    let are_capitalised =
        !clues.asks.quantity && !worded().any(|w| w.starts_with(char::is_lowercase));
    let is_rated = words.len() >= MIN_RATED_POINTS && clues.asks.rating;
    let has_both_anchors = matches!(words, [low, .., high] if !low.is_empty() && !high.is_empty());
    let has_degree = |words: &&str| worded::degree(words).is_some() || STARS.matches(words);
    worded().filter(has_degree).count() * 2 >= worded().count()
        || !clues.asks.quantity && is_graded_in_order(words)
        || are_capitalised && (bare >= MIN_BARE_POINTS || is_rated)
        || bare >= MIN_BARE_POINTS && has_both_anchors
}

/// Whether numbered labels in unknown words are those of the columns beside them too. Authors who
/// repeat a numbered list offer a scale, unless they ask for a first, a second and a third choice.
fn is_in_battery(words: &[&str], clues: Clues<'_>) -> bool {
    let are_ranked = clues.asks.quantity || clues.asks.ranking;
    let length: usize = words.iter().map(|words| words.split(' ').count()).sum();
    !are_ranked
        && length <= MAX_MEAN_WORDS * words.len()
        && clues.context.batteries.size(clues.columns[0]) >= MIN_BATTERY_COLUMNS
}

/// Whether the words' degrees both rise and fall, as in "same", "better", "worse". Their numbers
/// are then not scores.
fn rises_and_falls(words: &[&str]) -> bool {
    let degrees: Vec<i32> = words.iter().filter_map(|words| worded::degree(words)).collect();
    let steps = || degrees.windows(2).map(|pair| pair[1] - pair[0]);
    steps().any(|step| step >= MIN_CLEAR_STEP) && steps().any(|step| step <= -MIN_CLEAR_STEP)
}

/// Whether numbers with a gap put the words out of order, as the code of an option that was added
/// later does.
fn are_recodes(points: &[(i64, &str)]) -> bool {
    let words = Vec::from_iter(points.iter().map(|(_, words)| *words));
    let is_shuffled = |order: Arrangement| {
        !order.is_guessed && !order.points.is_sorted() && !order.points.iter().rev().is_sorted()
    };
    !points.is_sorted_by(|a, b| a.0 + 1 == b.0) && worded::arrange(&words).is_some_and(is_shuffled)
}

/// Whether the degrees of some words rise or fall with their numbers. Two options of a numbered list
/// may well both have a "not" in them.
fn is_graded_in_order(words: &[&str]) -> bool {
    let degrees: Vec<i32> = words.iter().filter_map(|words| worded::loose_degree(words)).collect();
    let mut ends = [words.first(), words.last()].into_iter().flatten();
    let is_monotonic = degrees.is_sorted() || degrees.is_sorted_by(|a, b| a >= b);
    let are_ends_graded = ends.all(|words| worded::is_graded(words));
    degrees.first() != degrees.last() && (is_monotonic || are_ends_graded)
        || !words.contains(&"")
            && worded::listed_order(words)
                .is_some_and(|order| order.is_sorted() || order.iter().rev().is_sorted())
}

/// Scores the labels that have no number. A middle label takes the gap among the numbers, or the
/// position below them. The other labels are the ends.
fn place_anchors(scores: &mut [Option<i64>], options: &[InferredOption]) -> Option<()> {
    let (low, high) = (*scores.iter().flatten().min()?, *scores.iter().flatten().max()?);
    let gap = (low..high).find(|point| !scores.contains(&Some(*point)));
    let anchors: Vec<usize> = (0..scores.len()).filter(|&at| scores[at].is_none()).collect();
    // One label beside the numbers may be off the scale, so its words must be known.
    let degree = if anchors.len() > 1 { worded::loose_degree } else { worded::degree };
    let degrees = Vec::from_iter(anchors.iter().map(|&at| degree(&options[at].label)));
    let has = |test: fn(i32) -> bool| degrees.iter().flatten().any(|&degree| test(degree));
    if anchors.len() > MAX_ANCHORS {
        return None;
    }
    for (&at, degree) in anchors.iter().zip(&degrees) {
        scores[at] = Some(match degree {
            Some(0) => gap.unwrap_or(low - 1),
            Some(..0) => (low - 1).min(1),
            Some(1..) => high + 1,
            // An unknown word takes whichever end the known word does not.
            None if has(|degree| degree > 0) && !has(|degree| degree < 0) && low > 1 => 1,
            None if has(|degree| degree <= 0) && !has(|degree| degree > 0) => high + 1,
            None => return None,
        });
    }
    Some(())
}

/// Reverses a scale if its labels show that the lowest number is the high end, as in "1 = Best".
pub(super) fn ascending(mut reading: Reading) -> Reading {
    reading.options.sort_by_key(|option| option.score);
    let labels = reading.options.iter().map(|option| option.label.as_str());
    let words = labels.map(|label| point_in(label).map_or(label, |(_, words)| words));
    let words: Vec<&str> = words.filter(|words| !words.is_empty()).collect();
    let Some((min, max)) = reading.range.filter(|_| reading.kind.is_scale()) else {
        return reading;
    };
    let [first, .., last] = &words[..] else { return reading };
    let falls = |order: Vec<usize>| order.is_sorted_by(|a, b| a > b) && order.len() > 2;
    if worded::descends(first, last) || worded::listed_order(&words).is_some_and(falls) {
        // Each point keeps the number that respondents saw as its label.
        let reversed = (min..=max).rev().map(|point| {
            let option = reading.options.iter().find(|option| option.score == Some(point)).cloned();
            option
                .unwrap_or_else(|| InferredOption::observed(&point.to_string()))
                .scored(min + max - point)
        });
        reading.options = reversed.collect();
        reading.is_reversed = true;
    }
    reading
}
