//! Counts the privacy grid of some questions, after every coarser grid that bears on it.

use std::sync::Arc;

use super::{
    Snapshot,
    audience::Population,
    axis::AxisKey,
    privacy::{Coarser, Coordinates, Grid, GridCell, Source},
};
use crate::Result;

/// Callers choose the grids, so the memory kept for them is bounded.
const GRID_CACHE_BYTES: usize = 16 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct GridKey {
    /// Ascending.
    pub(super) axes: Vec<AxisKey>,
    pub(super) population: Population,
}

/// An axis of a coarser grid, and what it is made of.
type Dimension = (AxisKey, Source);

impl Snapshot {
    pub(super) fn grid(&self, key: GridKey) -> Result<Arc<Grid>> {
        if self.grids.heap_bytes() > GRID_CACHE_BYTES && !self.grids.has(&key) {
            self.grids.clear();
        }
        self.kept_grid(key)
    }

    fn kept_grid(&self, key: GridKey) -> Result<Arc<Grid>> {
        self.grids.get(key.clone(), || {
            let cells = self.grid_cells(&key)?;
            let people: u64 = cells.iter().map(|cell| cell.people).sum();
            if key.population.is_left_over() && people < self.min_group {
                return Ok(Grid::sealed(&cells));
            }
            if key.axes.is_empty() || cells.iter().all(|cell| cell.people >= self.min_group) {
                return Ok(Grid::default());
            }
            let coarser = |dimensions: Vec<Dimension>| {
                let (axes, sources) = dimensions.into_iter().unzip();
                let grid = self.kept_grid(GridKey { axes, population: key.population.clone() })?;
                Ok(Coarser { grid, sources })
            };
            let coarser = self.coarsenings(&key.axes)?.into_iter().map(coarser);
            Ok(Grid::protect(&cells, &coarser.collect::<Result<Vec<_>>>()?, self.min_group))
        })
    }

    fn grid_cells(&self, key: &GridKey) -> Result<Vec<GridCell>> {
        let axes = key.axes.iter().map(|&axis| self.axis(axis)).collect::<Result<Vec<_>>>()?;
        let people = self.members(&key.population)?;
        let cell = |(categories, tally): (Vec<usize>, stats::Tally)| {
            let mut cell =
                GridCell { at: Coordinates::default(), people: tally.n, has_answered: true };
            for (dimension, (axis, category)) in axes.iter().zip(categories).enumerate() {
                cell.at[dimension] = category as u32;
                cell.has_answered &= axis.categories[category].counts;
            }
            cell
        };
        let partitions: Vec<_> = axes.iter().map(|axis| &*axis.partition).collect();
        Ok(self.occupied_cells(&people, &partitions, None).into_iter().map(cell).collect())
    }

    /// Every other grid in which each of `axes` is kept, left out, or replaced by a broader one.
    fn coarsenings(&self, axes: &[AxisKey]) -> Result<Vec<Vec<Dimension>>> {
        let mut grids: Vec<Vec<Dimension>> = vec![Vec::new()];
        for (dimension, &axis) in axes.iter().enumerate() {
            let broader = self.broader_axes(axis)?;
            let broader = broader.iter().map(|broader| (broader.key, Some(&broader.within)));
            let mut longer = Vec::new();
            for (key, within) in
                broader.filter(|(key, _)| !axes.contains(key)).chain([(axis, None)])
            {
                let added = [(key, Source { dimension, within: within.cloned() })];
                let open = grids.iter().filter(|grid| grid.iter().all(|(other, _)| *other != key));
                longer.extend(open.map(|grid| [grid, &added[..]].concat()));
            }
            grids.extend(longer);
        }
        // The last one keeps every axis.
        grids.pop();
        grids.iter_mut().for_each(|grid| grid.sort_by_key(|(key, _)| *key));
        Ok(grids)
    }
}
