//! Lists of phrases, and the ones that several modules share.

use std::sync::OnceLock;

use super::{MAX_PHRASE_BYTES, Phrases, lexicon, words};

pub(crate) static YES: Vocabulary = Vocabulary::named("yes");
pub(crate) static NO: Vocabulary = Vocabulary::named("no");
pub(crate) static NEGATION: Vocabulary = Vocabulary::named("negation");
pub(crate) static DENIAL: Vocabulary = Vocabulary::named("denial");
pub(crate) static CONTRAST: Vocabulary = Vocabulary::named("contrast");
pub(crate) static KNOWING: Vocabulary = Vocabulary::named("knowing");
pub(crate) static TICKED: Vocabulary = Vocabulary::named("ticked");
pub(crate) static UNTICKED: Vocabulary = Vocabulary::named("unticked");
pub(crate) static COUNTING: Vocabulary = Vocabulary::named("counting");
pub(crate) static NONE_OF: Vocabulary = Vocabulary::named("none of");
pub(crate) static FILLER: Vocabulary = Vocabulary::named("filler");
pub(crate) static LOWEST: Vocabulary = Vocabulary::named("lowest");
pub(crate) static MORE: Vocabulary = Vocabulary::named("more");

/// Phrases that are each normalised as by [`words`].
pub(crate) struct Vocabulary {
    source: Source,
    index: OnceLock<Phrases<()>>,
}

enum Source {
    Listed(&'static str),
    Named(&'static str),
}

impl Vocabulary {
    /// Phrases between commas, such as the names that one platform gives its columns.
    pub(crate) const fn new(list: &'static str) -> Self {
        Self { source: Source::Listed(list), index: OnceLock::new() }
    }

    /// The list with this name in the files of all languages.
    pub(crate) const fn named(name: &'static str) -> Self {
        Self { source: Source::Named(name), index: OnceLock::new() }
    }

    fn phrases(&self) -> &Phrases<()> {
        self.index.get_or_init(|| match self.source {
            Source::Listed(list) => list.split(',').map(|text| (text.trim().into(), ())).collect(),
            Source::Named(name) => lexicon::phrases(name).map(|phrase| (phrase, ())).collect(),
        })
    }

    /// Whether `words`, which is already normalised, is one of the phrases.
    pub(crate) fn matches_words(&self, words: &str) -> bool {
        self.phrases().get(words).is_some()
    }

    /// Whether `text` is one of the phrases, whatever its case, accents and punctuation.
    pub(crate) fn matches(&self, text: &str) -> bool {
        text.len() <= MAX_PHRASE_BYTES && self.matches_words(&words(text))
    }

    /// Whether `text` starts with one of the phrases.
    pub(crate) fn matches_start(&self, text: &str) -> bool {
        self.starts_words(&words(text))
    }

    /// Whether one of the phrases occurs in `text`.
    pub(crate) fn occurs_in(&self, text: &str) -> bool {
        self.occurs_in_words(&words(text))
    }

    /// Like [`Vocabulary::occurs_in`], for a text that is already normalised.
    pub(crate) fn occurs_in_words(&self, words: &str) -> bool {
        self.phrases().find_all(words).next().is_some()
    }

    /// Like [`Vocabulary::matches_start`], for a text that is already normalised.
    pub(crate) fn starts_words(&self, words: &str) -> bool {
        self.phrases().at_start(words).is_some()
    }
}
