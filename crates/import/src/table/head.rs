//! Tells the header from the title above it and the answers below it.

use foldhash::HashSet;

use crate::{Format, platform};

/// How many rows are looked at.
pub(super) const ROWS: usize = 48;
/// How many of them may lie above the header.
const TITLE_ROWS: usize = 16;

/// The trimmed cells of one row.
pub(crate) type Row = Vec<String>;

/// The header of a table.
#[derive(Debug)]
pub(super) struct Head {
    pub(super) format: Format,
    /// One to three rows.
    pub(super) rows: Vec<Row>,
    /// The empty columns to their left.
    pub(super) margin: usize,
    /// The rows of text above them.
    pub(super) titles: usize,
    /// The index of the first row below them.
    pub(super) end: usize,
}

impl Head {
    /// Finds the header among a table's first rows, of which the first is not blank.
    pub(super) fn find(rows: &[Row]) -> Option<Self> {
        let indent = |row: &Row| row.iter().position(|cell| !cell.is_empty());
        let margin = rows.iter().filter_map(indent).min()?;
        let rows: Vec<Row> =
            rows.iter().map(|row| row.get(margin..).unwrap_or_default().to_vec()).collect();
        let filled: Vec<usize> = (0..rows.len()).filter(|&row| !is_blank(&rows[row])).collect();
        let solid: Vec<&Row> = filled.iter().map(|&row| &rows[row]).collect();
        let first = plain_start(&solid, &filled);
        // A platform's header may be too sparse to pass for a plain one, so any row can be it.
        let is_whole = first == 0 && covers(solid[0], &solid[1..]);
        let starts = 0..if is_whole { 1 } else { solid.len().min(TITLE_ROWS) };
        let recognised = starts.into_iter().find_map(|start| {
            platform::recognise(&solid[start..]).map(|(format, count)| (start, format, count))
        });
        let (titles, format, count) = recognised.unwrap_or_else(|| {
            (first, Format::Plain, if is_subheader(&solid[first + 1..]) { 2 } else { 1 })
        });
        let header = solid
            .get(titles..titles + count)?
            .iter()
            .map(|row| [&vec![String::new(); margin], &row[..]].concat())
            .collect();
        Some(Self { format, rows: header, margin, titles, end: filled[titles + count - 1] + 1 })
    }
}

pub(super) fn is_blank(row: &Row) -> bool {
    row.iter().all(String::is_empty)
}

/// The first row that names every column, if only lesser rows lie above it.
fn plain_start(rows: &[&Row], places: &[usize]) -> usize {
    let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
    if rows.iter().all(|row| filled(row) == 1) {
        // In a single column only an empty row sets a title apart.
        let is_title = |start: &usize| {
            let are_details =
                rows[1..*start].iter().all(|row| row.concat().contains([':', ',', ';', '\t']));
            are_details
                && rows.len() > start + 2
                && reads_as_header(&rows[*start..])
                && !reads_as_header(&rows[start + 1..])
        };
        return (1..rows.len().min(TITLE_ROWS))
            .find(|&start| places[start] > start)
            .filter(is_title)
            .unwrap_or(0);
    }
    if filled(rows[0]) > 1 && covers(rows[0], &rows[1..]) {
        return 0;
    }
    let is_header = |&start: &usize| {
        let is_fullest = rows[..start].iter().all(|above| filled(above) < filled(rows[start]));
        is_fullest && covers(rows[start], &rows[start + 1..]) && reads_as_header(&rows[start..])
    };
    let is_narrow = |start: usize| rows[..start].iter().all(|above| filled(above) <= 2);
    let is_set_apart = |start: usize| places[start] > places[start - 1] + 1;
    (1..rows.len().min(TITLE_ROWS))
        .filter(|&start| start == 1 || is_narrow(start) || is_set_apart(start))
        .find(is_header)
        .unwrap_or(0)
}

/// Whether `header` names each column that is used below. R and pandas leave the first unnamed.
fn covers(header: &Row, below: &[&Row]) -> bool {
    let is_named = |column: usize| header.get(column).is_some_and(|name| !name.is_empty());
    let fits =
        |row: &&&Row| (1..row.len()).all(|column| row[column].is_empty() || is_named(column));
    // One broken row must not turn a header into a title.
    below.iter().filter(fits).count() * 10 >= below.len() * 8
}

/// Whether the first row holds names: not numbers, and not what the rows below it say too.
fn reads_as_header(rows: &[&Row]) -> bool {
    let Some((header, below)) = rows.split_first() else { return false };
    let names = || header.iter().enumerate().filter(|(_, name)| !name.is_empty());
    let recurs = |(column, name)| below.iter().any(|row| row.get(column) == Some(name));
    let distinct: HashSet<&String> = names().map(|(_, name)| name).collect();
    !below.is_empty()
        && names().filter(|(_, name)| is_numeric(name)).count() * 4 < names().count()
        && distinct.len() * 2 > names().count()
        && !names().any(recurs)
}

/// Whether the first row holds question texts or units: words above every column of numbers.
fn is_subheader(rows: &[&Row]) -> bool {
    let Some((first, below)) = rows.split_first() else { return false };
    let holds_numbers = |&column: &usize| {
        let cells = below.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        cells.clone().count() >= 3 && cells.into_iter().all(|cell| is_numeric(cell))
    };
    let above = (0..first.len()).filter(holds_numbers).map(|column| &first[column]);
    let worded = above.filter(|cell| !cell.is_empty() && !crate::spelling::is_non_answer(cell));
    let recurs = |(column, cell): (usize, &String)| {
        !cell.is_empty() && below.iter().any(|row| row.get(column) == Some(cell))
    };
    worded.count() >= 2
        && !first.iter().any(|cell| is_numeric(cell))
        && !first.iter().enumerate().any(recurs)
}

/// Whether a cell is a number, a date or a time.
pub(super) fn is_numeric(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
        && cell.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,:/ TZ%".contains(&byte))
}
