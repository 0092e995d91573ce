//! Someone who knows everybody's background, makes every call, and keeps what is released.

use analytics_core::{
    Condition, ErrorCode, Request, Result, Scope, Snapshot,
    analyses::{GetDistribution, GetNps},
    report::Finding,
};

use super::{
    Share,
    population::{OPINION, Population, code},
    span::Unknowns,
};

const MOST_QUESTIONS: usize = 3;
/// Hiding a smaller cell is the aim, and so no cost.
const LEAST_USEFUL: u64 = 5;

/// Each question that is filtered on, with the options taken as a bit mask.
type Group = Vec<(usize, u32)>;

pub(super) struct Caller<'a> {
    population: &'a Population,
    snapshot: &'a Snapshot,
    unknowns: Unknowns,
    pub(super) calls: u64,
    /// Of the useful cells of one-, two- and three-way tables, those that a split did not show.
    pub(super) hidden: [Share; MOST_QUESTIONS],
}

impl<'a> Caller<'a> {
    pub(super) fn new(
        population: &'a Population,
        snapshot: &'a Snapshot,
        random: &mut fastrand::Rng,
    ) -> Self {
        let unknowns = Unknowns::new(population.cells.len(), random);
        Self { population, snapshot, unknowns, calls: 0, hidden: Default::default() }
    }

    /// Asks for the opinion under every filter, and split by each question that it leaves out.
    pub(super) fn ask_for_opinions(&mut self) -> Result<()> {
        for filter in self.filters(MOST_QUESTIONS) {
            if let Some(finding) = self.ask(conditions(&filter), &GetNps::default())? {
                self.learn(&filter, finding.base.n);
            }
            for question in self.questions_beside(&filter) {
                self.split(&filter, question)?;
            }
        }
        Ok(())
    }

    /// Turns the tables round: counts each background question among those with an opinion.
    pub(super) fn ask_for_counts(&mut self) -> Result<()> {
        for filter in self.filters(MOST_QUESTIONS - 1) {
            let opinion = Condition::between(OPINION, 7.0..=7.0);
            let conditions = [conditions(&filter), vec![opinion]].concat();
            for question in self.questions_beside(&filter) {
                let request = GetDistribution { question: code(question) };
                let Some(finding) = self.ask(conditions.clone(), &request)? else { continue };
                let every_option = (1 << finding.options.len()) - 1;
                self.learn(&narrowed(&filter, question, every_option), finding.base.n);
                for (option, share) in finding.options.iter().enumerate() {
                    if let Some(count) = share.count {
                        self.learn(&narrowed(&filter, question, 1 << option), count);
                    }
                }
            }
        }
        Ok(())
    }

    /// The backgrounds of the people whose own opinion follows from what was released.
    pub(super) fn isolated(&self) -> impl Iterator<Item = &[usize]> {
        let cells = self.population.cells.iter().enumerate();
        let alone =
            cells.filter(|(cell, (_, people))| *people == 1 && self.unknowns.is_known(*cell));
        alone.map(|(_, (answers, _))| answers.as_slice())
    }

    fn split(&mut self, filter: &Group, question: usize) -> Result<()> {
        let request = GetNps { question: None, split_by: Some(code(question)) };
        let finding = self.ask(conditions(filter), &request)?;
        let shown = finding.and_then(|finding| finding.figures.groups).unwrap_or_default();
        let is_row_of_table = filter.iter().all(|(_, taken)| taken.is_power_of_two());
        for option in 0..self.population.options[question] {
            let group = narrowed(filter, question, 1 << option);
            let released = shown.iter().find(|shown| shown.label == option.to_string());
            if let Some(released) = released {
                self.learn(&group, released.n);
            }
            if is_row_of_table && self.members(&group).1 >= LEAST_USEFUL {
                self.hidden[filter.len()].count(released.is_none());
            }
        }
        Ok(())
    }

    /// `None` for a call that is refused because of who it is about.
    fn ask<R: Request>(
        &mut self,
        filter: Vec<Condition>,
        request: &R,
    ) -> Result<Option<Finding<R::Figures>>> {
        self.calls += 1;
        match self.snapshot.ask_within(&Scope { filter, weighted: None }, request) {
            Err(error) if error.code() != ErrorCode::InvalidArgument => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn learn(&mut self, group: &Group, reported: u64) {
        let (cells, people) = self.members(group);
        assert_eq!(reported, people, "what is shown is exact");
        self.unknowns.learn_sum_of(&cells);
    }

    /// The cells of a group, and how many people they hold.
    fn members(&self, group: &Group) -> (Vec<usize>, u64) {
        let cells = &self.population.cells;
        let is_member = |&cell: &usize| {
            group.iter().all(|&(question, taken)| taken >> cells[cell].0[question] & 1 == 1)
        };
        let members: Vec<usize> = (0..cells.len()).filter(is_member).collect();
        let people = members.iter().map(|&cell| cells[cell].1).sum();
        (members, people)
    }

    /// Every choice of options on up to `most` questions. `none_of` takes the same sets of people.
    fn filters(&self, most: usize) -> Vec<Group> {
        let mut filters = vec![Group::new()];
        for (question, &options) in self.population.options.iter().enumerate() {
            let open = filters.iter().filter(|filter| filter.len() < most);
            let longer = open.flat_map(|filter| {
                (1..1 << options).map(move |taken| narrowed(filter, question, taken))
            });
            filters.extend(longer.collect::<Vec<_>>());
        }
        filters
    }

    fn questions_beside(&self, filter: &Group) -> Vec<usize> {
        let is_free = |question: &usize| filter.iter().all(|(used, _)| used != question);
        let questions = (0..self.population.options.len()).filter(is_free);
        questions.filter(|_| filter.len() < MOST_QUESTIONS).collect()
    }
}

fn narrowed(group: &Group, question: usize, taken: u32) -> Group {
    [group, &[(question, taken)][..]].concat()
}

fn conditions(group: &Group) -> Vec<Condition> {
    let condition = |&(question, taken): &(usize, u32)| {
        let options = (0..u32::BITS).filter(|option| taken >> option & 1 == 1);
        Condition::any_of(&code(question), options.map(|option| option.to_string()))
    };
    group.iter().map(condition).collect()
}
