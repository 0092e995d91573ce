//! Answers that many questionnaires offer, and that identify nobody.

use super::{
    option_order::{ABOVE, BELOW},
    worded,
};
use crate::spelling::{NO, NONE_OF, Vocabulary, YES, is_non_answer, is_other};

static ALL_OF: Vocabulary = Vocabulary::named("all of");
/// The size of a band such as "18-24 years". Anything longer could tell who typed it.
const MAX_BAND_BYTES: usize = 24;
const MAX_BAND_LETTERS: usize = 8;
/// The size of an open-ended band such as "Less than 5 years".
const MAX_OPEN_BAND_WORDS: usize = 4;
/// A number this short is a count or a rating.
const MAX_SMALL_NUMBER_BYTES: usize = 2;
/// The size of a stock answer. A longer text only starts like one.
const MAX_STOCK_BYTES: usize = 40;
const MAX_STOCK_WORDS: usize = 6;
/// In scripts without spaces, this many bytes count as a word.
const BYTES_PER_WORD: usize = 12;

/// Whether this is an answer that many questionnaires offer, and that identifies nobody.
pub(super) fn is_stock(text: &str) -> bool {
    let is_band = text.len() <= MAX_BAND_BYTES
        && text.starts_with(|c: char| c.is_ascii_digit() || "<>$€£".contains(c))
        && text.chars().filter(|c| c.is_alphabetic()).count() <= MAX_BAND_LETTERS
        && domain::untrusted::recognise(text).is_none()
        && (text.contains(['-', '–', '+', '<', '>']) || text.len() <= MAX_SMALL_NUMBER_BYTES);
    let is_open_band = (BELOW.matches_start(text) || ABOVE.matches_start(text))
        && text.contains(|c: char| c.is_ascii_digit())
        && word_count(text) <= MAX_OPEN_BAND_WORDS;
    text.len() <= MAX_STOCK_BYTES
        && (is_band
            || is_open_band
            || YES.matches(text)
            || NO.matches(text)
            || is_other(text)
            || NONE_OF.matches(text)
            || ALL_OF.matches(text)
            || worded::degree(text).is_some()
            || worded::times_a_year(text).is_some()
            || is_non_answer(text))
        && word_count(text) <= MAX_STOCK_WORDS
}

pub(super) fn word_count(text: &str) -> usize {
    // In a script without spaces, a paragraph would otherwise count as one word.
    text.split_whitespace().count().max(text.len() / BYTES_PER_WORD)
}
