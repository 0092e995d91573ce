//! Labels that look like non-answers, but are the bottom of the scale that the other labels make.

use super::{option_order, worded};
use crate::spelling::{KNOWING, NonAnswer, Vocabulary, words};

static ACQUAINTANCE: Vocabulary = Vocabulary::named("acquaintance");

/// Such a scale has at most this many other labels.
const MAX_LEVELS: usize = 7;
/// Two words name one quality if they share this many bytes, as "apply" and "applies" do.
const MIN_QUALITY_BYTES: usize = 4;

/// Whether an apparent non-answer is a point after all, beside the `others`, which are answers.
pub(super) fn is_point(label: &str, kind: NonAnswer, others: &[&str]) -> bool {
    others.len() <= MAX_LEVELS
        && (kind == NonAnswer::NoOpinion && is_lowest_level(label, others)
            || denies_quality(label, others))
}

/// "I don't know it" beside "I know it well", and "Never used" beside frequencies or levels of
/// experience.
fn is_lowest_level(label: &str, others: &[&str]) -> bool {
    let is_about_knowing = |text: &str| KNOWING.occurs_in(text) || ACQUAINTANCE.occurs_in(text);
    let knowing = others.iter().filter(|text| is_about_knowing(text)).count();
    knowing > 1 && knowing * 2 > others.len() && is_about_knowing(label)
        || ACQUAINTANCE.occurs_in(label) && option_order::is_missing_bottom(others, label)
}

/// "Not applicable" beside "Hardly applicable" and "Fully applicable", and "Does not apply" beside
/// "Applies somewhat" and "Applies fully".
fn denies_quality(label: &str, others: &[&str]) -> bool {
    let label = words(label);
    let own = label.rsplit(' ').next().unwrap_or_default();
    let grades = |other: &&&str| {
        let other = words(other);
        let is_inflected =
            |word: &str| word.get(..MIN_QUALITY_BYTES).is_some_and(|start| own.starts_with(start));
        let last = other.rsplit(' ').next().unwrap_or_default();
        last.len() >= MIN_QUALITY_BYTES && own.ends_with(last)
            || other.split(' ').any(is_inflected) && worded::is_graded(&other)
    };
    let has_bottom = || others.iter().any(|other| worded::is_nothing(other) && grades(&other));
    others.iter().filter(grades).count() > 1 && !has_bottom()
}
