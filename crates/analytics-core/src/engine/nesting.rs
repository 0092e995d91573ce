//! Finds the questions that another lies within, as teams do in departments and days in months.
//! A department less its large teams is its small team, although no call names both questions.

use std::{cmp::Reverse, sync::Arc};

use domain::Kind;

use super::{
    Snapshot,
    axis::{Axis, AxisKey},
};
use crate::{Result, calendar::Unit};

/// Looking costs a pass over a column, and such questions are asked close together.
const MOST_CANDIDATES: usize = 24;
/// Each multiplies the grids to protect. A day has four.
const MOST_BROADER: usize = 4;

/// An axis whose categories are unions of another's.
pub(super) struct Broader {
    pub(super) key: AxisKey,
    /// For each category of the narrow axis, the one of this axis that it lies within.
    pub(super) within: Arc<[u32]>,
}

impl Snapshot {
    /// Each has fewer options or longer periods than `key`, so following them comes to an end.
    pub(super) fn broader_axes(&self, key: AxisKey) -> Result<Arc<Vec<Broader>>> {
        self.nestings.get(key, || {
            let (narrow, mut found) = (self.axis(key)?, Vec::new());
            for candidate in self.candidates(key) {
                if found.len() < MOST_BROADER
                    && let Some(within) = self.nesting(&narrow, &*self.axis(candidate)?)
                {
                    found.push(Broader { key: candidate, within });
                }
            }
            Ok(found)
        })
    }

    fn candidates(&self, key: AxisKey) -> Vec<AxisKey> {
        let questions = self.questionnaire().questions();
        match key {
            AxisKey::Time(unit) => {
                Unit::ALL.into_iter().filter(|&longer| longer > unit).map(AxisKey::Time).collect()
            }
            AxisKey::Question(narrow) if questions[narrow].kind == Kind::Single => {
                let could_be_broader = |&other: &usize| {
                    let other = &questions[other];
                    other.kind == Kind::Single
                        && other.is_background
                        && other.choices.len() < questions[narrow].choices.len()
                };
                let mut others: Vec<_> = (0..questions.len()).filter(could_be_broader).collect();
                others.sort_by_key(|other| other.abs_diff(narrow));
                others.into_iter().take(MOST_CANDIDATES).map(AxisKey::Question).collect()
            }
            _ => Vec::new(),
        }
    }

    /// People do slip, so it is enough that `narrow` saves nine in ten of the errors made in
    /// guessing `broad` (Goodman and Kruskal's lambda).
    fn nesting(&self, narrow: &Axis, broad: &Axis) -> Option<Arc<[u32]>> {
        let mut cells =
            self.occupied_cells(&self.everyone, &[&narrow.partition, &broad.partition], None);
        cells.retain(|(at, _)| narrow.categories[at[0]].counts && broad.categories[at[1]].counts);
        cells.sort_by_key(|(_, tally)| Reverse(tally.n));
        let (mut within, mut totals) =
            (vec![0; narrow.categories.len()], vec![0; broad.categories.len()]);
        let mut errors = 0;
        for (at, tally) in cells {
            totals[at[1]] += tally.n;
            match within[at[0]] {
                0 => within[at[0]] = at[1] as u32,
                _ => errors += tally.n,
            }
        }
        let blind_errors = totals.iter().sum::<u64>() - totals.iter().max()?;
        (10 * errors < blind_errors).then(|| within.into())
    }
}
