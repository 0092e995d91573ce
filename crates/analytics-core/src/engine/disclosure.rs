//! Asks the privacy grid which groups of a call may be released.

use std::{collections::HashSet, sync::Arc};

use super::{
    Sample, Snapshot,
    axis::Axis,
    filter::Clause,
    privacy::{Coordinates, Grid, GridCell, MOST_DIMENSIONS, Role},
};
use crate::{Error, ErrorCode, Result};

/// Callers choose the grids, so the memory kept for them is bounded.
const GRID_CACHE_BYTES: usize = 16 << 20;

/// The combinations of categories that must stay hidden within a sample.
#[derive(Default)]
pub(super) struct Blocked<const N: usize> {
    sets: HashSet<[usize; N]>,
    /// An opinion takes no part in the grid, so its category is not part of a set's key.
    opinions: Vec<usize>,
}

impl<const N: usize> Blocked<N> {
    pub(super) fn contains(&self, mut categories: [usize; N]) -> bool {
        self.opinions.iter().for_each(|&place| categories[place] = 0);
        self.sets.contains(&categories)
    }
}

impl Sample<'_> {
    /// Judges the sample's filter, divided by the axes `by`, on the grid of all their background
    /// questions.
    pub(super) fn blocked<const N: usize>(
        &self,
        role: Role,
        by: [&Arc<Axis>; N],
    ) -> Result<Blocked<N>> {
        let terms = || self.filter.background.iter().flatten();
        let mut axes: Vec<&Arc<Axis>> = terms().map(|term| &term.axis).chain(by).collect();
        axes.retain(|axis| axis.is_background);
        axes.sort_by_key(|axis| axis.key);
        axes.dedup_by_key(|axis| axis.key);
        if axes.is_empty() || self.snapshot.min_group == 1 {
            return Ok(Blocked::default());
        }
        if axes.len() > MOST_DIMENSIONS {
            let problem = format!(
                "To protect respondents, a call can filter, split and count by at most {MOST_DIMENSIONS} \
                 background questions, where each option of a multi-select is one. Drop a condition"
            );
            return Err(Error::new(ErrorCode::GroupTooSmall, problem).at("filter"));
        }
        // Counts are protected among those who answered; a filter on "don't know" lies outside them.
        let takes_dont_know = terms().any(|term| {
            term.takes
                .iter()
                .zip(&term.axis.categories)
                .any(|(&is_taken, category)| is_taken && !category.counts)
        });
        let category_on = |at: &Coordinates, axis: &Axis| {
            axes.iter()
                .position(|dimension| dimension.key == axis.key)
                .map_or(0, |dimension| at[dimension] as usize)
        };
        let set_of = |at: &Coordinates| {
            let holds =
                |clause: &Clause| clause.iter().any(|term| term.takes[category_on(at, &term.axis)]);
            self.filter.background.iter().all(holds).then(|| by.map(|axis| category_on(at, axis)))
        };
        Ok(Blocked {
            sets: self
                .snapshot
                .grid(&axes)?
                .blocked(if takes_dont_know { Role::Group } else { role }, set_of),
            opinions: (0..N).filter(|&place| !by[place].is_background).collect(),
        })
    }
}

impl Snapshot {
    /// The grid of `axes`, counted on the whole survey.
    fn grid(&self, axes: &[&Arc<Axis>]) -> Result<Arc<Grid>> {
        if self.grids.heap_bytes() > GRID_CACHE_BYTES {
            self.grids.clear();
        }
        self.grids.get(axes.iter().map(|axis| axis.key).collect(), || {
            let partitions: Vec<_> = axes.iter().map(|axis| &*axis.partition).collect();
            let cell = |(categories, tally): (Vec<usize>, stats::Tally)| {
                let mut cell =
                    GridCell { at: Coordinates::default(), people: tally.n, unanswered: 0 };
                for (dimension, (axis, category)) in axes.iter().zip(categories).enumerate() {
                    cell.at[dimension] = category as u32;
                    cell.unanswered |= u8::from(!axis.categories[category].counts) << dimension;
                }
                cell
            };
            let cells: Vec<_> = self
                .occupied_cells(&self.everyone, &partitions, None)
                .into_iter()
                .map(cell)
                .collect();
            Ok(Grid::protect(&cells, axes.len(), self.min_group))
        })
    }
}
