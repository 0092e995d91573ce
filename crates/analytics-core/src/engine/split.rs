//! Dividing a sample into groups, and withholding those that are not safe to show.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use domain::{
    Kind, RowSet,
    names::{fold, nearest, quoted},
};
use stats::Tally;

use super::{
    Sample, Subject,
    axis::{Axis, AxisKey, NOT_TICKED, TICKED},
    filter::Variable,
    privacy::{Role, hide_along},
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

    pub(super) fn is_background(&self) -> bool {
        self.parts.iter().any(|part| part.axis.is_background)
    }
}

impl Sample<'_> {
    /// The groups of the question, or of the time unit, that the argument at `field` names.
    pub(crate) fn split(&self, field: &str, name: &str) -> Result<Split> {
        match self.snapshot.variable(field, name)? {
            Variable::Question(subject) => self.split_by(subject),
            Variable::Time(unit) => self.split_by_time(unit),
        }
    }

    /// The periods in which people responded.
    pub(crate) fn split_by_time(&self, unit: Unit) -> Result<Split> {
        let parts = vec![Part::whole(self.snapshot.axis(AxisKey::Time(unit))?)];
        Ok(Split {
            code: unit.question_name().to_owned(),
            question: None,
            parts,
            order: Vec::new(),
        })
    }

    /// The groups of a closed question.
    pub(crate) fn split_by(&self, subject: Subject<'_>) -> Result<Split> {
        let parts = if subject.kind == Kind::Multi {
            let choices =
                (0..subject.choices.len()).filter(|&choice| !subject.choices[choice].missing);
            let axes =
                choices.map(|choice| self.snapshot.axis(AxisKey::Option(subject.index, choice)));
            axes.map(|axis| Ok(Part { axis: axis?, listed: vec![TICKED] }))
                .collect::<Result<_>>()?
        } else {
            vec![Part::whole(self.snapshot.axis(AxisKey::Question(subject.index))?)]
        };
        Ok(Split {
            code: subject.code.clone(),
            question: Some(subject.index),
            parts,
            order: Vec::new(),
        })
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

    /// Releases the safe groups among the members of `mask`. For an axis, `figures_on` gives the
    /// tally and the figures of every category, listed or not.
    pub(super) fn release<T>(
        &self,
        split: &Split,
        mask: &RowSet,
        mut figures_on: impl FnMut(&Arc<Axis>) -> Result<Vec<(Tally, T)>>,
    ) -> Result<Groups<T>> {
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for (part, Part { axis, listed }) in split.parts.iter().enumerate() {
            let categories = figures_on(axis)?;
            let sizes: Vec<u64> = categories.iter().map(|(tally, _)| tally.n).collect();
            let is_hidden = self.hidden_groups(axis, &sizes)?;
            for (category, (tally, figures)) in categories.into_iter().enumerate() {
                let label = || axis.categories[category].label.clone();
                match listed.binary_search(&category) {
                    Ok(_) if is_hidden[category] => hidden.push(label()),
                    Ok(_) if !tally.is_empty() => {
                        shown.push(Group {
                            label: label(),
                            tally,
                            figures,
                            place: (part, category),
                        });
                    }
                    _ => {}
                }
            }
        }
        let named_at = |label: &String| split.order.iter().position(|named| named == label);
        shown.sort_by_key(|group| named_at(&group.label).unwrap_or(usize::MAX));
        if !hidden.is_empty() {
            let skippers = match (hidden.len(), split.question) {
                (1, Some(_)) => {
                    format!(" Those who skipped {} can be such a group.", prose::name(&split.code))
                }
                _ => String::new(),
            };
            self.note(format!(
                "Left out so that no group under {} people shows or follows by subtraction: {}.{skippers}",
                self.min_group(),
                prose::list(&hidden),
            ));
        }
        self.note_coverage(split.categories());
        let tally = match split.overlaps() {
            true => self.total(&(split.members(&shown, mask.rows()) & mask)),
            false => shown.iter().map(|group| group.tally).sum(),
        };
        Ok(Groups { shown, hidden, base: self.base(tally) })
    }

    /// The grid's verdict on each category, and then the line rule on the table's own sizes.
    fn hidden_groups(&self, axis: &Arc<Axis>, sizes: &[u64]) -> Result<Vec<bool>> {
        let blocked = self.blocked(Role::Group, [axis])?;
        let line: Vec<usize> = (0..sizes.len()).collect();
        let is_small = |category: usize| (1..self.min_group()).contains(&sizes[category]);
        let mut is_hidden: Vec<bool> =
            line.iter().map(|&c| is_small(c) || blocked.holds_hidden_people([c])).collect();
        hide_along(&line, sizes, &mut is_hidden, self.min_group());
        Ok(line.into_iter().map(|c| is_hidden[c] || blocked.contains([c])).collect())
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

    fn whole(axis: Arc<Axis>) -> Self {
        let listed = (0..axis.categories.len())
            .filter(|&category| axis.categories[category].counts)
            .collect();
        Self { axis, listed }
    }
}
