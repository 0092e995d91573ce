//! Scales whose points the file lists. An author lists them in order, so their words need only show
//! that they are a scale, and which way it runs.

use std::collections::BTreeSet;

use super::{
    MAX_POINTS,
    arrangement::arrange,
    forms::{first_clause, has_topic},
    frequency,
    order::{
        LADDER_PHRASES, MIN_POINTS, NOT_AT_ALL, degree, degrees, has_several_steps, is_graded,
        is_neutral, loose_degree,
    },
    wording::{Form, STRONG, Wording},
};
use crate::spelling::{FILLER, LOWEST, lexicon::steps_by_list, words};

/// The indexes of a complete list of points, from the lowest to the highest.
pub(in crate::infer) fn listed_order(labels: &[&str]) -> Option<Vec<usize>> {
    let last = labels.len().checked_sub(1).filter(|&last| (1..MAX_POINTS).contains(&last))?;
    let order = arrange(labels).filter(|order| order.points.len() == labels.len());
    let is_guessed = order.as_ref().is_some_and(|order| order.is_guessed);
    let is_descending = match order.as_ref().map(|order| order.points.as_slice()) {
        Some(&[0, .., high]) if high == last => false,
        Some(&[low, .., 0]) if low == last => {
            !is_guessed
                || descends(labels[0], labels[last])
                || listed_direction(labels) == Some(true)
        }
        // The codes of a recoded text variable follow the alphabet.
        Some(order) if !is_guessed => return Some(order.to_vec()),
        _ => listed_direction(labels)?,
    };
    Some(if is_descending { (0..=last).rev().collect() } else { (0..=last).collect() })
}

/// Whether listed labels, some of whose words are unknown, run from high to low. It is `None` if
/// nothing shows that they are a scale.
fn listed_direction(labels: &[&str]) -> Option<bool> {
    let [first, _, .., last] = labels else { return None };
    if let Some(&[first, last]) = degrees(&[first, last], true).as_deref()
        && first * last < 0
    {
        return Some(first > last);
    }
    let words: Vec<String> = labels.iter().map(|label| words(label)).collect();
    let by_degree: Vec<i32> = labels.iter().filter_map(|label| loose_degree(label)).collect();
    let has_topic = has_topic(&words);
    let steps = Vec::from_iter(words.iter().map(|label| LADDER_PHRASES.steps_in(label)));
    let ladders = steps_by_list(&steps)
        .filter(|_| has_topic)
        .map(|steps| Vec::from_iter(steps.into_iter().flatten().map(|step| step as i32)));
    let is_in_order = |known: &Vec<i32>| {
        (known.is_sorted() || known.is_sorted_by(|a, b| a >= b))
            && known.iter().collect::<BTreeSet<_>>().len() >= MIN_POINTS
            && known.len() * 2 > labels.len()
    };
    if let Some(known) = [by_degree].into_iter().chain(ladders).find(is_in_order) {
        return Some(known.first() > known.last());
    }
    let is_nil = |label: &str| {
        let own = Wording::of(first_clause(label));
        own.is_some_and(|own| own.degree == NOT_AT_ALL && own.form == Form::Negated)
            || frequency::times_a_year(label) == Some(0.0) && !FILLER.matches(label)
    };
    let ends = [first, last].map(|label| loose_degree(label).unwrap_or(0));
    if labels.len() > MIN_POINTS {
        // A list of things may start with "Nothing" too.
        if is_nil(first) != is_nil(last) && (has_topic || has_several_steps(labels)) {
            return Some(is_nil(last));
        }
        if ends[0] * ends[1] <= -STRONG * STRONG && !LOWEST.matches(first) && !LOWEST.matches(last)
        {
            return Some(ends[0] > ends[1]);
        }
    }
    // "Very dull", "Dull", "Neither", "Lively", "Very lively" is a scale, and keeps its direction.
    let strengths: Vec<Option<i32>> =
        labels.iter().map(|label| Some(Wording::of(label)?.degree)).collect();
    let half = &strengths[..labels.len().div_ceil(2)];
    let is_mirrored = strengths.iter().eq(strengths.iter().rev())
        && half.is_sorted_by(|a, b| a > b)
        && half[0] >= Some(STRONG);
    // Labels around "Neither cheap nor dear", or with bare numbers between the ends, are a scale
    // too. "Neutral" alone is not enough, as lists of moods have it too.
    let middle = labels[labels.len() / 2];
    let has_middle = labels.len() % 2 == 1 && middle.contains(' ') && is_neutral(middle);
    let has_bare_points = labels.iter().filter(|label| label.parse::<u8>().is_ok()).count() * 2
        >= labels.len()
        && (!last.contains(char::is_numeric) || is_graded(last));
    let is_scale = is_mirrored || has_middle || has_bare_points;
    (labels.len() > MIN_POINTS && is_scale).then(|| descends(first, last))
}

/// Whether the two ends of a scale are given from high to low.
pub(in crate::infer) fn descends(first: &str, last: &str) -> bool {
    // These may not be the true ends, if nobody chose one half of the scale. So two mild words on
    // the same side are not enough.
    let is_plain = |high: i32, low: i32| high > low && (high >= STRONG || high >= 0 && low < 0);
    let together = degrees(&[first, last], true).map(|ends| (ends[0], ends[1]));
    together.or_else(|| degree(first).zip(degree(last))).is_some_and(|(a, b)| is_plain(a, b))
}
