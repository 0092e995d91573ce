//! Who could be asked a question, going by their background alone. The one manager in Finance is
//! all of Finance on a question for managers, although no call names the role.

use std::sync::Arc;

use domain::{Field, RowSet, routing::Routes};

use super::{Sample, Snapshot, Split, Subject};
use crate::Result;

pub(super) struct Audiences {
    /// For each question, the first of the run with the same audience, and that audience.
    of_question: Vec<(usize, Arc<RowSet>)>,
}

impl Audiences {
    pub(super) fn of(&self, question: usize) -> Arc<RowSet> {
        Arc::clone(&self.of_question[question].1)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let distinct = self.of_question.iter().enumerate().filter(|(own, (first, _))| own == first);
        size_of_val(&self.of_question[..])
            + distinct.map(|(_, (_, people))| people.heap_bytes()).sum::<usize>()
    }
}

impl Snapshot {
    pub(super) fn audiences(&self) -> Result<Arc<Audiences>> {
        self.audiences.get((), || {
            // Rules on opinions are left open, by taking those who get there if all hold or if none do.
            let (if_all, if_none) = (self.routes_given(true)?, self.routes_given(false)?);
            let actual = self.routes()?;
            let sets =
                |question: usize| [&if_all, &if_none, &actual].map(|r| &r.on_route()[question]);
            let mut of_question = vec![(0, Arc::clone(&self.everyone))];
            for question in 1..actual.on_route().len() {
                let previous = of_question[question - 1].clone();
                if sets(question).map(Arc::as_ptr) == sets(question - 1).map(Arc::as_ptr) {
                    of_question.push(previous);
                    continue;
                }
                let people = RowSet::union(self.rows(), sets(question).map(Arc::as_ref));
                let same =
                    [of_question[0].clone(), previous].into_iter().find(|(_, set)| **set == people);
                of_question.push(same.unwrap_or_else(|| (question, Arc::new(people))));
            }
            Ok(Audiences { of_question })
        })
    }

    fn routes_given(&self, opinions_hold: bool) -> Result<Routes> {
        let questions = self.questionnaire().questions();
        Routes::replay(self.questionnaire(), self.rows(), &mut |index, test| {
            Ok(match (questions[index].is_background, opinions_hold) {
                (true, _) => test.rows(&*self.column(Field::Answer(index))?),
                (false, true) => RowSet::all(self.rows()),
                (false, false) => RowSet::none(self.rows()),
            })
        })
    }
}

impl Sample<'_> {
    /// The same sample, whose groups are judged too among those who could be asked `subject`, and
    /// the opinion that `split` is by.
    pub(super) fn among(&self, subject: Subject<'_>, split: Option<&Split>) -> Result<Self> {
        let (mut sample, by) = (self.clone(), split.and_then(|split| split.question));
        sample.add_audiences(self.opinions_among(by).chain([subject.index]))?;
        Ok(sample)
    }

    /// Refuses a filter that is safe on the whole survey, but not among those asked `subject`.
    pub(super) fn ensure_permitted_on(&self, subject: Subject<'_>) -> Result<()> {
        if self.filter.background.is_empty() {
            return Ok(());
        }
        let asked = self.among(subject, None)?;
        if asked.audiences == self.audiences { Ok(()) } else { asked.ensure_permitted("filter") }
    }

    pub(super) fn add_audiences(&mut self, questions: impl Iterator<Item = usize>) -> Result<()> {
        for question in questions {
            let (first, _) = self.snapshot.audiences()?.of_question[question];
            // Everybody is asked the very first question.
            self.audiences.extend((first > 0).then_some(first));
        }
        Ok(())
    }

    /// Background is a dimension of the grid itself, on which those not asked are a category.
    pub(super) fn opinions_among(
        &self,
        questions: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        let all = self.snapshot.questionnaire().questions();
        questions.into_iter().filter(|&question| !all[question].is_background)
    }
}
