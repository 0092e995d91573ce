//! Figures on several ratings of the same people: their mean, their differences and their ranks.

use std::sync::Arc;

use domain::{RowSet, with_codes};
use rayon::prelude::*;
use stats::{Moments, PairMoments, Tally};

use super::{Measure, Sample, dictionary::Dictionary};
use crate::Result;

/// The sums of this many rows stay in the cache while every item is added to them.
const BLOCK_ROWS: usize = 16_384;

impl<'a> Sample<'a> {
    /// Each person's mean of `first` and `others`, for those who have them all.
    pub(crate) fn mean_of(&self, first: &Measure<'a>, others: &[Measure<'a>]) -> Measure<'a> {
        let items = || [first].into_iter().chain(others);
        let columns: Vec<_> = items().map(|item| (item.partition.codes(), &*item.values)).collect();
        // A gap is NaN, and so makes the whole sum a gap.
        let mut sums = vec![0.0; self.snapshot.rows()];
        sums.par_chunks_mut(BLOCK_ROWS).enumerate().for_each(|(block, sums)| {
            for (codes, values) in &columns {
                with_codes!(&**codes, codes => {
                    for (sum, &code) in sums.iter_mut().zip(&codes[block * BLOCK_ROWS..]) {
                        *sum += values[code as usize];
                    }
                });
            }
        });
        let Dictionary { partition, values } = Dictionary::of(&sums);
        let members = others.iter().fold(self.members_of(first), |all, item| all & &item.members);
        Measure { subject: first.subject, partition, values, members: Arc::new(members) }
            .map(|sum| sum / columns.len() as f64)
    }

    /// `x` less `y`, on everyone who has both.
    pub(crate) fn paired_difference(&self, x: &Measure<'_>, y: &Measure<'_>) -> Result<Moments> {
        self.ensure_permitted_together([x.subject, y.subject])?;
        let cells = self.snapshot.joint(&self.with_both(x, y)?, x, y, self.weights());
        Ok(Moments::of(cells.iter().map(|&(x, y, tally)| (x - y, tally))))
    }

    /// Like [`Sample::pair`], of the mid-ranks among those who have both.
    pub(crate) fn ranked_pair(&self, x: &Measure<'a>, y: &Measure<'a>) -> Result<PairMoments> {
        let mask = self.with_both(x, y)?;
        self.pair(&self.ranked(&mask, x), &self.ranked(&mask, y))
    }

    /// Those who have at least one of `measures`.
    pub(crate) fn with_any<'m>(&self, measures: impl Iterator<Item = &'m Measure<'m>>) -> Tally {
        let any = RowSet::union(self.snapshot.rows(), measures.map(|measure| &*measure.members));
        self.total(&(any & &self.filter.rows))
    }

    /// Everybody in the sample. Their number is participation; the weights of a few are withheld.
    pub(crate) fn participants(&self) -> Tally {
        let all = self.total(&self.filter.rows);
        if all.n < self.min_group() { Tally::unweighted(all.n) } else { all }
    }
}
