//! How does X break down by Y?

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stats::Moments;

use super::TestSignificance;
use crate::{
    Analysis, MenuSection, Request, Result, Sample, Snapshot,
    arguments::{ClosedQuestion, QuestionName, SplitBy},
    engine::{Group, Kinds, Share, SharesByGroup, Subject},
    report::{Cell, Chart, Figure, Finding, Pct, Present, Stack, Table, prose, row},
};

/// Every group has a figure for each option, so more options would leave room for few groups.
const MAX_OPTIONS: usize = 40;

/// The answers to one question in each group of another.
///
/// Percentages are of each group's people who answered, and the base is everyone in a shown group.
///
/// ```
/// # use analytics_core::{Dataset, Questionnaire, Snapshot, analyses::GetCrosstab};
/// # let json = r#"{"questions": [{"code": "site", "kind": "single", "options": ["North", "South"]},
/// #     {"code": "safe", "kind": "scale", "min": 1, "max": 3}]}"#;
/// let north = ["1", "3", "3", "3", "2"].map(|rating| ["North", rating]);
/// let south = ["1", "1", "2", "2", "3"].map(|rating| ["South", rating]);
/// let survey = Snapshot::new(Dataset::from_rows(Questionnaire::from_json(json)?, [north, south].concat())?);
/// let finding = survey.ask(&GetCrosstab::new("safe", "site"))?;
/// assert_eq!(finding.groups[0].counts, [Some(1), Some(1), Some(3)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GetCrosstab {
    /// The question whose answers are counted.
    pub question: ClosedQuestion,
    /// The question that gives the groups.
    pub split_by: SplitBy,
}

/// One question by another.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Crosstab {
    /// The code of the question whose answers are counted.
    pub question: String,
    /// The code of the question that gives the groups.
    pub split_by: String,
    /// The answers, in the order of each group's `counts` and `pct`.
    pub options: Vec<String>,
    /// The groups that can be shown.
    pub groups: Vec<GroupShares>,
    /// Groups that are left out to protect small ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_groups: Vec<String>,
}

/// The answers of one group.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GroupShares {
    /// The group.
    pub label: String,
    /// How many of them answered.
    pub n: u64,
    /// How many gave each answer, unweighted. Null is hidden.
    pub counts: Vec<Option<u64>>,
    /// Each answer's share of the group. Null is hidden.
    pub pct: Vec<Option<Pct>>,
    /// The group's mean, for a rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Figure>,
}

impl GetCrosstab {
    /// Asks for the answers to `question` in each group of `split_by`.
    pub fn new(question: &str, split_by: &str) -> Self {
        Self { question: question.into(), split_by: split_by.into() }
    }
}

impl Request for GetCrosstab {
    type Figures = Crosstab;

    const TITLE: &'static str = "Crosstab";
    const MENU: Option<MenuSection> = Some(MenuSection::Results);
    const COMPANION: Option<Analysis> = Some(Analysis::TestSignificance);

    fn run(&self, sample: &Sample<'_>) -> Result<Finding<Crosstab>> {
        let subject = self.question.find(sample.survey(), "question")?;
        let split = sample.split("split_by", &self.split_by)?;
        let shares = sample.shares_by(subject, &split)?;
        let kept = most_chosen(&shares);
        if kept.len() < shares.labels.len() {
            sample.note(format!(
                "Only the {MAX_OPTIONS} most chosen of {} answers are listed.",
                shares.labels.len()
            ));
        }
        let group = |group: &Group<Vec<Option<Share>>>| {
            let cells = || kept.iter().map(|&option| group.figures[option]);
            GroupShares {
                label: group.label.clone(),
                n: group.tally.n,
                counts: cells().map(|cell| Some(cell?.hits.n)).collect(),
                pct: cells().map(|cell| Some(cell?.pct())).collect(),
                mean: mean_rating(subject, &group.figures),
            }
        };
        let crosstab = Crosstab {
            question: subject.code.clone(),
            split_by: split.code.clone(),
            options: kept.iter().map(|&option| shares.labels[option].clone()).collect(),
            groups: shares.groups.shown.iter().map(group).collect(),
            hidden_groups: shares.groups.hidden.clone(),
        };
        if split.overlaps() {
            sample.note("People could tick several, so one person can be in several groups.");
        }
        TestSignificance::suggest(sample, subject, &split, crosstab.groups.len());
        Ok(sample.finding(crosstab.summary(&shares), shares.groups.base, crosstab))
    }

    fn example(survey: &Snapshot) -> Option<Value> {
        let split = survey.example_split()?;
        let others =
            |kinds| survey.example_questions(kinds).find(|subject| subject.index != split.index);
        Some(
            json!({ "question": others(Kinds::RATING).or_else(|| others(Kinds::CLOSED))?.code, "split_by": split.code }),
        )
    }
}

/// The options to list, in their own order.
fn most_chosen(shares: &SharesByGroup) -> Vec<usize> {
    let people = |option: usize| {
        shares
            .groups
            .shown
            .iter()
            .filter_map(|group| Some(group.figures[option]?.hits.n))
            .sum::<u64>()
    };
    let mut options: Vec<usize> = (0..shares.labels.len()).collect();
    if options.len() > MAX_OPTIONS {
        options.sort_by_cached_key(|&option| Reverse(people(option)));
        options.truncate(MAX_OPTIONS);
        options.sort_unstable();
    }
    options
}

fn mean_rating(subject: Subject<'_>, cells: &[Option<Share>]) -> Option<Figure> {
    let points = subject
        .choices()
        .iter()
        .zip(cells)
        .map(|(choice, cell)| Some((choice.score?, cell.as_ref()?.hits)));
    Moments::of(points.collect::<Option<Vec<_>>>()?.into_iter()).mean().map(Figure)
}

/// The option on which two groups lie furthest apart, in words.
pub(super) fn widest_gap(
    shares: &SharesByGroup,
    options: impl Iterator<Item = usize>,
) -> Option<String> {
    let gap_of = |option: usize| {
        let groups = shares.groups.shown.iter();
        let pcts = groups.filter_map(|group| Some((&group.label, group.figures[option]?.pct())));
        let (low, high) = prose::extremes(pcts, |(_, pct)| pct.0)?;
        Some((high.1.0 - low.1.0, option, low, high))
    };
    // The first of equal gaps is taken, so that a yes/no question is described by its "yes".
    let widest = options
        .filter_map(gap_of)
        .reduce(|widest, gap| if gap.0 > widest.0 + 1e-9 { gap } else { widest });
    let (_, option, low, high) = widest?;
    let [high, low] = [high, low].map(|(label, pct)| format!("{pct}% of {}", prose::name(label)));
    let without_figure = shares.groups.shown.iter().filter(|group| group.figures[option].is_none());
    let withheld = prose::among_shown(shares.groups.hidden.len() + without_figure.count(), "group");
    Some(format!("\"{}\": {high} against {low}{withheld}", prose::name(&shares.labels[option])))
}

impl Crosstab {
    fn summary(&self, shares: &SharesByGroup) -> String {
        let (question, split_by) = (prose::name(&self.question), prose::name(&self.split_by));
        let means = self.groups.iter().filter_map(|group| Some((&group.label, group.mean?)));
        let finding = if let Some(spread) =
            prose::highest_and_lowest(means, self.hidden_groups.len())
        {
            format!("The mean of {question} is {spread}")
        } else if let Some(gap) = widest_gap(shares, 0..shares.labels.len()) {
            format!("The widest gap in {question} by {split_by} is on {gap}")
        } else {
            return match (self.groups.as_slice(), self.hidden_groups.is_empty()) {
                ([], true) => format!("Nobody answered both {question} and {split_by}."),
                ([], false) => format!(
                    "No group of {split_by} is large enough to show. Drop a condition, or split by a question with larger groups."
                ),
                ([only], _) => format!(
                    "Only {} can be shown for {question}, so there is nothing to compare it with.",
                    prose::name(&only.label)
                ),
                (groups, _) if groups.iter().any(|group| group.counts.contains(&None)) => format!(
                    "Too much of {question} by {split_by} is hidden to compare the groups, but they can still be tested."
                ),
                _ => format!(
                    "The shares of {question} are the same in each group of {split_by} that is shown."
                ),
            };
        };
        format!("{finding}. Only a test can tell whether that is real.")
    }
}

impl Present for Crosstab {
    fn tables(&self) -> Vec<Table> {
        let has_means = self.groups.iter().any(|group| group.mean.is_some());
        let options = self.options.iter().map(|option| format!("{option} (%)"));
        let columns = [self.split_by.clone(), "People".to_owned()].into_iter().chain(options);
        let row = |group: &GroupShares| {
            let shares = group.pct.iter().map(|&pct| Cell::or_hidden(pct));
            row![&group.label, group.n]
                .into_iter()
                .chain(shares)
                .chain(has_means.then(|| group.mean.into()))
                .collect()
        };
        vec![Table::new(
            columns.chain(has_means.then(|| "Mean".to_owned())),
            self.groups.iter().map(row),
        )]
    }

    fn chart(&self) -> Option<Chart> {
        let stack = |group: &GroupShares| Stack {
            label: group.label.clone(),
            values: group.pct.iter().map(|pct| pct.map(f64::from)).collect(),
        };
        Some(Chart::Stacks {
            series: self.options.clone(),
            stacks: self.groups.iter().map(stack).collect(),
        })
    }
}
