//! The kinds of figure that sum up a question, with the interval and the wording of each.

use domain::{Kind, Question};
use schemars::JsonSchema;
use serde::Serialize;
use stats::{Estimate, Moments};

use super::{Figure, Interval, Pct, Score, prose};

/// What sums up the answers to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Statistic {
    /// The mean of a rating or a number.
    Mean,
    /// The Net Promoter Score.
    Nps,
    /// The percentage who gave an answer.
    Pct,
}

impl Statistic {
    /// What sums up `question` when no answer is singled out.
    pub(crate) fn of(question: &Question) -> Self {
        match question.kind() {
            Kind::Nps => Self::Nps,
            Kind::Scale | Kind::Number => Self::Mean,
            Kind::Single | Kind::Multi | Kind::Date | Kind::Text | Kind::Ranking => Self::Pct,
        }
    }

    pub(crate) fn score(self, value: f64) -> Score {
        match self {
            Self::Mean => Score::Mean(Figure(value)),
            Self::Nps | Self::Pct => Score::Points(Pct(value)),
        }
    }

    /// Its value in a group, which the engine never releases empty.
    pub(crate) fn value(self, group: &Moments) -> Score {
        self.score(group.mean().unwrap_or_default())
    }

    /// The same interval that `get_distribution` or `get_nps` gives for these people.
    pub(crate) fn interval(self, group: &Moments) -> Option<Interval<Score>> {
        let (base, mean) = (group.tally(), group.mean()? / 100.0);
        let estimate = match self {
            Self::Mean => stats::mean_interval(group),
            Self::Pct => stats::share_interval(base.scaled(mean), base).map(|s| s.scaled(100.0)),
            Self::Nps => {
                // Scores are -1, 0 or 1, so their mean square is the share who are not passive.
                let spread = group.variance().unwrap_or(0.0) * (1.0 - 1.0 / base.n as f64);
                let active = spread / 1e4 + mean * mean;
                let [promoters, detractors] =
                    [mean, -mean].map(|net| base.scaled(active.midpoint(net)));
                stats::nps_interval(promoters, detractors, base)
            }
        };
        estimate.ok().map(|estimate| self.ends(estimate))
    }

    pub(crate) fn ends(self, estimate: Estimate) -> Interval<Score> {
        Interval { ci_low: self.score(estimate.low), ci_high: self.score(estimate.high) }
    }

    /// "the mean of ease", "the NPS of recommend" or "the share of Pro in plan".
    pub(crate) fn describe(self, question: &str, answer: Option<&str>) -> String {
        let question = prose::name(question);
        match self {
            Self::Mean => format!("the mean of {question}"),
            Self::Nps if question.eq_ignore_ascii_case("nps") => "the NPS".to_owned(),
            Self::Nps => format!("the NPS of {question}"),
            Self::Pct => {
                format!("the share of {} in {question}", prose::name(answer.unwrap_or_default()))
            }
        }
    }

    /// A value in a sentence: "3.4" or "41.0%".
    pub(crate) fn say(self, value: Score) -> String {
        if self == Self::Pct { format!("{value}%") } else { value.to_string() }
    }

    /// A difference in a sentence: "0.4" or "4.0 points".
    pub(crate) fn say_difference(self, size: impl Into<f64>) -> String {
        let size = self.score(size.into());
        if self == Self::Mean { size.to_string() } else { format!("{size} points") }
    }

    /// The heading of a column or an axis.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Mean => "Mean",
            Self::Nps => "NPS",
            Self::Pct => "%",
        }
    }
}
