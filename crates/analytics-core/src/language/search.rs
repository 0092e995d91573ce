//! Finds a word or a phrase in a comment, as whole words.

use std::ops::RangeInclusive;

use domain::untrusted::clean;
use regex::{Regex, RegexBuilder};

/// Scripts in which no space marks the end of a word, so that a match may end anywhere.
const UNSPACED_SCRIPTS: [RangeInclusive<char>; 8] = [
    '\u{0E00}'..='\u{109F}',   // Thai, Lao, Tibetan and Burmese
    '\u{1780}'..='\u{17FF}',   // Khmer
    '\u{3005}'..='\u{31FF}',   // Kana
    '\u{3400}'..='\u{9FFF}',   // Han
    '\u{AC00}'..='\u{D7AF}',   // Hangul, which joins particles to their word
    '\u{F900}'..='\u{FAFF}',   // Han variants
    '\u{FF66}'..='\u{FF9F}',   // Half-width kana
    '\u{20000}'..='\u{323AF}', // Rare Han
];
const COMBINING_ACCENTS: RangeInclusive<char> = '\u{0300}'..='\u{036F}';

/// A search for some words, whatever their case and spacing. "HR" is not found in "through".
#[derive(Clone)]
pub(crate) struct WordSearch(Regex);

impl WordSearch {
    /// `None` if the words are too long to search for.
    pub(crate) fn new(words: &str) -> Option<Self> {
        let escaped: Vec<String> = clean(words).split_whitespace().map(regex::escape).collect();
        let pattern = escaped.join(r"\s+").replace(['\'', '’'], "['’]");
        RegexBuilder::new(&pattern).case_insensitive(true).build().ok().map(Self)
    }

    /// Where the words first start in `text`.
    pub(crate) fn find(&self, text: &str) -> Option<usize> {
        let mut from = 0;
        loop {
            let found = self.0.find_at(text, from)?;
            if is_word_boundary(text, found.start()) && is_word_boundary(text, found.end()) {
                return Some(found.start());
            }
            from = found.start() + text[found.start()..].chars().next()?.len_utf8();
        }
    }
}

fn is_word_boundary(text: &str, place: usize) -> bool {
    let (before, after) = text.split_at(place);
    // "HR's" holds "HR", but "can't" is the opposite of "can".
    let negates = before.ends_with(['n', 'N'])
        && after.strip_prefix(['\'', '’']).is_some_and(|rest| rest.starts_with(['t', 'T']));
    let continues = before.ends_with(is_in_spaced_word) && after.starts_with(is_in_spaced_word);
    !negates && !continues
}

fn is_in_spaced_word(character: char) -> bool {
    (character.is_alphanumeric() || COMBINING_ACCENTS.contains(&character))
        && !UNSPACED_SCRIPTS.iter().any(|script| script.contains(&character))
}
