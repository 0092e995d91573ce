//! Decides which cells of one grid to hide, given the decisions on its coarser grids.

use std::hash::Hash;

use foldhash::HashMap;

use super::{
    Coordinates, GridCell, MOST_DIMENSIONS, Source,
    exposure::{Budget, OverBudget, determined},
    grid::Clumps,
    line::hide_along,
};

/// Indexes of cells, ascending.
type Set = Vec<usize>;

/// The cells of one grid in one role.
pub(super) struct Layer {
    at: Vec<Coordinates>,
    people: Vec<u64>,
    is_hidden: Vec<bool>,
    /// The sets that the line rule holds for: cells that differ on one dimension only, and those
    /// that lie within one category of a broader question.
    lines: Vec<Set>,
    /// The sets whose totals a coarser grid releases.
    margins: Vec<Set>,
    /// The sets that lie under one clump of another grid.
    inherited: Vec<Set>,
    min_group: u64,
}

impl Layer {
    pub(super) fn new<'a>(cells: impl Iterator<Item = &'a GridCell>, min_group: u64) -> Self {
        let (at, people): (Vec<_>, Vec<_>) = cells.map(|cell| (cell.at, cell.people)).unzip();
        let lines_along = |dimension: usize| {
            let others = |mut at: Coordinates| {
                at[dimension] = 0;
                Some(at)
            };
            sets_by(at.iter().copied().map(others)).into_iter().filter(|line| line.len() > 1)
        };
        let lines = (0..MOST_DIMENSIONS).flat_map(lines_along).collect();
        let is_hidden = people.iter().map(|&people| people < min_group).collect();
        Self { at, people, is_hidden, lines, margins: Vec::new(), inherited: Vec::new(), min_group }
    }

    /// Takes account of a coarser grid, which releases each of its clumps and each other cell.
    pub(super) fn add_margins(&mut self, clumps: &Clumps, sources: &[Source]) {
        let unit_above = |&at: &Coordinates| {
            let above: Coordinates =
                std::array::from_fn(|d| sources.get(d).map_or(0, |source| source.category(at)));
            clumps.of_cell.get(&above).ok_or(above)
        };
        let units: Vec<_> = self.at.iter().map(unit_above).collect();
        let is_broader_question = sources.iter().any(|source| source.within.is_some());
        for set in sets_by(units.iter().map(Some)) {
            if is_broader_question {
                self.lines.push(set.clone());
            } else if units[set[0]].is_ok() {
                self.hide_as_one(set.clone());
            }
            self.margins.push(set);
        }
        if is_broader_question {
            // A cover that is found among the nearest cells serves the longer lines too.
            self.lines.sort_by_key(Vec::len);
        }
    }

    /// Hides what the same grid hides in another role.
    pub(super) fn inherit(&mut self, clumps: &Clumps) {
        for set in sets_by(self.at.iter().map(|at| clumps.of_cell.get(at))) {
            self.hide_as_one(set);
        }
    }

    pub(super) fn protect(mut self) -> Clumps {
        if self.hide_until_safe().is_err() {
            // What cannot be shown to be safe in reasonable time is not shown.
            self.is_hidden.fill(true);
        }
        let mut clumps = Clumps::default();
        for (cells, clump) in self.clumps().into_iter().zip(0..) {
            clumps.sizes.push(cells.len() as u32);
            clumps.of_cell.extend(cells.into_iter().map(|cell| (self.at[cell], clump)));
        }
        clumps
    }

    fn hide_as_one(&mut self, set: Set) {
        set.iter().for_each(|&cell| self.is_hidden[cell] = true);
        self.inherited.push(set);
    }

    /// Alternates the line rule with an exact check that no small cell follows from what this grid
    /// and the coarser ones release.
    fn hide_until_safe(&mut self) -> Result<(), OverBudget> {
        let (cells, mut budget) = (self.at.len(), Budget::default());
        // A cell that follows from the coarser grids alone is not helped by hiding more here.
        let mut beyond_help: Option<Vec<bool>> = None;
        loop {
            self.apply_line_rule();
            if !self.is_hidden.contains(&false) {
                return Ok(());
            }
            let clumps = self.clumps();
            let is_determined =
                determined(&self.is_hidden, self.margins.iter().chain(&clumps), &mut budget)?;
            let is_exposed =
                |&cell: &usize| is_determined[cell] && self.people[cell] < self.min_group;
            let mut exposed: Set = (0..cells).filter(is_exposed).collect();
            if !exposed.is_empty() && beyond_help.is_none() {
                beyond_help =
                    Some(determined(&vec![true; cells], self.margins.iter(), &mut budget)?);
            }
            exposed.retain(|&cell| beyond_help.as_ref().is_some_and(|beyond| !beyond[cell]));
            if exposed.is_empty() {
                return Ok(());
            }
            let shown: Set = (0..cells).filter(|&cell| !self.is_hidden[cell]).collect();
            budget.spend(exposed.len() * shown.len())?;
            let covers: Set =
                exposed.iter().filter_map(|&cell| self.cover_for(cell, &shown)).collect();
            covers.into_iter().for_each(|cover| self.is_hidden[cover] = true);
        }
    }

    fn apply_line_rule(&mut self) {
        let mut apply =
            |line: &Set| hide_along(line, &self.people, &mut self.is_hidden, self.min_group);
        while self.lines.iter().fold(false, |any, line| apply(line) | any) {}
    }

    /// The smallest of the shown cells that differ from `exposed` on the fewest dimensions.
    fn cover_for(&self, exposed: usize, shown: &[usize]) -> Option<usize> {
        let distance = |cell: usize| {
            self.at[cell].iter().zip(&self.at[exposed]).filter(|(a, b)| a != b).count()
        };
        shown.iter().copied().min_by_key(|&cell| (distance(cell), self.people[cell]))
    }

    /// Joins the hidden cells that share a line, or lie under one coarser clump.
    fn clumps(&self) -> Vec<Set> {
        fn root(parent: &mut [usize], mut cell: usize) -> usize {
            while parent[cell] != cell {
                parent[cell] = parent[parent[cell]];
                cell = parent[cell];
            }
            cell
        }
        let mut parent: Vec<usize> = (0..self.at.len()).collect();
        for set in self.lines.iter().chain(&self.inherited) {
            let mut hidden = set.iter().copied().filter(|&cell| self.is_hidden[cell]);
            let Some(first) = hidden.next() else { continue };
            for other in hidden {
                let (a, b) = (root(&mut parent, first), root(&mut parent, other));
                parent[a.max(b)] = a.min(b);
            }
        }
        sets_by((0..parent.len()).map(|cell| self.is_hidden[cell].then(|| root(&mut parent, cell))))
    }
}

/// Gathers the cells that share a key, in the order of each set's first cell.
fn sets_by<K: Eq + Hash>(keys: impl Iterator<Item = Option<K>>) -> Vec<Set> {
    let (mut sets, mut places) = (Vec::<Set>::new(), HashMap::default());
    for (cell, key) in keys.enumerate().filter_map(|(cell, key)| Some((cell, key?))) {
        let place = *places.entry(key).or_insert_with(|| {
            sets.push(Set::new());
            sets.len() - 1
        });
        sets[place].push(cell);
    }
    sets
}
