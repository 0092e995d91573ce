//! A figure whose rounding depends on the question that it is about.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use stats::Estimate;

use super::{Cell, Figure, Interval, Pct};

/// A mean, a percentage or an NPS, each rounded in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(with = "f64", description = "")]
pub enum Score {
    /// A mean.
    Mean(Figure),
    /// A percentage or an NPS.
    Points(Pct),
}

impl Score {
    /// A mean of the scores of a question, which for an NPS question is the NPS.
    pub(crate) fn of(question: &domain::Question, value: f64) -> Self {
        match question.kind {
            domain::Kind::Nps => Self::Points(Pct(value)),
            _ => Self::Mean(Figure(value)),
        }
    }

    /// Another value in the same unit.
    pub(crate) fn like(self, value: f64) -> Self {
        match self {
            Self::Mean(_) => Self::Mean(Figure(value)),
            Self::Points(_) => Self::Points(Pct(value)),
        }
    }

    /// The ends of an estimate in the same unit.
    pub(crate) fn interval(self, estimate: Estimate) -> Interval<Self> {
        Interval { ci_low: self.like(estimate.low), ci_high: self.like(estimate.high) }
    }
}

impl From<Score> for f64 {
    fn from(score: Score) -> Self {
        match score {
            Score::Mean(Figure(value)) | Score::Points(Pct(value)) => value,
        }
    }
}

impl From<Score> for Cell {
    fn from(score: Score) -> Self {
        match score {
            Score::Mean(figure) => figure.into(),
            Score::Points(pct) => pct.into(),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Cell::from(*self).fmt(formatter)
    }
}
