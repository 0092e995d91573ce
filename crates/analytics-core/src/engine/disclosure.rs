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
        let role = if takes_dont_know { Role::Group } else { role };
        let mut sets = HashSet::default();
        for audiences in self.populations() {
            let key = GridKey { axes: axes.iter().map(|axis| axis.key).collect(), audiences };
            sets.extend(self.snapshot.grid(key)?.blocked(role, set_of));
        }
        Ok(Blocked { sets, opinions: (0..N).filter(|&place| !by[place].is_background).collect() })
    }

    /// The whole survey, and where routing makes it fewer, the people whom the call can be about.
    fn populations(&self) -> impl Iterator<Item = Vec<usize>> {
        let routed = Vec::from_iter(self.audiences.iter().copied());
        [Vec::new()].into_iter().chain((!routed.is_empty()).then_some(routed))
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
