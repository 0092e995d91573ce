//! A document as a spreadsheet.

use analytics_core::{
    domain::names::shorten,
    report::{Cell, Table},
};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use crate::{Document, Section};

/// Half of Excel's limit on a cell, since some characters count twice there.
const MAX_CELL_CHARS: usize = 16_000;
/// Excel's limit on a sheet's name.
const MAX_NAME_CHARS: usize = 31;

type Result<T> = std::result::Result<T, XlsxError>;

pub(crate) fn write(document: &Document) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    for (index, section) in document.sections.iter().enumerate() {
        let cells = workbook.add_worksheet().set_name(sheet_name(index, &section.heading))?;
        cells.set_column_width(0, 36)?.set_column_range_width(1, 30, 15)?;
        Sheet { cells, row: 0 }.fill(document, section)?;
    }
    workbook.save_to_buffer()
}

/// A sheet's name. The number makes it unique, and punctuation is removed since Excel refuses most.
fn sheet_name(index: usize, heading: &str) -> String {
    let name = format!("{} {heading}", index + 1);
    let allowed = name.chars().filter(|c| c.is_alphanumeric() || *c == ' ');
    allowed.take(MAX_NAME_CHARS).collect::<String>().trim_end().to_owned()
}

struct Sheet<'a> {
    cells: &'a mut Worksheet,
    row: u32,
}

impl Sheet<'_> {
    fn fill(mut self, document: &Document, Section { heading, report }: &Section) -> Result<()> {
        let plain = Format::new();
        let bold = Format::new().set_bold();
        self.line(&document.title, &bold.clone().set_font_size(14))?;
        document.introduction.iter().try_for_each(|paragraph| self.line(paragraph, &plain))?;
        self.line(heading, &bold)?;
        self.line(&report.summary, &plain)?;
        for table in &report.tables {
            self.row += 1;
            self.table(table)?;
        }
        self.row += 1;
        report.notes.iter().chain(&report.provenance()).try_for_each(|line| self.line(line, &plain))
    }

    fn table(&mut self, table: &Table) -> Result<()> {
        let heading =
            Format::new().set_bold().set_text_wrap().set_border_bottom(FormatBorder::Thin);
        for (column, text) in (0..=u16::MAX).zip(&table.columns) {
            self.text(column, text, &heading)?;
        }
        self.row += 1;
        for cells in &table.rows {
            (0..=u16::MAX).zip(cells).try_for_each(|(column, cell)| self.cell(column, cell))?;
            self.row += 1;
        }
        Ok(())
    }

    /// Writes a cell. Figures are rounded as everywhere else, since more digits could reveal
    /// withheld ones.
    fn cell(&mut self, column: u16, cell: &Cell) -> Result<()> {
        let format = match cell {
            Cell::Empty => return Ok(()),
            Cell::Text(text) => return self.text(column, text, &Format::new()),
            Cell::Pct(_) => Format::new().set_num_format("0.0"),
            Cell::Count(_) | Cell::Figure(_) => Format::new(),
            Cell::Hidden => Format::new().set_italic().set_align(FormatAlign::Right),
        };
        let written = cell.to_string();
        match written.parse::<f64>() {
            Ok(number) => {
                self.cells.write_number_with_format(self.row, column, number, &format).map(drop)
            }
            Err(_) => self.text(column, &written, &format),
        }
    }

    fn line(&mut self, text: &str, format: &Format) -> Result<()> {
        self.text(0, text, format)?;
        self.row += 1;
        Ok(())
    }

    fn text(&mut self, column: u16, text: &str, format: &Format) -> Result<()> {
        self.cells
            .write_string_with_format(self.row, column, shorten(text, MAX_CELL_CHARS), format)
            .map(drop)
    }
}
