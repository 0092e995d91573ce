//! Searches redacted comments, and picks a few to show.

use domain::{RowSet, names::shorten};
use rayon::prelude::*;

use super::Writers;
use crate::{Error, Result, language::WordSearch};

/// The most quotes that one call shows.
pub(crate) const MAX_QUOTES: usize = 20;
/// The most characters in a quote.
pub(crate) const MAX_QUOTE_CHARS: usize = 600;

/// Some comments, with nothing that tells who wrote them.
pub(crate) struct Quotes<'w> {
    texts: Vec<&'w str>,
    search: Option<WordSearch>,
    /// How many people's comments match, unless that is 1 to K-1.
    pub(crate) matches: Option<u64>,
}

impl Writers<'_> {
    /// Up to `limit` comments that hold `contains` as whole words, whatever their case and spacing.
    /// When the different comments run out, one is repeated, at most once per writer.
    pub(crate) fn quotes(&self, contains: Option<&str>, limit: usize) -> Result<Quotes<'_>> {
        let search = contains.map(search_for).transpose()?;
        let rows =
            search.as_ref().map_or_else(|| self.rows.clone(), |search| self.matching(search));
        let limit = limit.min(MAX_QUOTES);
        let picked = self.comments.pick(&rows, limit);
        let round = |earlier: usize| picked.iter().filter(move |(_, writers)| *writers > earlier);
        let texts = (0..limit).flat_map(round).take(limit).map(|&(text, _)| text).collect();
        let matches = self.sample.count(&rows);
        let matches = (matches == 0 || self.sample.is_enough(matches)).then_some(matches);
        Ok(Quotes { texts, search, matches })
    }

    fn matching(&self, search: &WordSearch) -> RowSet {
        let (comments, words) =
            (&*self.comments, self.rows.words().par_iter().enumerate().with_min_len(256));
        // Each thread gets its own copy, so that none waits for the search's scratch space.
        let words = words.map_with(search.clone(), |search, (index, &word)| {
            let rows = RowSet::ones(word)
                .filter(|bit| search.find(comments.get(64 * index + bit)).is_some());
            rows.fold(0, |matches, bit| matches | 1 << bit)
        });
        RowSet::from_words(words.collect::<Vec<_>>(), self.rows.rows())
    }
}

fn search_for(words: &str) -> Result<WordSearch> {
    WordSearch::new(words).ok_or_else(|| {
        Error::argument("contains", "This is too long to search for; give a word or two")
    })
}

impl Quotes<'_> {
    /// The quotes, each cut to `chars` characters or to [`MAX_QUOTE_CHARS`], whichever is less.
    pub(crate) fn excerpts(&self, chars: usize) -> Vec<String> {
        self.texts.iter().map(|text| self.excerpt(text, chars.min(MAX_QUOTE_CHARS))).collect()
    }

    /// Whether any is longer than `chars` characters.
    pub(crate) fn exceed(&self, chars: usize) -> bool {
        self.texts.iter().any(|text| text.chars().nth(chars).is_some())
    }

    /// The start of a comment, unless what was searched for would then be cut off.
    fn excerpt(&self, text: &str, chars: usize) -> String {
        let opening = shorten(text, chars);
        let missed = self.search.as_ref().filter(|search| search.find(&opening).is_none());
        let Some(found) = missed.and_then(|search| search.find(text)) else { return opening };
        let lead_in = text[..found].char_indices().rev().take(chars / 4).last();
        shorten(&format!("…{}", &text[lead_in.map_or(0, |(start, _)| start)..]), chars)
    }
}
