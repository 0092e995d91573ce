//! A text for each response, packed into one buffer.

use std::ops::Range;

use crate::meter::Scratch;

/// One text per row. An empty text means that nothing was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    buffer: String,
    /// Where each row's text ends in `buffer`.
    ends: Vec<usize>,
}

impl Texts {
    /// Cuts `buffer` at `ends`. Returns `None` unless the ends ascend, lie on character boundaries,
    /// and finish at the end of the buffer.
    pub fn from_parts(buffer: String, ends: Vec<usize>) -> Option<Self> {
        let is_sound = ends.is_sorted()
            && ends.last().copied().unwrap_or(0) == buffer.len()
            && ends.iter().all(|&end| buffer.is_char_boundary(end));
        is_sound.then_some(Self { buffer, ends })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    /// The text of `row`, which is empty past the end.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let Some(&end) = self.ends.get(row) else { return "" };
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.buffer[start..end]
    }

    /// Each row's text.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.rows()).map(|row| self.get(row))
    }

    /// The length of all texts together.
    pub fn bytes(&self) -> usize {
        self.buffer.len()
    }

    /// The length of the texts of some rows together.
    pub fn bytes_in(&self, rows: Range<usize>) -> usize {
        let start_of = |row: usize| self.ends[..row.min(self.rows())].last().copied().unwrap_or(0);
        start_of(rows.end).saturating_sub(start_of(rows.start))
    }

    /// Allocates space for `bytes` more text and a sixteenth to spare. Without this, adding the
    /// text could double the buffer.
    pub fn reserve(&mut self, bytes: usize) {
        let needed = self.buffer.len().saturating_add(bytes);
        if needed > self.buffer.capacity() {
            let capacity = needed.saturating_add(needed / 16);
            let _while_copying = Scratch::new(capacity.saturating_add(self.buffer.len()));
            self.buffer.reserve_exact(capacity - self.buffer.len());
        }
    }

    /// Adds a row.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len());
    }

    /// Adds the rows of `other` at the end.
    pub fn append(&mut self, other: &Self) {
        let offset = self.buffer.len();
        self.buffer.push_str(&other.buffer);
        self.ends.extend(other.ends.iter().map(|end| offset + end));
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.buffer.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// The memory that the texts take.
    pub fn heap_bytes(&self) -> usize {
        self.buffer.len() + size_of_val(self.ends.as_slice())
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut packed = Self::default();
        texts.into_iter().for_each(|text| packed.push(text.as_ref()));
        packed
    }
}
