//! Finds the phrases of a list in a text. Both are normalised as by [`super::words`].

use std::cmp::Reverse;

/// Phrases, each with a value. One that ends in `*` matches the start of a word.
pub(crate) struct Phrases<T> {
    /// In the order of their [`opening`], and the longest first within one.
    entries: Vec<(String, T)>,
    openings: Vec<u16>,
}

impl<T> FromIterator<(String, T)> for Phrases<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(phrase, _)| (opening(phrase), Reverse(phrase.len())));
        Self { openings: entries.iter().map(|(phrase, _)| opening(phrase)).collect(), entries }
    }
}

impl<T> Phrases<T> {
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &(String, T)> {
        self.entries.iter()
    }

    /// The value of the phrase that is all of `words`.
    pub(crate) fn get(&self, words: &str) -> Option<&T> {
        self.candidates(words).iter().find(|(phrase, _)| phrase == words).map(|(_, value)| value)
    }

    /// The longest phrase that `words` starts with, and its value.
    pub(crate) fn at_start(&self, words: &str) -> Option<&(String, T)> {
        self.candidates(words).iter().find(|(phrase, _)| starts_with_phrase(words, phrase))
    }

    /// The longest phrase at each place in `words` where one starts, with that place.
    pub(crate) fn find_all(&self, words: &str) -> impl Iterator<Item = (usize, &(String, T))> {
        word_starts(words).filter_map(move |at| Some((at, self.at_start(&words[at..])?)))
    }

    /// Every phrase in `words`, from left to right, and the longest first at each place.
    pub(crate) fn find_overlapping(&self, words: &str) -> impl Iterator<Item = &(String, T)> {
        word_starts(words).map(|at| &words[at..]).flat_map(|rest| {
            self.candidates(rest).iter().filter(move |(phrase, _)| starts_with_phrase(rest, phrase))
        })
    }

    fn candidates(&self, words: &str) -> &[(String, T)] {
        let wanted = opening(words);
        let start = self.openings.partition_point(|&other| other < wanted);
        let count = self.openings[start..].iter().take_while(|&&other| other == wanted).count();
        &self.entries[start..start + count]
    }
}

/// The first two bytes of a text. A word of one letter counts as followed by a space.
fn opening(words: &str) -> u16 {
    match *words.as_bytes() {
        [] => 0,
        [only] => u16::from_be_bytes([only, b' ']),
        [first, second, ..] => u16::from_be_bytes([first, second]),
    }
}

/// Whether a character is Chinese, Japanese or Thai, in which no space marks where a word starts.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn word_starts(words: &str) -> impl Iterator<Item = usize> {
    let mut follows_space = true;
    words.char_indices().filter_map(move |(at, character)| {
        let is_start = std::mem::replace(&mut follows_space, character == ' ');
        (is_start || is_unspaced(character)).then_some(at)
    })
}

fn starts_with_phrase(words: &str, phrase: &str) -> bool {
    match phrase.strip_suffix('*') {
        Some(stem) => words.starts_with(stem),
        None => words.strip_prefix(phrase).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with(' ') || phrase.ends_with(is_unspaced)
        }),
    }
}
