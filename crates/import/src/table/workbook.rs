//! XLSX: streams the sheet that looks most like a table of responses.

use std::{
    borrow::Cow,
    io::{self, Cursor, Read},
};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{
    Table,
    cells::{PieceBuilder, trim},
    head::{self, Head, Row},
};
use crate::{Allowance, Format, ImportError, OnProgress, limits};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(
    bytes: &[u8],
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    let memory = check_unpacked_size(bytes, memory)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let Opening { sheet, head, last_line, .. } = best_sheet(&mut workbook, memory)?;
    let mut table = Table { is_workbook: true, ..Table::new(head, memory)? };
    let mut builders: Vec<_> = table.columns.iter().map(|_| PieceBuilder::default()).collect();
    for_each_row(&mut workbook, &sheet, memory, |line, row, share| {
        if line <= last_line {
            return Ok(true);
        }
        if row.len() > builders.len() {
            builders.resize_with(row.len(), || {
                let mut builder = PieceBuilder::default();
                builder.push_codes(&vec![0; table.rows()]);
                builder
            });
        }
        Table::check_size(table.rows(), builders.len(), memory)?;
        let cells = row.iter().map(Cow::as_ref).chain(std::iter::repeat(""));
        builders.iter_mut().zip(cells).for_each(|(builder, cell)| builder.push(cell));
        table.empty_rows +=
            (line - table.lines.last().unwrap_or(&last_line)).saturating_sub(1) as usize;
        table.lines.push(line);
        progress.filter(|_| line % 4096 == 0).inspect(|report| report(share));
        Ok(true)
    })?;
    table.header.iter_mut().for_each(|row| row.resize(builders.len(), String::new()));
    table.columns.resize_with(builders.len(), Default::default);
    table.columns.iter_mut().zip(builders).for_each(|(cells, builder)| cells.add(builder.finish()));
    Ok(table)
}

/// An archive may understate its size, so past the stated sizes the real ones are counted too.
fn check_unpacked_size(bytes: &[u8], memory: Allowance) -> Result<Allowance, ImportError> {
    const BEST_DEFLATE_RATIO: usize = 1032;
    let check = |size| {
        ImportError::check_limit("the unpacked size in bytes", size, limits::UNPACKED_BYTES)?;
        memory.less(size, 3)
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let left = check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    if check(bytes.len().saturating_mul(BEST_DEFLATE_RATIO)).is_ok() {
        return Ok(left);
    }
    let mut size = 0;
    for index in 0..archive.len() {
        let mut part =
            archive.by_index(index).map_err(unreadable)?.take(limits::UNPACKED_BYTES as u64 + 1);
        size += io::copy(&mut part, &mut io::sink()).map_err(unreadable)? as usize;
        check(size)?;
    }
    check(size)
}

struct Opening {
    sheet: String,
    head: Head,
    /// The line of the header's last row.
    last_line: u32,
    /// The filled cells in the sheet's first rows.
    cells: usize,
}

/// The first sheet of a known platform, or else the first that is not small beside the fullest.
fn best_sheet(workbook: &mut Workbook<'_>, memory: Allowance) -> Result<Opening, ImportError> {
    let sheets = workbook.sheets_metadata().iter();
    let shown =
        sheets.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    let mut openings = Vec::new();
    for sheet in shown.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let (mut rows, mut lines) = (Vec::<Row>::new(), Vec::new());
        for_each_row(workbook, &sheet, memory, |line, row, _| {
            if lines.last().is_some_and(|last| line > last + 1) {
                rows.push(Row::new());
                lines.push(line - 1);
            }
            rows.push(row.iter().map(|cell| trim(cell).to_owned()).collect());
            lines.push(line);
            Ok(rows.len() < head::ROWS)
        })?;
        let cells = rows.iter().flatten().filter(|cell| !cell.is_empty()).count();
        let Some(head) = Head::find(&rows) else { continue };
        openings.push(Opening { sheet, last_line: lines[head.end - 1], head, cells });
    }
    let fullest = openings.iter().map(|opening| opening.cells).max().unwrap_or(0);
    let best = openings
        .into_iter()
        .min_by_key(|opening| (opening.head.format == Format::Plain, opening.cells * 2 <= fullest));
    best.ok_or(ImportError::NoTable)
}

/// Gives `visit` the number, the cells and the progress of each row that is not empty, until it
/// returns false.
fn for_each_row(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    mut memory: Allowance,
    mut visit: impl FnMut(u32, &[Cow<'_, str>], f64) -> Result<bool, ImportError>,
) -> Result<(), ImportError> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable::<XlsxError>)?;
    let last_line = f64::from(reader.dimensions().end.0) + 1.0;
    let (mut line, mut row) = (0, Vec::new());
    loop {
        let cell = reader.next_cell().map_err(unreadable)?;
        let next_line = cell.as_ref().map(|cell| cell.get_position().0.saturating_add(1));
        if next_line.is_none_or(|next| next > line) {
            if !row.is_empty() && !visit(line, &row, (f64::from(line) / last_line).min(1.0))? {
                return Ok(());
            }
            row.clear();
        }
        let (Some(cell), Some(next_line)) = (cell, next_line) else { return Ok(()) };
        if next_line < line {
            return Err(unreadable("its rows are out of order"));
        }
        line = next_line;
        let (column, text) = (cell.get_position().1 as usize, text_of(cell.get_value()));
        if !trim(&text).is_empty() {
            memory = memory.less(text.len(), 1)?;
            Table::check_size(0, column + 1, memory)?;
            Table::check_cell(text.len())?;
            row.resize(row.len().max(column + 1), Cow::Borrowed(""));
            row[column] = text;
        }
    }
}

fn text_of<'a>(cell: &DataRef<'a>) -> Cow<'a, str> {
    match cell {
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone().into()
        }
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number.to_string().into(),
        DataRef::Bool(flag) => flag.to_string().into(),
        DataRef::DateTime(moment) if moment.is_duration() => moment.as_f64().to_string().into(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            match moment.as_f64() {
                ..1.0 => time.into(),
                days if days.fract() == 0.0 => date.into(),
                _ => format!("{date} {time}").into(),
            }
        }
        DataRef::Error(_) | DataRef::Empty => "".into(),
    }
}

fn unreadable<E: ToString>(cause: E) -> ImportError {
    ImportError::unreadable("an XLSX workbook", cause)
}
