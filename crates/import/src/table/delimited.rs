//! CSV and TSV: finds the delimiter and the header, then reads the body in parallel.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};

use rayon::prelude::*;

use super::{
    Table,
    cells::Piece,
    header::{self, HeaderLayout, Recogniser, Row},
    keyed::KeyedBuilder,
    records::{Fields, PADDING, Records, UnclosedQuote, past_line_break},
};
use crate::{Allowance, ImportError, OnProgress, decode, limits};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Stands for the delimiter of a one-column file. UTF-8 never contains this byte.
const NO_DELIMITER: u8 = 0xFF;
/// The minimum amount of text that one thread reads at a time.
const CHUNK_BYTES: usize = 2 << 20;
/// Each chunk has a dictionary per column, so a table wider than this gets larger chunks.
const COLUMNS_PER_CHUNK: usize = 512;
/// Cells are parsed in blocks of this many and then coded column by column, while the block is
/// still in the processor's cache.
const BLOCK_CELLS: usize = 16_384;
/// In a very wide table a block still has this many rows, so that switching columns stays cheap.
const MIN_BLOCK_ROWS: usize = 32;
/// With fewer rows, a short last row is too little evidence that the file was cut off.
const MIN_ROWS_TO_DETECT_TRUNCATION: usize = 3;

pub(super) fn read(
    bytes: &[u8],
    recognise: Recogniser,
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    read_in_chunks(&decode(bytes), recognise, CHUNK_BYTES, memory, progress)
}

fn read_in_chunks(
    text: &str,
    recognise: Recogniser,
    chunk_bytes: usize,
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    let TextLayout { delimiter, header, body, mut line } = TextLayout::find(text, recognise)?;
    let mut table = Table::new(header, memory)?;
    table.delimiter = Some(delimiter).filter(|&delimiter| delimiter != NO_DELIMITER);
    let reader =
        ChunkReader { text, delimiter, width: table.columns.len(), memory, rows: 0.into() };
    let span_bytes = chunk_bytes.max(reader.width * (chunk_bytes / COLUMNS_PER_CHUNK));
    let spans = spans(text.as_bytes(), body, span_bytes);
    let done = AtomicUsize::new(body);
    let read_span = |span: &Range<usize>| {
        let chunk = reader.read(span.clone());
        let done = done.fetch_add(span.len(), Ordering::Relaxed) + span.len();
        progress.inspect(|report| report(done as f64 / text.len() as f64));
        chunk
    };
    let chunks: Vec<_> = spans.par_iter().map(read_span).collect();

    let mut position = body;
    let mut last_is_short = false;
    for (span, chunk) in spans.into_iter().zip(chunks) {
        // A span that began inside a quoted cell is read again from the true start of a record.
        let chunk = if span.start == position { chunk } else { reader.read(position..span.end) };
        let chunk = chunk.map_err(|error| error.in_file(line))?;
        table.columns.iter_mut().zip(chunk.pieces).for_each(|(cells, piece)| cells.add(piece));
        table.lines.extend(chunk.lines.iter().map(|&within| within.saturating_add(line as u32)));
        table.empty_rows += chunk.empty_rows;
        table.short_rows += chunk.short_rows;
        last_is_short = chunk.last_is_short.unwrap_or(last_is_short);
        position = chunk.end;
        line += chunk.line_count;
    }
    let is_truncated = last_is_short
        && table.short_rows == 1
        && table.rows() >= MIN_ROWS_TO_DETECT_TRUNCATION
        && !text.ends_with(['\n', '\r']);
    if is_truncated {
        let problem = "the file ends in the middle of a row; was it saved in full?".to_owned();
        return Err(ImportError::Line { line: table.line(table.rows() - 1), problem });
    }
    Ok(table)
}

/// Splits the text after `start` into spans of about `size` bytes. Each ends at a line break, which
/// nearly always ends a record.
fn spans(text: &[u8], mut start: usize, size: usize) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    while start < text.len() {
        let from = text.len().min(start + size);
        let line_break = memchr::memchr2(b'\n', b'\r', &text[from..]);
        let end = line_break.map_or(text.len(), |at| past_line_break(text, from + at));
        spans.push(start..end);
        start = end;
    }
    spans
}

/// The delimiter and the header of a text file.
struct TextLayout {
    delimiter: u8,
    header: HeaderLayout,
    /// The byte offset of the first row under the header.
    body: usize,
    /// The line number of that row.
    line: usize,
}

/// How well a delimiter fits a file. Scores are compared field by field, and the highest wins.
#[derive(PartialEq, PartialOrd)]
struct DelimiterScore {
    splits_rows: bool,
    /// The share of rows that are as wide as the header, in tenths so that near ties are ties.
    fitting_tenths: usize,
    has_no_title: bool,
    width: usize,
}

impl DelimiterScore {
    fn of(header: &HeaderLayout, rows: &[Row]) -> Self {
        let width = header.rows[0].len();
        let rows = || rows.iter().filter(|row| !header::is_blank(row));
        let fitting = rows().filter(|row| row.len() == width).count();
        let splits_body = rows().count() == 0 || rows().any(|row| row.len() > 1);
        Self {
            splits_rows: width > 1 && splits_body,
            fitting_tenths: (fitting * 10).checked_div(rows().count()).unwrap_or(10),
            has_no_title: header.titles == 0,
            width,
        }
    }
}

impl TextLayout {
    /// Chooses the delimiter with which the most rows are as wide as their header.
    fn find(text: &str, recognise: Recogniser) -> Result<Self, ImportError> {
        let mut best: Option<(DelimiterScore, Self)> = None;
        for delimiter in DELIMITERS.into_iter().chain([NO_DELIMITER]) {
            let Some((layout, rows)) = Self::read(text, delimiter, recognise) else { continue };
            let score = DelimiterScore::of(&layout.header, &rows);
            let is_candidate = score.splits_rows || delimiter == NO_DELIMITER;
            if is_candidate && best.as_ref().is_none_or(|(highest, _)| score > *highest) {
                best = Some((score, layout));
            }
        }
        best.map(|(_, layout)| layout).ok_or(ImportError::NoTable)
    }

    /// Returns the layout for one delimiter, and the first rows under its header.
    fn read(text: &str, delimiter: u8, recognise: Recogniser) -> Option<(Self, Vec<Row>)> {
        let mut records = Records::new(text, delimiter, 0);
        let mut fields = Fields::default();
        let mut rows = Vec::<Row>::new();
        let mut ends = Vec::new();
        while rows.len() < header::SAMPLE_ROWS && records.position < text.len() {
            fields.bounds.clear();
            if records.read(&mut fields).is_err() {
                break;
            }
            let bounds = fields.bounds.windows(2).take(limits::COLUMNS + 1);
            let row: Row = bounds.map(|b| fields.get(b[0], b[1]).to_owned()).collect();
            // Excel lets a first line such as `sep=;` name the delimiter.
            let is_hint =
                rows.is_empty() && row[0].starts_with("sep=") && row[0].len() <= "sep=;".len();
            let follows_text = rows.last().is_some_and(|last| !header::is_blank(last));
            if !is_hint && (follows_text || !header::is_blank(&row)) {
                rows.push(row);
                ends.push((records.position, records.lines + 1));
            }
        }
        let header = HeaderLayout::find(&rows, recognise)?;
        let (body, line) = ends[header.end - 1];
        let below = rows.split_off(header.end);
        Some((Self { delimiter, header, body, line }, below))
    }
}

struct ChunkReader<'a> {
    text: &'a str,
    delimiter: u8,
    width: usize,
    memory: Allowance,
    /// The rows read by all threads, so that reading stops at a limit before the memory is used.
    rows: AtomicUsize,
}

/// The records that start within one span.
#[derive(Default)]
struct Chunk {
    pieces: Vec<Piece>,
    /// Each row's line, relative to the chunk's first line.
    lines: Vec<u32>,
    line_count: usize,
    end: usize,
    empty_rows: usize,
    short_rows: usize,
    last_is_short: Option<bool>,
}

/// An error whose line, if it has one, is relative to the chunk's first line.
struct ChunkError(ImportError);

impl ChunkError {
    fn at(line: usize, problem: String) -> Self {
        Self(ImportError::Line { line, problem })
    }

    /// The error with its line in the file, given the chunk's `first` line.
    fn in_file(self, first: usize) -> ImportError {
        match self.0 {
            ImportError::Line { line, problem } => {
                ImportError::Line { line: first + line, problem }
            }
            other => other,
        }
    }
}

impl ChunkReader<'_> {
    fn read(&self, span: Range<usize>) -> Result<Chunk, ChunkError> {
        let mut records = Records::new(self.text, self.delimiter, span.start);
        let mut chunk = Chunk::default();
        let mut columns: Vec<_> = (0..self.width).map(|_| KeyedBuilder::new()).collect();
        let mut fields = Fields::default();
        let mut codes = Vec::new();
        let stride = self.width + 1;
        let block_bounds = BLOCK_CELLS.max(MIN_BLOCK_ROWS * stride);
        while records.position < span.end {
            fields.bounds.clear();
            while records.position < span.end && fields.bounds.len() < block_bounds {
                self.row(&mut records, &mut fields, &mut chunk)?;
            }
            let rows = self.rows.fetch_add(fields.bounds.len() / stride, Ordering::Relaxed);
            Table::check_size(rows, self.width, self.memory).map_err(ChunkError)?;
            for (index, column) in columns.iter_mut().enumerate() {
                codes.clear();
                let rows = fields.bounds.chunks_exact(stride);
                codes.extend(rows.map(|row| code_of(column, &fields, row[index], row[index + 1])));
                column.builder.push_codes(&codes);
            }
        }
        chunk.pieces = columns.into_iter().map(|column| column.builder.finish()).collect();
        Ok(Chunk { line_count: records.lines, end: records.position, ..chunk })
    }

    /// Reads one row, padded or cut to the table's width. An empty row adds no fields.
    fn row(
        &self,
        records: &mut Records<'_>,
        fields: &mut Fields,
        chunk: &mut Chunk,
    ) -> Result<(), ChunkError> {
        let first = fields.bounds.len();
        let line = records.lines;
        let start = records.position;
        records.read(fields).map_err(|UnclosedQuote| {
            ChunkError::at(
                line,
                "a quote opens here and never closes; double a quote that is part of the text, or save the file in full".into(),
            )
        })?;
        let row = &fields.bounds[first..];
        let is_blank = |b: &[usize]| b.windows(2).all(|b| fields.get(b[0], b[1]).is_empty());
        let starts_with_text = self.text.as_bytes()[start].is_ascii_alphanumeric();
        if !starts_with_text && is_blank(row) {
            fields.bounds.truncate(first);
            chunk.empty_rows += 1;
            return Ok(());
        }
        let found = row.len() - 1;
        let width = self.width;
        if found > width && !is_blank(&row[width..]) {
            let problem = format!(
                "the row has {found} cells under {width} headers; a cell that holds the separator needs quotes"
            );
            return Err(ChunkError::at(line, problem));
        }
        if records.position - start > limits::CELL_BYTES {
            let longest = row.windows(2).map(|b| b[1] - b[0]).max().unwrap_or(0);
            Table::check_cell(longest).map_err(|error| ChunkError::at(line, error.to_string()))?;
        }
        chunk.short_rows += usize::from(found < width);
        chunk.last_is_short = Some(found < width);
        chunk.lines.push(line as u32);
        let end = row[found];
        fields.bounds.resize(first + width + 1, end);
        Ok(())
    }
}

/// For each length up to 16, a mask that keeps that many bytes.
const MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut length = 1;
    while length <= 16 {
        masks[length] = u128::MAX >> (128 - 8 * length);
        length += 1;
    }
    masks
};

/// The dictionary code of a field. Most fields are short enough to be their own cache key.
#[inline(always)]
fn code_of(column: &mut KeyedBuilder, fields: &Fields, start: usize, end: usize) -> u32 {
    let text = move || fields.get(start, end);
    let bytes = fields.bytes.get(start..).and_then(<[u8]>::first_chunk::<PADDING>);
    match (bytes, MASKS.get(end - start)) {
        (Some(bytes), Some(mask)) => column.code(u128::from_le_bytes(*bytes) & mask, text),
        _ => column.look_up(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_plain(text: &str, chunk_bytes: usize) -> Result<Table, ImportError> {
        read_in_chunks(text, |_| None, chunk_bytes, Allowance::default(), None)
    }

    fn rows_of(table: &Table) -> Vec<Vec<&str>> {
        (0..table.rows()).map(|row| table.columns.iter().map(|c| c.get(row)).collect()).collect()
    }

    #[test]
    fn what_the_csv_crate_writes_is_read_back_at_every_chunk_size() {
        let mut random = fastrand::Rng::with_seed(5);
        let atoms = ["a", "é", "10", "\"", ",", ";", "\n", "\r\n", " ", "a long stretch of text"];
        for case in 0..300 {
            let mut cell = || -> String {
                (0..random.usize(..5)).map(|_| atoms[random.usize(..atoms.len())]).collect()
            };
            let rows: Vec<_> = (0..case % 40).map(|i| [i.to_string(), cell(), cell()]).collect();
            let mut writer = csv::WriterBuilder::new()
                .delimiter(DELIMITERS[case % 3])
                .quote_style([csv::QuoteStyle::Always, csv::QuoteStyle::Necessary][case % 2])
                .terminator([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][case / 2 % 2])
                .from_writer(Vec::new());
            writer.write_record(["n", "x", "y"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let expected: Vec<Vec<&str>> =
                rows.iter().map(|row| row.iter().map(|cell| cell.trim()).collect()).collect();
            let whole = read_plain(&text, usize::MAX >> 16).unwrap();
            let chunked = read_plain(&text, 1 + case % 50).unwrap();
            assert_eq!(rows_of(&whole), expected, "{text:?}");
            assert_eq!(rows_of(&chunked), expected, "{text:?}");
            assert_eq!(chunked.lines, whole.lines);
        }
    }

    #[test]
    fn spaces_before_a_quoted_cell_are_padding() {
        let cases = [
            (r#"1, "a, b", "c""#, ["1", "a, b", "c"]),
            ("  \"1,5\" ,  \"two parts, \"\"too\"\"\" , x", ["1,5", "two parts, \"too\"", "x"]),
            (r#"1, "new" desk, 5" nail"#, ["1", r#""new" desk"#, r#"5" nail"#]),
            (r#"1,"a, ""b""", """#, ["1", r#"a, "b""#, ""]),
        ];
        // There are enough rows for the look-ahead to end at every position within a row.
        let rows = || cases.iter().cycle().take(12_000);
        let text: String = rows().map(|(line, _)| format!("{line}\r\n")).collect();
        for chunk_bytes in [1_000, CHUNK_BYTES] {
            let text = format!("n, \"x, y\", z\r\n{text}");
            let table = read_plain(&text, chunk_bytes).unwrap();
            assert_eq!(table.header, [["n", "x, y", "z"]]);
            assert_eq!(rows_of(&table), Vec::from_iter(rows().map(|(_, cells)| cells)));
        }
    }

    #[test]
    fn a_stray_quote_never_swallows_the_rows_after_it() {
        let table = read_plain("size,note\n5\" nail,fine\n7,\"short\" \n", 4).unwrap();
        assert_eq!(rows_of(&table), [["5\" nail", "fine"], ["7", "short"]]);
        let tabbed = read_plain("size\tnote\n5\t\"open\n7\t\"shut\"\n", 4).unwrap();
        assert_eq!(rows_of(&tabbed), [["5", "\"open"], ["7", "shut"]]);
        for text in ["size,note\n4,a\n5,\"open\n7,\"shut\"\n", "size,note\n4,a\n5,\"open\n7,shut\n"]
        {
            let refusal = read_plain(text, 4).err().unwrap().to_string();
            assert!(refusal.contains("line 3") && refusal.contains("never closes"), "{refusal}");
        }
    }
}
