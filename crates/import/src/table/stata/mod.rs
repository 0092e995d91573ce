//! Stata `.dta`: the values as text, with the dictionary that explains them.
//!
//! The format is described in Stata's help under `dta`, and the older releases under `dta_115`.

mod sections;
mod values;

use std::{collections::BTreeSet, sync::Arc};

use encoding_rs::{Encoding, WINDOWS_1252};
use foldhash::HashMap;
use rayon::prelude::*;

use self::{
    sections::{RawVariable, Sections, Storage},
    values::Value,
};
use super::{
    Dictionary, Table, Variable, binary::until_nul, header::HeaderLayout, keyed::KeyedBuilder,
};
use crate::{Allowance, Format, ImportError, OnProgress, limits, text::guess_encoding};

const FORMAT: &str = "a Stata file";
/// About this many bytes of rows are read at a time, so that they stay in the processor's cache.
const BATCH_BYTES: usize = 1 << 19;
/// The encoding is guessed from the labels and the texts in this many rows.
const ENCODING_SAMPLE_ROWS: usize = 1000;

/// Before it had tags, a file started with its release, its byte order and a 1.
pub(super) fn is_stata(bytes: &[u8]) -> bool {
    bytes.starts_with(b"<stata_dta>") || matches!(bytes, [102..=115, 1 | 2, 1, ..])
}

pub(super) fn read(
    bytes: &[u8],
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    let file = Sections::read(bytes)?;
    if file.row_bytes == 0 {
        return Err(ImportError::NoTable);
    }
    Table::check_size(file.rows, file.variables.len(), memory)?;
    let memory = less_long_texts(&file, memory)?;
    let decoder = Decoder { file: &file, legacy_encoding: legacy_encoding(&file) };
    let dictionary = decoder.dictionary();
    dictionary.check_size(memory)?;

    let mut builders: Vec<_> = file.variables.iter().map(|_| KeyedBuilder::new()).collect();
    let batches = file.data.chunks(BATCH_BYTES.next_multiple_of(file.row_bytes));
    let batch_count = batches.len();
    for (done, batch) in batches.enumerate() {
        let columns = builders.par_iter_mut().zip(&file.variables).zip(&dictionary.variables);
        columns.for_each(|((column, raw), variable)| {
            let cells = batch.chunks_exact(file.row_bytes).map(|row| &row[raw.span.clone()]);
            let codes: Vec<u32> =
                cells.map(|cell| decoder.code(column, raw, variable, cell)).collect();
            column.builder.push_codes(&codes);
        });
        progress.inspect(|report| report((done + 1) as f64 / batch_count as f64));
    }
    let names = file.variables.iter().map(|variable| decoder.text(variable.name)).collect();
    let layout = HeaderLayout { format: Format::Stata, rows: vec![names], ..Default::default() };
    let mut table = Table { dictionary: Some(dictionary), ..Table::new(layout, memory)? };
    table.fill(builders, file.rows);
    Ok(table)
}

/// Subtracts the long texts from the memory allowance. Many rows can refer to one long text, so
/// together they can be far larger than the file.
fn less_long_texts(file: &Sections<'_>, memory: Allowance) -> Result<Allowance, ImportError> {
    let mut size: usize = 0;
    for variable in file.variables.iter().filter(|own| own.storage == Storage::LongText) {
        for row in file.data.chunks_exact(file.row_bytes) {
            let length = file.long_text(&row[variable.span.clone()]).len();
            Table::check_cell(length)?;
            size = size.saturating_add(length);
        }
    }
    ImportError::check_limit("the unpacked size in bytes", size, limits::UNPACKED_BYTES)?;
    memory.less(size, 1)
}

/// The encoding of the texts that are not UTF-8. Before Stata 14, a file used the encoding of the
/// computer that wrote it, and later versions save such texts without converting them.
fn legacy_encoding(file: &Sections<'_>) -> &'static Encoding {
    let mut texts: Vec<&[u8]> = file.variables.iter().map(|variable| variable.label).collect();
    texts.extend(file.label_lists.values().flatten().map(|(_, label)| label));
    for variable in file.variables.iter().filter(|own| own.storage == Storage::Text) {
        let rows = file.data.chunks_exact(file.row_bytes).take(ENCODING_SAMPLE_ROWS);
        texts.extend(rows.map(|row| until_nul(&row[variable.span.clone()])));
    }
    texts.retain(|text| as_utf8(text).is_none());
    // The lists come in no fixed order, and the guess must not depend on it.
    texts.sort_unstable();
    if texts.is_empty() { WINDOWS_1252 } else { guess_encoding(&texts.join(&b'\n')) }
}

/// Stata cuts a text off at a number of bytes, which can leave half a character at its end.
fn as_utf8(bytes: &[u8]) -> Option<&str> {
    match str::from_utf8(bytes) {
        Ok(text) => Some(text),
        Err(error) if error.error_len().is_some() => None,
        // After plain ASCII, the last byte is more likely to be a letter such as the é of "café".
        Err(error) => {
            str::from_utf8(&bytes[..error.valid_up_to()]).ok().filter(|text| !text.is_ascii())
        }
    }
}

/// Turns the file's bytes into text.
struct Decoder<'a> {
    file: &'a Sections<'a>,
    legacy_encoding: &'static Encoding,
}

impl Decoder<'_> {
    fn text(&self, bytes: &[u8]) -> String {
        let decode = || self.legacy_encoding.decode_without_bom_handling(bytes).0;
        as_utf8(bytes).map_or_else(decode, Into::into).trim().to_owned()
    }

    fn dictionary(&self) -> Dictionary {
        let mut lists: HashMap<&[u8], Variable> = HashMap::default();
        let variable = |raw: &RawVariable<'_>| {
            let labels = self.file.label_lists.get_key_value(raw.label_list);
            let labelled = labels.map(|(&name, labels)| {
                lists.entry(name).or_insert_with(|| self.labelled(labels)).clone()
            });
            Variable { label: self.text(raw.label), ..labelled.unwrap_or_default() }
        };
        let variables = self.file.variables.iter().map(variable).collect();
        Dictionary { variables, ..Dictionary::default() }
    }

    /// A variable with these value labels. Labels of `.a` to `.z` mark missing values.
    fn labelled(&self, labels: &[(i32, &[u8])]) -> Variable {
        let value_of = |number: i32| Value::of_integer(number.into(), 4, self.file.release);
        let value_labels: Arc<[_]> = (labels.iter())
            .map(|&(number, label)| (value_of(number).text(b""), self.text(label)))
            .collect();
        let cells = value_labels.iter().map(|(cell, _)| cell);
        let missing: BTreeSet<_> = cells.filter(|cell| cell.starts_with('.')).collect();
        let missing_cells = missing.into_iter().cloned().collect();
        Variable { value_labels, missing_cells, ..Variable::default() }
    }

    #[inline]
    fn code(
        &self,
        column: &mut KeyedBuilder,
        raw: &RawVariable<'_>,
        variable: &Variable,
        cell: &[u8],
    ) -> u32 {
        if raw.storage == Storage::Text {
            return column.look_up(|| self.text(until_nul(cell)));
        }
        let bits = self.file.order.unsigned(cell);
        column.by_bits(bits, || {
            let value = match raw.storage {
                Storage::Text | Storage::LongText => return self.text(self.file.long_text(cell)),
                Storage::Integer => Value::of_bits(bits, cell.len(), self.file.release),
                Storage::Float => Value::of_float(bits as u32),
                Storage::Double => Value::of_double(bits),
            };
            // A missing value that has no label is an empty cell.
            let text = value.text(raw.format);
            if text.starts_with('.') && !variable.is_missing(&text) { String::new() } else { text }
        })
    }
}

fn damaged(cause: impl ToString) -> ImportError {
    ImportError::unreadable(FORMAT, cause)
}
