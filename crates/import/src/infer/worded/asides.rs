//! Finds the options that deny a question's premise, such as "I have no car". They are off its scale.

use super::{MAX_POINTS, forms, order, wording};
use crate::spelling::{CONTRAST, MAX_PHRASE_BYTES, words};

/// A shorter negation, such as "Not good", is a point.
const MIN_WORDS: usize = 3;

/// The labels that negate something that the others are not about. A scale has only one bottom, so
/// they are off it if another label is that bottom.
pub(in crate::infer) fn asides<'a>(labels: &[&'a str]) -> Vec<&'a str> {
    if labels.len() > MAX_POINTS {
        return Vec::new();
    }
    // "Heard of it, but never used it" is a step of familiarity, and no step of satisfaction.
    let is_opinion = labels.iter().any(|label| wording::TWO_SIDED.occurs_in(label));
    let is_step = |label: &str| !is_opinion && CONTRAST.occurs_in(label);
    let (denials, plain): (Vec<&str>, Vec<&str>) =
        labels.iter().partition(|label| is_denial(label) && !is_step(label));
    let (asides, related): (Vec<&str>, Vec<&str>) =
        denials.into_iter().partition(|label| !forms::shares_topic(label, &plain));
    // Among frequencies, only "never" is the bottom.
    let rate = |label: &str| super::times_a_year(forms::before_brackets(label));
    let are_rates = plain.iter().filter(|label| rate(label).is_some()).count() * 2 > plain.len();
    let is_bottom = |label: &&str| match are_rates {
        true => rate(label) == Some(0.0),
        false => order::is_nothing(label) || order::is_negative(label),
    };
    let has_bottom = !asides.is_empty() && related.iter().chain(&plain).any(is_bottom);
    if has_bottom && order::order(labels).is_none() { asides } else { Vec::new() }
}

/// Whether a label is a sentence with a negation and no degree. "No, it did not" answers the
/// question instead.
fn is_denial(label: &str) -> bool {
    let start = forms::first_clause(label);
    label.len() <= 2 * MAX_PHRASE_BYTES
        && words(start).split(' ').count() >= MIN_WORDS
        && order::is_nothing(start)
        && !label.starts_with(char::is_numeric)
        && !wording::has_strength(&words(start))
        && order::degree(start).is_none()
        && super::times_a_year(start).is_none()
}
