//! Turns the conditions of a call into the rows that they take, and into the categories that they
//! take of each axis, by which the privacy grid judges them.

use std::{collections::HashMap, sync::Arc};

use domain::{
    Condition, ConditionError, Field, Kind, Literal, RowSet, Test,
    names::{fold, nearest, quoted, quoted_list},
};

use super::{
    Kinds, Snapshot, Subject,
    axis::{Axis, AxisKey, TICKED},
    kernels::{self, Level},
};
use crate::{Error, Result, calendar::Unit};

/// Conditions that all hold.
#[derive(Clone)]
pub(super) struct Filter {
    pub(super) rows: Arc<RowSet>,
    /// Who meets the conditions on background, whatever their opinions.
    pub(super) by_background: Arc<RowSet>,
    /// The background part of the conditions. Every clause holds.
    pub(super) background: Vec<Clause>,
    /// Whether any condition is on something other than background.
    pub(super) has_opinion: bool,
    level: Level,
    /// The conditions as they were given.
    pub(super) conditions: Vec<Condition>,
}

/// Holds when any of its terms does. Only a multi-select gives more than one.
pub(super) type Clause = Vec<Term>;

/// Some of the categories of one axis.
#[derive(Clone)]
pub(super) struct Term {
    pub(super) axis: Arc<Axis>,
    pub(super) takes: Vec<bool>,
}

/// What a condition is about.
pub(super) enum Variable<'a> {
    Question(Subject<'a>),
    Time(Unit),
}

impl Filter {
    pub(super) fn everyone(snapshot: &Snapshot) -> Self {
        Self {
            rows: Arc::clone(&snapshot.everyone),
            by_background: Arc::clone(&snapshot.everyone),
            background: Vec::new(),
            has_opinion: false,
            level: snapshot.level,
            conditions: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.background.is_empty() && !self.has_opinion
    }

    /// Adds the condition at `field`.
    pub(super) fn and(
        &mut self,
        snapshot: &Snapshot,
        field: &str,
        condition: &Condition,
    ) -> Result<()> {
        self.conditions.push(condition.clone());
        let subject = match snapshot.variable(&format!("{field}.question"), &condition.question)? {
            Variable::Question(subject) => subject,
            Variable::Time(unit) => {
                return self.and_labelled(snapshot.axis(AxisKey::Time(unit))?, field, condition);
            }
        };
        let axis = || snapshot.axis(AxisKey::Question(subject.index));
        let test = match (subject.kind, condition.bind(&subject)) {
            (Kind::Date, _) | (Kind::Number, Err(ConditionError::UnknownOption { .. })) => {
                return self.and_labelled(axis()?, field, condition);
            }
            (_, test) => test.map_err(|error| refusal(field, error))?,
        };
        match subject.kind {
            Kind::Multi => self.and_ticks(snapshot, subject, &test)?,
            Kind::Number if !subject.is_background || snapshot.min_group == 1 => {
                *Arc::make_mut(&mut self.rows) &=
                    &test.rows(&*snapshot.column(Field::Answer(subject.index))?);
                self.has_opinion = true;
            }
            Kind::Number if condition.min.or(condition.max).is_none() => {
                self.and_labelled(axis()?, field, condition)?
            }
            Kind::Number => self.and_clause(vec![Term::new(
                axis()?,
                bands_in(snapshot, subject, field, &test)?,
                false,
            )]),
            _ => {
                let categories = test.selector.choices.iter().map(|choice| choice + 1);
                self.and_clause(vec![Term::new(axis()?, categories, test.negated)]);
            }
        }
        Ok(())
    }

    fn and_ticks(&mut self, snapshot: &Snapshot, subject: Subject<'_>, test: &Test) -> Result<()> {
        let term = |&choice: &usize| {
            Ok(Term::new(
                snapshot.axis(AxisKey::Option(subject.index, choice))?,
                [TICKED],
                test.negated,
            ))
        };
        let terms = test.selector.choices.iter().map(term).collect::<Result<Vec<_>>>()?;
        if test.negated {
            terms.into_iter().for_each(|term| self.and_clause(vec![term]));
        } else {
            self.and_clause(terms);
        }
        Ok(())
    }

    /// For bands and periods, which are no options of the questionnaire but have labels all the same.
    fn and_labelled(&mut self, axis: Arc<Axis>, field: &str, condition: &Condition) -> Result<()> {
        let labels = || axis.categories[1..].iter().map(|category| category.label.as_str());
        let (list, names) =
            match (&condition.any_of, &condition.none_of, condition.min.or(condition.max)) {
                (Some(names), None, None) => ("any_of", names),
                (None, Some(names), None) => ("none_of", names),
                _ => {
                    let example = quoted(labels().next().unwrap_or("2026-01"));
                    return Err(Error::argument(
                        field,
                        format!("Name periods in any_of or none_of, such as {example}"),
                    ));
                }
            };
        if names.is_empty() {
            return Err(refusal(field, ConditionError::EmptyList { field: list }));
        }
        let category_of: HashMap<String, usize> = labels().map(fold).zip(1..).collect();
        let find =
            |(index, Literal(name)): (usize, &Literal)| {
                category_of.get(&fold(name)).copied().ok_or_else(|| {
                    let problem = format!("{} is not one of the bands or periods", quoted(name));
                    Error::argument(format!("{field}.{list}[{index}]"), problem)
                        .with_nearest(nearest(name, labels(), 6))
                })
            };
        let categories = names.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?;
        self.and_clause(vec![Term::new(
            Arc::clone(&axis),
            categories,
            condition.none_of.is_some(),
        )]);
        Ok(())
    }

    fn and_clause(&mut self, clause: Clause) {
        let sets = clause
            .iter()
            .flat_map(|term| term.axis.partition.sets_where(|category| term.takes[category]));
        let sets: Vec<Arc<RowSet>> = sets.collect();
        let sets: Vec<&RowSet> = sets.iter().map(Arc::as_ref).collect();
        let narrow = |rows: &RowSet| Arc::new(kernels::in_any(self.level, rows, &sets));
        self.rows = narrow(&self.rows);
        if clause.iter().all(|term| term.axis.is_background) {
            self.by_background =
                if self.has_opinion { narrow(&self.by_background) } else { Arc::clone(&self.rows) };
            self.background.push(clause);
        } else {
            self.has_opinion = true;
        }
    }
}

impl Term {
    fn new(axis: Arc<Axis>, categories: impl IntoIterator<Item = usize>, negated: bool) -> Self {
        let mut takes = vec![negated; axis.categories.len()];
        categories.into_iter().for_each(|category| takes[category] = !negated);
        // No condition holds for someone who did not answer.
        takes[0] = false;
        Self { axis, takes }
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = usize> {
        (0..self.takes.len()).filter(|&category| self.takes[category])
    }
}

/// The categories of the bands that a range takes. It must start and end at their edges.
fn bands_in(
    snapshot: &Snapshot,
    subject: Subject<'_>,
    field: &str,
    test: &Test,
) -> Result<Vec<usize>> {
    let bands = snapshot.bands(subject.index)?;
    let mut categories = Vec::new();
    for range in &test.selector.ranges {
        for (end, given, mut valid) in
            [("min", *range.start(), bands.starts()), ("max", *range.end(), bands.ends())]
        {
            if given.is_finite() && !valid.contains(&given) {
                valid.sort_by(|a, b| (a - given).abs().total_cmp(&(b - given).abs()));
                let problem = format!(
                    "To protect respondents, {} is filtered only by whole bands, which any_of can also name: {}",
                    quoted(&subject.code),
                    quoted_list(bands.labels().iter().take(12)),
                );
                let error = Error::argument(format!("{field}.{end}"), problem);
                return Err(error.with_nearest(valid.iter().take(6).map(f64::to_string)));
            }
        }
        categories.extend(bands.covered_by(range).map(|band| band + 1));
    }
    Ok(categories)
}

fn refusal(field: &str, error: ConditionError) -> Error {
    let place = [field, &error.field()].join(".");
    let place = place.trim_end_matches('.');
    match error {
        ConditionError::UnknownOption { found, nearest, .. } => {
            Error::argument(place, format!("{} is not an option", quoted(&found)))
                .with_nearest(nearest)
        }
        other => Error::argument(place, format_args!("This does not work, as {other}")),
    }
}

impl Snapshot {
    /// A closed question, or the time of response under a name such as `_month`.
    pub(super) fn variable(&self, field: &str, name: &str) -> Result<Variable<'_>> {
        let unit = Unit::ALL
            .into_iter()
            .find(|unit| unit.question_name().eq_ignore_ascii_case(name.trim()));
        match unit.filter(|_| self.questionnaire().find(name).is_empty()) {
            Some(unit) => Ok(Variable::Time(unit)),
            None => {
                let subject = self.question(field, name, Kinds::CLOSED)?;
                self.ensure_settled(Field::Answer(subject.index))?;
                Ok(Variable::Question(subject))
            }
        }
    }
}
