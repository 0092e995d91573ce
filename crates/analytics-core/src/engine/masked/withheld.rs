//! Answers that were given, but that a masked table does not show.

use std::sync::Arc;

use domain::{Column, Field, RowSet, Totals};

use super::Operand;
use crate::{
    Result,
    engine::{Sample, Snapshot, axis::AxisKey, threshold::Basis},
};

impl Sample<'_> {
    /// Whether the number among `rows` who reached a follow-up would give away the answers of the
    /// few who were asked its gate. `rows` are the sample or its part in one group of `split_by`.
    pub(in crate::engine) fn hides_who_reached(
        &self,
        index: usize,
        rows: &RowSet,
        split_by: Option<Operand>,
    ) -> Result<bool> {
        if self.snapshot.masking().is_none() {
            return Ok(false);
        }
        for gate in self.snapshot.gates_of(index)? {
            let own = self.snapshot.operand(AxisKey::Question(gate));
            if self.obstacle_to_crossing(split_by.into_iter().chain([own])).is_some() {
                continue;
            }
            let asked = self.count(&(&self.snapshot.standing(gate)?.reached & rows));
            if asked > 0 && !self.is_enough(asked) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Snapshot {
    /// Whose answer to a question is not shown: format 1 overwrote it, or it is one of too few that
    /// the latest batches added to a follow-up, and so would follow from results before and after.
    pub(in crate::engine) fn withheld_answers(&self, index: usize) -> Result<Option<Arc<RowSet>>> {
        let totals = self.totals_of(index);
        if totals.is_none() && !self.is_whole_survey_only(index) {
            return Ok(None);
        }
        let withheld = self.indexes.withheld.get(index, || {
            let column = self.read(Field::Answer(index))?;
            match totals {
                Some(totals) => Ok(column.chose(totals.choices.len())),
                None => self.too_few_added(index, &column),
            }
        })?;
        Ok(Some(withheld).filter(|rows| !rows.is_empty()))
    }

    /// The totals of a question whose pooled answers format 1 overwrote.
    pub(in crate::engine) fn totals_of(&self, question: usize) -> Option<&Totals> {
        self.masking()?.overwritten.get(&question)
    }

    /// `column` with a blank for each answer that waits for a later batch.
    pub(in crate::engine) fn without_withheld(
        &self,
        index: usize,
        column: Arc<Column>,
    ) -> Result<Arc<Column>> {
        let waiting = self.withheld_answers(index)?.filter(|_| self.totals_of(index).is_none());
        let Some(waiting) = waiting else { return Ok(column) };
        let source = |row| if waiting.contains(row) { usize::MAX } else { row };
        Ok(Arc::new(column.take(&Vec::from_iter((0..self.rows()).map(source)))))
    }

    fn too_few_added(&self, index: usize, column: &Column) -> Result<RowSet> {
        let answered = Arc::new(column.answered());
        let counted = self.without_dont_knows(index, column, &answered);
        let batches = self.batch_numbers()?;
        let mut added = vec![0; batches.largest() + 1];
        counted.iter().for_each(|row| added[batches.get(row)] += 1);
        let mut first_waiting = 1;
        let mut waiting = 0;
        for (batch, people) in added.into_iter().enumerate().skip(1) {
            waiting += people;
            if self.threshold.allows(Basis::People(waiting)) {
                (first_waiting, waiting) = (batch + 1, 0);
            }
        }
        Ok(batches.rows_in(first_waiting..=usize::MAX) & &answered)
    }
}
