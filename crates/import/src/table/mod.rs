//! Any supported file as one table of text: a header, and columns of cells.

mod cells;
mod delimited;
mod head;
mod keyed;
mod records;
mod spss;
mod workbook;

use domain::{
    RowSet,
    names::{fold, quoted},
};
use rayon::prelude::*;

use self::head::Head;
pub(crate) use self::{cells::Cells, head::Row};
use crate::{Allowance, Format, ImportError, OnProgress, RowsLeftOut, limits};

const TOTALS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "totaal",
    "summe",
    "gesamt",
    "totale",
    "totales",
    "average",
];

/// A file's header and cells. Titles, empty rows, totals and repeated headers are gone.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) format: Format,
    /// One to three rows, each as wide as the table.
    pub(crate) header: Vec<Row>,
    pub(crate) columns: Vec<Cells>,
    /// What separates the cells of a text file.
    pub(crate) delimiter: Option<u8>,
    pub(crate) is_workbook: bool,
    /// What an SPSS file says about its variables.
    pub(crate) dictionary: Option<ambers::SpssMetadata>,
    pub(crate) left_out: Vec<RowsLeftOut>,
    /// Rows that ended before the last column.
    short_rows: usize,
    /// Whether the header may as well be a title.
    is_doubtful: bool,
    /// What is left once the table has been read.
    pub(crate) memory: Allowance,
    empty_rows: usize,
    /// Columns at the left that are empty in the first rows.
    margin: usize,
    /// Each row's line in the file, from 1.
    lines: Vec<u32>,
}

impl Table {
    /// Reads CSV, TSV, XLSX or SPSS, which it tells apart by their first bytes.
    pub(crate) fn read(
        bytes: &[u8],
        memory: Allowance,
        progress: Option<OnProgress<'_>>,
    ) -> Result<Self, ImportError> {
        ImportError::check_limit("the file's size in bytes", bytes.len(), limits::FILE_BYTES)?;
        let memory = memory.less_file(bytes.len())?;
        let mut table = match bytes {
            [b'P', b'K', 3, 4, ..] => workbook::read(bytes, memory, progress)?,
            [b'$', b'F', b'L', b'2' | b'3', ..] => spss::read(bytes, memory, progress)?,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                let cause = "it is an old .xls or has a password; save it as plain .xlsx or CSV";
                return Err(ImportError::unreadable("a workbook", cause));
            }
            _ => delimited::read(bytes, memory, progress)?,
        };
        // Binary files decode to something too, but no header holds a NUL between its letters.
        if table.header.iter().flatten().any(|name| name.contains('\0')) {
            return Err(ImportError::NoTable);
        }
        let left = table.memory.less_table(table.rows(), table.columns.len())?;
        table.memory =
            left.less_distinct_texts(table.columns.iter().map(Cells::value_count).sum())?;
        table.close_margin();
        table.note_left_out("empty", table.empty_rows);
        table.remove(&[
            ("repeats the header", table.repeated_headers()),
            ("totals", table.totals()),
        ]);
        Ok(table)
    }

    fn new(head: Head, memory: Allowance) -> Result<Self, ImportError> {
        let Head { format, rows: mut header, margin, titles, has_units, is_doubtful, .. } = head;
        let width = header.iter().map(Vec::len).max().unwrap_or(0);
        Self::check_size(0, width, memory)?;
        header.iter().flatten().try_for_each(|name| Self::check_cell(name.len()))?;
        header.iter_mut().for_each(|row| row.resize(width, String::new()));
        let columns = vec![Cells::default(); width];
        let mut table =
            Self { format, header, columns, margin, is_doubtful, memory, ..Self::default() };
        table.note_left_out("above the header", titles);
        table.note_left_out("units", has_units.into());
        table.note_left_out(
            "a second header",
            (format == Format::Plain && table.header.len() > 1).into(),
        );
        Ok(table)
    }

    fn check_size(rows: usize, width: usize, memory: Allowance) -> Result<(), ImportError> {
        ImportError::check_limit("the number of columns", width, limits::COLUMNS)?;
        ImportError::check_limit("the number of cells", rows.saturating_mul(width), limits::CELLS)?;
        memory.less_table(rows, width).map(drop)
    }

    fn check_cell(bytes: usize) -> Result<(), ImportError> {
        ImportError::check_limit("a cell's length in bytes", bytes, limits::CELL_BYTES)
    }

    pub(crate) fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The line of the file, or the row of the sheet, on which `row` starts.
    pub(crate) fn line(&self, row: usize) -> usize {
        self.lines.get(row).map_or(0, |&line| line as usize)
    }

    /// What the owner should check about the way in which the rows were read.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let short = (self.short_rows > 0).then(|| {
            let count = self.short_rows;
            format!(
                "Rows that end before the last column: {count}. Their missing cells count as empty."
            )
        });
        let title = self.is_doubtful.then(|| {
            let header = quoted(&self.header[0][0]);
            format!("{header} was taken for the header. If it is a title, delete that line, or the header under it counts as a response.")
        });
        short.into_iter().chain(title)
    }

    /// Drops rows. Each is reported under the first reason that holds for it.
    pub(crate) fn remove(&mut self, reasons: &[(&'static str, RowSet)]) {
        let mut dropped = RowSet::none(self.rows());
        for (reason, rows) in reasons {
            self.note_left_out(reason, (rows - &dropped).count());
            dropped |= rows;
        }
        if !dropped.is_empty() {
            self.columns.par_iter_mut().for_each(|cells| cells.remove(&dropped));
            self.lines = (!&dropped).iter().map(|row| self.lines[row]).collect();
        }
    }

    /// Platforms know their columns by position, so those of the margin go to the end.
    fn close_margin(&mut self) {
        self.columns.rotate_left(self.margin);
        self.header.iter_mut().for_each(|row| row.rotate_left(self.margin));
    }

    fn note_left_out(&mut self, reason: &'static str, count: usize) {
        if count > 0 {
            self.left_out.push(RowsLeftOut { reason, count });
        }
    }

    /// Two exports pasted together have a header in the middle.
    fn repeated_headers(&self) -> RowSet {
        let repeats = self.header.iter().filter(|row| row.len() > 1).map(|names| {
            let mut rows = RowSet::all(self.rows());
            // From the right, as the first columns tend to hold ids, which are slow to search.
            for (cells, name) in self.columns.iter().zip(names).rev() {
                rows &= &cells.rows_where(|cell| cell == name);
                if rows.is_empty() {
                    break;
                }
            }
            rows
        });
        repeats.fold(RowSet::none(self.rows()), |all, rows| all | &rows)
    }

    /// A last row that says "Total", as no other does, and otherwise holds only numbers.
    fn totals(&self) -> RowSet {
        let mut rows = RowSet::none(self.rows());
        let Some(last) = self.rows().checked_sub(1) else { return rows };
        let mut filled = self.columns.iter().filter(|cells| !cells.get(last).is_empty());
        if let Some(first) = filled.next()
            && TOTALS.contains(&fold(first.get(last)).trim_end_matches(':'))
            && filled.all(|cells| head::is_numeric(cells.get(last)))
            && first.rows_where(|cell| cell == first.get(last)).count() == 1
        {
            rows.insert(last);
        }
        rows
    }
}
