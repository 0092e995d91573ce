//! How measures go together: in pairs, and many at once.

use domain::{RowSet, names::quoted};
use stats::{PairMoments, Tally};

use super::{
    Measure, Sample,
    kernels::{self, Variable},
    partition::{MOST_DENSE_CELLS, cells_in},
};
use crate::Result;

/// Several measures on the people who have them all.
pub(crate) struct Covariances {
    pub(crate) tally: Tally,
    /// Weighted means of the centred products, in the order of the measures.
    pub(crate) matrix: Vec<Vec<f64>>,
}

impl Covariances {
    /// Pearson's r between two of the measures, unless one does not vary.
    pub(crate) fn correlation(&self, a: usize, b: usize) -> Option<f64> {
        let spread = (self.matrix[a][a] * self.matrix[b][b]).sqrt();
        (spread > 0.0).then(|| (self.matrix[a][b] / spread).clamp(-1.0, 1.0))
    }
}

/// Those who have every measure added so far. It tells what adding one more would cost.
pub(crate) struct CompleteCases(RowSet);

impl<'a> Sample<'a> {
    /// Two measures on everyone who has both.
    pub(crate) fn pair(&self, x: &Measure<'_>, y: &Measure<'_>) -> Result<PairMoments> {
        Ok(PairMoments::of(self.joint(&self.with_both(x, y)?, x, y).into_iter()))
    }

    pub(super) fn with_both(&self, x: &Measure<'_>, y: &Measure<'_>) -> Result<RowSet> {
        let mask = self.members_of(x) & &y.members;
        let (x, y) = (&x.subject.code, &y.subject.code);
        self.ensure_enough(
            self.count(&mask),
            format_args!("both {} and {}", quoted(x), quoted(y)),
        )?;
        Ok(mask)
    }

    /// Each pair of values with who has it. Where a table would be too large, each row is a cell.
    pub(super) fn joint(
        &self,
        mask: &RowSet,
        x: &Measure<'_>,
        y: &Measure<'_>,
    ) -> Vec<(f64, f64, Tally)> {
        let partitions = [&*x.partition, &*y.partition];
        if cells_in(&partitions) <= MOST_DENSE_CELLS {
            let values = x.values.iter().flat_map(|&x| y.values.iter().map(move |&y| (x, y)));
            let cells =
                values.zip(self.tally(mask, &partitions)).filter(|(_, tally)| !tally.is_empty());
            return cells.map(|((x, y), tally)| (x, y, tally)).collect();
        }
        let (x_codes, y_codes, weights) =
            (x.partition.codes(), y.partition.codes(), self.weights());
        let cell = |row: usize| {
            let tally = Tally::one(weights.map_or(1.0, |weights| weights[row]));
            (x.values[x_codes.get(row)], y.values[y_codes.get(row)], tally)
        };
        mask.iter().map(cell).collect()
    }

    /// Starts from those who have `measure`.
    pub(crate) fn complete_cases(&self, measure: &Measure<'_>) -> CompleteCases {
        CompleteCases(self.members_of(measure))
    }

    /// Adds `measure` unless that loses over half of the cases, or leaves under `least` or K.
    pub(crate) fn add_if_affordable(
        &self,
        cases: &mut CompleteCases,
        measure: &Measure<'_>,
        least: u64,
    ) -> bool {
        let kept = &cases.0 & &measure.members;
        let people = self.count(&kept);
        let is_affordable =
            2 * people >= self.count(&cases.0) && people >= least.max(self.min_group());
        if is_affordable {
            cases.0 = kept;
        }
        is_affordable
    }

    /// Every pair of `measures`, on the people who have them all.
    pub(crate) fn covariances(&self, measures: &[&Measure<'a>]) -> Result<Covariances> {
        let mask = measures
            .iter()
            .fold((*self.filter.rows).clone(), |mask, measure| mask & &measure.members);
        let tally = self.total(&mask);
        self.ensure_enough(tally.n, "all of these questions")?;
        let codes: Vec<_> = measures.iter().map(|measure| measure.partition.codes()).collect();
        // Measuring from one of the values keeps sums small, and exactly zero where nothing varies.
        let first_row = mask.iter().next().unwrap_or(0);
        let variables = measures.iter().zip(&codes).map(|(measure, codes)| {
            let origin = measure.values[codes.get(first_row)];
            Variable { codes, values: measure.values.iter().map(|value| value - origin).collect() }
        });
        let sums = kernels::cross_products(
            self.snapshot.level,
            &mask,
            &variables.collect::<Vec<_>>(),
            self.weights(),
        );
        let (size, plain) = (measures.len(), &sums[measures.len()]);
        let covariance =
            |a: usize, b: usize| (sums[a][b] - plain[a] * plain[b] / plain[size]) / plain[size];
        Ok(Covariances {
            tally,
            matrix: (0..size).map(|a| (0..size).map(|b| covariance(a, b)).collect()).collect(),
        })
    }
}
