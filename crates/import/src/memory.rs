//! Refuses a file before it takes more memory than there is.
//!
//! A small file can need a lot of memory: a workbook is decompressed, short rows are padded, and
//! shared strings are repeated. So each step's memory is subtracted from an allowance before the
//! step runs. The rates below are rounded up from the measured peaks of imports that also stored
//! their survey.

use crate::ImportError;

const BYTES_PER_FILE_BYTE: usize = 5;
const BYTES_PER_DEFINITION_BYTE: usize = 40;
const BYTES_PER_ROW: usize = 16;
const BYTES_PER_CELL: usize = 4;
const BYTES_PER_DISTINCT_TEXT: usize = 40;
/// A column exists three times: as it is built, compressed, and handed to the database.
const COLUMN_COPIES: usize = 3;

/// The memory that one import or export may still take. The default has no limit.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    limit: usize,
    taken: usize,
}

impl Allowance {
    /// An allowance of `limit` bytes.
    pub fn of(limit: usize) -> Self {
        Self { limit, taken: 0 }
    }

    /// The size in bytes above which no file can fit.
    pub fn largest_file(self) -> usize {
        self.limit / BYTES_PER_FILE_BYTE
    }

    /// What is left after allocating `count` items of `bytes` each.
    ///
    /// # Errors
    ///
    /// When they do not fit.
    pub fn less(self, count: usize, bytes: usize) -> Result<Self, ImportError> {
        let taken = self.taken.saturating_add(count.saturating_mul(bytes));
        match taken > self.limit {
            true => Err(ImportError::Memory { limit_mib: self.limit >> 20 }),
            false => Ok(Self { taken, ..self }),
        }
    }

    /// Like [`Allowance::less`], for `bytes` of columns and the copies made to store them.
    ///
    /// # Errors
    ///
    /// When they do not fit.
    pub fn less_columns(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, COLUMN_COPIES)
    }

    pub(crate) fn less_file(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, BYTES_PER_FILE_BYTE)
    }

    pub(crate) fn less_definition(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, BYTES_PER_DEFINITION_BYTE)
    }

    pub(crate) fn less_table(self, rows: usize, width: usize) -> Result<Self, ImportError> {
        self.less(rows, BYTES_PER_ROW + BYTES_PER_CELL * width)
    }

    pub(crate) fn less_distinct_texts(self, count: usize) -> Result<Self, ImportError> {
        self.less(count, BYTES_PER_DISTINCT_TEXT)
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self::of(usize::MAX)
    }
}
