//! What stands out?

use std::cmp::Reverse;

use domain::{Kind, names::counted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stats::Moments;

use super::{
    FindStandoutGroups, RankItems,
    scan::{
        Gates, GroupOn, GroupScan, Scanned, Standout, affordable_passes, grouping_questions,
        limit_scan,
    },
};
use crate::{
    MenuSection, Request, Result, Sample, Snapshot,
    engine::{Kinds, Metric, Subject},
    error::if_answerable,
    report::{Base, Chart, Finding, Interval, Mark, Present, Score, Statistic, Table, prose, row},
};

const MAX_SCORES: usize = 7;
const MAX_FINDINGS: usize = 5;
/// A suggested ranking names each scale, and a longer list would crowd out the figures.
const MAX_RANKED_SCALES: usize = 30;
/// Background comes early in most questionnaires, and more splits would leave room for few scores.
const MAX_SPLITS: usize = 12;

/// A first look at a survey: who took part, the headline scores, and the few differences between
/// groups that survive Benjamini and Hochberg's correction for all that were tried.
///
/// A survey without ratings is summed up by the commonest answer to each choice question.
///
/// ```
/// # use analytics_core::{Dataset, Questionnaire, Snapshot, analyses::GetOverview};
/// # let json = r#"{"questions": [{"code": "plan", "kind": "single", "options": ["Free", "Pro"]},
/// #     {"code": "nps", "kind": "nps"}]}"#;
/// let answers = [["Free", "3"], ["Free", "7"], ["Pro", "8"], ["Pro", "9"], ["Pro", "10"]];
/// let survey = Snapshot::new(Dataset::from_rows(Questionnaire::from_json(json)?, answers.repeat(8))?);
/// let overview = survey.ask(&GetOverview::default())?;
/// assert_eq!(overview.scores[0].value.to_string(), "20.0");
/// assert_eq!(overview.findings[0].label, "Free");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GetOverview {}

/// A survey at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    /// How many began.
    pub started: u64,
    /// How many reached the end, when the data says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed: Option<u64>,
    /// How many were screened out.
    pub screened_out: u64,
    /// The question at which most people gave up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_left_at: Option<String>,
    /// The NPS, then the ratings from highest to lowest on their scale; of many, both ends.
    pub scores: Vec<Headline>,
    /// The largest differences that survive correction, one for each pair of questions.
    pub findings: Vec<Standout>,
    /// How many survive it, listed or not.
    pub found: usize,
    /// How many comparisons were corrected for.
    pub comparisons: usize,
}

/// The figure of one question.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Headline {
    /// The question's code.
    pub question: String,
    /// What the value is.
    pub measure: Statistic,
    /// The option whose share it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// How many answered.
    pub n: u64,
    /// The figure.
    pub value: Score,
    /// Its 95% interval.
    #[serde(flatten)]
    pub interval: Option<Interval<Score>>,
}

type Measured<'a> = (Metric<'a>, Moments);

impl Request for GetOverview {
    type Figures = Overview;

    const TITLE: &'static str = "Overview";
    const MENU: Option<MenuSection> = Some(MenuSection::Overview);

    fn run(&self, sample: &Sample<'_>) -> Result<Finding<Overview>> {
        let funnel = sample.funnel()?;
        let steps = sample.survey().questions().zip(&funnel.steps);
        let leaving = steps.filter_map(|(subject, step)| Some((subject, step.as_ref()?.dropped)));
        let worst = leaving
            .filter(|(_, dropped)| *dropped > 0)
            .min_by_key(|(_, dropped)| Reverse(*dropped));
        let scores = scores(sample)?;
        let scanned = scan_groups(sample, &scores)?;
        let overview = Overview {
            started: funnel.started,
            completed: sample.survey().knows_who_finished().then_some(funnel.completed),
            screened_out: funnel.screened_out,
            most_left_at: worst.map(|(subject, _)| subject.code.clone()),
            scores: headlines(sample, &scores),
            findings: distinct_findings(&scanned, sample.is_weighted()),
            found: scanned.found,
            comparisons: scanned.tests,
        };
        let summary = overview.participation() + &overview.say_findings(&scanned, &scores);
        Ok(sample.finding(summary, Base::new(funnel.started), overview))
    }

    fn example(_: &Snapshot) -> Option<Value> {
        Some(json!({}))
    }
}

/// The figure of each rating that enough people answered, the NPS first.
fn scores<'a>(sample: &Sample<'a>) -> Result<Vec<Measured<'a>>> {
    let (survey, aside) = (sample.survey(), sample.aside());
    let mut questions: Vec<_> =
        survey.questions_of(Kinds::RATING).filter(|subject| !subject.is_background).collect();
    if questions.is_empty() {
        let fallback = Kinds(|kind| match kind {
            Kind::Single | Kind::Multi | Kind::Number => true,
            Kind::Scale | Kind::Nps | Kind::Date | Kind::Text | Kind::Ranking => false,
        });
        questions.extend(survey.questions_of(fallback));
    }
    questions.sort_by_key(|subject| !subject.kind().is_nps());
    let questions = limit_scan(sample, questions, "Any other question has its own distribution.");
    let scores = questions.into_iter().map(|subject| if_answerable(score(&aside, subject)));
    Ok(scores.collect::<Result<Vec<_>>>()?.into_iter().flatten().flatten().collect())
}

fn score<'a>(sample: &Sample<'a>, subject: Subject<'a>) -> Result<Option<Measured<'a>>> {
    let levels = sample.levels(subject)?.into_iter();
    let shown = levels.filter_map(|level| Some((level.answer, level.moments?)));
    let mean = |moments: &Moments| moments.mean().unwrap_or_default();
    let Some((answer, moments)) = shown.max_by(|a, b| mean(&a.1).total_cmp(&mean(&b.1))) else {
        return Ok(None);
    };
    Ok(Some((sample.metric(subject, answer.as_slice())?, moments)))
}

fn headlines(sample: &Sample<'_>, scores: &[Measured<'_>]) -> Vec<Headline> {
    let height =
        |(metric, moments): &Measured<'_>| match (metric.subject.min(), metric.subject.max()) {
            _ if metric.statistic() == Statistic::Nps => f64::INFINITY,
            (Some(min), Some(max)) if metric.subject.is_rating() => {
                (moments.mean().unwrap_or(min) - min) / (max - min)
            }
            _ => 0.0,
        };
    let mut listed: Vec<_> = scores.iter().collect();
    listed.sort_by(|a, b| height(b).total_cmp(&height(a)));
    if listed.len() > MAX_SCORES {
        listed.drain(MAX_SCORES.div_ceil(2)..listed.len() - MAX_SCORES / 2);
        let all = scores.len();
        sample.note(format!("{MAX_SCORES} of {all} scores are listed."));
        let ratings = scores.iter().map(|(metric, _)| metric.subject);
        let scales: Vec<_> =
            ratings.filter(|subject| subject.is_rating() && !subject.kind().is_nps()).collect();
        if (2..=MAX_RANKED_SCALES).contains(&scales.len()) {
            sample.suggest(
                RankItems::new(scales.iter().map(|scale| &scale.code))
                    .to_next_step("Rank the ratings"),
            );
        }
    }
    let headline = |(metric, moments): &Measured<'_>| Headline {
        question: metric.subject.code.clone(),
        measure: metric.statistic(),
        answer: metric.answer(),
        n: moments.tally().n,
        value: metric.statistic().value(moments),
        interval: metric.statistic().interval(moments),
    };
    listed.into_iter().map(headline).collect()
}

/// Tests the first scores in the groups of the first background questions.
fn scan_groups<'a>(sample: &Sample<'a>, scores: &[Measured<'a>]) -> Result<Scanned<GroupOn<'a>>> {
    let (survey, aside) = (sample.survey(), sample.aside());
    let groupings = grouping_questions(survey).filter(|subject| !subject.kind().is_multi_select());
    let groupings: Vec<_> = groupings.take(MAX_SPLITS).collect();
    let scores = &scores[..scores.len().min(affordable_passes(sample) / groupings.len().max(1))];
    let (mut scan, mut compared) = (GroupScan::new(), Vec::new());
    for grouping in groupings {
        let (split, mut is_compared) = (sample.split_by(grouping)?, false);
        for (metric, _) in scores {
            if !Gates::tie(survey, metric.subject, grouping) {
                is_compared |= scan.add_groups(&aside, metric, &split)?;
            }
        }
        compared.extend(is_compared.then_some(split.code));
    }
    if !compared.is_empty() {
        sample.note(format!(
            "Scanned: {} by {}.",
            prose::list(scores.iter().map(|(metric, _)| &metric.subject.code)),
            prose::list(compared),
        ));
        if let Some((metric, _)) = scores.first() {
            let mut wider = FindStandoutGroups::new(&metric.subject.code);
            wider.any_of = metric.answers().into();
            sample.suggest(wider.to_next_step("Scan the first score across more groups"));
        }
    }
    Ok(scan.correct())
}

/// Keeps one finding per pair of questions. If one group is low, the others are high for the same
/// reason.
fn distinct_findings(scanned: &Scanned<GroupOn<'_>>, is_weighted: bool) -> Vec<Standout> {
    let mut listed: Vec<Standout> = Vec::new();
    for found in scanned.findings() {
        let pair = [&found.about.subject.code, &found.about.split_by];
        let is_told =
            |told: &Standout| pair.contains(&&told.question) && pair.contains(&&told.split_by);
        if listed.len() < MAX_FINDINGS && !listed.iter().any(is_told) {
            listed.push(Standout::of(found, is_weighted));
        }
    }
    listed
}

impl Overview {
    fn participation(&self) -> String {
        let people = match (prose::people(self.started), self.completed) {
            (people, Some(completed)) => format!("{people} started and {completed} completed"),
            (people, None) => format!("{people} responded"),
        };
        match self.scores.first() {
            Some(score) => format!(
                "{people}; {} is {}.",
                score.measure.describe(&score.question, score.answer.as_deref()),
                score.measure.say(score.value),
            ),
            None => format!("{people}; no question has enough answers for a score."),
        }
    }

    fn say_findings(&self, scanned: &Scanned<GroupOn<'_>>, scores: &[Measured<'_>]) -> String {
        let comparisons = counted(self.comparisons, "comparison");
        let metric_of = |code: &str| scores.iter().map(|(m, _)| m).find(|m| m.subject.code == code);
        if let Some((first, metric)) =
            self.findings.first().and_then(|first| Some((first, metric_of(&first.question)?)))
        {
            return format!(
                " Of {comparisons} between groups, {} survived correction. The largest: {} is {}.",
                self.found,
                metric.describe(),
                first.say(metric.statistic()),
            );
        }
        let detectable = scores.iter().find_map(|(metric, _)| {
            let on_it =
                scanned.typical_detectable(|c| c.about.subject.index == metric.subject.index);
            Some((metric.describe(), metric.statistic().say_difference(on_it?.1)))
        });
        detectable.map_or_else(String::new, |(what, size)| {
            format!(
                " This sample cannot tell whether any groups differ: nothing survived correction for \
                 {comparisons}. In a typical group, a difference in {what} under {size} could have \
                 been missed."
            )
        })
    }
}

impl Present for Overview {
    fn tables(&self) -> Vec<Table> {
        let score = |each: &Headline| {
            let what = each.measure.describe(&each.question, each.answer.as_deref());
            row![what, each.n, each.value, each.interval]
        };
        vec![
            Table::new(
                ["Started", "Completed", "Screened out", "Most left at"],
                [row![self.started, self.completed, self.screened_out, self.most_left_at.as_ref()]],
            ),
            Table::new(["Score", "People", "Value", "95% interval"], self.scores.iter().map(score)),
            Standout::table(&self.findings),
        ]
    }

    /// The scores of the kind that the survey has most of.
    fn chart(&self) -> Option<Chart> {
        let measure = self.scores.last()?.measure;
        let marks = self.scores.iter().filter(|each| each.measure == measure);
        let marks =
            marks.map(|each| Mark::new(&each.question, Some(each.value)).within(each.interval));
        Some(Chart::Bars { unit: measure.unit().to_owned(), marks: marks.collect() })
    }
}
