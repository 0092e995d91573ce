//! One report as a piece of a page.

use analytics_core::report::{Cell, Report, Table};
use askama::Template;

use crate::chart::{self, Drawing};

/// A report as HTML, with all its text escaped. It needs [`STYLE`](crate::STYLE), and has no
/// script, inline style or id, so that any number of them suit a page with a strict policy.
#[derive(Template)]
#[template(path = "fragment.html")]
pub struct Fragment<'a> {
    report: &'a Report,
    drawings: Vec<Drawing>,
    tables: &'a [Table],
}

impl<'a> Fragment<'a> {
    /// The whole report.
    pub fn new(report: &'a Report) -> Self {
        let drawings = report.chart.iter().flat_map(chart::draw).collect();
        Self { report, drawings, tables: &report.tables }
    }

    /// The report with tables only where it has no chart.
    pub fn brief(report: &'a Report) -> Self {
        let whole = Self::new(report);
        if whole.drawings.is_empty() { whole } else { Self { tables: &[], ..whole } }
    }
}

/// The cells of a table that is one row without a label, which read better as key figures.
fn lone_figures(table: &Table) -> Option<&[Cell]> {
    match table.rows.as_slice() {
        [only] if !matches!(only.first(), Some(Cell::Text(_))) => Some(only),
        _ => None,
    }
}

/// The class of each column. One that holds only figures and intervals is set to the right.
fn column_classes(table: &Table) -> Vec<&'static str> {
    let is_wording = |cell: &Cell| match cell {
        Cell::Text(text) => text.replace(" to ", "").contains(char::is_alphabetic),
        _ => false,
    };
    let class_of = |column: usize| {
        let mut cells = table.rows.iter().filter_map(|row| row.get(column));
        if column == 0 || cells.any(is_wording) { "words" } else { "number" }
    };
    (0..table.columns.len()).map(class_of).collect()
}
