//! A figure whose rounding depends on the question that it is about.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Cell, Figure, Pct};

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
