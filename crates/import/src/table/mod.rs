//! Any supported file as one table of text: a header, and columns of cells.

mod binary;
mod cells;
mod delimited;
mod dictionary;
mod header;
mod keyed;
mod margins;
mod merged;
mod records;
mod spss;
mod stata;
mod unsupported;
mod workbook;

use domain::{
    RowSet,
    names::{fold, quoted, quoted_list},
};
use rayon::prelude::*;

pub(crate) use self::{
    cells::Cells,
    dictionary::{Dictionary, ResponseSet, Variable},
    header::{Recogniser, Row, continues_question},
    workbook::named_sheets,
};
use self::{header::HeaderLayout, keyed::KeyedBuilder};
use crate::{
    Allowance, Format, ImportError, OnProgress, RowsLeftOut, limits, spelling::dates::Stamp,
};

/// The labels of a last row that holds totals.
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

/// A file's header and cells, without titles, empty rows, totals or repeated headers.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) format: Format,
    /// One to three rows, each as wide as the table.
    pub(crate) header: Vec<Row>,
    pub(crate) columns: Vec<Cells>,
    /// What separates the cells of a text file.
    pub(crate) delimiter: Option<u8>,
    pub(crate) is_workbook: bool,
    /// What an SPSS or a Stata file says about its variables.
    pub(crate) dictionary: Option<Dictionary>,
    /// Whether a question in the first header row spans the options or grid rows in the second.
    pub(crate) has_parts: bool,
    pub(crate) left_out: Vec<RowsLeftOut>,
    /// Rows that ended before the last column.
    short_rows: usize,
    /// Whether the header could also be a title.
    is_doubtful: bool,
    /// The other sheets of a workbook that hold a table.
    other_sheets: Vec<String>,
    /// Whether a workbook has cells that are formatted as a duration.
    has_durations: bool,
    /// The memory that is left once the table has been read.
    pub(crate) memory: Allowance,
    empty_rows: usize,
    /// Columns at the left that are empty in the first rows.
    margin: usize,
    /// Each row's line in the file, from 1.
    lines: Vec<u32>,
}

impl Table {
    /// Reads CSV, TSV, XLSX, SPSS or Stata, which it tells apart by their first bytes. `recognise` finds
    /// the headers of known platforms, which can span several rows.
    pub(crate) fn read(
        bytes: &[u8],
        recognise: Recogniser,
        memory: Allowance,
        progress: Option<OnProgress<'_>>,
    ) -> Result<Self, ImportError> {
        ImportError::check_limit("the file's size in bytes", bytes.len(), limits::FILE_BYTES)?;
        let memory = memory.less_file(bytes.len())?;
        unsupported::check(bytes)?;
        let mut table = match bytes {
            _ if workbook::is_archive(bytes) => workbook::read(bytes, recognise, memory, progress)?,
            [b'$', b'F', b'L', b'2' | b'3', ..] => spss::read(bytes, memory, progress)?,
            _ if stata::is_stata(bytes) => stata::read(bytes, memory, progress)?,
            _ => delimited::read(bytes, recognise, memory, progress)?,
        };
        // A binary file also decodes as text. A NUL inside a header gives it away.
        if table.header.iter().flatten().any(|name| name.contains('\0')) {
            return Err(ImportError::NoTable);
        }
        let left = table.memory.less_table(table.rows(), table.columns.len())?;
        table.memory =
            left.less_distinct_texts(table.columns.iter().map(Cells::value_count).sum())?;
        table.close_margin();
        table.unwrap_formulas();
        table.note_left_out("empty", table.empty_rows);
        table.remove(&[
            ("repeats the header", table.repeated_headers()),
            ("totals", table.totals()),
        ]);
        if table.dictionary.is_none() {
            table.remove_margins();
            if table.lacks_header() {
                return Err(ImportError::NoHeader);
            }
        }
        Ok(table)
    }

    fn new(layout: HeaderLayout, memory: Allowance) -> Result<Self, ImportError> {
        let HeaderLayout {
            format,
            rows: mut header,
            margin,
            titles,
            has_units,
            has_parts,
            is_doubtful,
            ..
        } = layout;
        let width = header.iter().map(Vec::len).max().unwrap_or(0);
        Self::check_size(0, width, memory)?;
        header.iter().flatten().try_for_each(|name| Self::check_cell(name.len()))?;
        header.iter_mut().for_each(|row| row.resize(width, String::new()));
        let columns = vec![Cells::default(); width];
        let mut table = Self {
            format,
            header,
            columns,
            margin,
            has_parts,
            is_doubtful,
            memory,
            ..Self::default()
        };
        table.note_left_out("above the header", titles);
        table.note_left_out("units", has_units.into());
        table.note_left_out(
            "a second header",
            (header::has_one_row(format) && table.header.len() > 1).into(),
        );
        Ok(table)
    }

    /// Takes the columns of a file that has records rather than lines.
    fn fill(&mut self, builders: Vec<KeyedBuilder>, rows: usize) {
        for (cells, column) in self.columns.iter_mut().zip(builders) {
            cells.add(column.builder.finish());
        }
        self.lines = (1..=rows as u32).collect();
    }

    fn check_size(rows: usize, width: usize, memory: Allowance) -> Result<(), ImportError> {
        ImportError::check_limit("the number of columns", width, limits::COLUMNS)?;
        ImportError::check_limit("the number of cells", rows.saturating_mul(width), limits::CELLS)?;
        memory.less_table(rows, width).map(drop)
    }

    /// Checks that there is room to [reshape](Table::reshape) the table to this size.
    pub(crate) fn check_shape(&self, rows: usize, width: usize) -> Result<(), ImportError> {
        Self::check_size(rows, width, self.memory)
    }

    /// Replaces the header and the columns. Each new row takes its line number from one old row.
    pub(crate) fn reshape(
        &mut self,
        columns: Vec<(String, Cells)>,
        old_rows: &[usize],
    ) -> Result<(), ImportError> {
        self.memory = self.memory.less_table(old_rows.len(), columns.len())?;
        let (names, columns) = columns.into_iter().unzip();
        self.header = vec![names];
        self.columns = columns;
        self.lines = old_rows.iter().map(|&row| self.lines[row]).collect();
        Ok(())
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

    /// Notes for the owner on how the rows were read.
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
        let durations = "Cells that are formatted as a duration were read as seconds.";
        let durations = self.has_durations.then(|| durations.to_owned());
        let sheets = (!self.other_sheets.is_empty())
            .then(|| format!("Sheets that were not read: {}.", quoted_list(&self.other_sheets)));
        [short, title, durations, sheets].into_iter().flatten()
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

    /// Reads `="007"` as 007. Some programs write every cell so, to stop a spreadsheet changing it.
    fn unwrap_formulas(&mut self) {
        fn inner(cell: &str) -> Option<&str> {
            cell.strip_prefix("=\"")?.strip_suffix('"')
        }
        for cells in &mut self.columns {
            if cells.values().next().is_some() && cells.values().all(|cell| inner(cell).is_some()) {
                *cells = cells.iter().map(|cell| inner(cell).unwrap_or(cell).trim()).collect();
            }
        }
    }

    /// Whether the first row is a response: it starts with a time, and mostly recurs further down.
    fn lacks_header(&self) -> bool {
        let [names] = &self.header[..] else { return false };
        let recurs = |(name, cells): &(&String, &Cells)| cells.values().any(|cell| cell == *name);
        names.first().and_then(|first| Stamp::parse(first)).is_some_and(Stamp::has_time)
            && names.iter().zip(&self.columns).filter(recurs).count() * 3 > names.len()
    }

    /// Drops the rows above and below the responses. A last header row that names every column
    /// holds the questions' texts.
    fn remove_margins(&mut self) {
        let leading = margins::leading(&self.columns, self.rows());
        if let Some(last) = leading.checked_sub(1).filter(|_| header::has_one_row(self.format)) {
            let row = |at| Row::from_iter(self.columns.iter().map(|cells| cells.get(at).into()));
            if self.header[0].iter().any(String::is_empty) && !row(last).contains(&String::new()) {
                (self.header, self.has_parts) = (vec![row(last)], false);
            }
        }
        let [above, below] =
            [0..leading, margins::trailing(&self.columns, self.rows())].map(|own| {
                let mut rows = RowSet::none(self.rows());
                own.for_each(|row| rows.insert(row));
                rows
            });
        self.remove(&[("more of the header", above), ("a summary under the responses", below)]);
    }

    /// Moves the empty columns on the left to the end, since platforms identify columns by
    /// position.
    fn close_margin(&mut self) {
        self.columns.rotate_left(self.margin);
        self.header.iter_mut().for_each(|row| row.rotate_left(self.margin));
    }

    fn note_left_out(&mut self, reason: &'static str, count: usize) {
        if count > 0 {
            self.left_out.push(RowsLeftOut { reason, count });
        }
    }

    /// The rows that repeat the header, as when two exports are pasted together.
    fn repeated_headers(&self) -> RowSet {
        let repeats = self.header.iter().filter(|row| row.len() > 1).map(|names| {
            let mut rows = RowSet::all(self.rows());
            // Start from the right, as the first columns tend to hold ids, which are slow to
            // search.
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

    /// The last row, if it is the only one labelled "Total" and otherwise holds only numbers.
    fn totals(&self) -> RowSet {
        let mut rows = RowSet::none(self.rows());
        let Some(last) = self.rows().checked_sub(1) else { return rows };
        let mut filled = self.columns.iter().filter(|cells| !cells.get(last).is_empty());
        if let Some(first) = filled.next()
            && TOTALS.contains(&fold(first.get(last)).trim_end_matches(':'))
            && filled.all(|cells| header::is_numeric(cells.get(last)))
            && first.rows_where(|cell| cell == first.get(last)).count() == 1
        {
            rows.insert(last);
        }
        rows
    }
}
