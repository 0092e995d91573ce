//! What the columns beside a column show. The rows of a battery share one scale.

use std::collections::BTreeSet;

use super::{missing_codes, rating::MAX_SIGNED_POINT, spread, tally::AnswerCounts};
use crate::{
    platform::{Heading, PlatformExport},
    spelling::key,
};

/// How many columns on either side count as a column's neighbours.
const NEIGHBOURS: usize = 5;
/// How many columns on either side may be of one battery. It bounds the work on a wide file.
const MAX_BATTERY: usize = 60;

#[derive(Default)]
pub(super) struct Batteries {
    /// For each column of whole numbers, what it holds.
    spans: Vec<Option<Span>>,
    /// The start of each column's name, up to a digit or a separator.
    stems: Vec<String>,
    /// For each column, how many in an unbroken run around it have mostly the same answers.
    sizes: Vec<usize>,
}

impl Batteries {
    pub(super) fn of(
        export: &PlatformExport,
        tallies: &[AnswerCounts<'_>],
        file_codes: &[i64],
    ) -> Self {
        let span = |tally| Span::of(&missing_codes::without_short_codes(tally, file_codes));
        Self {
            spans: tallies.iter().map(span).collect(),
            stems: export.headings.iter().map(|heading| stem_of(&heading.name).into()).collect(),
            sizes: sizes(export, tallies),
        }
    }

    /// What a column holds, if that is whole numbers.
    pub(super) fn span(&self, column: usize) -> Option<Span> {
        *self.spans.get(column)?
    }

    /// The columns of whole numbers just before and just after `column`, the nearest first. If
    /// several are named like it, the others are of another battery.
    pub(super) fn neighbours(&self, column: usize) -> [Vec<Span>; 2] {
        let near = [
            Vec::from_iter((0..column).rev().take(NEIGHBOURS)),
            Vec::from_iter((column + 1..self.spans.len()).take(NEIGHBOURS)),
        ];
        let is_sibling = |other: &&usize| self.are_siblings(column, **other);
        let is_in_battery = near.iter().flatten().filter(is_sibling).count() > 2;
        near.map(|side| {
            let side = side.iter().filter(|other| !is_in_battery || is_sibling(other));
            side.filter_map(|&other| self.spans[other]).collect()
        })
    }

    /// Whether two columns are variables whose names start alike, as `trust1` and `trust2` do.
    pub(super) fn are_siblings(&self, column: usize, other: usize) -> bool {
        let stem = |at: usize| self.stems.get(at).filter(|stem| stem.len() > 1);
        stem(column).is_some() && stem(column) == stem(other)
    }

    /// How many neighbouring columns, with this one, have mostly the same answers.
    pub(super) fn size(&self, column: usize) -> usize {
        self.sizes[column]
    }

    /// Whether the unbroken run of ratings up to `high` around a column has one that starts at 0.
    pub(super) fn has_zero(&self, column: usize, high: i64) -> bool {
        let rating = |span: &Option<Span>| span.filter(|own| own.low >= 0 && own.high == high);
        let before = self.spans[..column].iter().rev().take(MAX_BATTERY).map_while(rating);
        let after = self.spans[column + 1..].iter().take(MAX_BATTERY).map_while(rating);
        before.chain(after).any(|span| span.low == 0)
    }

    /// The end of the scale around zero, such as 3 for -3 to 3, that the columns around one are on.
    pub(super) fn signed_end(&self, column: usize) -> Option<i64> {
        let spans = self.neighbours(column).concat();
        let signed = || spans.iter().filter(|span| span.low < -1 && span.is_centred);
        let end = signed().map(|span| span.high.max(span.low.saturating_neg())).max()?;
        (signed().count() > 1 && end <= MAX_SIGNED_POINT).then_some(end)
    }
}

/// The lowest and the highest of a column's whole numbers.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) low: i64,
    pub(super) high: i64,
    /// Whether 0 is the most common, as it is in a count of something rare.
    pub(super) is_mostly_zero: bool,
    pub(super) is_jagged: bool,
    /// Whether they run through zero or mirror each other. Codes for no answer do neither.
    is_centred: bool,
}

impl Span {
    pub(super) fn of(tally: &AnswerCounts<'_>) -> Option<Self> {
        let numbers = tally.real_numbers().filter(|&(number, _)| !missing_codes::is_usual(number));
        let whole = numbers
            .map(|(number, count)| (number.fract() == 0.0).then_some((number as i64, count)));
        let whole: Vec<(i64, usize)> = whole.collect::<Option<_>>()?;
        let people: usize = whole.iter().map(|(_, count)| count).sum();
        let (commonest, _) = whole.iter().max_by_key(|(_, count)| count)?;
        let count = |sign: i64| whole.iter().filter(|(own, _)| own.signum() == sign).count();
        let (low, high) = (whole.iter().min()?.0, whole.iter().max()?.0);
        let is_mirrored = low.saturating_neg() == high;
        (people * 2 > tally.total).then_some(Self {
            low,
            high,
            is_mostly_zero: *commonest == 0,
            is_centred: count(1) > 0 && (count(0) > 0 || count(-1) == count(1) && is_mirrored),
            is_jagged: spread::is_jagged(&whole),
        })
    }
}

fn stem_of(name: &str) -> &str {
    name.split(|c: char| c.is_ascii_digit() || "_.[".contains(c)).next().unwrap_or(name)
}

fn sizes(export: &PlatformExport, tallies: &[AnswerCounts<'_>]) -> Vec<usize> {
    let labels = |(heading, tally): (&Heading, &AnswerCounts<'_>)| {
        let shown = |cell| heading.label_of(cell).map_or(cell, |label| &label.text);
        BTreeSet::from_iter(tally.texts().map(|cell| key(shown(cell))))
    };
    let labels = Vec::from_iter(export.headings.iter().zip(tallies).map(labels));
    let are_alike = |a: &BTreeSet<String>, b: &BTreeSet<String>| {
        a.intersection(b).count() * 2 > a.len().max(b.len())
    };
    labels.chunk_by(are_alike).flat_map(|run| run.iter().map(|_| run.len())).collect()
}
