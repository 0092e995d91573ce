//! Orders labels that are known only from people's answers, when some are in unknown words or are off
//! the scale.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    forms::{self, first_clause, has_topic},
    frequency, gist,
    order::{
        MAX_ABBREVIATION_BYTES, MIN_POINTS, MIN_POINTS_BESIDE_OFF_SCALE, NOT_AT_ALL, are_distinct,
        degree, degrees, has_several_steps, is_graded, is_negative, is_none_beside_opinions,
        is_nothing, loose_degree, order,
    },
    wording::{PLAIN, STRONG, Wording},
};
use crate::spelling::{CONTRAST, NO, is_non_answer, words};

const MAX_OFF_SCALE: usize = 2;
/// A longer label in unknown words is a remark, not the middle of a scale.
const MAX_MIDDLE_WORDS: usize = 5;
/// A shorter label in unknown words may be a point like the others.
const MIN_REMARK_WORDS: usize = 4;

/// The labels that are points of a scale. Any others are off it.
#[derive(Clone)]
pub(in crate::infer) struct Arrangement {
    /// Their indexes, from low to high.
    pub(in crate::infer) points: Vec<usize>,
    /// Whether the place of some label is a guess.
    pub(in crate::infer) is_guessed: bool,
}

/// The order of the labels that are points, if they make a scale.
pub(in crate::infer) fn arrange(labels: &[&str]) -> Option<Arrangement> {
    if let Some(points) = order(labels) {
        return Some(Arrangement { points, is_guessed: false });
    }
    let all = || 0..labels.len();
    let ungraded: Vec<usize> = all().filter(|&at| !is_graded(labels[at])).collect();
    // "I have no car" and "Not relevant" get a degree from their negation, so each label that is
    // about something else is also tried as the odd one out.
    let may_be_odd = |&at: &usize| {
        degree(labels[at]).is_none()
            || is_none_beside_opinions(labels[at], labels)
            || Wording::of(labels[at]).is_some_and(|own| own.degree.abs() == PLAIN)
                && is_negative(labels[at])
                && !forms::shares_topic(labels[at], &[&labels[..at], &labels[at + 1..]].concat())
    };
    let each_alone = all().filter(may_be_odd).map(|odd| vec![odd]);
    let has_degrees = has_several_steps(labels)
        || labels.iter().all(|label| label.len() <= MAX_ABBREVIATION_BYTES);
    let mut odd_ones = [ungraded].into_iter().chain(each_alone.filter(|_| has_degrees));
    let has_stray_none = labels.iter().any(|label| is_none_beside_opinions(label, labels));
    let by_gist = gist::arrange(labels).filter(|_| !has_stray_none);
    (by_gist.clone().filter(|order| !order.is_guessed))
        .or_else(|| between_two_qualities(labels))
        .or_else(|| odd_ones.find_map(|odd| arrange_around(labels, &odd)))
        .or(by_gist)
}

/// Orders a scale between two qualities of which one is an unknown word, as from "very boring" to
/// "very useful". Both must come in the same strengths. If neither word is known, the longer one is
/// taken as the low end, since opposites are usually formed with an affix. That counts as a guess
/// unless the longer word contains the shorter.
fn between_two_qualities(labels: &[&str]) -> Option<Arrangement> {
    let all: Vec<Wording> = labels.iter().map(|label| Wording::of(label)).collect::<Option<_>>()?;
    let qualities: BTreeSet<&str> = all.iter().map(|wording| wording.quality.as_str()).collect();
    let mut sides = qualities.into_iter().filter(|quality| !quality.is_empty());
    let (Some(first), Some(second), None) = (sides.next(), sides.next(), sides.next()) else {
        return None;
    };
    let polarity = |quality: &str| degree(quality).map_or(0, i32::signum);
    let height = |quality: &str| (polarity(quality), Reverse(quality.len()));
    let (low, high) =
        if height(first) > height(second) { (second, first) } else { (first, second) };
    let mut letters = low.chars();
    let is_derived = high.chars().all(|letter| letters.any(|other| other == letter));
    let is_guessed = polarity(low) == polarity(high) && !is_derived;
    let signed = |wording: &Wording| wording.degree * if wording.quality == low { -1 } else { 1 };
    let degrees: Vec<i32> = all.iter().map(signed).collect();
    let is_mirrored = labels.len() >= MIN_POINTS_BESIDE_OFF_SCALE
        && all.iter().all(|wording| wording.degree >= 0)
        && degrees.iter().all(|degree| degrees.contains(&-degree))
        && are_distinct(&degrees);
    let mut points: Vec<usize> = (0..labels.len()).collect();
    points.sort_by_key(|&at| degrees[at]);
    is_mirrored.then_some(Arrangement { points, is_guessed })
}

/// The order of the labels, given that those at the indexes in `odd` have unknown words.
fn arrange_around(labels: &[&str], odd: &[usize]) -> Option<Arrangement> {
    let rest: Vec<usize> = (0..labels.len()).filter(|at| !odd.contains(at)).collect();

    if rest.len() < MIN_POINTS || odd.len() > MAX_OFF_SCALE {
        return None;
    }
    let order = order(&rest.iter().map(|&at| labels[at]).collect::<Vec<_>>())?;
    let mut points: Vec<usize> = order.into_iter().map(|at| rest[at]).collect();
    let sorted: Vec<&str> = points.iter().map(|&at| labels[at]).collect();
    let degrees = degrees(&sorted, true).unwrap_or_default();
    let mut mirrored = degrees.iter().zip(degrees.iter().rev());
    let is_balanced = !degrees.is_empty() && mirrored.all(|(a, b)| a.signum() == -b.signum());
    let lowest_rate = frequency::rates(&sorted).map(|rates| rates[0]);
    // "Not tracked / Unknown" denies nothing.
    let is_denial = |label: &str| {
        is_nothing(label) && !label.split('/').skip(1).any(|own| is_non_answer(own.trim()))
    };
    let are_denials = odd.iter().all(|&at| is_denial(labels[at]));
    let is_whole = rest.len() >= MIN_POINTS_BESIDE_OFF_SCALE
        && (is_balanced
            || lowest_rate == Some(0.0) && are_denials
            || super::completion::is_usual(&sorted))
        || has_both_ends(&sorted) && odd.iter().all(|&at| is_remark(labels[at], &sorted));
    let highest = sorted[sorted.len() - 1];
    let lacks_top = !is_balanced && degrees.last().is_some_and(|&degree| degree < STRONG);
    let has_bottom = loose_degree(sorted[0]).is_none_or(|degree| degree <= -STRONG);
    let guessed_place = match *odd {
        // "No, we have none" starts a scale that has no strong low end.
        [odd] if NO.matches(first_clause(labels[odd])) && !has_bottom => 0,
        // Among frequencies, "I do not cook" is the "never" that they lack.
        [odd] if are_denials && lowest_rate > Some(0.0) => {
            points.insert(0, odd);
            return Some(Arrangement { points, is_guessed: false });
        }
        // Between two equal sides, one more label is most often the middle. After "not at all",
        // "hardly", "useful" and "very", whose sides differ, it is the top.
        [odd]
            if is_whole
                && is_balanced
                && may_be_middle(labels[odd])
                && points.len().is_multiple_of(2) =>
        {
            let is_one_sided = degrees[0] == NOT_AT_ALL && degrees[degrees.len() - 1] == STRONG;
            if is_one_sided && !forms::shares_topic(labels[odd], &sorted) {
                points.len()
            } else {
                points.len() / 2
            }
        }
        // "Perfectly clear" is the strong end that "unclear" to "clear" lacks.
        [odd] if lacks_top && has_topic(&[words(highest), words(labels[odd])]) => points.len(),
        _ => return is_whole.then_some(Arrangement { points, is_guessed: false }),
    };
    points.insert(guessed_place, odd[0]);
    Some(Arrangement { points, is_guessed: true })
}

fn has_both_ends(points: &[&str]) -> bool {
    let [lowest, .., highest] = points else { return false };
    is_negative(lowest) && loose_degree(highest) >= Some(STRONG)
}

/// Whether a label is a sentence among phrases, and about something else.
fn is_remark(label: &str, points: &[&str]) -> bool {
    let length = |label: &str| label.split(' ').count();
    let is_longest = points.iter().all(|point| length(label) > length(point));
    is_longest
        && length(label) >= MIN_REMARK_WORDS
        && !CONTRAST.occurs_in(label)
        && !forms::shares_topic(label, points)
}

fn may_be_middle(label: &str) -> bool {
    !is_nothing(label) && !is_negative(label) && label.split(' ').count() <= MAX_MIDDLE_WORDS
}
