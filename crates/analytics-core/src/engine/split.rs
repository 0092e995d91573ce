//! Dividing a sample into groups, and withholding those that are too small.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use domain::{
    RowSet,
    names::{fold, nearest, quoted},
};
use stats::Tally;

use super::{
    Sample, Snapshot, Subject,
    axis::{Axis, AxisKey, NOT_TICKED, TICKED},
    masked::Operand,
    threshold::{Basis, Withheld},
};
use crate::{
    Error, Result, Unit,
    report::{Base, prose},
};

/// The groups that a question divides people into.
#[derive(Clone)]
pub(crate) struct Split {
    /// The question's code.
    pub(crate) code: String,
    pub(super) question: Option<usize>,
    /// A multi-select has one for each option. Anything else has just one.
    pub(super) parts: Vec<Part>,
    /// The labels that a call named, in the order that its groups are to have.
    pub(super) order: Vec<String>,
}

/// The categories of one axis that a result lists.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) axis: Arc<Axis>,
    pub(super) listed: Vec<usize>,
}

/// The figures of each group that may be shown. A group that holds nobody is in neither list.
pub(crate) struct Groups<T> {
    pub(crate) shown: Vec<Group<T>>,
    /// The labels of the groups that are withheld.
    pub(crate) hidden: Vec<String>,
    /// The people in the shown groups.
    pub(crate) base: Base,
}

pub(crate) struct Group<T> {
    pub(crate) label: String,
    pub(crate) tally: Tally,
    pub(crate) figures: T,
    /// Which part of the split this is, and which category of its axis.
    pub(super) place: (usize, usize),
}

impl Split {
    /// Whether one person can be in several groups, so that the groups cannot be tested as a set.
    pub(crate) fn overlaps(&self) -> bool {
        self.parts.len() > 1
    }

    /// The label of every group, in order.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        self.categories().map(|(axis, category)| axis.categories[category].label.as_str())
    }

    pub(super) fn categories(&self) -> impl Iterator<Item = (&Axis, usize)> + Clone {
        self.parts
            .iter()
            .flat_map(|part| part.listed.iter().map(|&category| (&*part.axis, category)))
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = Operand> {
        // All parts are about one question.
        self.parts.first().map(|part| part.axis.operand()).into_iter()
    }

    /// The label of the pool that has a row in the place of the option with this folded label.
    fn pool_holding(&self, option: &str) -> Option<&str> {
        let Axis { categories, pooling, .. } = &*self.parts.first()?.axis;
        let option = categories.iter().position(|category| fold(&category.label) == option)?;
        let group = *pooling.as_ref()?.group_of.get(option)?;
        (group != option).then(|| categories[group].label.as_str())
    }

    /// Who is in no group because of a pool.
    pub(super) fn uncovered(&self) -> Option<RowSet> {
        let each =
            self.parts.iter().filter_map(|part| part.axis.pooling.as_ref()?.uncovered.as_ref());
        each.fold(None, |all: Option<RowSet>, rows| {
            Some(all.map_or_else(|| rows.clone(), |all| all | rows))
        })
    }

    /// Who gave an answer that counts, listed or not.
    pub(super) fn answered(&self, rows: usize) -> RowSet {
        self.parts.iter().fold(RowSet::none(rows), |all, Part { axis, .. }| {
            all | &axis.partition.rows_where(|category| axis.categories[category].counts)
        })
    }

    pub(super) fn answered_or_pooled(&self, rows: usize) -> RowSet {
        self.uncovered().iter().fold(self.answered(rows), |all, pooled| all | pooled)
    }
}

impl Snapshot {
    /// The categories of `key`, from the axes that `axis_of` gives: its true answers or its groups.
    pub(super) fn split_on(
        &self,
        key: AxisKey,
        axis_of: fn(&Self, AxisKey) -> Result<Arc<Axis>>,
    ) -> Result<Split> {
        let mut parts = Vec::new();
        match key.question().filter(|&index| self.is_multi(index)) {
            Some(index) => {
                let choices = self.questionnaire().questions()[index].choices.iter().enumerate();
                for (choice, _) in choices.filter(|(_, choice)| !choice.missing) {
                    let axis = axis_of(self, AxisKey::Option(index, choice))?;
                    parts.push(Part { axis, listed: vec![TICKED] });
                }
            }
            None => {
                let axis = axis_of(self, key)?;
                parts.push(Part { listed: axis.listed().collect(), axis });
            }
        }
        let code = self.name_of(key).to_owned();
        Ok(Split { code, question: key.question(), parts, order: Vec::new() })
    }
}

impl Sample<'_> {
    /// The groups of the question, the time unit or the batch that the argument at `field` names.
    pub(crate) fn split(&self, field: &str, name: &str) -> Result<Split> {
        let key = self.snapshot.variable(field, name)?.key();
        self.snapshot.split_on(key, Snapshot::groups).map_err(|error| error.at(field))
    }

    /// The periods in which people responded.
    pub(crate) fn split_by_time(&self, unit: Unit) -> Result<Split> {
        self.snapshot.split_on(AxisKey::Time(unit), Snapshot::groups)
    }

    /// The groups of a closed question.
    pub(crate) fn split_by(&self, subject: Subject<'_>) -> Result<Split> {
        self.snapshot.split_on(AxisKey::Question(subject.index), Snapshot::groups)
    }

    /// The labels of a closed question's options, bands or periods, whether pooled or not.
    pub(crate) fn options_of(&self, subject: Subject<'_>) -> Result<Split> {
        self.snapshot.split_on(AxisKey::Question(subject.index), Snapshot::axis)
    }

    /// Only the groups that the list at `field` names, in the order of that list. A single
    /// option of a multi-select gives those who ticked it and those who did not.
    pub(crate) fn only_groups(
        &self,
        mut split: Split,
        field: &str,
        names: &[String],
    ) -> Result<Split> {
        let question =
            split.question.map(|index| &self.snapshot.questionnaire().questions()[index]);
        let known: HashMap<String, &str> =
            split.labels().map(|label| (fold(label), label)).collect();
        let label_of = |(place, name): (usize, &String)| {
            let by_value = question.and_then(|question| {
                Some(&question.choices[question.find_named_choice(name)?].label)
            });
            let wanted = fold(by_value.unwrap_or(name));
            known.get(&wanted).map(|&label| label.to_owned()).ok_or_else(|| {
                if let Some(pool) = split.pool_holding(&wanted) {
                    let cause = format!(
                        "At the masked level {} is pooled, as the group {}",
                        quoted(name),
                        quoted(pool)
                    );
                    return self.snapshot.needs_detail(cause, "").at(format!("{field}[{place}]"));
                }
                let problem = format!("{} is not a group of {}", quoted(name), quoted(&split.code));
                Error::argument(format!("{field}[{place}]"), problem).with_nearest(nearest(
                    name,
                    split.labels(),
                    6,
                ))
            })
        };
        let labels = names.iter().enumerate().map(label_of).collect::<Result<Vec<_>>>()?;
        for Part { axis, listed } in &mut split.parts {
            listed.retain(|&category| labels.contains(&axis.categories[category].label));
        }
        split.parts.retain(|part| !part.listed.is_empty());
        split.order = labels;
        if let [only] = split.parts.as_mut_slice()
            && matches!(only.axis.key, AxisKey::Option(..))
        {
            only.listed = vec![TICKED, NOT_TICKED];
        }
        Ok(split)
    }

    /// The groups among the members of `mask` that can be shown. For an axis, `figures_on` gives
    /// the tally and the figures of every category, listed or not.
    pub(super) fn release_groups<T>(
        &self,
        split: &Split,
        mask: &RowSet,
        mut figures_on: impl FnMut(&Arc<Axis>) -> Result<Vec<(Tally, T)>>,
    ) -> Result<Groups<T>> {
        self.ensure_within_own_group()?;
        self.ensure_linked(split.operands())?;
        self.note_dating(split.operands());
        let threshold = self.snapshot.threshold;
        let (mut shown, mut hidden, mut covered) = (Vec::new(), Vec::new(), Vec::new());
        let mut reasons: BTreeMap<Withheld, Vec<&str>> = BTreeMap::new();
        for (part, Part { axis, listed }) in split.parts.iter().enumerate() {
            let coverage = self.snapshot.coverage(axis, self.filter.groups.as_ref());
            let categories = figures_on(axis)?.into_iter().enumerate();
            for (category, (tally, figures)) in
                categories.filter(|(at, _)| listed.binary_search(at).is_ok())
            {
                let label = axis.categories[category].label.as_str();
                let coverage = coverage.as_ref().map(|all| all[category]).unwrap_or_default();
                let is_covered = threshold.release(Basis::Coverage(coverage), figures);
                if is_covered.is_ok() && tally.is_empty() {
                    continue;
                }
                match is_covered
                    .and_then(|figures| threshold.release(Basis::People(tally.n), figures))
                {
                    Ok(figures) => {
                        covered.push((label, coverage));
                        shown.push(Group {
                            label: label.to_owned(),
                            tally,
                            figures,
                            place: (part, category),
                        });
                    }
                    Err(reason) => {
                        reasons.entry(reason).or_default().push(label);
                        hidden.push(label.to_owned());
                    }
                }
            }
        }
        let named_at = |label: &String| split.order.iter().position(|named| named == label);
        shown.sort_by_key(|group| named_at(&group.label).unwrap_or(usize::MAX));
        for (reason, labels) in reasons {
            self.note(format!("Left out because {reason}: {}.", prose::list(labels)));
        }
        self.note_coverage(covered);
        let tally = match split.overlaps() {
            true => self.total(&(split.members(&shown, mask.rows()) & mask)),
            false => shown.iter().map(|group| group.tally).sum(),
        };
        let pooled = split.uncovered().map_or(0, |pooled| self.count(&(pooled & mask)));
        Ok(Groups { shown, hidden, base: Base { pooled, ..self.base(tally) } })
    }
}

impl Split {
    /// Everybody in the survey who falls into one of `groups`.
    pub(super) fn members<T>(&self, groups: &[Group<T>], rows: usize) -> RowSet {
        groups.chunk_by(|a, b| a.place.0 == b.place.0).fold(
            RowSet::none(rows),
            |members, groups| {
                let taken: HashSet<usize> = groups.iter().map(|group| group.place.1).collect();
                let is_taken = |category| taken.contains(&category);
                members | &self.parts[groups[0].place.0].axis.partition.rows_where(is_taken)
            },
        )
    }
}

impl<T> Groups<T> {
    /// The same groups with other figures, worked out from those that were released.
    pub(crate) fn map<U>(&self, derive: impl Fn(&T) -> U) -> Groups<U> {
        let derive = |Group { label, tally, figures, place }: &Group<T>| Group {
            label: label.clone(),
            tally: *tally,
            figures: derive(figures),
            place: *place,
        };
        Groups {
            shown: self.shown.iter().map(derive).collect(),
            hidden: self.hidden.clone(),
            base: self.base,
        }
    }
}

impl Part {
    /// Everybody in the survey who is in a listed category.
    pub(super) fn members(&self) -> RowSet {
        self.axis.partition.rows_where(|category| self.listed.binary_search(&category).is_ok())
    }
}
