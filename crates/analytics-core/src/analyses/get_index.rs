//! What is our engagement score, and do its items belong together?

use domain::names::quoted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stats::{Moments, SIGNIFICANCE_LEVEL};

use super::{
    battery,
    test_significance::{TestedGroup, detectable_between, test_means},
};
use crate::{
    Error, Request, Result, Sample, Snapshot,
    arguments::{GridName, NumericQuestion, QuestionName, SplitBy},
    engine::{Groups, Measure, Subject},
    report::{Chart, Figure, Finding, Interval, Mark, Present, Table, prose, row},
};

/// The work grows with the square of the number of items.
const MAX_ITEMS: usize = 60;
/// The usual thresholds for an alpha that is good enough, and for one that is doubtful.
const GOOD_ALPHA: f64 = 0.7;
const DOUBTFUL_ALPHA: f64 = 0.6;

/// One score from several ratings: each person's mean of them, for those who answered them all.
///
/// Raw Cronbach's alpha says whether the items belong together. A reversed item is mirrored on its
/// own scale. Groups are compared as by [`TestSignificance`](super::TestSignificance).
///
/// ```
/// # use analytics_core::{Dataset, Questionnaire, Snapshot, analyses::GetIndex};
/// # let json = r#"{"questions": [{"code": "proud", "kind": "scale", "min": 1, "max": 5},
/// #     {"code": "bored", "kind": "scale", "min": 1, "max": 5}]}"#;
/// let answers = [["5", "1"], ["4", "2"], ["4", "1"], ["2", "4"], ["3", "4"]];
/// let survey = Snapshot::new(Dataset::from_rows(Questionnaire::from_json(json)?, answers)?);
/// let mut request = GetIndex::new(["proud", "bored"]);
/// request.reverse = vec!["bored".into()];
/// let finding = survey.ask(&request)?;
/// assert_eq!(finding.mean.to_string(), "3.6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GetIndex {
    /// Ratings to average.
    #[serde(default)]
    #[schemars(length(max = 60))]
    pub questions: Vec<NumericQuestion>,
    /// Or a grid's name.
    pub group: Option<GridName>,
    /// Those worded negatively.
    #[serde(default)]
    #[schemars(length(max = 60))]
    pub reverse: Vec<NumericQuestion>,
    /// A question to give the index by.
    #[schemars(description = "")]
    pub split_by: Option<SplitBy>,
}

/// An index and its reliability.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Index {
    /// The mean of everyone's index.
    pub mean: Figure,
    /// Its 95% interval.
    #[serde(flatten)]
    pub interval: Option<Interval<Figure>>,
    /// The standard deviation between people.
    pub sd: Option<Figure>,
    /// Raw Cronbach's alpha. Null when the index does not vary.
    pub alpha: Option<Figure>,
    /// How each item fits.
    pub items: Vec<IndexItem>,
    /// The index by group.
    #[serde(flatten)]
    pub split: Option<IndexByGroup>,
}

/// How one item fits its index.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IndexItem {
    /// The question's code.
    pub question: String,
    /// Its correlation with the sum of the others, after any reversal.
    pub item_rest_r: Option<Figure>,
    /// Alpha without it.
    pub alpha_if_dropped: Option<Figure>,
}

/// The index in each group of `split_by`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IndexByGroup {
    /// The groups.
    pub groups: Vec<TestedGroup>,
    /// Of the test that the groups differ, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p_value: Option<Figure>,
    /// When not significant: the smallest difference that the sample would find four times in five.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detectable_difference: Option<Figure>,
    /// Groups that are left out to protect small ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden_groups: Vec<String>,
}

impl Request for GetIndex {
    type Figures = Index;

    const TITLE: &'static str = "Index";

    fn run(&self, sample: &Sample<'_>) -> Result<Finding<Index>> {
        let items = self.items(sample)?;
        let covariances = sample.covariances(&items.iter().collect::<Vec<_>>())?;
        let reliability = stats::cronbach_alpha(&covariances.matrix).ok();
        let measure = sample.mean_of(&items[0], &items[1..])?;
        let moments = sample.scores(&measure)?.moments;
        let item = |(place, item): (usize, &Measure<'_>)| {
            let fit = reliability.as_ref().map(|reliability| reliability.items[place]);
            IndexItem {
                question: item.subject.code.clone(),
                item_rest_r: fit.and_then(|fit| fit.item_rest_r).map(Figure),
                alpha_if_dropped: fit.and_then(|fit| fit.alpha_if_dropped).map(Figure),
            }
        };
        let by_group = |name: &SplitBy| -> Result<_> {
            let split = sample.split("split_by", name)?;
            Ok(IndexByGroup::new(sample, sample.scores_by(&measure, &split)?, split.overlaps()))
        };
        let index = Index {
            mean: Figure(moments.mean().ok_or(stats::Degenerate::TooFewCases)?),
            interval: stats::mean_interval(&moments).ok().map(Interval::from),
            sd: moments.sd().map(Figure),
            alpha: reliability.as_ref().map(|reliability| Figure(reliability.alpha)),
            items: items.iter().enumerate().map(item).collect(),
            split: self.split_by.as_ref().map(by_group).transpose()?,
        };
        let base = sample.base(covariances.tally);
        let partial = sample.with_any(items.iter()).n - base.n;
        if partial > 0 {
            sample.note(format!(
                "Left out for answering only some of the items: {}.",
                prose::people(partial)
            ));
        }
        Ok(sample.finding(index.summary(base.n), base, index))
    }

    fn example(survey: &Snapshot) -> Option<Value> {
        battery::example(survey)
    }
}

impl GetIndex {
    /// Averages these ratings, with none reversed.
    pub fn new(questions: impl IntoIterator<Item: Into<NumericQuestion>>) -> Self {
        Self { questions: questions.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The items of the index, with the reversed ones mirrored. There are at least two.
    fn items<'a>(&self, sample: &Sample<'a>) -> Result<Vec<Measure<'a>>> {
        let survey = sample.survey();
        let subjects = battery::named(survey, &self.questions, self.group.as_deref())?;
        if subjects.len() > MAX_ITEMS {
            let problem = format!("An index has at most {MAX_ITEMS} items, not {}", subjects.len());
            return Err(Error::argument("questions", problem));
        }
        if !battery::share_a_scale(&subjects) {
            sample.note("The items are on different scales, so those on a wider one weigh more in the index.");
        }
        let mut items =
            subjects.iter().map(|&item| sample.rating(item)).collect::<Result<Vec<_>>>()?;
        for reversed in NumericQuestion::find_all(&self.reverse, survey, "reverse")? {
            let place = subjects.iter().position(|item| item.index == reversed.index);
            let item = &mut items
                [place.ok_or_else(|| not_reversible(reversed, "is not one of the items"))?];
            let ends = reversed.min().zip(reversed.max());
            let (min, max) = ends.ok_or_else(|| not_reversible(reversed, "has no fixed range"))?;
            *item = item.map(|value| min + max - value);
        }
        Ok(items)
    }
}

fn not_reversible(subject: Subject<'_>, cause: &str) -> Error {
    Error::argument(
        "reverse",
        format!("{} {cause}, so it cannot be reversed", quoted(&subject.code)),
    )
}

impl IndexByGroup {
    fn new(sample: &Sample<'_>, groups: Groups<Moments>, overlaps: bool) -> Self {
        let moments: Vec<Moments> = groups.shown.iter().map(|group| group.figures).collect();
        let test = if overlaps {
            Err("people can be in several of them".to_owned())
        } else {
            test_means(sample, &moments).map_err(|cause| cause.to_string())
        };
        let test =
            test.map_err(|cause| sample.note(format!("The groups are not tested: {cause}."))).ok();
        Self {
            groups: groups.shown.iter().map(TestedGroup::of).collect(),
            p_value: test.map(|test| Figure(test.p_value)),
            detectable_difference: test
                .filter(|test| !test.is_significant())
                .and_then(|_| detectable_between(&moments)),
            hidden_groups: groups.hidden,
        }
    }

    fn summary(&self) -> Option<String> {
        let means = self.groups.iter().filter_map(|group| Some((&group.label, group.mean?)));
        let spread = prose::highest_and_lowest(means, self.hidden_groups.len())?;
        let Some(Figure(p_value)) = self.p_value else {
            return Some(format!(" The index is {spread}."));
        };
        let verdict = match p_value < SIGNIFICANCE_LEVEL {
            true => "the groups really differ",
            false => "this sample cannot tell whether the groups differ",
        };
        let (p_value, missed) =
            (prose::p_value(p_value), prose::missed(self.detectable_difference, ""));
        Some(format!(" The index is {spread}; {verdict} ({p_value}).{missed}"))
    }
}

impl Index {
    fn summary(&self, people: u64) -> String {
        let (mean, items, people) = (self.mean, self.items.len(), prose::people(people));
        let interval = prose::interval(self.interval);
        let groups = self.split.as_ref().and_then(IndexByGroup::summary).unwrap_or_default();
        format!(
            "The index of {items} items is {mean}{interval}, from {people}. {}{groups}",
            self.reliability()
        )
    }

    fn reliability(&self) -> String {
        let Some(Figure(alpha)) = self.alpha else {
            return "Everyone has the same index, so there is no alpha.".to_owned();
        };
        let verdict = match alpha {
            GOOD_ALPHA.. => "belong together",
            DOUBTFUL_ALPHA.. => "belong together only loosely",
            _ => "do not measure one thing, so read them one by one",
        };
        // One item the wrong way round can turn every r negative, so only the worst is named.
        let fits = self.items.iter().filter_map(|item| Some((&item.question, item.item_rest_r?.0)));
        let advice = match fits.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((code, ..0.0)) => format!(
                " The item {} runs against the rest; check whether it should be reversed.",
                prose::name(code)
            ),
            _ => String::new(),
        };
        format!("The items {verdict} (Cronbach's alpha {alpha:.2}).{advice}")
    }

    fn groups(&self) -> impl Iterator<Item = &TestedGroup> {
        self.split.iter().flat_map(|split| &split.groups)
    }
}

impl Present for Index {
    fn tables(&self) -> Vec<Table> {
        let item = |item: &IndexItem| row![&item.question, item.item_rest_r, item.alpha_if_dropped];
        vec![
            Table::new(
                ["Index", "95% interval", "SD", "Alpha"],
                [row![self.mean, self.interval, self.sd, self.alpha]],
            ),
            Table::new(
                ["Item", "r with the rest", "Alpha without it"],
                self.items.iter().map(item),
            ),
            TestedGroup::table(self.groups()),
        ]
    }

    fn chart(&self) -> Option<Chart> {
        self.split.as_ref()?;
        let all = Mark::new("All", Some(self.mean)).within(self.interval);
        let groups =
            self.groups().map(|group| Mark::new(&group.label, group.mean).within(group.interval));
        Some(Chart::Bars {
            unit: "index".to_owned(),
            marks: [all].into_iter().chain(groups).collect(),
        })
    }
}
