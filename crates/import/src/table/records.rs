//! The records of delimited text, through `csv-core`, with the line on which each starts.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::cells::trim;

/// Spare bytes after the last field, so that any short field can be loaded as one number.
pub(super) const PADDING: usize = 16;

/// How many bytes at a time are searched for a space before a quote.
const LOOK_AHEAD: usize = 1 << 16;
/// The buffers start at these sizes, and double when they are full.
const INITIAL_FIELDS: usize = 64;
const INITIAL_BYTES: usize = 4_096;

/// Reads records from a text, starting at a record's first byte.
pub(super) struct Records<'a> {
    text: &'a str,
    delimiter: u8,
    reader: Reader,
    /// The start of the next record.
    pub(super) position: usize,
    /// The line breaks passed so far.
    pub(super) lines: usize,
    ends: Vec<usize>,
    /// The parser is given text up to this position, where spaces before a quote may need skipping.
    pause: usize,
}

/// The fields of some records, end to end and without their quotes.
#[derive(Default)]
pub(super) struct Fields {
    /// Only the part up to the last bound holds fields.
    pub(super) bytes: Vec<u8>,
    /// For each record, where each of its fields starts and then where its last one ends.
    pub(super) bounds: Vec<usize>,
}

/// A quoted field is never closed, so it would swallow the rows after it.
#[derive(Debug, PartialEq)]
pub(super) struct UnclosedQuote;

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8, position: usize) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        let ends = vec![0; INITIAL_FIELDS];
        Self { text, delimiter, reader, position, lines: 0, ends, pause: 0 }
    }

    /// Adds the next record to `fields`. An empty line is a record of one empty field.
    pub(super) fn read(&mut self, fields: &mut Fields) -> Result<(), UnclosedQuote> {
        let start = self.position;
        let first = fields.bounds.len();
        self.parse(fields);
        let raw =
            self.text.get(start..self.position).unwrap_or_default().trim_end_matches(['\r', '\n']);
        let inner_lines = memchr::memchr_iter(b'\n', raw.as_bytes()).count();
        if (inner_lines > 0 || self.position == self.text.len())
            && !fields.are_quoted_in(raw, first)
        {
            // Spreadsheets write tab-separated text without quoting, so there the quote is just
            // text.
            if self.delimiter != b'\t' {
                return Err(UnclosedQuote);
            }
            fields.bounds.truncate(first);
            self.position = start;
            self.pause = 0;
            self.reader = ReaderBuilder::new().delimiter(b'\t').quoting(false).build();
            self.parse(fields);
            self.reader = ReaderBuilder::new().delimiter(b'\t').build();
        } else {
            self.lines += inner_lines;
        }
        // The parser stops between the two bytes of a Windows line break, and before an empty line.
        if self.position == start || self.text.as_bytes()[..self.position].ends_with(b"\r") {
            self.position =
                past_line_break(self.text.as_bytes(), start.max(self.position.saturating_sub(1)));
        }
        self.lines += 1;
        Ok(())
    }

    fn parse(&mut self, fields: &mut Fields) {
        let start = self.position;
        let origin = fields.bounds.last().copied().unwrap_or(0);
        let mut written = origin;
        let mut ended = 0;
        let mut last_break = &b"\n"[..];
        let mut is_done =
            matches!(self.text.as_bytes().get(self.position), None | Some(b'\r' | b'\n'));
        while !is_done {
            if fields.bytes.len() <= written + PADDING {
                fields.bytes.resize(2 * written + INITIAL_BYTES, 0);
            }
            if self.ends.len() == ended {
                self.ends.resize(2 * ended, 0);
            }
            if self.position >= self.pause {
                let in_field = written - origin - self.ends[..ended].last().unwrap_or(&0);
                let follows_delimiter =
                    || self.text.as_bytes()[self.position - 1] == self.delimiter;
                if in_field == 0 && (self.position == start || follows_delimiter()) {
                    self.position += self.spaces_before_quoted_field();
                }
                self.pause = self.next_pause();
            }
            // One line break is added after the last byte. It ends the record, unless a quote is
            // still open.
            let rest = &self.text.as_bytes()[self.position..self.pause];
            let input = if rest.is_empty() { std::mem::take(&mut last_break) } else { rest };
            let capacity = fields.bytes.len() - PADDING;
            let (outcome, read, bytes, ends) = self.reader.read_record(
                input,
                &mut fields.bytes[written..capacity],
                &mut self.ends[ended..],
            );
            self.position += read.min(rest.len());
            written += bytes;
            ended += ends;
            is_done = matches!(outcome, ReadRecordResult::Record | ReadRecordResult::End);
        }
        fields.bounds.push(origin);
        fields.bounds.extend(
            self.ends[..ended].iter().map(|end| origin + end).chain((ended == 0).then_some(origin)),
        );
    }

    /// The number of spaces to skip before a quoted field. People type `1, "a, b"`, but the parser
    /// takes a quote after a space as text. The field must end on the same line, so that a stray
    /// quote cannot swallow rows.
    fn spaces_before_quoted_field(&self) -> usize {
        let rest = &self.text.as_bytes()[self.position..];
        let spaces = rest.iter().take_while(|&&byte| byte == b' ').count();
        let [b'"', inner @ ..] = &rest[spaces..] else { return 0 };
        let mut quotes = memchr::memchr3_iter(b'"', b'\r', b'\n', inner);
        while let Some(at) = quotes.next().filter(|&at| inner[at] == b'"') {
            if inner.get(at + 1) != Some(&b'"') {
                let next = inner[at + 1..].iter().find(|&&byte| byte != b' ');
                let ends_field =
                    next.is_none_or(|next| [self.delimiter, b'\r', b'\n'].contains(next));
                return if ends_field { spaces } else { 0 };
            }
            quotes.next();
        }
        0
    }

    /// The start of the next run of spaces before a quote. If the look-ahead holds none, a position
    /// at its end that does not split such a run.
    fn next_pause(&self) -> usize {
        let rest = &self.text.as_bytes()[self.position..];
        let end = (LOOK_AHEAD..rest.len()).find(|&at| rest[at - 1] != b' ').unwrap_or(rest.len());
        let begin = |at: usize| rest[..at].iter().rposition(|&byte| byte != b' ').map(|at| at + 1);
        self.position
            + memchr::memmem::find_iter(&rest[..end], b" \"").find_map(begin).unwrap_or(end)
    }
}

impl Fields {
    /// The field between two neighbouring bounds.
    #[inline]
    pub(super) fn get(&self, start: usize, end: usize) -> &str {
        trim(str::from_utf8(self.bytes.get(start..end).unwrap_or_default()).unwrap_or_default())
    }

    /// Whether every multi-line field, from the bound at index `first` on, is quoted in `raw`.
    fn are_quoted_in<'r>(&self, raw: &'r str, first: usize) -> bool {
        let fields = self.bounds[first..]
            .windows(2)
            .filter_map(|b| str::from_utf8(self.bytes.get(b[0]..b[1])?).ok());
        let past_field = |rest: &'r str, field: &str| {
            let opened = format!("\"{}", field.trim_end_matches(' ').replace('"', "\"\""));
            rest.split_once(&opened)?.1.trim_start_matches(' ').strip_prefix('"')
        };
        fields.filter(|field| field.contains(['\r', '\n'])).try_fold(raw, past_field).is_some()
    }
}

/// The position after the line break at `at`, or the end of the text.
pub(super) fn past_line_break(text: &[u8], at: usize) -> usize {
    if text.get(at..at + 2) == Some(b"\r\n") { at + 2 } else { text.len().min(at + 1) }
}
