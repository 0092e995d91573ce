//! Finds the phrases in comments, in English, Dutch, German, French, Spanish and Italian.
//!
//! It knows nothing of surveys. A [`Reader`] turns a comment into [terms](reader::Term), and a
//! [`PhraseIndex`] holds who used each run of up to five of them.

mod index;
mod reader;
mod search;
mod sequence;
mod vocabulary;

use std::hash::{DefaultHasher, Hasher};

pub(crate) use index::{Phrase, PhraseIndex};
use reader::Reader;
pub(crate) use search::WordSearch;

/// A hash of a text that is the same in every process.
pub(crate) fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}
