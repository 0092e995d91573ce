//! CSV and TSV: finds the delimiter and the header, then reads the body in parallel.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
};

use rayon::prelude::*;

use super::{
    Table,
    cells::Piece,
    head::{self, Head, Row},
    keyed::KeyedBuilder,
    records::{Fields, PADDING, Records, UnclosedQuote, past_line_break},
};
use crate::{Allowance, ImportError, OnProgress, decode, limits};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// UTF-8 never holds this byte, so it stands for the delimiter of a file with one column.
const NO_DELIMITER: u8 = 0xFF;
/// The least text that one thread reads at a time.
const CHUNK_BYTES: usize = 2 << 20;
/// Cells that are found before they are looked up, column by column. They stay in the cache.
const BLOCK_CELLS: usize = 16_384;

pub(super) fn read(
    bytes: &[u8],
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    read_in_chunks(&decode(bytes), CHUNK_BYTES, memory, progress)
}

fn read_in_chunks(
    text: &str,
    chunk_bytes: usize,
    memory: Allowance,
    progress: Option<OnProgress<'_>>,
) -> Result<Table, ImportError> {
    let Opening { delimiter, head, body, line } = Opening::find(text)?;
    let mut table = Table::new(head, memory)?;
    table.delimiter = Some(delimiter).filter(|&delimiter| delimiter != NO_DELIMITER);
    let reader =
        ChunkReader { text, delimiter, width: table.columns.len(), memory, rows: 0.into() };
    let spans = spans(text.as_bytes(), body, chunk_bytes.max(reader.width * (chunk_bytes >> 9)));
    let done = AtomicUsize::new(body);
    let guess = |span: &Range<usize>| {
        let chunk = reader.read(span.clone());
        let done = done.fetch_add(span.len(), Ordering::Relaxed) + span.len();
        progress.inspect(|report| report(done as f64 / text.len() as f64));
        chunk
    };
    let chunks: Vec<_> = spans.par_iter().map(guess).collect();

    let (mut position, mut line, mut last_is_short) = (body, line, false);
    for (span, chunk) in spans.into_iter().zip(chunks) {
        // A span that began inside a quoted cell is read again from the true start of a record.
        let chunk = if span.start == position { chunk } else { reader.read(position..span.end) };
        let chunk = chunk.map_err(|fault| fault.after(line))?;
        table.columns.iter_mut().zip(chunk.pieces).for_each(|(cells, piece)| cells.add(piece));
        table.lines.extend(chunk.lines.iter().map(|&within| within.saturating_add(line as u32)));
        table.empty_rows += chunk.empty_rows;
        table.short_rows += chunk.short_rows;
        last_is_short = chunk.last_is_short.unwrap_or(last_is_short);
        (position, line) = (chunk.end, line + chunk.line_count);
    }
    if last_is_short && table.short_rows == 1 && table.rows() > 2 && !text.ends_with(['\n', '\r']) {
        let problem = "the file ends in the middle of a row; was it saved in full?".to_owned();
        return Err(ImportError::Line { line: table.line(table.rows() - 1), problem });
    }
    Ok(table)
}

/// Cuts the text from `start` on at line breaks, which nearly always end a record.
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

/// The top of the file, as one delimiter reads it.
struct Opening {
    delimiter: u8,
    head: Head,
    /// Where the first row under the header starts, and its line.
    body: usize,
    line: usize,
}

impl Opening {
    /// Takes the delimiter under which most rows are as wide as their header.
    fn find(text: &str) -> Result<Self, ImportError> {
        let mut best: Option<((bool, usize, bool, usize), Self)> = None;
        for delimiter in DELIMITERS.into_iter().chain([NO_DELIMITER]) {
            let Some((opening, rows)) = Self::read(text, delimiter) else { continue };
            let width = opening.head.rows[0].len();
            let rows = || rows.iter().filter(|row| !head::is_blank(row));
            let fitting = rows().filter(|row| row.len() == width).count();
            let is_split = rows().count() == 0 || rows().any(|row| row.len() > 1);
            let tenths = (fitting * 10).checked_div(rows().count()).unwrap_or(10);
            let score = (width > 1 && is_split, tenths, opening.head.titles == 0, width);
            let is_candidate = score.0 || delimiter == NO_DELIMITER;
            if is_candidate && best.as_ref().is_none_or(|(highest, _)| score > *highest) {
                best = Some((score, opening));
            }
        }
        best.map(|(_, opening)| opening).ok_or(ImportError::NoTable)
    }

    /// Also gives the first rows under the header.
    fn read(text: &str, delimiter: u8) -> Option<(Self, Vec<Row>)> {
        let mut records = Records::new(text, delimiter, 0);
        let (mut rows, mut ends, mut fields) = (Vec::<Row>::new(), Vec::new(), Fields::default());
        while rows.len() < head::ROWS && records.position < text.len() {
            fields.bounds.clear();
            if records.read(&mut fields).is_err() {
                break;
            }
            let bounds = fields.bounds.windows(2).take(limits::COLUMNS + 1);
            let row: Row = bounds.map(|b| fields.get(b[0], b[1]).to_owned()).collect();
            let is_hint = rows.is_empty() && row[0].starts_with("sep=") && row[0].len() <= 5;
            let follows_text = rows.last().is_some_and(|last| !head::is_blank(last));
            if !is_hint && (follows_text || !head::is_blank(&row)) {
                rows.push(row);
                ends.push((records.position, records.lines + 1));
            }
        }
        let head = Head::find(&rows)?;
        let (body, line) = ends[head.end - 1];
        let below = rows.split_off(head.end);
        Some((Self { delimiter, head, body, line }, below))
    }
}

struct ChunkReader<'a> {
    text: &'a str,
    delimiter: u8,
    width: usize,
    memory: Allowance,
    /// Rows read by all threads, to stop at the limit before the memory is taken.
    rows: AtomicUsize,
}

/// The records that start within one span.
#[derive(Default)]
struct Chunk {
    pieces: Vec<Piece>,
    /// Each row's line, counted from the chunk's first.
    lines: Vec<u32>,
    line_count: usize,
    end: usize,
    empty_rows: usize,
    short_rows: usize,
    last_is_short: Option<bool>,
}

/// A fault whose line, if it has one, is counted from the chunk's first.
struct Fault(ImportError);

impl Fault {
    fn at(line: usize, problem: String) -> Self {
        Self(ImportError::Line { line, problem })
    }

    fn after(self, first: usize) -> ImportError {
        match self.0 {
            ImportError::Line { line, problem } => {
                ImportError::Line { line: first + line, problem }
            }
            other => other,
        }
    }
}

impl ChunkReader<'_> {
    fn read(&self, span: Range<usize>) -> Result<Chunk, Fault> {
        let mut records = Records::new(self.text, self.delimiter, span.start);
        let mut chunk = Chunk::default();
        let mut columns: Vec<_> = (0..self.width).map(|_| KeyedBuilder::new()).collect();
        let (mut fields, mut codes) = (Fields::default(), Vec::new());
        let stride = self.width + 1;
        while records.position < span.end {
            fields.bounds.clear();
            while records.position < span.end && fields.bounds.len() < BLOCK_CELLS.max(32 * stride)
            {
                self.row(&mut records, &mut fields, &mut chunk)?;
            }
            let rows = self.rows.fetch_add(fields.bounds.len() / stride, Ordering::Relaxed);
            Table::check_size(rows, self.width, self.memory).map_err(Fault)?;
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

    /// Adds the bounds of exactly as many fields as the table is wide, or none for an empty row.
    fn row(
        &self,
        records: &mut Records<'_>,
        fields: &mut Fields,
        chunk: &mut Chunk,
    ) -> Result<(), Fault> {
        let (first, line, start) = (fields.bounds.len(), records.lines, records.position);
        records.read(fields).map_err(|UnclosedQuote| {
            Fault::at(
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
        let (found, width) = (row.len() - 1, self.width);
        if found > width && !is_blank(&row[width..]) {
            let problem = format!(
                "the row has {found} cells under {width} headers; a cell that holds the separator needs quotes"
            );
            return Err(Fault::at(line, problem));
        }
        if records.position - start > limits::CELL_BYTES {
            let longest = row.windows(2).map(|b| b[1] - b[0]).max().unwrap_or(0);
            Table::check_cell(longest).map_err(|error| Fault::at(line, error.to_string()))?;
        }
        chunk.short_rows += usize::from(found < width);
        chunk.last_is_short = Some(found < width);
        chunk.lines.push(line as u32);
        let end = row[found];
        fields.bounds.resize(first + width + 1, end);
        Ok(())
    }
}

/// For each length up to 16, the bits that so many bytes take.
const MASKS: [u128; 17] = {
    let mut masks = [0; 17];
    let mut length = 1;
    while length <= 16 {
        masks[length] = u128::MAX >> (128 - 8 * length);
        length += 1;
    }
    masks
};

/// Most fields are so short that their bytes are their own key.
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
            let whole =
                read_in_chunks(&text, usize::MAX >> 16, Allowance::default(), None).unwrap();
            let chunked = read_in_chunks(&text, 1 + case % 50, Allowance::default(), None).unwrap();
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
        // Enough rows for the search to stop and go on at every kind of place.
        let rows = || cases.iter().cycle().take(12_000);
        let text: String = rows().map(|(line, _)| format!("{line}\r\n")).collect();
        for chunk_bytes in [1_000, CHUNK_BYTES] {
            let text = format!("n, \"x, y\", z\r\n{text}");
            let table = read_in_chunks(&text, chunk_bytes, Allowance::default(), None).unwrap();
            assert_eq!(table.header, [["n", "x, y", "z"]]);
            assert_eq!(rows_of(&table), Vec::from_iter(rows().map(|(_, cells)| cells)));
        }
    }

    #[test]
    fn a_stray_quote_never_swallows_the_rows_after_it() {
        let table = read_in_chunks(
            "size,note\n5\" nail,fine\n7,\"short\" \n",
            4,
            Allowance::default(),
            None,
        )
        .unwrap();
        assert_eq!(rows_of(&table), [["5\" nail", "fine"], ["7", "short"]]);
        let tabbed =
            read_in_chunks("size\tnote\n5\t\"open\n7\t\"shut\"\n", 4, Allowance::default(), None)
                .unwrap();
        assert_eq!(rows_of(&tabbed), [["5", "\"open"], ["7", "shut"]]);
        for text in ["size,note\n4,a\n5,\"open\n7,\"shut\"\n", "size,note\n4,a\n5,\"open\n7,shut\n"]
        {
            let refusal =
                read_in_chunks(text, 4, Allowance::default(), None).err().unwrap().to_string();
            assert!(refusal.contains("line 3") && refusal.contains("never closes"), "{refusal}");
        }
    }
}
