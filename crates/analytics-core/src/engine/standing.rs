//! Where everybody stands on one question: answered, skipped, not asked, or gone.

use std::sync::Arc;

use domain::{Column, Field, RowSet, routing::Routes};

use super::{Snapshot, snapshot::misfit};
use crate::{Error, Result};

pub(super) struct Standing {
    /// Gave any answer, whether or not their route led here.
    pub(super) answered: Arc<RowSet>,
    /// Gave an answer other than "don't know".
    pub(super) counted: Arc<RowSet>,
    /// Got here along their own route.
    pub(super) reached: RowSet,
    /// Got here, gave no answer, and went on.
    pub(super) skipped: RowSet,
    /// Gave up here or earlier, without answering.
    pub(super) left: RowSet,
    /// How many answered without having reached it.
    pub(super) off_route: usize,
}

impl Standing {
    pub(super) fn heap_bytes(&self) -> usize {
        self.reached.heap_bytes() * if Arc::ptr_eq(&self.answered, &self.counted) { 4 } else { 5 }
    }
}

impl Snapshot {
    pub(super) fn standing(&self, index: usize) -> Result<Arc<Standing>> {
        self.standings.get(index, || {
            let column = self.column(Field::Answer(index))?;
            let answered = Arc::new(column.answered());
            let counted = self.without_dont_knows(index, &column, &answered);
            let reached = &*self.routes()?.on_route()[index] - &self.gone_by(index)?;
            let left = self.gone_by(index + 1)? - &answered;
            let skipped = &reached - &answered - &left;
            let mut off_route = &*answered - &reached;
            // The pool also holds people who were never asked.
            self.pooled(index)?.iter().for_each(|pooled| off_route -= pooled);
            let off_route = off_route.count();
            Ok(Standing { answered, counted, reached, skipped, left, off_route })
        })
    }

    pub(super) fn routes(&self) -> Result<Arc<Routes>> {
        self.routes.get((), || {
            let questionnaire = self.questionnaire();
            let mut routes = Routes::replay(questionnaire, self.rows(), &mut |index, test| {
                Ok::<_, Error>(test.rows(&*self.column(Field::Answer(index))?))
            })?;
            if questionnaire.additions().next().is_some()
                && self.has(Field::StartedAt)
                && let Column::Times(starts) = &*self.load(Field::StartedAt)?
            {
                routes.pass_later_additions(questionnaire, starts);
            }
            Ok(routes)
        })
    }

    /// Who gave up at one of the first `questions` questions.
    pub(super) fn gone_by(&self, questions: usize) -> Result<RowSet> {
        if !self.has(Field::Exit) {
            return Ok(RowSet::none(self.rows()));
        }
        match &*self.column(Field::Exit)? {
            Column::Coded(exits) => Ok(exits.rows_in(1..=questions)),
            _ => Err(misfit(Field::Exit)),
        }
    }

    fn without_dont_knows(
        &self,
        index: usize,
        column: &Column,
        answered: &Arc<RowSet>,
    ) -> Arc<RowSet> {
        let choices = &self.questionnaire().questions()[index].choices;
        if choices.iter().all(|choice| !choice.missing) {
            return Arc::clone(answered);
        }
        let who_chose = |missing: bool| {
            let indexes = (0..choices.len()).filter(|&choice| choices[choice].missing == missing);
            indexes.fold(RowSet::none(self.rows()), |rows, choice| rows | &column.chose(choice))
        };
        Arc::new(match column {
            // Someone who ticked "don't know" beside a real option has answered.
            Column::Ticks(_) => who_chose(false),
            _ => &**answered - &who_chose(true),
        })
    }
}
