//! Reads the integers and strings of a binary file in its byte order, and never past its end.

use crate::ImportError;

#[derive(Clone, Copy)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// An unsigned integer of up to eight bytes.
    #[inline]
    pub(super) fn unsigned(self, bytes: &[u8]) -> u64 {
        let shift_in = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, shift_in),
            Self::Big => bytes.iter().fold(0, shift_in),
        }
    }

    pub(super) fn number(self, bytes: [u8; 8]) -> f64 {
        f64::from_bits(self.unsigned(&bytes))
    }

    pub(super) fn bytes_of(self, number: f64) -> [u8; 8] {
        match self {
            Self::Little => number.to_le_bytes(),
            Self::Big => number.to_be_bytes(),
        }
    }
}

/// The bytes that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    pub(super) rest: &'a [u8],
    pub(super) order: ByteOrder,
    /// What to call the file in an error.
    format: &'static str,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(format: &'static str, rest: &'a [u8]) -> Self {
        Self { rest, order: ByteOrder::Little, format }
    }

    pub(super) fn take(&mut self, count: usize) -> Result<&'a [u8], ImportError> {
        self.rest.split_off(..count).ok_or_else(|| self.cut_off())
    }

    /// The next bytes, to be read on their own.
    pub(super) fn section(&mut self, count: usize) -> Result<Self, ImportError> {
        Ok(Self { rest: self.take(count)?, ..*self })
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], ImportError> {
        self.take(N)?.try_into().map_err(|_| self.cut_off())
    }

    /// An unsigned integer that takes this many bytes.
    pub(super) fn unsigned(&mut self, bytes: usize) -> Result<usize, ImportError> {
        let bytes = self.take(bytes)?;
        Ok(self.order.unsigned(bytes).try_into().unwrap_or(usize::MAX))
    }

    /// A signed integer of four bytes.
    pub(super) fn integer(&mut self) -> Result<i32, ImportError> {
        Ok(self.count()? as i32)
    }

    /// A length or a count of four bytes.
    pub(super) fn count(&mut self) -> Result<usize, ImportError> {
        self.unsigned(4)
    }

    /// A string that follows its length.
    pub(super) fn counted(&mut self) -> Result<&'a [u8], ImportError> {
        let length = self.count()?;
        self.take(length)
    }

    /// Skips `mark` if it comes next, and says whether it did.
    pub(super) fn skip(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn cut_off(&self) -> ImportError {
        ImportError::unreadable(self.format, "it is cut off")
    }
}

/// A string ends at its first NUL, after which its field may hold anything.
pub(super) fn until_nul(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}
