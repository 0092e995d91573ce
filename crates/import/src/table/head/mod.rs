//! Tells the header from the title above it and the answers below it.

mod one_column;
mod second_row;

use foldhash::HashSet;

use crate::{Format, platform};

/// How many rows are looked at.
pub(super) const ROWS: usize = 48;
/// How many of them may lie above the header.
const TITLE_ROWS: usize = 16;

/// The trimmed cells of one row.
pub(crate) type Row = Vec<String>;

/// The header of a table.
#[derive(Debug, Default)]
pub(super) struct Head {
    pub(super) format: Format,
    /// One to three rows.
    pub(super) rows: Vec<Row>,
    /// The empty columns to their left.
    pub(super) margin: usize,
    /// The rows of text above them.
    pub(super) titles: usize,
    /// Whether a row of units lies under them.
    pub(super) has_units: bool,
    /// Whether the header of a single column may as well be a title.
    pub(super) is_doubtful: bool,
    /// The index of the first row of responses.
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
        let is_one_column = solid.iter().all(|row| width_of(row) == 1);
        let first = if is_one_column {
            one_column::start(&solid, &filled)
        } else {
            plain_start(&solid, &filled)
        };
        // A platform's header may be too sparse to pass for a plain one, so any row can be it.
        let is_whole = first == 0 && covers(solid[0], &solid[1..]);
        let starts = 0..if is_whole { 1 } else { solid.len().min(TITLE_ROWS) };
        let recognised = starts.into_iter().find_map(|start| {
            platform::recognise(&solid[start..]).map(|(format, count)| (start, format, count))
        });
        let has_units = recognised.is_none() && second_row::holds_units(&solid[first + 1..]);
        let (titles, format, count) = recognised.unwrap_or_else(|| {
            if has_units {
                let without = [&solid[first..=first], &solid[first + 2..]].concat();
                let known = platform::recognise(&without).filter(|&(_, count)| count == 1);
                (first, known.map_or(Format::Plain, |(format, _)| format), 1)
            } else {
                (
                    first,
                    Format::Plain,
                    1 + usize::from(second_row::holds_texts(&solid[first + 1..])),
                )
            }
        });
        let header = solid
            .get(titles..titles + count)?
            .iter()
            .map(|row| [&vec![String::new(); margin], &row[..]].concat())
            .collect();
        let is_doubtful = is_one_column
            && !has_units
            && one_column::may_be_title(&solid[titles..], &filled[titles..]);
        let end = filled[titles + count + usize::from(has_units) - 1] + 1;
        Some(Self { format, rows: header, margin, titles, has_units, is_doubtful, end })
    }
}

/// How many cells of a row are filled.
fn width_of(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

pub(super) fn is_blank(row: &Row) -> bool {
    row.iter().all(String::is_empty)
}

/// The first row that names every column, if only lesser rows lie above it.
fn plain_start(rows: &[&Row], places: &[usize]) -> usize {
    if width_of(rows[0]) > 1 && covers(rows[0], &rows[1..]) {
        return 0;
    }
    let is_header = |&start: &usize| {
        let is_fullest = rows[..start].iter().all(|above| width_of(above) < width_of(rows[start]));
        is_fullest && covers(rows[start], &rows[start + 1..]) && reads_as_header(&rows[start..])
    };
    let is_narrow = |start: usize| rows[..start].iter().all(|above| width_of(above) <= 2);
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

/// Whether a cell is a number, a date or a time.
pub(super) fn is_numeric(cell: &str) -> bool {
    cell.bytes().any(|byte| byte.is_ascii_digit())
        && cell.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,:/ TZ%".contains(&byte))
}
