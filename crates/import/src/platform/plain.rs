//! A table from no known platform: the plain response file, and the conventions of hand-made files.

use super::{
    ColumnRole, EntryMode, Heading, Title, forms::TIMESTAMP, identifiers, joins::join_columns,
    kobo, repeated_rows, space_joined,
};
use crate::{
    spelling::{NO, Vocabulary, YES, dates::Stamp, is_placeholder, numbers, words},
    table::{Cells, Table},
};

/// How many values of a column are checked to confirm the role that its header suggests.
const SAMPLE_VALUES: usize = 64;
/// How many rows are checked for counting up.
const SAMPLE_ROWS: usize = 100;
/// Fewer numbers than this may differ, or rise, by chance.
const MIN_SERIAL_ROWS: usize = 20;
/// Serial numbers rise by less than this on average, even if rows were removed.
const MAX_SERIAL_STEP: u64 = 5;
/// The longest name that is recognised as an id by its ending, such as "rid" or "hhid". Longer
/// words end that way by chance.
const MAX_ID_NAME_BYTES: usize = 4;
/// In a longer header, a word such as "did" is no name.
const MAX_ID_NAME_WORDS: usize = 4;
/// A column of ids with more repeats than this identifies people rather than responses.
const MAX_REPEATED_IDS_PERCENT: usize = 5;
/// Under the vague header "Status", only a word longer than "false" says who finished.
const MIN_STATUS_BYTES: usize = 6;

static IDS: Vocabulary = Vocabulary::new(
    "id, response id, responseid, respondent id, respondentid, respid, resp id, submission id,
     record id, caseid, case id",
);

static STARTS: Vocabulary = Vocabulary::new(
    "start, started, started at, start date, startdate, start time, starttime, time started,
     date started, start date utc",
);

static ENDS: Vocabulary = Vocabulary::new(
    "end, end date, enddate, end time, endtime, submitted, submitted at, submit date, submitdate,
     submit date utc, date submitted, submission time, submission date, completed at,
     completion time, created at, timestamp, time stamp",
);

static COMPLETIONS: Vocabulary =
    Vocabulary::new("status, response status, response type, finished, completed, complete");

/// The statuses of a response that did not reach the end.
pub(crate) static UNFINISHED: Vocabulary =
    Vocabulary::new("0, partial, incomplete, in progress, abandoned, started");

/// The statuses of a response that reached the end or was screened out.
pub(crate) static FINISHED: Vocabulary =
    Vocabulary::new("1, complete, completed, finished, submitted, disqualified, screened out");

pub(super) fn headings(table: &Table) -> Vec<Heading> {
    let mut headings: Vec<Heading> =
        table.header[0].iter().map(|name| Heading::new(name)).collect();
    for (heading, text) in headings.iter_mut().zip(table.header.get(1).into_iter().flatten()) {
        if text.len() > heading.name.len() {
            heading.title = Title::coded(&heading.name, text);
        }
    }
    kobo::assign_roles(&mut headings);
    assign_roles(&mut headings, table);
    join_columns(&mut headings, table);
    for (heading, cells) in headings.iter_mut().zip(&table.columns) {
        if heading.role == ColumnRole::Answer
            && heading.entry == EntryMode::Unknown
            && space_joined::holds_codes(cells)
            // A space also groups thousands, as in "1 500".
            && !cells.values().take(SAMPLE_VALUES).all(|cell| numbers::parse(cell).is_some())
            && !identifiers::is_identifying(heading, cells)
        {
            heading.block = None;
            space_joined::list_options(heading, cells);
        }
    }
    headings
}

/// Gives each column the role that its name and cells suggest, unless another column has that role.
pub(super) fn assign_roles(headings: &mut [Heading], table: &Table) {
    for heading in headings.iter_mut().filter(|heading| heading.role == ColumnRole::Answer) {
        heading.role = reserved_role(&heading.name);
    }
    let mut taken: Vec<ColumnRole> = headings
        .iter()
        .map(|heading| heading.role)
        .filter(|&role| role != ColumnRole::Answer)
        .collect();
    for (column, heading) in headings.iter_mut().enumerate() {
        if heading.role == ColumnRole::Answer {
            heading.role = match likely_role(&heading.name, column, table) {
                ColumnRole::Answer => continue,
                ColumnRole::Id if taken.contains(&ColumnRole::Id) => ColumnRole::Identifier,
                ColumnRole::Identifier => ColumnRole::Identifier,
                role if taken.contains(&role) => ColumnRole::Metadata,
                role => role,
            };
            taken.push(heading.role);
        }
    }
}

/// The role of a column name that the plain response file or KoBo reserves.
pub(super) fn reserved_role(name: &str) -> ColumnRole {
    // R puts an X before a name that starts with an underscore.
    let name = name.strip_prefix('X').filter(|rest| rest.starts_with('_')).unwrap_or(name);
    match name.to_ascii_lowercase().as_str() {
        "_id" => ColumnRole::Id,
        "_started_at" => ColumnRole::Started,
        "_submitted_at" | "_submission_time" => ColumnRole::Submitted,
        "_completed" => ColumnRole::Completed,
        "_last_seen" => ColumnRole::LastSeen,
        // It follows from the answers and the routing.
        "_screened_out" => ColumnRole::Metadata,
        "_uuid" | "_submitted_by" => ColumnRole::Identifier,
        "_status" | "_validation_status" | "_index" | "_notes" | "_tags" | "__version__" => {
            ColumnRole::Metadata
        }
        _ => ColumnRole::Answer,
    }
}

fn likely_role(name: &str, column: usize, table: &Table) -> ColumnRole {
    let name = words(name);
    let cells = &table.columns[column];
    let sample = || cells.values().filter(|cell| !is_placeholder(cell)).take(SAMPLE_VALUES);
    let all = |test: fn(&str) -> bool| sample().next().is_some() && sample().all(test);
    let holds_times = || all(|cell| Stamp::parse_or_count(cell).is_some());
    let is_unnamed = ["", "x", "unnamed 0", "index", "row"].contains(&name.as_str());
    let is_status =
        |cell: &str| [&FINISHED, &UNFINISHED, &YES, &NO].iter().any(|list| list.matches(cell));
    if IDS.matches_words(&name) {
        let is_unique =
            repeated_rows(cells).count() * 100 <= cells.rows() * MAX_REPEATED_IDS_PERCENT;
        if is_unique { ColumnRole::Id } else { ColumnRole::Identifier }
    } else if STARTS.matches_words(&name) && holds_times() {
        ColumnRole::Started
    } else if (ENDS.matches_words(&name) || TIMESTAMP.matches_words(&name)) && holds_times() {
        ColumnRole::Submitted
    } else if COMPLETIONS.matches_words(&name)
        && all(is_status)
        && (name != "status" || all(|cell| cell.len() >= MIN_STATUS_BYTES))
    {
        ColumnRole::Completed
    } else if name == "last seen"
        && sample().all(|cell| table.header[0].iter().any(|header| words(header) == words(cell)))
    {
        ColumnRole::LastSeen
    } else if column == 0 && is_unnamed && holds_row_numbers(&name, cells) {
        ColumnRole::Metadata
    } else if holds_serial_numbers(&name, cells) {
        ColumnRole::Identifier
    } else if column == 0 && all(|cell| Stamp::parse(cell).is_some_and(Stamp::has_time)) {
        ColumnRole::Submitted
    } else {
        ColumnRole::Answer
    }
}

/// Whether a column counts up from 0 or 1. Without a header, any whole numbers will do.
fn holds_row_numbers(name: &str, cells: &Cells) -> bool {
    let sample = || cells.iter().take(SAMPLE_ROWS);
    let counts_from =
        |first: usize| sample().zip(first..).all(|(cell, row)| cell.parse() == Ok(row));
    name.is_empty() && sample().all(|cell| cell.parse::<usize>().is_ok())
        || counts_from(0)
        || counts_from(1)
}

/// Whether every row has a distinct whole number, and either the numbers rise row by row or the
/// header calls them ids. Real answers from many people never look like that.
fn holds_serial_numbers(name: &str, cells: &Cells) -> bool {
    let numbers = cells.iter().take(SAMPLE_ROWS).map(numbers::whole);
    let Some(numbers) = numbers.collect::<Option<Vec<i64>>>() else { return false };
    let is_id = |word: &str| {
        word.ends_with("id") && word.len() <= MAX_ID_NAME_BYTES && !["paid", "bid"].contains(&word)
    };
    let is_called_id = name.split(' ').count() <= MAX_ID_NAME_WORDS && name.split(' ').any(is_id);
    let is_dense = numbers.last().zip(numbers.first()).is_some_and(|(last, first)| {
        last.abs_diff(*first) < MAX_SERIAL_STEP * numbers.len() as u64
    });
    let counts_up = numbers.is_sorted_by(|a, b| a < b) && is_dense;
    numbers.len() >= MIN_SERIAL_ROWS
        && (counts_up
            || is_called_id
                && repeated_rows(cells).count() * 100 <= cells.rows() * MAX_REPEATED_IDS_PERCENT)
}
