//! The one form that every finding turns into for people to read. The terminal, HTML and
//! spreadsheets each render this, and know no analysis.

mod chart;
mod figure;
mod finding;
mod interval;
pub(crate) mod prose;
mod score;
mod statistic;
mod table;

use serde::{Deserialize, Serialize};

pub use chart::{Chart, Mark, Point, Stack};
pub use figure::{Figure, Pct};
pub use finding::{Base, Finding, Source};
pub use interval::Interval;
pub use score::Score;
pub use statistic::Statistic;
pub(crate) use table::row;
pub use table::{Cell, Table};

/// A finding as tables, a chart and notes. All text in it is plain text, to be escaped. It
/// serialises so that it can be kept as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The lines that give its base and its source. One that stands in for a finding has neither.
    pub fn provenance(&self) -> Vec<String> {
        let lines = [format!("Base: {}", self.base), format!("Source: {}", self.source)];
        if self.source == Source::default() { Vec::new() } else { lines.into() }
    }
}

/// How the figures of an analysis are laid out in a [`Report`].
pub trait Present {
    /// The figures as tables. One without rows is left out.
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
