//! A scan of groups against the rest.

use domain::Kind;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Comparison, Gap, Scan};
use crate::{
    Result, Sample, Snapshot,
    engine::{Metric, Split, Subject},
    error::if_answerable,
    report::{Score, Statistic, Table, prose, row},
};

/// A group that differs from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Standout {
    /// The question on which it differs.
    pub question: String,
    /// The question that defines the group.
    pub split_by: String,
    /// The group.
    pub label: String,
    /// How many of them answered.
    pub n: u64,
    /// Their figure.
    pub value: Score,
    /// That of the other groups.
    pub rest: Score,
    /// The group less the rest.
    #[serde(flatten)]
    pub gap: Gap,
}

/// Which group is compared, and on what.
pub(in crate::analyses) struct GroupOn<'a> {
    pub(in crate::analyses) subject: Subject<'a>,
    pub(in crate::analyses) split_by: String,
    pub(in crate::analyses) label: String,
}

pub(in crate::analyses) type GroupScan<'a> = Scan<GroupOn<'a>>;

/// The questions that sort people into groups, as opposed to asking for their opinion.
pub(in crate::analyses) fn grouping_questions(
    survey: &Snapshot,
) -> impl Iterator<Item = Subject<'_>> {
    survey.questions().filter(|subject| match subject.kind() {
        Kind::Single | Kind::Multi => true,
        Kind::Number | Kind::Scale => subject.is_background,
        Kind::Nps | Kind::Date | Kind::Text | Kind::Ranking => false,
    })
}

impl<'a> GroupScan<'a> {
    /// Adds each group of `split` against the rest. Returns whether there was any to compare.
    pub(in crate::analyses) fn add_groups(
        &mut self,
        sample: &Sample<'a>,
        metric: &Metric<'a>,
        split: &Split,
    ) -> Result<bool> {
        let before = self.comparisons.len();
        for contrast in
            if_answerable(sample.groups_against_rest(metric, split))?.unwrap_or_default()
        {
            let (split_by, label) = (split.code.clone(), contrast.label.unwrap_or_default());
            let about = GroupOn { subject: metric.subject, split_by, label };
            self.add(about, metric.statistic(), contrast.sides);
        }
        Ok(self.comparisons.len() > before)
    }
}

impl Standout {
    pub(in crate::analyses) fn of(found: &Comparison<GroupOn<'_>>, is_weighted: bool) -> Self {
        let [value, rest] = found.values();
        Self {
            question: found.about.subject.code.clone(),
            split_by: found.about.split_by.clone(),
            label: found.about.label.clone(),
            n: found.sides[0].tally().n,
            value,
            rest,
            gap: found.gap(is_weighted),
        }
    }

    /// "3.1 for North (region) against 3.8 for the rest".
    pub(in crate::analyses) fn say(&self, statistic: Statistic) -> String {
        let [value, rest] = [self.value, self.rest].map(|score| statistic.say(score));
        format!("{value} for {} against {rest} for the rest", self.name())
    }

    pub(in crate::analyses) fn name(&self) -> String {
        format!("{} ({})", prose::name(&self.label), prose::name(&self.split_by))
    }

    pub(in crate::analyses) fn table(standouts: &[Self]) -> Table {
        let row = |each: &Self| {
            each.gap.after(row![&each.question, each.name(), each.n, each.value, each.rest])
        };
        let columns = ["Question", "Group", "People", "Value", "The rest"];
        Table::new(columns.into_iter().chain(Gap::COLUMNS), standouts.iter().map(row))
    }
}
