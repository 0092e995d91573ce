//! Asks the privacy grid which groups of a call may be released.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    Sample,
    axis::Axis,
    filter::Clause,
    grids::GridKey,
    privacy::{Coordinates, MOST_DIMENSIONS, Role},
};
use crate::{Error, ErrorCode, Result};

/// The combinations of categories that must stay hidden within a sample.
#[derive(Default)]
pub(super) struct Blocked<const N: usize> {
    sets: HashSet<[usize; N]>,
    /// An opinion takes no part in the grid, so its category is not part of a set's key.
    opinions: Vec<usize>,
    /// For an axis, the categories that a coarser grid hides. They are hidden where they hold nobody
    /// too, since a zero would say where their people are not.
    covered: Vec<(usize, HashSet<[usize; 1]>)>,
}

impl<const N: usize> Blocked<N> {
    pub(super) fn contains(&self, categories: [usize; N]) -> bool {
        let is_covered =
            |(place, hidden): &(usize, HashSet<_>)| hidden.contains(&[categories[*place]]);
        self.holds_hidden_people(categories) || self.covered.iter().any(is_covered)
    }

    /// Unlike an empty set that is hidden, one of these can be the cover for another.
    pub(super) fn holds_hidden_people(&self, mut categories: [usize; N]) -> bool {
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
        let mut blocked = self.blocked_if_occupied(&self.filter.background, role, by)?;
        // What a filter on the axis itself leaves out is no secret.
        let is_named = |axis: &Axis| {
            self.filter.background.iter().flatten().any(|term| term.axis.key == axis.key)
        };
        for (place, axis) in
            by.into_iter().enumerate().filter(|(_, axis)| axis.is_background && !is_named(axis))
        {
            // The axis by itself, and within the filter, where either is coarser than the call.
            let is_filtered = !self.filter.background.is_empty();
            let alone = (N > 1 || is_filtered).then_some(&[][..]);
            let within = (N > 1 && is_filtered).then_some(&self.filter.background[..]);
            for clauses in alone.into_iter().chain(within) {
                blocked
                    .covered
                    .push((place, self.blocked_if_occupied(clauses, role, [axis])?.sets));
            }
        }
        Ok(blocked)
    }

    fn blocked_if_occupied<const N: usize>(
        &self,
        clauses: &[Clause],
        role: Role,
        by: [&Arc<Axis>; N],
    ) -> Result<Blocked<N>> {
        let terms = || clauses.iter().flatten();
        let mut axes: Vec<&Arc<Axis>> = terms().map(|term| &term.axis).chain(by).collect();
        axes.retain(|axis| axis.is_background);
        axes.sort_by_key(|axis| axis.key);
        axes.dedup_by_key(|axis| axis.key);
        let mut populations = self.populations()?;
        populations.retain(|population| !axes.is_empty() || population.is_left_over());
        if populations.is_empty() || self.min_group() == 1 {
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
            clauses.iter().all(holds).then(|| by.map(|axis| category_on(at, axis)))
        };
        let role = if takes_dont_know { Role::Group } else { role };
        let mut sets = HashSet::default();
        for population in populations {
            let key = GridKey { axes: axes.iter().map(|axis| axis.key).collect(), population };
            sets.extend(self.snapshot.grid(key)?.blocked(role, set_of));
        }
        let opinions = (0..N).filter(|&place| !by[place].is_background).collect();
        Ok(Blocked { sets, opinions, covered: Vec::new() })
    }

    /// Whether it is hidden how many of the sample meet `clauses`. What is hidden in the whole survey
    /// is hidden in the sample too, even where it is nobody.
    pub(super) fn hides_count_of(&self, clauses: &[Clause]) -> Result<bool> {
        let hides = |clauses| {
            self.blocked_if_occupied(clauses, Role::Count, []).map(|blocked| blocked.contains([]))
        };
        let within = [&self.filter.background, clauses].concat();
        Ok(!clauses.is_empty() && (hides(&within)? || hides(clauses)?))
    }

    /// Refuses a filter that takes part of what is hidden.
    pub(super) fn ensure_permitted(&self, field: &str) -> Result<()> {
        match self.blocked(Role::Group, [])?.contains([]) {
            true => Err(self.refusal_of_filter().at(field)),
            false => Ok(()),
        }
    }

    /// One wording for both causes, so that the refusal does not say which group is small.
    pub(super) fn refusal_of_filter(&self) -> Error {
        let problem = match self.min_group() {
            1 => return Error::cannot_compute("Nobody meets these conditions. Drop or widen one"),
            min_group => format!(
                "These conditions select fewer than {min_group} people, possibly none, or would let so \
                 small a group be worked out by subtraction. Drop a condition, add options to it, or use \
                 split_by, which shows every group that is safe to show"
            ),
        };
        Error::new(ErrorCode::GroupTooSmall, problem)
    }
}
