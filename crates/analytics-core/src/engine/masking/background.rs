//! One background question as choices, on its way to being masked.

use domain::{Answer, Choice, Codes, Column, Coverage, Field, Kind, RowSet, Test, Total};
use stats::Tally;

use super::dependence::tests_on;
use crate::{
    Result,
    engine::{Snapshot, axis::Category, partition::Partition},
};

pub(super) struct Background {
    /// The raw answers. Those to a number or a date are its bands or periods.
    column: Column,
    pub(super) choices: Vec<Choice>,
    /// Whose answer is withheld.
    pub(super) pooled: RowSet,
}

impl Background {
    pub(super) fn of(snapshot: &Snapshot, index: usize) -> Result<Self> {
        let (question, field) =
            (&snapshot.questionnaire().questions()[index], Field::Answer(index));
        let (raw, nobody) = (snapshot.load(field)?, RowSet::none(snapshot.rows()));
        match question.kind {
            Kind::Date => Ok(Self::of_categories(snapshot.sort_days(Some(index), None)?, nobody)),
            Kind::Number => {
                let tests = tests_on(snapshot.questionnaire(), index);
                let ranges = tests.iter().flat_map(|test| &test.selector.ranges);
                let bands = snapshot.bands(index)?.cut_at(ranges);
                let mut banded = Self::of_categories(snapshot.sort_numbers(index, &bands)?, nobody);
                tests.iter().for_each(|test| banded.pool_bands_cut_by(test, &raw));
                Ok(banded)
            }
            _ => Ok(Self {
                column: (*raw).clone(),
                choices: question.choices.clone(),
                pooled: nobody,
            }),
        }
    }

    fn of_categories((categories, partition): (Vec<Category>, Partition), pooled: RowSet) -> Self {
        let choice = |Category { label, counts }| Choice {
            value: label.clone(),
            label,
            score: None,
            missing: !counts,
        };
        let column = Column::Coded(partition.codes().into_owned());
        Self { column, choices: categories.into_iter().map(choice).collect(), pooled }
    }

    /// Where a rule cuts through a band, the route would tell its members apart.
    fn pool_bands_cut_by(&mut self, test: &Test, raw: &Column) {
        let passing = test.rows(raw);
        for choice in 0..self.choices.len() {
            let members = self.column.chose(choice);
            if !(&members & &passing).is_empty() && !(&members - &passing).is_empty() {
                self.pooled |= &members;
            }
        }
    }

    /// The values of the choices that anybody in `rows` picked.
    pub(super) fn values_among(&self, rows: &RowSet) -> impl Iterator<Item = &str> {
        let is_picked =
            |(choice, _): &(usize, &Choice)| !(self.column.chose(*choice) & rows).is_empty();
        self.choices.iter().enumerate().filter(is_picked).map(|(_, choice)| choice.value.as_str())
    }

    /// The whole answer, so that a set of ticks is one answer. It is empty for no answer.
    pub(super) fn key(&self, row: usize) -> Vec<usize> {
        match self.column.answer(row) {
            Answer::Choice(choice) => vec![choice],
            Answer::Ticks(list) | Answer::Ranks(list) => list,
            _ => Vec::new(),
        }
    }

    /// The answers with one more choice, which the pool and the members of `also` get instead.
    pub(super) fn masked(&self, also: &RowSet) -> Column {
        let pooled = &self.pooled | also;
        let codes = |code_of: &dyn Fn(usize) -> usize| {
            Codes::collect(self.choices.len() + 1, (0..pooled.rows()).map(code_of))
        };
        match super::without(&self.column, &pooled) {
            Column::Ticks(ticks) => Column::Ticks([ticks, vec![pooled]].concat()),
            Column::Ranks(ranks) => {
                Column::Ranks([ranks, vec![codes(&|row| pooled.contains(row).into())]].concat())
            }
            Column::Coded(kept) => Column::Coded(codes(&|row| {
                if pooled.contains(row) { self.choices.len() + 1 } else { kept.get(row) }
            })),
            other => other,
        }
    }

    /// The totals among `rows` before pooling.
    pub(super) fn coverage(&self, rows: &[usize], weights: Option<&[f64]>) -> Coverage {
        let (mut answered, mut choices) =
            (Tally::default(), vec![Tally::default(); self.choices.len()]);
        for &row in rows {
            let picked = match self.column.answer(row) {
                Answer::Ranks(ranks) => {
                    ranks.iter().position(|&rank| rank == 1).into_iter().collect()
                }
                _ => self.key(row),
            };
            let person = Tally::one(weights.map_or(1.0, |weights| weights[row]));
            picked.iter().for_each(|&choice| choices[choice] += person);
            if picked.iter().any(|&choice| !self.choices[choice].missing) {
                answered += person;
            }
        }
        let total = |Tally { n, weight, weight_sq }| Total { people: n, weight, weight_sq };
        Coverage { answered: total(answered), choices: choices.into_iter().map(total).collect() }
    }
}
