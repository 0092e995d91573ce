//! Who could be asked a question, going by their background alone. The one manager in Finance is
//! all of Finance on a question for managers, although no call names the role. And on a question
//! for staff, that manager is the difference between Finance's opinions and those of its base.

use std::{collections::BTreeSet, sync::Arc};

use domain::{Field, RowSet, routing::Routes};

use super::{Sample, Snapshot, Split, Subject, privacy::Role};
use crate::{Error, ErrorCode, Result};

pub(super) struct Audiences {
    /// For each question, the first of the run with the same audience, and that audience.
    of_question: Vec<(usize, Arc<RowSet>)>,
}

/// The people on whom a privacy grid is counted. By default, the whole survey.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Population {
    /// They could be asked all of these questions.
    asked: Vec<usize>,
    left_over: Option<LeftOver>,
}

/// Those who gave an opinion, but could not be asked another question. People who skipped the
/// opinion or left before it are no cover for them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LeftOver {
    opinion: usize,
    routed_round: usize,
}

impl Population {
    /// Whether a call gives its figures only by subtraction, so that no base checks its size.
    pub(super) fn is_left_over(&self) -> bool {
        self.left_over.is_some()
    }
}

impl Audiences {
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

    pub(super) fn members(&self, population: &Population) -> Result<RowSet> {
        let mut people = (*self.everyone).clone();
        for &question in &population.asked {
            people &= &*self.audiences()?.of_question[question].1;
        }
        if let Some(LeftOver { opinion, routed_round }) = population.left_over {
            people &= &*self.standing(opinion)?.answered;
            people -= &*self.audiences()?.of_question[routed_round].1;
        }
        Ok(people)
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
    /// The same sample, whose groups are judged too by who could be asked `subject`, and the opinion
    /// that `split` is by.
    pub(super) fn among(&self, subject: Subject<'_>, split: Option<&Split>) -> Self {
        let mut sample = self.among_all([subject]);
        sample.audiences.extend(self.opinions_among(split.and_then(|split| split.question)));
        sample
    }

    /// The same sample, whose groups are judged too by who could be asked each of `subjects`.
    pub(crate) fn among_all<'s>(&self, subjects: impl IntoIterator<Item = Subject<'s>>) -> Self {
        let mut sample = self.clone();
        sample.audiences.extend(subjects.into_iter().map(|subject| subject.index));
        sample
    }

    /// Refuses a filter that is safe on the whole survey, but not given who was asked `subject`.
    pub(super) fn ensure_permitted_on(&self, subject: Subject<'_>) -> Result<()> {
        if self.is_filtered() { self.ensure_permitted_together([subject]) } else { Ok(()) }
    }

    /// Refuses figures on the people who answered all of `subjects`, where routing makes them, or
    /// those whom it leaves over, a small group.
    pub(crate) fn ensure_permitted_together<'s>(
        &self,
        subjects: impl IntoIterator<Item = Subject<'s>>,
    ) -> Result<()> {
        let asked = self.among_all(subjects);
        if asked.populations()? == self.populations()? {
            return Ok(());
        }
        if self.is_filtered() {
            return asked.ensure_permitted("filter");
        }
        if asked.blocked(Role::Group, [])?.contains([]) {
            let problem = "Routing asks a few people only some of these questions, so their answers \
                           would follow by subtraction. Name questions that the same people are asked";
            return Err(Error::new(ErrorCode::GroupTooSmall, problem));
        }
        Ok(())
    }

    /// The whole survey; those who could be asked all that the call reads; and for each opinion in
    /// the call, those who gave it but were routed round another of its questions.
    pub(super) fn populations(&self) -> Result<Vec<Population>> {
        let mut populations = vec![Population::default()];
        if self.audiences.is_empty() || self.min_group() == 1 {
            return Ok(populations);
        }
        let (audiences, read) = (self.snapshot.audiences()?, self.audiences.iter().copied());
        let first_alike = |question: usize| audiences.of_question[question].0;
        // Everybody is asked the very first question.
        let routed: BTreeSet<usize> =
            read.clone().map(first_alike).filter(|&first| first > 0).collect();
        if !routed.is_empty() {
            populations
                .push(Population { asked: routed.iter().copied().collect(), left_over: None });
        }
        for opinion in self.opinions_among(read) {
            let others = routed.iter().filter(|&&other| other != first_alike(opinion));
            populations.extend(others.map(|&routed_round| Population {
                asked: Vec::new(),
                left_over: Some(LeftOver { opinion, routed_round }),
            }));
        }
        Ok(populations)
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
