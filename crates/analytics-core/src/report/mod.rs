//! The one form that every finding turns into for people to read. The terminal, HTML and
//! spreadsheets each render this, and know no analysis.

mod chart;
mod figure;
mod finding;
mod interval;
mod next_step;
pub(crate) mod prose;
mod score;
mod statistic;
mod table;

use serde::{Deserialize, Serialize};

pub use chart::{Chart, Mark, Point, Stack};
pub use figure::{Figure, Pct};
pub use finding::{Base, Finding, Source};
pub use interval::Interval;
pub use next_step::NextStep;
pub use score::Score;
pub use statistic::Statistic;
pub(crate) use table::row;
pub use table::{Cell, Table};

/// A finding as tables, a chart and notes. Its text is plain, so a renderer must escape it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The finding in a sentence or two.
    pub summary: String,
    /// Its figures.
    pub tables: Vec<Table>,
    /// Its main figures as a picture.
    pub chart: Option<Chart>,
    /// The people behind the figures.
    pub base: Base,
    /// The data behind the figures.
    pub source: Source,
    /// What a reader should know.
    pub notes: Vec<String>,
}

impl Report {
    /// A report with only a summary.
    pub fn new(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            tables: Vec::new(),
            chart: None,
            base: Base::default(),
            source: Source::default(),
            notes: Vec::new(),
        }
    }

    /// The lines that give its base and its source. A report without a source has none.
    pub fn provenance(&self) -> Vec<String> {
        let lines = [format!("Base: {}", self.base), format!("Source: {}", self.source)];
        if self.source == Source::default() { Vec::new() } else { lines.into() }
    }
}

/// How the figures of an analysis are laid out in a [`Report`].
pub trait Present {
    /// The figures as tables. A table without rows is left out of the report.
    fn tables(&self) -> Vec<Table>;

    /// The main figures as a picture.
    fn chart(&self) -> Option<Chart> {
        None
    }
}

impl<T: Present> Finding<T> {
    /// This finding, for people to read.
    pub fn report(&self) -> Report {
        let tables = self.figures.tables().into_iter().filter(|table| !table.rows.is_empty());
        Report {
            summary: self.summary.clone(),
            tables: tables.collect(),
            chart: self.figures.chart(),
            base: self.base,
            source: self.source.clone(),
            notes: self.notes.clone(),
        }
    }
}
