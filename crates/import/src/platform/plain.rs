//! A table from no known platform: the plain response file, and the conventions of hand-made files.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    ColumnRole, EntryMode, Heading, Title, forms::TIMESTAMP, identifiers, kobo, repeated_rows,
    space_joined, split_part,
};
use crate::{
    spelling::{
        NO, Vocabulary, YES, dates::Stamp, is_none_option, is_other, is_placeholder, key, numbers,
        pattern, tidy, words,
    },
    table::{Cells, Table},
};

pub(super) const DASH: &str = " - ";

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
/// A column of ids with more repeats than this identifies people rather than responses.
const MAX_REPEATED_IDS_PERCENT: usize = 5;
/// Under the vague header "Status", only a word longer than "false" says who finished.
const MIN_STATUS_BYTES: usize = 6;
/// Two headers may share a shorter text by chance.
const MIN_SHARED_STEM_BYTES: usize = 9;
/// The header of an empty column can be an option only if it is shorter than this.
const MAX_OPTION_BYTES: usize = 60;

static IDS: Vocabulary = Vocabulary::new(
    "id, response id, responseid, respondent id, respondentid, respid, resp id, submission id,
     record id, caseid, case id",
);

/// Short words that end like the name of an id.
static NO_IDS: Vocabulary = Vocabulary::new("aid, bid, did, kid, paid, said, acid, grid");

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
    let is_called_id = name.split(' ').any(|word| {
        word.ends_with("id") && word.len() <= MAX_ID_NAME_BYTES && !NO_IDS.matches_words(word)
    });
    let is_dense = numbers.last().zip(numbers.first()).is_some_and(|(last, first)| {
        last.abs_diff(*first) < MAX_SERIAL_STEP * numbers.len() as u64
    });
    let counts_up = numbers.is_sorted_by(|a, b| a < b) && is_dense;
    numbers.len() >= MIN_SERIAL_ROWS
        && (counts_up
            || is_called_id
                && repeated_rows(cells).count() * 100 <= cells.rows() * MAX_REPEATED_IDS_PERCENT)
}

/// Finds the columns that belong together by the pattern of their headers.
pub(super) fn join_columns(headings: &mut [Heading], table: &Table) {
    static UNNAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:column ?\d+|unnamed: \d+|\.\.\.\d+|x\.\d+|)$"));
    kobo::join_options(headings, table);
    for heading in headings.iter_mut() {
        if heading.role == ColumnRole::Answer && heading.block.is_none() {
            join_by_name(heading);
        }
    }
    for column in 1..headings.len() {
        let Ok([earlier, heading]) = headings.get_disjoint_mut([column - 1, column]) else {
            continue;
        };
        if earlier.role != ColumnRole::Answer || heading.role != ColumnRole::Answer {
            continue;
        }
        let before = &table.columns[column - 1];
        let cells = &table.columns[column];
        let is_option = |cells: &Cells| cells.tally(2).len() <= 1;
        if UNNAMED.is_match(&heading.name)
            && is_option(before)
            && earlier.entry != EntryMode::WriteIn
        {
            heading.follow(earlier, column);
            earlier.is_unnamed = earlier.part.is_empty();
            heading.is_unnamed = true;
        } else if heading.name == earlier.name && is_write_in_for(&heading.name, earlier) {
            // The previous column holds the tick for "Other", and this one holds what was typed.
            heading.entry = EntryMode::Typed;
        } else if heading.entry != EntryMode::Tick && is_write_in_for(&heading.name, earlier) {
            heading.follow(earlier, column);
            heading.entry = if is_option(cells) { EntryMode::Unknown } else { EntryMode::WriteIn };
        } else if heading.entry == EntryMode::Tick
            && heading
                .block
                .as_ref()
                .is_some_and(|block| block.key.split('\0').next() == Some(&earlier.name))
        {
            // Before the columns of the options, KoBo has one that repeats the ticks, joined by
            // spaces.
            earlier.role = ColumnRole::Metadata;
        } else if let Some(stem) = shared_stem(earlier, heading)
            && !cells.values().next().is_some_and(|cell| is_whole_option(cell, &stem))
        {
            for own in [earlier, heading] {
                let after = own.name.strip_prefix(&stem).and_then(|rest| rest.strip_prefix(DASH));
                let before = || own.name.strip_suffix(&stem)?.strip_suffix(':');
                own.part = tidy(after.or_else(before).unwrap_or_default());
                own.join(&stem, Title::text(&stem));
            }
        }
    }
    join_own_labels(headings, table);
}

/// Adds a column to a block if its name is like `Question [Row]` or `question_1`.
fn join_by_name(heading: &mut Heading) {
    static NUMBERED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(\S*?[^\s_.])(?:_+|\.)\d{1,4}$"));
    let name = heading.name.clone();
    if let Some((stem, part)) = split_part(&name) {
        heading.part = tidy(part);
        heading.join(stem, Title::text(stem));
    } else if let Some(stem) = NUMBERED.captures(&name).and_then(|found| found.get(1)) {
        heading.join(stem.as_str(), Title::coded(stem.as_str(), stem.as_str()));
    }
}

/// The question that two headers share. Flattening two header rows into one gives `Question - Part`,
/// and Alchemer writes `Part:Question`.
fn shared_stem(earlier: &Heading, heading: &Heading) -> Option<String> {
    let (first, second) = (&earlier.name, &heading.name);
    let before_colon = first.match_indices(':').map(|(at, _)| &first[at..]);
    let before_colon = before_colon.filter(|end| second.ends_with(end)).map(|end| &end[1..]);
    let after_dash = first.rmatch_indices(DASH).map(|(at, _)| &first[..at]).filter(|stem| {
        heading.block.is_none()
            && second.strip_prefix(stem).is_some_and(|rest| rest.starts_with(DASH))
    });
    let is_question = |stem: &&str| {
        earlier.block.as_ref().is_none_or(|block| block.key == *stem)
            && (stem.len() >= MIN_SHARED_STEM_BYTES || stem.ends_with('?'))
    };
    before_colon.chain(after_dash).find(is_question).map(str::to_owned)
}

/// Whether a tick repeats the end of a supposed question, which is then the start of an option.
fn is_whole_option(cell: &str, stem: &str) -> bool {
    cell.split_once(DASH).is_some_and(|(start, _)| stem.ends_with(start))
}

fn is_write_in_for(name: &str, earlier: &Heading) -> bool {
    let stem = earlier.block.as_ref().map_or(&earlier.name, |block| &block.key);
    name.strip_prefix(stem.as_str())
        .is_some_and(|rest| rest.starts_with(['_', '-', ' ', '.']) && is_other(rest))
}

/// Joins neighbouring columns whose cells repeat their header. They are the options of a question
/// whose text is not in the file.
fn join_own_labels(headings: &mut [Heading], table: &Table) {
    let is_option: Vec<bool> =
        headings.iter().zip(&table.columns).map(|(h, cells)| repeats_header(h, cells)).collect();
    // "None" is the last option, unless it is the first.
    let is_last = |at: usize| at > 0 && is_option[at - 1] && is_none_option(&headings[at].name);
    let columns: Vec<usize> = (0..headings.len()).collect();
    let ends_list = Vec::from_iter(columns.iter().map(|&at| is_last(at)));
    for run in columns.chunk_by(|&a, &b| is_option[a] && is_option[b] && !ends_list[a]) {
        let has_ticks = run.iter().any(|&column| table.columns[column].values().next().is_some());
        if run.len() > 1 && has_ticks {
            let names: Vec<_> = run.iter().map(|&column| headings[column].name.as_str()).collect();
            let title = Title::of_options(&names);
            for &column in run {
                let heading = &mut headings[column];
                heading.part = heading.title.text.clone();
                heading.entry = EntryMode::Tick;
                heading.join(format!("\0{}", run[0]), title.clone());
            }
            if let Some(next) =
                headings.get_mut(run[0] + run.len()).filter(|next| is_other(&next.name))
            {
                (next.part, next.entry) = (next.name.clone(), EntryMode::WriteIn);
                next.join(format!("\0{}", run[0]), title);
            }
        }
    }
}

/// Whether every cell repeats the header. An empty column counts if its header reads as an option.
fn repeats_header(heading: &Heading, cells: &Cells) -> bool {
    let name = &heading.name;
    let reads_as_option =
        || name.len() < MAX_OPTION_BYTES && !name.ends_with(['?', ':']) && !is_other(name);
    heading.role == ColumnRole::Answer
        && heading.block.is_none()
        && cells.values().all(|cell| key(cell) == key(name))
        && (cells.values().next().is_some() || reads_as_option())
}
