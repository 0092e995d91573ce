//! Finds the records and fields of delimited text, 64 bytes at a time.
//!
//! Quoting is that of RFC 4180, with one leniency: a quote that does not both open and close a
//! field is an ordinary character, so a stray one never swallows the rows after it.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::cells::trim;

/// How many blocks of 64 bytes are searched at once.
const WINDOW: usize = 64;

/// Reads records from `text`, starting at a record's first byte.
pub(super) struct Scanner<'a> {
    text: &'a [u8],
    delimiter: u8,
    /// The start of the next record.
    pub(super) position: usize,
    /// The line breaks passed so far.
    pub(super) lines: usize,
    /// A bit for each delimiter, quote and line break, from the block `first_block` on.
    marks: Vec<u64>,
    first_block: usize,
    level: Level,
}

/// A quoted field runs to the end of the text.
#[derive(Debug, PartialEq)]
pub(super) struct UnclosedQuote;

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8, position: usize) -> Self {
        let (text, level) = (text.as_bytes(), Level::new());
        Self { text, delimiter, position, lines: 0, marks: Vec::new(), first_block: 0, level }
    }

    /// Adds to `bounds` where each field of the next record starts, and where one more would.
    pub(super) fn record(&mut self, bounds: &mut Vec<usize>) -> Result<(), UnclosedQuote> {
        let text = self.text;
        let mut field = self.position;
        bounds.push(field);
        let (mut block, mut marks) = self.marks_from(field);
        let end = loop {
            if marks == 0 {
                if (block + 1) * 64 >= text.len() {
                    break text.len();
                }
                (block, marks) = self.marks_from((block + 1) * 64);
                continue;
            }
            let at = block * 64 + marks.trailing_zeros() as usize;
            marks &= marks - 1;
            if text[at] == self.delimiter {
                field = at + 1;
                bounds.push(field);
            } else if text[at] != b'"' {
                break at;
            } else if text[field..at].iter().rev().all(|&byte| byte == b' ') {
                (block, marks) = self.past_quoted(at)?;
            }
        };
        bounds.push(end + 1);
        self.position = past_line_break(text, end);
        self.lines += 1;
        Ok(())
    }

    /// The marks after the field that the quote at `open` starts, or after that quote if it is stray.
    fn past_quoted(&mut self, open: usize) -> Result<(usize, u64), UnclosedQuote> {
        let text = self.text;
        let (mut from, mut lines) = (open + 1, 0);
        while let Some(at) = self.next_mark(from) {
            from = at + 1;
            match (text[at], text.get(from)) {
                (b'"', Some(b'"')) => from += 1,
                (b'"', _) => {
                    let next = text[from..].iter().find(|&&byte| byte != b' ');
                    if next.is_some_and(|next| ![self.delimiter, b'\n', b'\r'].contains(next)) {
                        return Ok(self.marks_from(open + 1));
                    }
                    self.lines += lines;
                    return Ok(self.marks_from(from));
                }
                (b'\r', Some(b'\n')) => {}
                (b'\n' | b'\r', _) => lines += 1,
                _ => {}
            }
        }
        // Spreadsheets write tab-separated text without quoting, so there it is no fault.
        if self.delimiter == b'\t' { Ok(self.marks_from(open + 1)) } else { Err(UnclosedQuote) }
    }

    fn next_mark(&mut self, mut from: usize) -> Option<usize> {
        while from < self.text.len() {
            match self.marks_from(from) {
                (block, 0) => from = (block + 1) * 64,
                (block, marks) => return Some(block * 64 + marks.trailing_zeros() as usize),
            }
        }
        None
    }

    /// The block that holds `position`, and its marks from there on.
    #[inline]
    fn marks_from(&mut self, position: usize) -> (usize, u64) {
        let block = position / 64;
        let marks = match self.marks.get(block.wrapping_sub(self.first_block)) {
            Some(&marks) => marks,
            None => self.search_from(block),
        };
        (block, marks & (u64::MAX << (position % 64)))
    }

    #[cold]
    fn search_from(&mut self, block: usize) -> u64 {
        let rest = self.text.get(block * 64..).unwrap_or_default();
        let window = &rest[..rest.len().min(WINDOW * 64)];
        self.first_block = block;
        self.marks.clear();
        dispatch!(self.level, simd => find_marks(simd, window, self.delimiter, &mut self.marks));
        self.marks.first().copied().unwrap_or(0)
    }
}

#[inline(always)]
fn find_marks<S: Simd>(simd: S, text: &[u8], delimiter: u8, marks: &mut Vec<u64>) {
    let [delimiter, quote, feed, ret] =
        [delimiter, b'"', b'\n', b'\r'].map(|byte| u8x64::splat(simd, byte));
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [b' '; 64];
    last[..rest.len()].copy_from_slice(rest);
    for block in blocks.iter().chain((!rest.is_empty()).then_some(&last)) {
        let block = u8x64::from_slice(simd, block);
        let breaks = block.simd_eq(feed) | block.simd_eq(ret);
        marks.push((block.simd_eq(delimiter) | block.simd_eq(quote) | breaks).to_bitmask());
    }
}

/// The position after the line break at `at`, or the end of the text.
pub(super) fn past_line_break(text: &[u8], at: usize) -> usize {
    if text.get(at..at + 2) == Some(b"\r\n") { at + 2 } else { text.len().min(at + 1) }
}

/// The field between two neighbouring bounds, without its quotes.
#[inline]
pub(super) fn field(text: &str, start: usize, next: usize) -> Cow<'_, str> {
    let raw = trim(text.get(start..next - 1).unwrap_or_default());
    match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('"') => inner.into(),
        Some(inner) if inner.split("\"\"").all(|part| !part.contains('"')) => {
            inner.replace("\"\"", "\"").into()
        }
        _ => raw.into(),
    }
}
