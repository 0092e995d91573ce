//! The phrases that a group of writers uses most, and the scores of those who use them.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use domain::{RowSet, meter::Scratch, names::shorten};
use stats::{Moments, Tally};

use super::Writers;
use crate::{
    Result,
    engine::{Subject, memo::Index},
    language::{Phrase, PhraseIndex},
};

const PHRASES: Index<usize, PhraseIndex> = Index::new("phrases", PhraseIndex::heap_bytes);

/// How many of the most used phrases compete for each place in the result.
const CANDIDATES_PER_THEME: usize = 12;
/// How many different comments are read to judge the languages of a question.
const LANGUAGE_SAMPLE: usize = 2_000;
/// How many different comments are read to find the usual spelling of a phrase.
const SPELLING_SAMPLE: usize = 40;
const WORDING_CHARS: usize = 80;

/// A phrase that at least K people used.
pub(crate) struct CommonPhrase {
    /// Respondents' own words.
    pub(crate) wording: String,
    pub(crate) users: Tally,
    rows: RowSet,
}

/// The scores of those who used a phrase, and of the other writers.
pub(crate) struct Contrast {
    pub(crate) users: Moments,
    pub(crate) others: Moments,
}

impl<'a> Writers<'a> {
    /// Everyone who wrote something.
    pub(crate) fn total(&self) -> Tally {
        self.sample.total(&self.rows)
    }

    /// One person's words are no theme, even where the small-group rules are lifted.
    pub(crate) fn fewest_for_a_phrase(&self) -> usize {
        self.sample.snapshot.threshold.group_size().max(2)
    }

    /// Up to `limit` phrases with distinct meanings, most used first.
    pub(crate) fn common_phrases(&self, limit: usize) -> Result<Vec<CommonPhrase>> {
        let index = self.phrase_index()?;
        let mut candidates = self.most_used(&index, limit * CANDIDATES_PER_THEME);
        candidates.sort_by_key(|&(phrase, people)| Reverse(merit(phrase, people)));
        let mut chosen: Vec<(&Phrase, RowSet)> = Vec::new();
        for (phrase, people) in candidates {
            if chosen.len() == limit || chosen.iter().any(|(other, _)| phrase.nests_with(other)) {
                continue;
            }
            let rows = self.users_of(phrase);
            let repeats = |(other, theirs): &(&Phrase, RowSet)| {
                phrase.shares_a_term_with(other)
                    && 2 * self.sample.count(&(&rows & theirs)) > people as u64
            };
            if !chosen.iter().any(repeats) {
                chosen.push((phrase, rows));
            }
        }
        let theme = |(phrase, rows): (&Phrase, RowSet)| {
            let wording = index.wording(phrase, &self.comments.pick(&rows, SPELLING_SAMPLE))?;
            Some(CommonPhrase {
                wording: shorten(&wording, WORDING_CHARS),
                users: self.sample.total(&rows),
                rows,
            })
        };
        let mut themes: Vec<CommonPhrase> = chosen.into_iter().filter_map(theme).collect();
        themes.sort_by(|a, b| {
            b.users.weight.total_cmp(&a.users.weight).then_with(|| a.wording.cmp(&b.wording))
        });
        Ok(themes)
    }

    /// The scores of all writers, and their contrast for each theme. `None` if too few have one.
    /// A contrast is `None` when either of its sides has too few people.
    pub(crate) fn contrasts(
        &self,
        themes: &[CommonPhrase],
        rating: Subject<'a>,
    ) -> Result<Option<(Moments, Vec<Option<Contrast>>)>> {
        let measure = &self.sample.rating(rating)?;
        self.sample.ensure_answers_linked([self.subject.index, rating.index])?;
        let scored = self.sample.members_of(measure) & &self.rows;
        let is_enough = |moments: &Moments| self.sample.is_enough(moments.tally().n);
        let moments = |rows: &RowSet| Moments::of(self.sample.histogram(rows, measure).into_iter());
        let all = moments(&scored);
        let contrast = |theme: &CommonPhrase| {
            let users = moments(&(&scored & &theme.rows));
            let others = all - users;
            let is_shown = is_enough(&users) && (others.tally().n == 0 || is_enough(&others));
            is_shown.then_some(Contrast { users, others })
        };
        Ok(is_enough(&all).then(|| (all, themes.iter().map(contrast).collect())))
    }

    /// Up to `count` phrases with their number of users, most used first.
    fn most_used<'i>(&self, index: &'i PhraseIndex, count: usize) -> Vec<(&'i Phrase, usize)> {
        let is_everyone = self.rows == self.comments.writers;
        let mut best: BinaryHeap<(Reverse<usize>, usize)> = BinaryHeap::new();
        let mut needed = self.fewest_for_a_phrase();
        for (place, phrase) in index.phrases().iter().enumerate() {
            // Phrases come most used first, and a filter can only take users away.
            if phrase.people() < needed {
                break;
            }
            let people = if is_everyone { phrase.people() } else { phrase.people_in(&self.rows) };
            if people >= needed {
                best.push((Reverse(people), place));
            }
            if best.len() > count {
                needed = best.pop().map_or(needed, |(Reverse(people), _)| people + 1);
            }
        }
        let best = best.into_sorted_vec().into_iter();
        best.map(|(Reverse(people), place)| (&index.phrases()[place], people)).collect()
    }

    fn users_of(&self, phrase: &Phrase) -> RowSet {
        phrase.rows(self.rows.rows()) & &self.rows
    }

    fn phrase_index(&self) -> Result<Arc<PhraseIndex>> {
        let comments = &*self.comments;
        self.sample.snapshot.index(PHRASES, self.subject.index, || {
            let sample =
                comments.pick(&comments.writers, LANGUAGE_SAMPLE).into_iter().map(|(text, _)| text);
            let writers = comments.writers.count();
            let _scratch = Scratch::new(writers * size_of::<(usize, &str)>());
            let mut all = Vec::with_capacity(writers);
            all.extend(comments.writers.iter().map(|row| (row, comments.get(row))));
            Ok(PhraseIndex::new(&all, sample, self.fewest_for_a_phrase()))
        })
    }
}

/// Ranks a longer phrase above a part of itself that has somewhat more users. A second term must
/// keep half of the users, and each further term three quarters.
fn merit(phrase: &Phrase, people: usize) -> usize {
    /// Keeps three divisions by 3 exact.
    const SCALE: usize = 27;

    (2..=phrase.length())
        .fold(people * SCALE, |merit, term| if term == 2 { merit * 2 } else { merit * 4 / 3 })
}
