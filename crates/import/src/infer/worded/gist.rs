//! Orders labels that are phrases or sentences, by the few words in each that express a degree.

use std::collections::BTreeSet;

use super::{
    Arrangement, forms, order,
    wording::{self, Form, Wording},
};

/// A longer label is a statement of its own, not a point of a scale.
const MAX_LABEL_BYTES: usize = 160;
/// Three labels too easily look ordered by chance.
const MIN_POINTS: usize = 4;
const MAX_POINTS: usize = 7;
/// Labels that differ in more words than this differ in more than degree.
const MAX_OWN_WORDS: usize = 6;

/// The order of labels such as "It is much harder for me" and "For me it is a bit easier". They must
/// be about one thing, and differ in strength. It is a guess unless both sides mirror each other.
pub(super) fn arrange(labels: &[&str]) -> Option<Arrangement> {
    let is_short = |label: &&str| label.len() <= MAX_LABEL_BYTES;
    if !(MIN_POINTS..=MAX_POINTS).contains(&labels.len()) || !labels.iter().all(is_short) {
        return None;
    }
    let whole = forms::normalised(labels);
    let own = forms::without_shared_words(&whole);
    let gists: Vec<Wording> = own.iter().map(|words| Wording::gist(words)).collect();
    let degrees: Vec<i32> = gists.iter().map(|gist| gist.degree).collect();
    let count = |form: Form| gists.iter().filter(|gist| gist.form == form).count();
    let strengths: BTreeSet<i32> = degrees.iter().map(|degree| degree.abs()).collect();
    let is_mirrored = degrees.iter().all(|degree| degrees.contains(&-degree));
    let is_about_one_thing = is_mirrored
        || forms::has_topic(&whole)
            && own.iter().all(|words| words.split(' ').count() <= MAX_OWN_WORDS);
    let has_strengths = strengths.iter().filter(|&&degree| degree != wording::PLAIN).count() > 1
        && count(Form::Modified) > 0;
    // "Useful" lies below "very useful", but a word of its own, such as "priceless", may lie anywhere.
    let is_placed = |at: usize| {
        let others = [&labels[..at], &labels[at + 1..]].concat();
        gists[at].form != Form::Plain || forms::shares_topic(labels[at], &others)
    };
    let is_scale = is_about_one_thing
        && (has_strengths || is_mirrored)
        && (is_mirrored || count(Form::Plain) <= 1 && (0..labels.len()).all(is_placed))
        && order::are_distinct(&degrees);
    let mut points: Vec<usize> = (0..labels.len()).collect();
    points.sort_by_key(|&at| degrees[at]);
    is_scale.then_some(Arrangement { points, is_guessed: !is_mirrored })
}
