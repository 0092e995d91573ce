//! What is our NPS, and how is it spread?

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stats::Tally;

use super::TestSignificance;
use crate::{
    Analysis, Error, MenuSection, Request, Result, Sample, Snapshot,
    arguments::{NpsQuestion, QuestionName, SplitBy},
    engine::{Group, Kinds, Share, Subject, nps_score},
    report::{Chart, Finding, Interval, Mark, Pct, Present, Table, prose, row},
};

/// The Net Promoter Score: the share who gave 9 or 10, less the share who gave 0 to 6.
///
/// It is of the people who answered. Its interval is the adjusted Wald interval of Rocks (2016),
/// at the effective n.
///
/// ```
/// # use analytics_core::{Dataset, Questionnaire, Snapshot, analyses::GetNps};
/// # let json = r#"{"questions": [{"code": "recommend", "kind": "nps"}]}"#;
/// let answers = [["10"], ["9"], ["9"], ["8"], ["3"]];
/// let survey = Snapshot::new(Dataset::from_rows(Questionnaire::from_json(json)?, answers)?);
/// assert_eq!(survey.ask(&GetNps::default())?.nps.to_string(), "40.0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GetNps {
    /// Only if there are several NPS questions.
    pub question: Option<NpsQuestion>,
    /// A question to give the NPS by.
    pub split_by: Option<SplitBy>,
}

/// A Net Promoter Score.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Nps {
    /// The question's code.
    pub question: String,
    /// From -100 to 100.
    pub nps: Pct,
    /// Its 95% interval.
    #[serde(flatten)]
    pub interval: Interval<Pct>,
    /// Gave 9 or 10.
    pub promoters: Segment,
    /// Gave 7 or 8.
    pub passives: Segment,
    /// Gave 0 to 6.
    pub detractors: Segment,
    /// The score in each group of `split_by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<GroupNps>>,
    /// Groups that are left out to protect small ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_groups: Vec<String>,
}

/// Promoters, passives or detractors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Segment {
    /// How many, unweighted.
    pub count: u64,
    /// Their share of those who answered.
    pub pct: Pct,
}

/// The score of one group.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GroupNps {
    /// The group.
    pub label: String,
    /// How many of them answered.
    pub n: u64,
    /// Their NPS.
    pub nps: Pct,
    /// Its 95% interval.
    #[serde(flatten)]
    pub interval: Interval<Pct>,
}

impl Request for GetNps {
    type Figures = Nps;

    const TITLE: &'static str = "NPS";
    const MENU: Option<MenuSection> = Some(MenuSection::Results);

    fn run(&self, sample: &Sample<'_>) -> Result<Finding<Nps>> {
        let subject = self.subject(sample.survey())?;
        let shares = sample.shares(subject)?;
        let segments = Segments::of(subject, &shares.options);
        let (score, interval) = segments.score()?;
        let segment =
            |tally: Tally| Segment { count: tally.n, pct: Pct::share(tally, shares.total) };
        let mut nps = Nps {
            question: subject.code.clone(),
            nps: score,
            interval,
            promoters: segment(segments.promoters),
            passives: segment(segments.passives),
            detractors: segment(segments.detractors),
            groups: None,
            hidden_groups: Vec::new(),
        };
        if let Some(split_by) = &self.split_by {
            let split = sample.split("split_by", split_by)?;
            let groups = sample.shares_by(subject, &split)?.groups;
            TestSignificance::suggest(sample, subject, &split, groups.shown.len());
            let group = |group: &Group<Vec<Option<Share>>>| {
                let (nps, interval) = Segments::of(subject, &group.figures).score()?;
                Ok(GroupNps { label: group.label.clone(), n: group.tally.n, nps, interval })
            };
            nps.groups = Some(groups.shown.iter().map(group).collect::<Result<_>>()?);
            nps.hidden_groups = groups.hidden;
        }
        Ok(sample.finding(nps.summary(shares.base.n), shares.base, nps))
    }

    fn example(survey: &Snapshot) -> Option<Value> {
        Some(json!({ "question": survey.first_code(Kinds::NPS)? }))
    }
}

impl GetNps {
    fn subject<'a>(&self, survey: &'a Snapshot) -> Result<Subject<'a>> {
        if let Some(name) = &self.question {
            return name.find(survey, "question");
        }
        match survey.questions_of(Kinds::NPS).collect::<Vec<_>>().as_slice() {
            [only] => Ok(*only),
            [] => Err(Error::cannot_compute(
                "This survey has no NPS question, which asks from 0 to 10 about recommending. A \
                 distribution shows any other rating",
            )
            .with_alternative(Analysis::GetDistribution)),
            several => {
                let error =
                    Error::argument("question", "This survey has several NPS questions; name one");
                Err(error.with_nearest(several.iter().take(10).map(|subject| &subject.code)))
            }
        }
    }
}

/// The answers to an NPS question, in its three segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Segments {
    promoters: Tally,
    passives: Tally,
    detractors: Tally,
}

impl Segments {
    /// No cell of a rating is withheld, so `ratings` has them all.
    pub(super) fn of(subject: Subject<'_>, ratings: &[Option<Share>]) -> Self {
        let mut segments = Self::default();
        for (choice, share) in subject.choices().iter().zip(ratings) {
            let segment = match choice.score.map_or(0.0, nps_score) {
                ..0.0 => &mut segments.detractors,
                0.0 => &mut segments.passives,
                _ => &mut segments.promoters,
            };
            *segment += share.map(|share| share.hits).unwrap_or_default();
        }
        segments
    }

    pub(super) fn score(self) -> Result<(Pct, Interval<Pct>)> {
        let total = self.promoters + self.passives + self.detractors;
        let estimate = stats::nps_interval(self.promoters, self.detractors, total)?;
        Ok((Pct(estimate.value), Interval::in_points(estimate)))
    }
}

impl Nps {
    fn summary(&self, people: u64) -> String {
        let Self { nps, interval, promoters, detractors, .. } = self;
        let people = prose::people(people);
        let (promoters, detractors) = (promoters.pct, detractors.pct);
        let mut summary = format!(
            "The NPS is {nps} (95% interval {interval}) from {people}: {promoters}% promoters and {detractors}% detractors."
        );
        let groups = self.groups.iter().flatten().map(|group| (&group.label, group.nps));
        if let Some(spread) = prose::highest_and_lowest(groups, self.hidden_groups.len()) {
            summary += &format!(" It is {spread}; only a test can tell whether that is real.");
        }
        summary
    }
}

impl Present for Nps {
    fn tables(&self) -> Vec<Table> {
        let segments = [
            ("Promoters", self.promoters),
            ("Passives", self.passives),
            ("Detractors", self.detractors),
        ];
        let group = |group: &GroupNps| row![&group.label, group.n, group.nps, group.interval];
        vec![
            Table::new(["NPS", "95% interval"], [row![self.nps, self.interval]]),
            Table::new(
                ["Segment", "People", "%"],
                segments.map(|(name, segment)| row![name, segment.count, segment.pct]),
            ),
            Table::new(
                ["Group", "People", "NPS", "95% interval"],
                self.groups.iter().flatten().map(group),
            ),
        ]
    }

    fn chart(&self) -> Option<Chart> {
        let groups = self
            .groups
            .iter()
            .flatten()
            .map(|group| (group.label.as_str(), group.nps, group.interval));
        let scores = [("All", self.nps, self.interval)].into_iter().chain(groups);
        let marks =
            scores.map(|(label, nps, interval)| Mark::new(label, Some(nps)).within(interval));
        Some(Chart::Bars { unit: "NPS".to_owned(), marks: marks.collect() })
    }
}
