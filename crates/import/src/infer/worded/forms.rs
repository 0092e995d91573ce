//! Simpler forms of a set of labels, in which their words may be recognised.

use super::wording::{self, Wording};
use crate::spelling::{CLAUSE_MARKS, is_unspaced, split_at_capitals, words};

/// A shorter word, such as "the", names no topic.
const MIN_TOPIC_BYTES: usize = 4;
/// Shorter words differ by a letter without being misspelt, as "most" and "must" do.
const MIN_MISSPELT_BYTES: usize = 6;
/// If there are more labels than this, one of them may lack a word that the others share.
const MAX_LABELS_ALL_SHARING: usize = 3;

pub(super) fn normalised(labels: &[&str]) -> Vec<String> {
    labels.iter().map(|label| words(&split_at_capitals(label))).collect()
}

/// The labels as they are, without an explanation or a prefix, without the words that they share, and
/// without slips of spelling.
pub(super) fn simplifications(labels: &[&str]) -> Vec<Vec<String>> {
    let each = |part: fn(&str) -> &str| Vec::from_iter(labels.iter().map(|label| part(label)));
    let parts = [each(before_brackets), labels.to_vec(), each(first_clause), each(last_clause)];
    let mut forms: Vec<Vec<String>> = Vec::new();
    let mut add = |form: Vec<String>| {
        if !forms.contains(&form) {
            forms.push(form);
        }
    };
    let mut whole = parts.map(|labels| normalised(&labels)).to_vec();
    whole.dedup();
    whole.iter().cloned().for_each(&mut add);
    whole.iter().map(|labels| without_shared_words(labels)).for_each(&mut add);
    let respelt = respelt(&whole[0]);
    if respelt != whole[0] {
        [without_shared_words(&respelt), respelt].into_iter().rev().for_each(add);
    }
    forms
}

pub(super) fn before_brackets(label: &str) -> &str {
    label.split('(').next().filter(|start| !start.is_empty()).unwrap_or(label)
}

pub(super) fn first_clause(label: &str) -> &str {
    clauses(label).next().unwrap_or(label)
}

fn last_clause(label: &str) -> &str {
    clauses(label).last().unwrap_or(label)
}

fn clauses(label: &str) -> impl Iterator<Item = &str> {
    // A hyphen without spaces joins words or numbers, as in "so-so" and "2-3".
    let parts =
        label.split(" - ").flat_map(|part| part.split(|c| c != '-' && CLAUSE_MARKS.contains(&c)));
    parts.map(str::trim).filter(|part| part.contains(char::is_alphabetic))
}

/// Whether most of some normalised labels have one word in common. In a script without spaces, any
/// two characters are a word.
pub(super) fn has_topic(labels: &[String]) -> bool {
    let is_common = |holds: &dyn Fn(&String) -> bool| {
        labels.iter().filter(|label| holds(label)).count() * 2 > labels.len()
    };
    let is_topic = |word: &str| {
        let characters: Vec<char> = word.chars().filter(|&c| is_unspaced(c)).collect();
        let mut pairs = characters.windows(2).map(String::from_iter);
        word.len() >= MIN_TOPIC_BYTES && is_common(&|label| has_word(label, word))
            || pairs.any(|pair| is_common(&|label| label.contains(&pair)))
    };
    labels.iter().flat_map(|label| label.split(' ')).any(is_topic)
}

/// Whether a label has a word that names a topic in common with one of the `others`.
pub(super) fn shares_topic(label: &str, others: &[&str]) -> bool {
    let others = normalised(others);
    let is_shared = |word| others.iter().any(|other| has_word(other, word));
    words(label).split(' ').filter(|word| word.len() >= MIN_TOPIC_BYTES).any(is_shared)
}

fn has_word(label: &str, word: &str) -> bool {
    label.split(' ').any(|other| other == word)
}

/// Turns "low priority", "high priority" and "not a priority" into "low", "high" and "not a". A label
/// that names no quality, such as "neutral" or "very", need not have the shared word.
pub(super) fn without_shared_words(labels: &[String]) -> Vec<String> {
    let spare = usize::from(labels.len() > MAX_LABELS_ALL_SHARING);
    let is_shared = |word: &&str| {
        let lacking: Vec<&String> = labels.iter().filter(|label| !has_word(label, word)).collect();
        let is_bare = |label: &&String| Wording::of(label).is_some_and(|own| own.is_bare());
        word.len() > 1
            && lacking.len() + 1 < labels.len()
            && (lacking.len() <= spare || lacking.iter().all(is_bare))
            && !wording::is_modifier(word)
    };
    let shorten = |label: &String| {
        let own: Vec<&str> = label.split(' ').filter(|word| !is_shared(word)).collect();
        if own.is_empty() { label.clone() } else { own.join(" ") }
    };
    labels.iter().map(shorten).collect()
}

/// Spells each word as the other labels do, if it differs from theirs by a slip or an ending.
pub(super) fn respelt(labels: &[String]) -> Vec<String> {
    let all = || labels.iter().flat_map(|label| label.split(' '));
    let standing = |word: &str| {
        (
            wording::is_modifier(word) || wording::is_known(word),
            all().filter(|w| *w == word).count(),
        )
    };
    let respell = |word| {
        let alike = all().filter(|other| is_slip(word, other) && standing(other) > standing(word));
        alike.max_by_key(|other| standing(other)).unwrap_or(word)
    };
    labels.iter().map(|label| Vec::from_iter(label.split(' ').map(respell)).join(" ")).collect()
}

/// Whether one label is another with a slip of spelling.
pub(in crate::infer) fn has_misspelt_twin(labels: &[&str]) -> bool {
    let labels = normalised(labels);
    let is_twin = |(at, label): (usize, &String)| {
        let has_digits = label.contains(char::is_numeric);
        label.is_ascii() && !has_digits && labels[..at].iter().any(|other| is_slip(label, other))
    };
    labels.iter().enumerate().any(is_twin)
}

/// Whether two words start alike, and differ in one letter or in the order of two.
fn is_slip(word: &str, other: &str) -> bool {
    let (word, other) = (word.as_bytes(), other.as_bytes());
    let start = word.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (mut own, mut theirs) = (&word[start..], &other[start..]);
    while own.last().is_some() && own.last() == theirs.last() {
        (own, theirs) = (&own[..own.len() - 1], &theirs[..theirs.len() - 1]);
    }
    let is_swap = own.len() == 2 && own.iter().eq(theirs.iter().rev());
    start > 1
        && word.len().max(other.len()) >= MIN_MISSPELT_BYTES
        && (own.len().max(theirs.len()) == 1 || is_swap)
}
