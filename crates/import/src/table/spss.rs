//! SPSS `.sav` and `.zsav`: the values as text, with the dictionary that explains them.

use std::io::Cursor;

use arrow_array::{
    Array,
    cast::AsArray,
    types::{Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType},
};
use jiff::{Timestamp, tz::Offset};
use rayon::prelude::*;

use super::{Table, cells::Piece, header::HeaderLayout, keyed::KeyedBuilder};
use crate::{Allowance, Format, ImportError, OnProgress, limits};

/// How many rows are decompressed at a time.
const BATCH_ROWS: usize = 8192;
/// The memory that is reserved for each byte of decompressed data.
const BYTES_PER_UNPACKED_BYTE: usize = 2;
const SECONDS_PER_DAY: i64 = 86_400;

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
        Table::new(HeaderLayout { format: Format::Spss, rows, ..HeaderLayout::default() }, memory)?;
    let stated = dictionary.number_rows.and_then(|rows| usize::try_from(rows).ok());
    let row_bytes: usize = dictionary.variable_storage_widths.values().sum();
    let check_size = |rows: usize, width| {
        let size = rows.saturating_mul(row_bytes);
        ImportError::check_limit("the unpacked size in bytes", size, limits::UNPACKED_BYTES)?;
        Table::check_size(rows, width, memory.less(size, BYTES_PER_UNPACKED_BYTE)?)
    };
    check_size(stated.unwrap_or(0), table.columns.len())?;
    let mut next = scanner.next_batch();
    while let Some(batch) = next.map_err(unreadable)? {
        check_size(scanner.rows_read(), table.columns.len())?;
        let columns = table.columns.par_iter_mut().zip(batch.columns());
        (next, ()) = rayon::join(
            || scanner.next_batch(),
            || columns.for_each(|(cells, values)| cells.add(piece_of(values))),
        );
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
    let mut column = KeyedBuilder::new();
    let wall_clock = |seconds| Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?));
    let codes: Vec<u32> = if let Some(numbers) = values.as_primitive_opt::<Float64Type>() {
        numbers.iter().map(|number| number.map_or(0, |number| column.number(number))).collect()
    } else if let Some(texts) = values.as_string_view_opt() {
        // An Arrow view holds a short text inline and the location of a longer one, so it can be
        // the cache key.
        let viewed = texts.iter().zip(texts.views());
        viewed.map(|(text, &view)| text.map_or(0, |text| column.code(view, || text))).collect()
    } else if let Some(days) = values.as_primitive_opt::<Date32Type>() {
        let dates =
            days.iter().map(|days| Some(wall_clock(i64::from(days?) * SECONDS_PER_DAY)?.date()));
        formatted(&mut column, dates)
    } else if let Some(micros) = values.as_primitive_opt::<TimestampMicrosecondType>() {
        formatted(
            &mut column,
            micros.iter().map(|micros| wall_clock(micros?.div_euclid(1_000_000))),
        )
    } else if let Some(micros) = values.as_primitive_opt::<DurationMicrosecondType>() {
        formatted(&mut column, micros.iter().map(|micros| Some(micros? as f64 / 1e6)))
    } else {
        vec![0; values.len()]
    };
    column.builder.push_codes(&codes);
    column.builder.finish()
}

fn formatted(
    column: &mut KeyedBuilder,
    values: impl Iterator<Item = Option<impl ToString>>,
) -> Vec<u32> {
    values.map(|value| value.map_or(0, |value| column.look_up(|| value.to_string()))).collect()
}
