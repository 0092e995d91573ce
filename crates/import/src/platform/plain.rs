//! A table of no known platform: the plain response file, and the habits of hand-made ones.

use std::sync::LazyLock;

use regex::Regex;

use super::{Entry, Heading, Role, Title, forms::TIMESTAMP, kobo, repeated_rows, split_part};
use crate::{
    spelling::{
        NO, Vocabulary, YES, dates::Stamp, is_other, is_placeholder, key, pattern, tidy, words,
    },
    table::{Cells, Table},
};

const DASH: &str = " - ";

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

/// What a status column says of a response that did not reach the end.
pub(crate) static UNFINISHED: Vocabulary =
    Vocabulary::new("0, partial, incomplete, in progress, abandoned, started");

/// What it says of one that did, or that was sent away.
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
    headings
}

/// Gives a role to each column whose name and cells call for one that is still free.
pub(super) fn assign_roles(headings: &mut [Heading], table: &Table) {
    for heading in headings.iter_mut().filter(|heading| heading.role == Role::Answer) {
        heading.role = reserved_role(&heading.name);
    }
    let mut taken: Vec<Role> =
        headings.iter().map(|heading| heading.role).filter(|&role| role != Role::Answer).collect();
    for (column, heading) in headings.iter_mut().enumerate() {
        if heading.role == Role::Answer {
            heading.role = match likely_role(&heading.name, column, table) {
                Role::Answer => continue,
                Role::Id if taken.contains(&Role::Id) => Role::Identifier,
                role if taken.contains(&role) => Role::Metadata,
                role => role,
            };
            taken.push(heading.role);
        }
    }
}

/// The names of the plain response file, and KoBo's.
pub(super) fn reserved_role(name: &str) -> Role {
    match name.to_ascii_lowercase().as_str() {
        "_id" => Role::Id,
        "_started_at" => Role::Started,
        "_submitted_at" | "_submission_time" => Role::Submitted,
        "_completed" => Role::Completed,
        "_last_seen" => Role::LastSeen,
        "_uuid" | "_submitted_by" => Role::Identifier,
        "_status" | "_validation_status" | "_index" | "_notes" | "_tags" | "__version__" => {
            Role::Metadata
        }
        _ => Role::Answer,
    }
}

fn likely_role(name: &str, column: usize, table: &Table) -> Role {
    let (name, cells) = (words(name), &table.columns[column]);
    let sample = || cells.values().filter(|cell| !is_placeholder(cell)).take(64);
    let all = |test: fn(&str) -> bool| sample().next().is_some() && sample().all(test);
    let holds_times = || all(|cell| Stamp::parse_or_count(cell).is_some());
    let is_unnamed = ["", "x", "unnamed 0", "index", "row"].contains(&name.as_str());
    let is_count = || {
        let counts_from = |first: usize| {
            cells.iter().take(100).zip(first..).all(|(cell, row)| cell.parse() == Ok(row))
        };
        name.is_empty() && cells.iter().take(100).all(|cell| cell.parse::<usize>().is_ok())
            || counts_from(0)
            || counts_from(1)
    };
    let is_status =
        |cell: &str| [&FINISHED, &UNFINISHED, &YES, &NO].iter().any(|list| list.has(cell));
    if IDS.lists(&name) {
        if repeated_rows(cells).count() * 20 <= cells.rows() { Role::Id } else { Role::Identifier }
    } else if STARTS.lists(&name) && holds_times() {
        Role::Started
    } else if (ENDS.lists(&name) || TIMESTAMP.lists(&name)) && holds_times() {
        Role::Submitted
    } else if COMPLETIONS.lists(&name)
        && all(is_status)
        && (name != "status" || all(|cell| cell.len() > 5))
    {
        Role::Completed
    } else if name == "last seen"
        && sample().all(|cell| table.header[0].iter().any(|header| words(header) == words(cell)))
    {
        Role::LastSeen
    } else if column == 0 && is_unnamed && is_count() {
        Role::Metadata
    } else if column == 0 && all(|cell| Stamp::parse(cell).is_some_and(Stamp::has_time)) {
        Role::Submitted
    } else {
        Role::Answer
    }
}

/// Finds the columns that belong together by the pattern of their headers.
pub(super) fn join_columns(headings: &mut [Heading], table: &Table) {
    static UNNAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:column ?\d+|unnamed: \d+|\.\.\.\d+|x\.\d+|)$"));
    kobo::join_options(headings, table);
    for heading in headings.iter_mut() {
        if heading.role == Role::Answer && heading.block.is_none() {
            join_by_name(heading);
        }
    }
    for column in 1..headings.len() {
        let Ok([earlier, heading]) = headings.get_disjoint_mut([column - 1, column]) else {
            continue;
        };
        if earlier.role != Role::Answer || heading.role != Role::Answer {
            continue;
        }
        let (before, cells) = (&table.columns[column - 1], &table.columns[column]);
        let is_option = |cells: &Cells| cells.tally(2).len() <= 1;
        if UNNAMED.is_match(&heading.name) && is_option(before) && earlier.entry != Entry::WriteIn {
            heading.follow(earlier, column);
            (earlier.is_unnamed, heading.is_unnamed) = (earlier.part.is_empty(), true);
        } else if heading.name == earlier.name && is_write_in_for(&heading.name, earlier) {
            // The tick for "Other" has just had its column, and this is what was typed there.
            heading.entry = Entry::Typed;
        } else if is_write_in_for(&heading.name, earlier) {
            heading.follow(earlier, column);
            heading.entry = if is_option(cells) { Entry::Unknown } else { Entry::WriteIn };
        } else if heading.entry == Entry::Tick
            && heading.block.as_ref().is_some_and(|block| block.key == earlier.name)
        {
            // KoBo repeats the ticks, joined by spaces, before their own columns.
            earlier.role = Role::Metadata;
        } else if let (Some((first, stem)), Some((second, same))) =
            (earlier.name.split_once(':'), heading.name.split_once(':'))
            && stem == same
            && stem.len() > 8
        {
            (earlier.part, heading.part) = (tidy(first), tidy(second));
            let (key, title) = (stem.to_owned(), Title::text(stem));
            earlier.join(&key, title.clone());
            heading.join(&key, title);
        } else if let Some(stem) = dashed_stem(earlier, heading) {
            for part in [earlier, heading] {
                part.part = tidy(&part.name[stem.len() + DASH.len()..]);
                part.join(&stem, Title::text(&stem));
            }
        }
    }
    join_own_labels(headings, table);
}

/// `Question [Row]` and `question_1`.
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

/// The question in two headers that are both `Question - Part`, as a flattened pair of rows gives.
fn dashed_stem(earlier: &Heading, heading: &Heading) -> Option<String> {
    let mut stems = earlier.name.rmatch_indices(DASH).map(|(at, _)| &earlier.name[..at]);
    let is_shared = |stem: &&str| {
        heading.name.strip_prefix(*stem).is_some_and(|rest| rest.starts_with(DASH))
            && earlier.block.as_ref().is_none_or(|block| block.key == *stem)
    };
    let stem = stems.find(is_shared).filter(|_| heading.block.is_none())?;
    (stem.len() > 8 || stem.ends_with('?')).then(|| stem.to_owned())
}

fn is_write_in_for(name: &str, earlier: &Heading) -> bool {
    let stem = earlier.block.as_ref().map_or(&earlier.name, |block| &block.key);
    name.strip_prefix(stem.as_str())
        .is_some_and(|rest| rest.starts_with(['_', '-', ' ', '.']) && is_other(rest))
}

/// Neighbours whose cells repeat their header are the options of a question that has no column.
fn join_own_labels(headings: &mut [Heading], table: &Table) {
    let is_option = |column: usize| {
        let (heading, cells) = (&headings[column], &table.columns[column]);
        let repeats_header = || cells.values().all(|cell| key(cell) == key(&heading.name));
        let is_unticked_option = || heading.name.len() < 60 && !heading.name.ends_with(['?', ':']);
        heading.role == Role::Answer
            && heading.block.is_none()
            && repeats_header()
            && (cells.values().next().is_some() || is_unticked_option() && !is_other(&heading.name))
    };
    let columns: Vec<(usize, bool)> =
        (0..headings.len()).map(|column| (column, is_option(column))).collect();
    for run in columns.chunk_by(|a, b| a.1 == b.1).filter(|run| run.len() > 1 && run[0].1) {
        if run.iter().any(|&(column, _)| table.columns[column].values().next().is_some()) {
            let names: Vec<_> =
                run.iter().map(|&(column, _)| headings[column].name.as_str()).collect();
            let title = Title::text(&domain::names::shorten(&names.join(" / "), 120));
            for &(column, _) in run {
                let heading = &mut headings[column];
                (heading.part, heading.entry) = (heading.title.text.clone(), Entry::Tick);
                heading.join(format!("\0{}", run[0].0), title.clone());
            }
        }
    }
}
