//! Counts the distinct answers in some columns, merging different spellings of one answer.

use foldhash::HashMap;

use super::{non_answers, reading::InferredOption};
use crate::{
    platform::PlatformExport,
    spelling::{NonAnswer, is_placeholder, key, numbers},
};

/// This many distinct values are enough to tell numbers, dates and text apart.
pub(super) const SAMPLE_VALUES: usize = 1500;

/// With more distinct answers than this, a column is not a scale and is not searched for stock
/// answers.
pub(super) const MAX_CLOSED_ANSWERS: usize = 60;
/// A longer text that one person gave is a sentence, even if it starts with "Don't know".
const MAX_NON_ANSWER_WORDS: usize = 5;

/// One distinct answer, with the features that several rules look at.
#[derive(Clone, Debug)]
pub(super) struct DistinctAnswer<'a> {
    /// Its most common spelling.
    pub(super) text: &'a str,
    pub(super) count: usize,
    pub(super) number: Option<f64>,
    pub(super) non_answer: Option<NonAnswer>,
    /// Whether it was spelt in several ways, which shows that it was typed.
    pub(super) has_several_spellings: bool,
    /// Whether another column, or its position among joined ticks, shows that it was offered.
    pub(super) is_known_option: bool,
}

impl DistinctAnswer<'_> {
    /// Whether this is an offered "don't know", and not one person's sentence that starts like it.
    pub(super) fn is_non_answer(&self) -> bool {
        self.non_answer.is_some()
            && (self.count > 1 || self.text.split_whitespace().count() <= MAX_NON_ANSWER_WORDS)
    }

    /// Whether this is a number that stands for no answer, such as 999.
    pub(super) fn is_missing_code(&self) -> bool {
        self.number.is_some() && self.non_answer.is_some()
    }

    pub(super) fn option(&self) -> InferredOption {
        // A long code such as 9999999999 must not be redacted, or no cell would match it.
        let option = match self.is_missing_code() {
            true => InferredOption::listed(self.text, self.text),
            false => InferredOption::observed(self.text),
        };
        InferredOption { non_answer: self.non_answer, ..option }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct AnswerCounts<'a> {
    /// In order of first appearance.
    pub(super) answers: Vec<DistinctAnswer<'a>>,
    /// The number of people who gave them.
    pub(super) total: usize,
    /// Whether the columns hold more than was counted.
    pub(super) is_sample: bool,
}

impl<'a> AnswerCounts<'a> {
    /// Counts the first `limit` distinct cells of each column.
    pub(super) fn of(export: &'a PlatformExport, columns: &[usize], limit: usize) -> Self {
        let mut is_sample = false;
        let cells = columns.iter().flat_map(|&column| {
            let mut cells = export.cells(column).tally(limit);
            is_sample |= cells.len() >= limit;
            cells.retain(|(cell, _)| !export.headings[column].is_blank(cell));
            cells
        });
        let tally = Self::from_counts(cells);
        Self { is_sample, ..tally }
    }

    pub(super) fn from_counts(counts: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut tally = Self::default();
        // For each key, its index in `answers` and the count of its most common spelling.
        let mut places: HashMap<String, (usize, usize)> = HashMap::default();
        for (text, count) in counts {
            let (place, top_count) = places.entry(key(text)).or_insert_with(|| {
                tally.answers.push(DistinctAnswer {
                    text,
                    count: 0,
                    number: numbers::parse(text),
                    non_answer: NonAnswer::of(text),
                    has_several_spellings: false,
                    is_known_option: false,
                });
                (tally.answers.len() - 1, 0)
            });
            let answer = &mut tally.answers[*place];
            answer.has_several_spellings |= answer.text != text;
            if count > *top_count {
                answer.text = text;
                *top_count = count;
            }
            answer.count += count;
            tally.total += count;
        }
        tally.keep_points();
        tally
    }

    /// Unmarks the apparent non-answers that are points of the other answers' scale.
    fn keep_points(&mut self) {
        let answers = self.answers.iter().filter(|answer| answer.non_answer.is_none());
        let others = Vec::from_iter(answers.map(|answer| answer.text));
        for DistinctAnswer { text, non_answer, .. } in &mut self.answers {
            non_answer.take_if(|kind| non_answers::is_point(text, *kind, &others));
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.answers.iter().map(|answer| answer.text)
    }

    /// The numbers that are not codes for no answer, each with how many people gave it.
    pub(super) fn real_numbers(&self) -> impl Iterator<Item = (f64, usize)> {
        let real = self.answers.iter().filter(|answer| answer.non_answer.is_none());
        real.filter_map(|answer| Some((answer.number?, answer.count)))
    }

    /// The non-answers, as options that are marked missing. "N/A" is the only placeholder that can
    /// have been offered.
    pub(super) fn non_answers(&self) -> Vec<InferredOption> {
        let is_offered = |answer: &&DistinctAnswer<'_>| {
            answer.is_non_answer() && (!is_placeholder(answer.text) || answer.text == "N/A")
        };
        let mut offered: Vec<_> = self.answers.iter().filter(is_offered).collect();
        offered.truncate(MAX_CLOSED_ANSWERS);
        offered.sort_by_key(|answer| (!answer.is_missing_code(), answer.text));
        offered.iter().map(|answer| answer.option().missing()).collect()
    }

    /// The number of people whose answer passes `test`.
    pub(super) fn count(&self, test: impl Fn(&DistinctAnswer<'a>) -> bool) -> usize {
        self.answers.iter().filter(|answer| test(answer)).map(|answer| answer.count).sum()
    }

    /// The answers that pass `test`.
    pub(super) fn only(&self, test: impl Fn(&DistinctAnswer<'a>) -> bool) -> Self {
        let answers: Vec<_> = self.answers.iter().filter(|answer| test(answer)).cloned().collect();
        Self {
            total: answers.iter().map(|answer| answer.count).sum(),
            answers,
            is_sample: self.is_sample,
        }
    }
}
