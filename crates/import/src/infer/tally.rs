//! The distinct answers in some columns, with the spellings of one answer taken together.

use foldhash::HashMap;

use crate::{
    platform::Export,
    spelling::{is_non_answer, key},
};

/// More distinct answers than these are no scale, and too many for stock answers to matter.
pub(super) const FEW: usize = 60;

/// One distinct answer.
#[derive(Clone, Debug)]
pub(super) struct Said<'a> {
    /// Its most common spelling.
    pub(super) text: &'a str,
    pub(super) count: usize,
    /// Whether it has several spellings, as only what is typed does.
    pub(super) is_varied: bool,
    /// Whether its place among joined ticks shows that it was offered.
    pub(super) is_vouched: bool,
}

impl Said<'_> {
    /// Whether this is an offered "don't know", rather than one person's sentence that starts so.
    pub(super) fn is_non_answer(&self) -> bool {
        is_non_answer(self.text) && (self.count > 1 || self.text.split_whitespace().count() <= 5)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally<'a> {
    /// In order of first appearance.
    pub(super) answers: Vec<Said<'a>>,
    /// The people who gave them.
    pub(super) total: usize,
    /// Whether the columns hold more than was counted.
    pub(super) is_sample: bool,
}

impl<'a> Tally<'a> {
    /// Counts the first `limit` distinct cells of each column.
    pub(super) fn of(export: &'a Export, columns: &[usize], limit: usize) -> Self {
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
        // For each key, its place and how often its most common spelling occurs.
        let mut places: HashMap<String, (usize, usize)> = HashMap::default();
        for (text, count) in counts {
            let (place, most) = places.entry(key(text)).or_insert_with(|| {
                tally.answers.push(Said { text, count: 0, is_varied: false, is_vouched: false });
                (tally.answers.len() - 1, 0)
            });
            let said = &mut tally.answers[*place];
            said.is_varied |= said.text != text;
            if count > *most {
                (said.text, *most) = (text, count);
            }
            said.count += count;
            tally.total += count;
        }
        tally
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.answers.iter().map(|said| said.text)
    }

    /// The people whose answer passes `test`.
    pub(super) fn count(&self, test: impl Fn(&Said<'a>) -> bool) -> usize {
        self.answers.iter().filter(|said| test(said)).map(|said| said.count).sum()
    }

    /// The answers that pass `test`.
    pub(super) fn only(&self, test: impl Fn(&Said<'a>) -> bool) -> Self {
        let answers: Vec<_> = self.answers.iter().filter(|said| test(said)).cloned().collect();
        Self {
            total: answers.iter().map(|said| said.count).sum(),
            answers,
            is_sample: self.is_sample,
        }
    }
}
