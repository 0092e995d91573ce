//! SPSS `.sav` and `.zsav`: the values as text, with the dictionary that explains them.

use std::{fmt::Write, io::Cursor};

use arrow_array::{
    Array,
    cast::AsArray,
    types::{Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType},
};
use jiff::{Timestamp, tz::Offset};
use rayon::prelude::*;

use super::{
    Table,
    cells::{Piece, PieceBuilder},
    head::Head,
};
use crate::{Allowance, Format, ImportError, OnProgress, limits};

/// Rows that are unpacked at a time.
const BATCH_ROWS: usize = 8192;

pub(super) fn read(
    bytes: &[u8],
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    let unreadable = |cause| ImportError::unreadable("an SPSS file", cause);
    let mut scanner =
        ambers::scan_sav_from_reader(Cursor::new(bytes), BATCH_ROWS).map_err(unreadable)?;
    let dictionary = scanner.metadata().clone();
    let rows = vec![dictionary.variable_names.clone()];
    let mut table =
        Table::new(Head { format: Format::Spss, rows, margin: 0, titles: 0, end: 0 }, memory)?;
    let stated = dictionary.number_rows.and_then(|rows| usize::try_from(rows).ok());
    let row_bytes: usize = dictionary.variable_storage_widths.values().sum();
    let check_size = |rows: usize, width| {
        let size = rows.saturating_mul(row_bytes);
        ImportError::check_limit("the unpacked size in bytes", size, limits::UNPACKED_BYTES)?;
        Table::check_size(rows, width, memory.less(size, 2)?)
    };
    check_size(stated.unwrap_or(0), table.columns.len())?;
    while let Some(batch) = scanner.next_batch().map_err(unreadable)? {
        check_size(scanner.rows_read(), table.columns.len())?;
        let columns = table.columns.par_iter_mut().zip(batch.columns());
        columns.for_each(|(cells, values)| cells.add(piece_of(values)));
        if let (Some(report), Some(stated)) = (progress, stated) {
            report((scanner.rows_read() as f64 / stated as f64).min(1.0));
        }
    }
    let found = scanner.rows_read();
    if let Some(stated) = stated.filter(|&stated| found < stated) {
        let cause = format!("it ends after {found} of its {stated} cases");
        return Err(ImportError::unreadable("an SPSS file", cause));
    }
    table.lines = (1..=found as u32).collect();
    table.dictionary = Some(dictionary);
    Ok(table)
}

fn piece_of(values: &dyn Array) -> Piece {
    let mut builder = PieceBuilder::default();
    let mut text = String::new();
    let mut push = |value: Option<&dyn std::fmt::Display>| {
        text.clear();
        // Writing to a string cannot fail.
        let _ = value.map(|value| write!(text, "{value}"));
        builder.push(&text);
    };
    let wall_clock = |seconds| Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?));
    if let Some(numbers) = values.as_primitive_opt::<Float64Type>() {
        for number in numbers {
            match number {
                // Whole numbers are the usual case, and much quicker to write as integers.
                Some(number) if number == f64::from(number as i32) => push(Some(&(number as i32))),
                number => push(number.as_ref().map(|number| number as _)),
            }
        }
    } else if let Some(texts) = values.as_string_view_opt() {
        texts.iter().for_each(|text| push(text.as_ref().map(|text| text as _)));
    } else if let Some(days) = values.as_primitive_opt::<Date32Type>() {
        let dates = days.iter().map(|days| Some(wall_clock(i64::from(days?) * 86_400)?.date()));
        dates.for_each(|date| push(date.as_ref().map(|date| date as _)));
    } else if let Some(micros) = values.as_primitive_opt::<TimestampMicrosecondType>() {
        let moments = micros.iter().map(|micros| wall_clock(micros?.div_euclid(1_000_000)));
        moments.for_each(|moment| push(moment.as_ref().map(|moment| moment as _)));
    } else if let Some(micros) = values.as_primitive_opt::<DurationMicrosecondType>() {
        let spans = micros.iter().map(|micros| Some(micros? as f64 / 1e6));
        spans.for_each(|seconds| push(seconds.as_ref().map(|seconds| seconds as _)));
    } else {
        (0..values.len()).for_each(|_| push(None));
    }
    builder.finish()
}
