//! One report as a piece of a page.

use analytics_core::report::{Cell, Report, Table};
use askama::Template;

use crate::chart::{self, Drawing};

/// A report as HTML, with all its text escaped. It needs [`STYLE`](crate::STYLE). It has no script,
/// inline style or id, so a page with a strict content security policy can hold any number of them.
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

    /// The report without its tables, unless it has no chart.
    pub fn brief(report: &'a Report) -> Self {
        let whole = Self::new(report);
        if whole.drawings.is_empty() { whole } else { Self { tables: &[], ..whole } }
    }
}

/// The cells of a table that has one row and no label. They are shown as key figures instead.
fn lone_figures(table: &Table) -> Option<&[Cell]> {
    match table.rows.as_slice() {
        [only] if !matches!(only.first(), Some(Cell::Text(_))) => Some(only),
        _ => None,
    }
}

/// The CSS class of each column. A column of only figures and intervals is right-aligned.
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
