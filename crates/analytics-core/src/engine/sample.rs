//! The people that a call is about, once the privacy rules have let them be asked about.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc, sync::Arc};

use domain::{Column, Condition, Field, RowSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stats::Tally;

use super::{Snapshot, Subject, filter::Filter, kernels, partition::Partition};
use crate::{
    Error, ErrorCode, Result,
    report::{Base, Figure, Finding, prose},
};

/// The arguments that every analysis takes: whom it is about, and whether weights apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    /// Only people who meet every condition.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20))]
    pub filter: Vec<Condition>,
    /// Whether to apply the survey's weight. It applies by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(description = "")]
    pub weighted: Option<bool>,
}

/// A permitted group of respondents, with their weights. It is an analysis's only source of figures.
#[derive(Clone)]
pub struct Sample<'a> {
    pub(super) snapshot: &'a Snapshot,
    earlier: Option<&'a Snapshot>,
    pub(super) filter: Filter,
    weights: Option<Arc<Column>>,
    /// The questions whose routing bears on what the call may show.
    pub(super) audiences: BTreeSet<usize>,
    /// What the caller asked for, which also holds for an earlier survey.
    weighted: Option<bool>,
    /// Shared with the samples derived from this one, so that no analysis can lose a note.
    notebook: Rc<RefCell<Notebook>>,
}

#[derive(Default)]
struct Notebook {
    notes: Vec<String>,
    /// The questions that were read and have answers off their route. They share one note.
    off_route: BTreeSet<usize>,
}

impl<'a> Sample<'a> {
    pub(crate) fn new(
        snapshot: &'a Snapshot,
        earlier: Option<&'a Snapshot>,
        scope: &Scope,
    ) -> Result<Self> {
        if let Some(sealed) =
            [snapshot].into_iter().chain(earlier).find(|survey| survey.needs_masking())
        {
            return Err(too_small(format_args!(
                "This survey is anonymous, so its results open when it closes. Responses so far: {}",
                sealed.rows()
            )));
        }
        let mut sample = Self { earlier, weighted: scope.weighted, ..Self::bare(snapshot) };
        if scope.weighted != Some(false) {
            snapshot.ensure_settled(Field::Weight)?;
            if snapshot.has(Field::Weight) {
                sample.weights = Some(snapshot.column(Field::Weight)?);
            } else if scope.weighted == Some(true) {
                sample.note("This survey has no weight, so the figures are unweighted.");
            }
        }
        sample.narrow("filter", &scope.filter)
    }

    /// Everybody, unweighted, for a request that reads no answers.
    pub(crate) fn bare(snapshot: &'a Snapshot) -> Self {
        let (filter, notes) = (Filter::everyone(snapshot), snapshot.outline().notes.clone());
        let notebook = Rc::new(RefCell::new(Notebook { notes, ..Notebook::default() }));
        Self {
            snapshot,
            earlier: None,
            filter,
            weights: None,
            audiences: BTreeSet::new(),
            weighted: None,
            notebook,
        }
    }

    /// For a request that can do without answers, on a survey whose results have not opened.
    pub(crate) fn nobody(snapshot: &'a Snapshot) -> Self {
        let mut sample = Self::bare(snapshot);
        sample.filter.rows = Arc::new(RowSet::none(snapshot.rows()));
        sample.note("This survey is anonymous, so its answers are not used until it closes.");
        sample
    }

    /// Those of this sample who also meet `conditions`, which are the argument at `field`.
    pub(crate) fn narrow(&self, field: &str, conditions: &[Condition]) -> Result<Self> {
        let mut narrowed = self.clone();
        for (place, condition) in conditions.iter().enumerate() {
            narrowed.filter.and(self.snapshot, &format!("{field}[{place}]"), condition)?;
            let named = self.snapshot.questionnaire().find(&condition.question);
            narrowed.audiences.extend(self.opinions_among(named.iter().copied()));
        }
        if !conditions.is_empty() {
            let people = narrowed.count(&narrowed.filter.rows);
            if people < self.min_group() || narrowed.leaves_a_few_over(people) {
                return Err(self.refusal_of_filter().at(field));
            }
            narrowed.ensure_permitted(field)?;
            let terms = narrowed.filter.background.iter().flatten();
            self.note_coverage(
                terms.flat_map(|term| term.taken().map(|category| (&*term.axis, category))),
            );
        }
        Ok(narrowed)
    }

    /// Whether the opinions in the filter exclude 1 to K-1 of those whom its background takes. The
    /// grid never sees them, and the same call without those conditions would give their answers.
    fn leaves_a_few_over(&self, people: u64) -> bool {
        let excluded = || self.count(&self.filter.by_background) - people;
        self.filter.has_opinion && (1..self.min_group()).contains(&excluded())
    }

    /// The survey, for its questionnaire and for finding questions.
    pub(crate) fn survey(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// The survey that this one is being compared with.
    pub(crate) fn earlier_survey(&self) -> Option<&'a Snapshot> {
        self.earlier
    }

    /// The people in `filter` of another survey, under its own weight and K. Its notes are dropped.
    pub(crate) fn in_other_survey(
        &self,
        other: &'a Snapshot,
        filter: Vec<Condition>,
    ) -> Result<Self> {
        Self::new(other, None, &Scope { filter, weighted: self.weighted })
    }

    /// Everyone in the sample, whatever they answered.
    pub(crate) fn size(&self) -> Base {
        self.base(self.total(&self.filter.rows))
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    pub(crate) fn is_filtered(&self) -> bool {
        !self.filter.is_empty()
    }

    /// K.
    pub(crate) fn min_group(&self) -> u64 {
        self.snapshot.min_group
    }

    /// The same people without weights.
    pub(crate) fn unweighted(&self) -> Self {
        Self { weights: None, ..self.clone() }
    }

    /// The same people, for a look at figures that will not be reported and so need no notes.
    pub(crate) fn aside(&self) -> Self {
        Self { notebook: Rc::default(), ..self.clone() }
    }

    /// Adds a note to the finding, unless it is there already.
    pub(crate) fn note(&self, note: impl Into<String>) {
        let (note, notes) = (note.into(), &mut self.notebook.borrow_mut().notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Wraps an analysis's figures with their source and every note made on the way.
    pub(crate) fn finding<T>(
        &self,
        summary: impl Into<String>,
        base: Base,
        figures: T,
    ) -> Finding<T> {
        let Notebook { notes, off_route } = &*self.notebook.borrow();
        let mut notes = notes.clone();
        if !off_route.is_empty() {
            let questions = self.snapshot.questionnaire().questions();
            let codes = prose::list(off_route.iter().map(|&index| &questions[index].code));
            notes.push(format!(
                "Some people answered {codes} although their route skips it. Those answers count here; check_data_quality reports them."
            ));
        }
        Finding { summary: summary.into(), figures, base, source: self.snapshot.source(), notes }
    }

    /// The base of a figure that rests on more than one question.
    pub(crate) fn base(&self, tally: Tally) -> Base {
        let effective_n = self.is_weighted().then(|| Figure(tally.effective_n()));
        Base { n: tally.n, effective_n, ..Base::default() }
    }

    /// The base of a figure on one question, which accounts for everyone else in the sample.
    pub(super) fn base_of(&self, subject: Subject<'_>, counted: Tally) -> Result<Base> {
        let (standing, rows) = (self.snapshot.standing(subject.index)?, &*self.filter.rows);
        let sets = [rows, &standing.answered, &standing.skipped, &standing.left];
        let counts = kernels::count_each(self.snapshot.level, rows, &sets);
        let (everyone, answered, skipped, left) = (counts[0], counts[1], counts[2], counts[3]);
        let not_asked = everyone - answered - skipped - left;
        let code = prose::name(&subject.code);
        if subject.routing_inferred && not_asked > 0 {
            self.note(format!(
                "Who was not asked {code} is inferred from the answers; the file has no routing."
            ));
        }
        if let Some(logic) = &subject.unknown_logic {
            self.note(format!("{code} depends on logic that cannot be replayed ({logic}); some who count as skipping it were not asked."));
        }
        let pooled =
            self.snapshot.pooled(subject.index)?.map_or(0, |pooled| self.count(&(pooled & rows)));
        Ok(Base {
            dont_know: answered - counted.n - pooled,
            pooled,
            skipped,
            not_asked,
            left,
            ..self.base(counted)
        })
    }

    /// The members of the sample whose answer to `subject` counts.
    pub(super) fn who_answered(&self, subject: Subject<'_>) -> Result<RowSet> {
        self.snapshot.ensure_settled(Field::Answer(subject.index))?;
        self.ensure_permitted_on(subject)?;
        let standing = self.snapshot.standing(subject.index)?;
        if standing.off_route > 0 {
            self.notebook.borrow_mut().off_route.insert(subject.index);
        }
        Ok(self.within(&standing.counted))
    }

    /// Refuses a figure that would rest on fewer than K people. `what` completes "people answered".
    pub(super) fn ensure_enough(&self, people: u64, what: impl std::fmt::Display) -> Result<()> {
        let min_group = self.min_group();
        if people >= min_group {
            return Ok(());
        }
        let (here, instead) = match self.is_filtered() {
            true => (" in this filter", "Drop or widen a condition"),
            false => ("", "The tool get_funnel shows how many answered each question"),
        };
        let responses = self.snapshot.rows() as u64;
        Err(if people == 0 && (min_group == 1 || !self.is_filtered()) {
            Error::cannot_compute(format_args!("Nobody{here} answered {what}. {instead}"))
        } else if responses < min_group {
            too_small(format_args!(
                "The survey has {responses} of the {min_group} responses at which results open"
            ))
        } else {
            too_small(format_args!(
                "Fewer than {min_group} people{here} answered {what}, so no figure is given. {instead}"
            ))
        })
    }

    pub(super) fn weights(&self) -> Option<&[f64]> {
        match self.weights.as_deref() {
            Some(Column::Numbers(weights)) => Some(&weights.values),
            _ => None,
        }
    }

    /// Unchecked tallies, weighted when the sample is.
    pub(super) fn tally(&self, mask: &RowSet, partitions: &[&Partition]) -> Vec<Tally> {
        self.snapshot.tally(mask, partitions, self.weights())
    }

    pub(super) fn total(&self, mask: &RowSet) -> Tally {
        self.tally(mask, &[]).into_iter().sum()
    }

    /// The members of the sample who are in `set`.
    pub(super) fn within(&self, set: &RowSet) -> RowSet {
        kernels::in_any(self.snapshot.level, &self.filter.rows, &[set])
    }

    pub(super) fn count(&self, mask: &RowSet) -> u64 {
        kernels::count_each(self.snapshot.level, mask, &[mask])[0]
    }
}

fn too_small(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::GroupTooSmall, message)
}
