//! What raking would do, for a caller who chooses the targets.
//!
//! Extreme targets put all the weight on one cell, so whatever is computed from a cell can be read
//! off. Nothing here is therefore computed from a hidden cell by itself.

use std::collections::HashMap;

use stats::{Moments, Tally};

use super::{Margin, cells::Cells};
use crate::{
    Error, ErrorCode, Result,
    engine::{
        Measure, Sample,
        privacy::{MOST_DIMENSIONS, Role, hide_along},
    },
};

/// Raking moves nothing within the pool, so one with more of the weight would hide a real shift.
const MOST_POOLED: f64 = 0.25;

/// A raking of the sample that is not kept.
pub(crate) struct Trial<'m> {
    sample: Sample<'m>,
    cells: Cells<'m>,
    /// With estimates in the place of hidden cells.
    tallies: Vec<Tally>,
    factors: Vec<f64>,
    /// The cells that differ on one margin only, and then all of them.
    lines: Vec<Vec<usize>>,
    /// Those who answered every target question, before raking.
    pub(crate) people: Tally,
}

impl<'m> Sample<'m> {
    /// Rakes those who answered every target question, from the weights that they have.
    pub(crate) fn try_raking(&self, margins: &'m [Margin<'m>]) -> Result<Trial<'m>> {
        for margin in margins {
            if self.aside().shares(margin.subject)?.options.contains(&None) {
                let problem = "It would give away an option that is hidden in this filter";
                return Err(Error::new(ErrorCode::GroupTooSmall, problem));
            }
        }
        let cells = Cells::of(margins, self.snapshot.rows())?;
        let mut tallies = cells.complete_tallies(self)?;
        let people = tallies.iter().sum();
        self.estimate_hidden(&cells, &mut tallies)?;
        let factors = cells.rake(self, &tallies, None)?;
        let lines = if self.min_group() == 1 { Vec::new() } else { lines_of(&cells) };
        Ok(Trial { sample: self.clone(), cells, tallies, factors, lines, people })
    }

    fn blocked_cells(&self, cells: &Cells<'_>, role: Role) -> Result<Vec<bool>> {
        let last = cells.margins.len() - 1;
        if last >= MOST_DIMENSIONS && self.min_group() > 1 {
            let problem = format!(
                "To protect respondents, a call can cross at most {MOST_DIMENSIONS} questions"
            );
            return Err(Error::new(ErrorCode::GroupTooSmall, problem));
        }
        // An axis that is repeated adds no dimension to the grid.
        let places: [usize; MOST_DIMENSIONS] = std::array::from_fn(|place| place.min(last));
        let blocked = self.blocked(role, places.map(|place| &cells.margins[place].axis))?;
        Ok(cells.at.iter().map(|at| blocked.contains(places.map(|place| at[place]))).collect())
    }

    /// Spreads the people of the hidden cells over them as evenly as the margins allow.
    fn estimate_hidden(&self, cells: &Cells<'_>, tallies: &mut [Tally]) -> Result<()> {
        let is_hidden = self.blocked_cells(cells, Role::Count)?;
        let hidden: Vec<usize> = (0..tallies.len()).filter(|&cell| is_hidden[cell]).collect();
        let mut seeds = vec![Tally::default(); tallies.len()];
        hidden.iter().for_each(|&cell| seeds[cell] = tallies[cell]);
        let (pool, totals) = (seeds.iter().sum::<Tally>(), cells.totals(&seeds));
        if pool.is_empty() {
            return Ok(());
        }
        for &cell in &hidden {
            let has_room = cells.at[cell].iter().zip(&totals).all(|(&c, totals)| totals[c] > 0.0);
            seeds[cell] = Tally::unweighted(has_room.into());
        }
        let seeded = seeds.iter().sum::<Tally>().weight;
        let factors = cells.fit(&seeds, &totals, None).map_err(|_| {
            Error::new(ErrorCode::GroupTooSmall, "Too many combinations of these answers are rare")
        })?;
        for cell in hidden {
            let part = seeds[cell].weight * factors[cell] / seeded;
            tallies[cell] = Tally {
                weight: pool.weight * part,
                weight_sq: pool.weight_sq * part,
                ..seeds[cell]
            };
        }
        self.note_approximation();
        Ok(())
    }

    fn note_approximation(&self) {
        self.note(
            "The figures after raking are approximate, as small groups are pooled to protect them.",
        );
    }
}

fn lines_of(cells: &Cells<'_>) -> Vec<Vec<usize>> {
    let mut lines: Vec<Vec<usize>> = Vec::new();
    for along in 0..cells.margins.len() {
        let mut line_of = HashMap::new();
        for (cell, at) in cells.at.iter().enumerate() {
            let line = *line_of.entry((&at[..along], &at[along + 1..])).or_insert_with(|| {
                lines.push(Vec::new());
                lines.len() - 1
            });
            lines[line].push(cell);
        }
    }
    lines.push((0..cells.at.len()).collect());
    lines
}

impl Trial<'_> {
    /// Kish's effective size after raking.
    pub(crate) fn effective_n(&self) -> f64 {
        let raked = self.tallies.iter().zip(&self.factors).map(|(tally, &f)| tally.scaled(f));
        Tally { n: self.people.n, ..raked.sum() }.effective_n()
    }

    /// A measure before raking, and its mean after. Cells that may not be reported by themselves
    /// are weighted as one, and there is no shift where they are much of the sample.
    pub(crate) fn shift(&self, measure: &Measure<'_>) -> Result<Option<(Moments, f64)>> {
        let Self { sample, cells, tallies, factors, .. } = self;
        let moments = sample.moments_in(&sample.members_of(measure), measure, &cells.partition);
        let is_blocked = sample.among(measure.subject, None).blocked_cells(cells, Role::Group)?;
        let is_pooled = self.pooled(&moments, &is_blocked);
        let complete = (0..moments.len()).filter(|&cell| cells.is_complete(cell));
        let (pooled, alone): (Vec<usize>, Vec<usize>) = complete.partition(|&cell| is_pooled[cell]);
        let mut units: Vec<_> =
            alone.into_iter().map(|cell| (moments[cell], factors[cell])).collect();
        let pool_before: f64 = pooled.iter().map(|&cell| tallies[cell].weight).sum();
        let pool_after: f64 = pooled.iter().map(|&cell| tallies[cell].weight * factors[cell]).sum();
        if pool_before.max(pool_after) > MOST_POOLED * self.people.weight {
            sample.note("What raking would move is left out where it rests on groups that are too small to show. Fewer targets may give it.");
            return Ok(None);
        }
        if pool_before > 0.0 {
            // Those with a gap in their answers stay in, or they would follow by subtraction.
            let pool = moments.iter().zip(&is_pooled).filter(|(_, is)| **is).map(|(cell, _)| cell);
            units.push((pool.sum(), pool_after / pool_before));
            sample.note_approximation();
        }
        let before: Moments = units.iter().map(|(moments, _)| moments).sum();
        sample.ensure_enough(before.tally().n, "this and every target question")?;
        let means =
            units.iter().filter_map(|(unit, f)| Some((unit.mean()?, unit.tally().scaled(*f))));
        Ok(Moments::of(means).mean().map(|after| (before, after)))
    }

    /// The grid's verdict on each cell, and then the line rule on how many have the measure.
    fn pooled(&self, moments: &[Moments], is_blocked: &[bool]) -> Vec<bool> {
        let min_group = self.sample.min_group();
        let sizes: Vec<u64> = moments.iter().map(|moments| moments.tally().n).collect();
        let is_unsafe = |(size, &is_blocked)| is_blocked || (1..min_group).contains(size);
        let mut is_pooled: Vec<bool> = sizes.iter().zip(is_blocked).map(is_unsafe).collect();
        while self
            .lines
            .iter()
            .fold(false, |any, line| hide_along(line, &sizes, &mut is_pooled, min_group) | any)
        {
        }
        is_pooled
    }
}
