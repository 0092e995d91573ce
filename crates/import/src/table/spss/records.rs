//! The header and the dictionary records of an SPSS file, with their texts still undecoded. The
//! encoding is only stated after them.

use std::ops::Range;

use super::{SLOT_BYTES, Slot, damaged};
use crate::{
    ImportError, limits,
    table::binary::{ByteOrder, Bytes, until_nul},
};

/// The types of record.
const VARIABLE: i32 = 2;
const VALUE_LABELS: i32 = 3;
const LABELLED_VARIABLES: i32 = 4;
const DOCUMENT: i32 = 6;
const EXTENSION: i32 = 7;
const END_OF_DICTIONARY: i32 = 999;

/// The file's signature and the name of the program that wrote it.
const PRODUCT_BYTES: usize = 64;
/// The time of writing, the file's label and padding.
const HEADER_TAIL_BYTES: usize = 84;
const DOCUMENT_LINE_BYTES: usize = 80;
/// The print formats that show a number as a date, and as a date with a time.
const DATE_FORMATS: [i32; 8] = [20, 23, 24, 28, 29, 30, 38, 39];
const DATE_TIME_FORMATS: [i32; 2] = [22, 41];

/// Everything before the cases.
pub(super) struct Records<'a> {
    pub(super) compression: Compression,
    /// What is added to a small whole number to make it a one-byte code.
    pub(super) bias: f64,
    /// The number of cases, if the file states it.
    pub(super) cases: Option<usize>,
    /// The number of slots in a case.
    pub(super) slots: usize,
    /// The weight's slot, from 1, or 0 for none.
    pub(super) weight_slot: usize,
    pub(super) variables: Vec<RawVariable<'a>>,
    pub(super) value_labels: Vec<RawLabels<'a>>,
    /// The body of each extension record, after its subtype.
    pub(super) extensions: Vec<(i32, Bytes<'a>)>,
}

#[derive(PartialEq)]
pub(super) enum Compression {
    None,
    Bytecode,
    /// Bytecode that is compressed again, as in a `.zsav`.
    Zlib,
}

pub(super) struct RawVariable<'a> {
    /// Its short name, without padding.
    pub(super) name: &'a [u8],
    pub(super) label: &'a [u8],
    /// Its first slot in a case.
    pub(super) slot: usize,
    /// The bytes in a text, or 0 for a number.
    pub(super) width: usize,
    pub(super) storage: Storage,
    pub(super) missing_range: Option<[Slot; 2]>,
    pub(super) missing_values: Vec<Slot>,
}

/// What a variable's slots hold.
pub(super) enum Storage {
    Number,
    Date,
    DateTime,
    /// The bytes of a case that make up the text. One of over 255 bytes has several parts.
    Text(Vec<Range<usize>>),
}

/// A list of value labels, and the first slots of the variables that share it, from 1.
pub(super) struct RawLabels<'a> {
    pub(super) labels: Vec<(Slot, &'a [u8])>,
    pub(super) slots: Vec<usize>,
}

impl<'a> Records<'a> {
    /// Reads up to the first case, and sets the input's byte order.
    pub(super) fn read(input: &mut Bytes<'a>) -> Result<Self, ImportError> {
        let mut records = Self::from_header(input)?;
        loop {
            match input.integer()? {
                VARIABLE => records.add_variable(input)?,
                VALUE_LABELS => records.value_labels.push(RawLabels::read(input)?),
                DOCUMENT => {
                    let lines = input.count()?;
                    input.take(lines.saturating_mul(DOCUMENT_LINE_BYTES))?;
                }
                EXTENSION => {
                    let subtype = input.integer()?;
                    let length = input.count()?.saturating_mul(input.count()?);
                    records.extensions.push((subtype, input.section(length)?));
                }
                END_OF_DICTIONARY => break,
                other => return Err(damaged(format!("it has a record of unknown type {other}"))),
            }
        }
        input.integer()?;
        let fits =
            |own: &RawVariable<'_>| own.slot + own.width.div_ceil(SLOT_BYTES) <= records.slots;
        if !records.variables.iter().all(fits) {
            return Err(damaged("a text variable is longer than a case"));
        }
        Ok(records)
    }

    fn from_header(input: &mut Bytes<'a>) -> Result<Self, ImportError> {
        input.take(PRODUCT_BYTES)?;
        // This field holds 2 or 3, which shows the byte order.
        if !matches!(input.integer()?, 2 | 3) {
            input.order = ByteOrder::Big;
        }
        // Some programs state the number of slots wrongly, so they are counted instead.
        input.integer()?;
        let compression = match input.integer()? {
            0 => Compression::None,
            1 => Compression::Bytecode,
            2 => Compression::Zlib,
            _ => return Err(damaged("its compression is unknown")),
        };
        let weight_slot = input.integer()?.try_into().unwrap_or(0);
        let cases = input.integer()?.try_into().ok();
        let bias = input.order.number(input.array()?);
        input.take(HEADER_TAIL_BYTES)?;
        Ok(Self {
            compression,
            bias,
            cases,
            slots: 0,
            weight_slot,
            variables: Vec::new(),
            value_labels: Vec::new(),
            extensions: Vec::new(),
        })
    }

    /// Each slot has a record. A negative width marks one that continues a text.
    fn add_variable(&mut self, input: &mut Bytes<'a>) -> Result<(), ImportError> {
        let width = input.integer()?;
        let has_label = input.integer()? != 0;
        let missing_count = input.integer()?;
        let format = input.integer()? >> 16 & 0xFF;
        input.integer()?;
        // Qualtrics pads the names of numbers with NULs instead of spaces.
        let name = until_nul(input.take(SLOT_BYTES)?).trim_ascii_end();
        let label = if has_label { input.counted()? } else { &[] };
        input.take(label.len().next_multiple_of(4) - label.len())?;
        // A negative count says that the first two values are the ends of a range.
        let has_range = missing_count < 0;
        let missing_range = if has_range { Some([input.array()?, input.array()?]) } else { None };
        let values = missing_count.unsigned_abs().saturating_sub(2 * u32::from(has_range));
        let missing_values = (0..values).map(|_| input.array()).collect::<Result<_, _>>()?;

        let slot = self.slots;
        self.slots += 1;
        let Ok(width) = usize::try_from(width) else { return Ok(()) };
        let storage = match width {
            0 if DATE_FORMATS.contains(&format) => Storage::Date,
            0 if DATE_TIME_FORMATS.contains(&format) => Storage::DateTime,
            0 => Storage::Number,
            _ => Storage::Text(vec![
                Range {
                    start: slot * SLOT_BYTES,
                    end: slot * SLOT_BYTES + width
                };
                1
            ]),
        };
        let variable =
            RawVariable { name, label, slot, width, storage, missing_range, missing_values };
        self.variables.push(variable);
        ImportError::check_limit("the number of columns", self.variables.len(), limits::COLUMNS)
    }

    /// The bodies of the extension records of one subtype.
    pub(super) fn extension(&self, subtype: i32) -> impl Iterator<Item = Bytes<'a>> {
        self.extensions.iter().filter(move |(own, _)| *own == subtype).map(|(_, body)| *body)
    }

    /// The index of the variable that starts at a slot, which counts from 1.
    pub(super) fn variable_at(&self, slot: usize) -> Option<usize> {
        self.variables.binary_search_by_key(&slot, |variable| variable.slot + 1).ok()
    }
}

impl<'a> RawLabels<'a> {
    fn read(input: &mut Bytes<'a>) -> Result<Self, ImportError> {
        let mut labels = Vec::new();
        for _ in 0..input.count()? {
            let value = input.array()?;
            let length = input.unsigned(1)?;
            // The label and its length are padded to whole slots.
            let padded = input.take((length + 1).next_multiple_of(SLOT_BYTES) - 1)?;
            labels.push((value, &padded[..length]));
        }
        if input.integer()? != LABELLED_VARIABLES {
            return Err(damaged("a list of value labels names no variables"));
        }
        let slots = (0..input.count()?).map(|_| input.count()).collect::<Result<_, _>>()?;
        Ok(Self { labels, slots })
    }
}
