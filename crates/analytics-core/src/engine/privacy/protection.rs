//! Decides which cells of one grid to hide, given the decisions on its coarser grids.

use std::collections::BTreeMap;

use super::{
    Coordinates, GridCell, MOST_DIMENSIONS,
    exposure::{Budget, OverBudget, determined},
    grid::project,
    line::{hide_along, smallest_shown},
};

/// The cells of one grid, in the order of their coordinates, before any is hidden.
pub(super) struct Layer {
    at: Vec<Coordinates>,
    people: Vec<u64>,
    /// The dimensions that this grid has, as a bit mask.
    kept: u8,
    /// The cells that differ on one dimension only.
    lines: Vec<Vec<usize>>,
    min_group: u64,
}

/// What a grid releases.
pub(super) struct Protection {
    at: Vec<Coordinates>,
    kept: u8,
    is_hidden: Vec<bool>,
    /// The first cell of the smallest set that each cell is released in: itself, or its clump.
    unit: Vec<usize>,
}

impl Layer {
    pub(super) fn new(cells: Vec<GridCell>, kept: u8, min_group: u64) -> Self {
        let (at, people): (Vec<_>, Vec<_>) =
            cells.iter().map(|cell| (cell.at, cell.people)).unzip();
        let dimensions = (0..MOST_DIMENSIONS).filter(|dimension| kept >> dimension & 1 == 1);
        let lines_along =
            |dimension: usize| sets_by(at.len(), |cell| Some(project(at[cell], !(1 << dimension))));
        let lines = dimensions.flat_map(lines_along).collect();
        Self { at, people, kept, lines, min_group }
    }

    /// `earlier` holds the decisions on all coarser grids, among others. Whatever `also` hides is
    /// hidden here too.
    pub(super) fn protect(self, earlier: &[Protection], also: Option<&Protection>) -> Protection {
        let coarser: Vec<_> = earlier.iter().filter(|grid| grid.kept & !self.kept == 0).collect();
        let (mut margins, mut inherited) = (Vec::new(), Vec::new());
        for grid in coarser.iter().copied().chain(also) {
            let cell_above =
                |cell: usize| grid.at.binary_search(&project(self.at[cell], grid.kept)).ok();
            let unit_above = |cell: usize| cell_above(cell).map(|above| grid.unit[above]);
            for set in sets_by(self.at.len(), unit_above) {
                if cell_above(set[0]).is_some_and(|above| grid.is_hidden[above]) {
                    inherited.push(set.clone());
                }
                if grid.kept != self.kept {
                    margins.push(set);
                }
            }
        }
        let mut is_hidden: Vec<bool> = (0..self.at.len()).map(|cell| self.is_small(cell)).collect();
        inherited.iter().flatten().for_each(|&cell| is_hidden[cell] = true);
        if self.hide_until_safe(&mut is_hidden, &margins, &inherited).is_err() {
            // What cannot be shown to be safe in reasonable time is not shown.
            is_hidden.fill(true);
        }
        let unit = self.units(&is_hidden, &inherited);
        Protection { at: self.at, kept: self.kept, is_hidden, unit }
    }

    fn is_small(&self, cell: usize) -> bool {
        self.people[cell] < self.min_group
    }

    /// Alternates the line rule with an exact check that no small cell follows from what this grid
    /// and the coarser ones release.
    fn hide_until_safe(
        &self,
        is_hidden: &mut [bool],
        margins: &[Vec<usize>],
        inherited: &[Vec<usize>],
    ) -> Result<(), OverBudget> {
        let mut budget = Budget::default();
        // A cell that follows from the coarser grids alone is not helped by hiding more here.
        let mut beyond_help: Option<Vec<bool>> = None;
        loop {
            let apply = |any, line: &Vec<usize>, is_hidden: &mut [bool]| {
                hide_along(line, &self.people, is_hidden, self.min_group) | any
            };
            while self.lines.iter().fold(false, |any, line| apply(any, line, is_hidden)) {}
            if is_hidden.iter().all(|&hidden| hidden) {
                return Ok(());
            }
            let unit = self.units(is_hidden, inherited);
            let clumps = sets_by(unit.len(), |cell| is_hidden[cell].then_some(unit[cell]));
            let is_determined = determined(is_hidden, margins.iter().chain(&clumps), &mut budget)?;
            let mut exposed: Vec<_> = (0..unit.len())
                .filter(|&cell| is_determined[cell] && self.is_small(cell))
                .collect();
            if !exposed.is_empty() && beyond_help.is_none() {
                beyond_help =
                    Some(determined(&vec![true; unit.len()], margins.iter(), &mut budget)?);
            }
            exposed.retain(|&cell| beyond_help.as_ref().is_some_and(|beyond| !beyond[cell]));
            if exposed.is_empty() {
                return Ok(());
            }
            budget.spend(exposed.len() * unit.len())?;
            let covers: Vec<_> =
                exposed.iter().filter_map(|&cell| self.cover_for(cell, is_hidden)).collect();
            covers.into_iter().for_each(|cover| is_hidden[cover] = true);
        }
    }

    /// The smallest of the shown cells that differ from `exposed` on the fewest dimensions.
    fn cover_for(&self, exposed: usize, is_hidden: &[bool]) -> Option<usize> {
        let distance = |cell: usize| {
            self.at[cell].iter().zip(&self.at[exposed]).filter(|(a, b)| a != b).count()
        };
        (1..=MOST_DIMENSIONS).find_map(|wanted| {
            let near = (0..self.at.len()).filter(|&cell| distance(cell) == wanted);
            smallest_shown(near, &self.people, is_hidden)
        })
    }

    /// Joins into clumps the hidden cells that share a line, or lie under one coarser clump.
    fn units(&self, is_hidden: &[bool], inherited: &[Vec<usize>]) -> Vec<usize> {
        fn root(parent: &mut [usize], mut cell: usize) -> usize {
            while parent[cell] != cell {
                parent[cell] = parent[parent[cell]];
                cell = parent[cell];
            }
            cell
        }
        let mut parent: Vec<usize> = (0..self.at.len()).collect();
        for set in self.lines.iter().chain(inherited) {
            let mut hidden = set.iter().copied().filter(|&cell| is_hidden[cell]);
            let Some(first) = hidden.next() else { continue };
            for other in hidden {
                let (a, b) = (root(&mut parent, first), root(&mut parent, other));
                parent[a.max(b)] = a.min(b);
            }
        }
        (0..parent.len()).map(|cell| root(&mut parent, cell)).collect()
    }
}

impl Protection {
    /// Each hidden cell with its clump.
    pub(super) fn hidden(&self) -> impl Iterator<Item = (Coordinates, usize)> {
        (0..self.at.len())
            .filter(|&cell| self.is_hidden[cell])
            .map(|cell| (self.at[cell], self.unit[cell]))
    }
}

/// Gathers the cells that share a key, in the order of the keys.
fn sets_by<K: Ord>(cells: usize, key_of: impl Fn(usize) -> Option<K>) -> Vec<Vec<usize>> {
    let mut sets: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for cell in 0..cells {
        if let Some(key) = key_of(cell) {
            sets.entry(key).or_default().push(cell);
        }
    }
    sets.into_values().collect()
}
