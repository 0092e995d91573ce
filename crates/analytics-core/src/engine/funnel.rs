//! How far people got, each along their own route. This is never weighted.

use std::sync::Arc;

use domain::{Field, RowSet};
use stats::Tally;

use super::{
    Group, Groups, Sample, Split, kernels, partition::Partition, privacy::Role, standing::Standing,
};
use crate::{Error, Result, error::if_answerable};

/// A split of the funnel costs a pass over every question for each group.
const MOST_GROUPS: usize = 60;

#[derive(Clone, Debug, Default)]
pub(crate) struct Funnel {
    pub(crate) started: u64,
    pub(crate) completed: u64,
    pub(crate) screened_out: u64,
    /// One a question, or `None` where too few of a filtered group reached it.
    pub(crate) steps: Vec<Option<Step>>,
    /// Answers to questions that their response's route skips, in the whole survey.
    pub(crate) off_route: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) reached: u64,
    pub(crate) answered: u64,
    pub(crate) dropped: u64,
}

impl Sample<'_> {
    /// The unfiltered funnel is participation, and so hides nothing.
    pub(crate) fn funnel(&self) -> Result<Funnel> {
        let least_reached = if self.is_filtered() { self.min_group() } else { 0 };
        let mut funnel = self.funnel_of(&self.filter.rows, least_reached)?;
        if self.filter.has_opinion {
            // Who reached a routed question is a background group, here counted by an opinion.
            for (subject, step) in self.snapshot.questions().zip(&mut funnel.steps) {
                *step = if_answerable(self.ensure_permitted_on(subject))?.and(*step);
            }
        }
        Ok(funnel)
    }

    /// The funnel of each group. Its members are those who got as far as giving that answer.
    pub(crate) fn funnel_by(&self, split: &Split) -> Result<Groups<Funnel>> {
        if split.labels().count() > MOST_GROUPS {
            let problem = format!(
                "The funnel can be split into at most {MOST_GROUPS} groups; filter on the ones that matter"
            );
            return Err(Error::argument("split_by", problem));
        }
        let (mut people, rows) = (self.unweighted(), &*self.filter.rows);
        people.audiences.extend(self.opinions_among(split.question));
        let bare = |tally: Tally| (tally, Funnel::default());
        let mut groups = people.release(split, rows, |axis| {
            Ok(people.tally(rows, &[&axis.partition]).into_iter().map(bare).collect())
        })?;
        for group in &mut groups.shown {
            let members = split.members(std::slice::from_ref(group), rows.rows()) & rows;
            group.figures = self.funnel_of(&members, self.min_group())?;
        }
        if self.filter.has_opinion || !split.is_background() {
            people.withhold_routed_steps(split, &mut groups.shown)?;
        }
        Ok(groups)
    }

    /// Judges each group's steps as [`Sample::funnel`] would under a filter on that group.
    fn withhold_routed_steps(&self, split: &Split, groups: &mut [Group<Funnel>]) -> Result<()> {
        for subject in self.snapshot.questions() {
            let asked = self.among(subject, None);
            for groups in groups.chunk_by_mut(|a, b| a.place.0 == b.place.0) {
                let blocked = asked.blocked(Role::Group, [&split.parts[groups[0].place.0].axis])?;
                for group in groups {
                    group.figures.steps[subject.index]
                        .take_if(|_| blocked.contains([group.place.1]));
                }
            }
        }
        Ok(())
    }

    fn funnel_of(&self, rows: &RowSet, least_reached: u64) -> Result<Funnel> {
        let (snapshot, questions) = (self.snapshot, self.snapshot.questions().count());
        let gone = snapshot.gone_by(questions)? & rows;
        let dropped = match snapshot.has(Field::Exit) {
            true => snapshot.tally(
                &gone,
                &[&Partition::unindexed(snapshot.column(Field::Exit)?, questions + 1)],
                None,
            ),
            false => vec![Tally::default(); questions + 1],
        };
        let standings = (0..questions)
            .map(|index| snapshot.standing(index))
            .collect::<Result<Vec<Arc<_>>>>()?;
        let step = |(standing, dropped): (&Arc<Standing>, &Tally)| {
            let counts = kernels::count_pairs(
                snapshot.level,
                rows,
                &[&standing.reached],
                &[rows, &standing.answered],
            );
            let step = Step { reached: counts[0], answered: counts[1], dropped: dropped.n };
            (step.reached >= least_reached || snapshot.min_group == 1).then_some(step)
        };
        let reading = 3 * kernels::READING * rows.words().len() * questions;
        let routes = snapshot.routes()?;
        let screened =
            RowSet::union(rows.rows(), routes.screen_outs().iter().map(|(_, screened)| screened));
        let (started, screened_out) = (self.count(rows), self.count(&((screened & rows) - &gone)));
        Ok(Funnel {
            started,
            completed: started - screened_out - self.count(&gone),
            screened_out,
            steps: kernels::side_by_side(standings.iter().zip(&dropped[1..]), reading, step),
            off_route: standings.iter().map(|standing| standing.off_route as u64).sum(),
        })
    }
}
