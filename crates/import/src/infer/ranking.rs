//! Joins the columns of a ranking. They hold each option's rank or each rank's option, so no
//! response has the same value in two of them.

use domain::{Kind, limits};

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, QuestionBuilder},
    choices,
    clues::Asks,
    numeric::LARGE_SAMPLE,
    reading::{InferredOption, Reading},
    runs::{self, Run},
    tally::AnswerCounts,
};
use crate::{
    platform::{EntryMode, PlatformExport},
    spelling::{is_non_answer, is_placeholder, numbers},
};

/// How many responses without ties show that columns are a ranking. Two columns often differ by
/// chance, so they need more.
const MIN_UNTIED_RESPONSES: usize = 8;
const MIN_UNTIED_RESPONSES_FOR_PAIR: usize = 30;
/// The share of responses that may give two options the same rank.
const MAX_TIED_PERCENT: usize = 5;
/// How many distinct values beyond one per column are counted before a ranking is ruled out.
const MAX_EXTRA_VALUES: usize = 30;
/// The most options of a ranking that nothing but its ranks shows.
const MAX_UNMARKED_OPTIONS: usize = 20;
/// Counting stops after this many ties, if most responses so far have one.
const CONCLUSIVE_TIES: usize = 50;

/// Puts in a block each run of k columns that hold the ranks 1 to k, and that the file does not join.
pub(super) fn join_runs(export: &mut PlatformExport, is_free: &[bool]) {
    let last_rank = |column: usize| {
        let ranks = export.answers(column).take(MAX_UNMARKED_OPTIONS + 1);
        let mut ranks =
            ranks.map(|cell| usize::try_from(numbers::whole(cell)?).ok().filter(|&rank| rank > 0));
        ranks.try_fold(0, |last, rank| Some(last.max(rank?))).filter(|&last| last > 0)
    };
    let columns = Vec::from_iter(0..is_free.len());
    let last_ranks = Vec::from_iter(columns.iter().map(|&at| is_free[at].then(|| last_rank(at))?));
    let mut start = 0;
    while start < columns.len() {
        let lasts = last_ranks[start..].iter().map_while(|last| *last).take(MAX_UNMARKED_OPTIONS);
        let highest = lasts.scan(0, |highest, last| {
            *highest = last.max(*highest);
            Some(*highest)
        });
        let is_ranking = |&(highest, count): &(usize, usize)| {
            if highest != count || count <= 2 {
                return false;
            }
            let (compared, tied) = ties(export, &columns[start..start + count]);
            compared >= LARGE_SAMPLE && tied * 100 <= compared * MAX_TIED_PERCENT
        };
        let count = highest.zip(1..).find(is_ranking).map(|(_, count)| count);
        if let Some(count) = count {
            runs::make_block(export, &Run::of(export, &columns[start..start + count]));
        }
        start += count.unwrap_or(1);
    }
}

pub(super) fn draft(builder: QuestionBuilder<'_>, parts: &[ColumnCopies]) -> Option<DraftQuestion> {
    let first = builder.heading(parts.first()?);
    let columns = parts.concat();
    if !(2..limits::MULTI_OPTIONS).contains(&parts.len())
        || columns.len() > parts.len()
        || !first.labels.is_empty()
        || first.is_stored_alone
    {
        return None;
    }
    let max_values = parts.len() + MAX_EXTRA_VALUES;
    let tally = AnswerCounts::of(builder.export, &columns, max_values)
        .only(|answer| !is_placeholder(answer.text));
    let is_rank = |cell: &str| {
        numbers::whole(cell).is_some_and(|rank| (1..=parts.len() as i64).contains(&rank))
    };
    let is_place = |(part, place): (&ColumnCopies, usize)| {
        builder.heading(part).option_label().ends_with(&place.to_string())
    };
    let holds_ranks = tally.texts().all(is_rank);
    let holds_options = parts.iter().zip(1..).all(is_place)
        && tally.texts().all(|cell| numbers::parse(cell).is_none() && !is_non_answer(cell));
    if tally.is_sample || !holds_ranks && !holds_options {
        return None;
    }
    let (compared, tied) = ties(builder.export, &columns);
    let asks_to_rank = Asks::of(&first.title.text).ranking;
    let min_compared = match parts.len() {
        _ if asks_to_rank => 1,
        2 => MIN_UNTIED_RESPONSES_FOR_PAIR,
        _ => MIN_UNTIED_RESPONSES,
    };
    // Some platforms let people give two options one rank, but never one option two ranks.
    let max_tied_percent = if holds_ranks { MAX_TIED_PERCENT } else { 0 };
    // Separate questions with different options have no ties either, so the options must overlap.
    let distinct =
        |part: &ColumnCopies| AnswerCounts::of(builder.export, part, max_values).answers.len();
    let shares_options = parts.iter().map(distinct).sum::<usize>() > tally.answers.len();
    let is_plain = (shares_options || asks_to_rank)
        && compared >= min_compared
        && tied * 100 <= compared * max_tied_percent;
    if !is_plain && first.entry != EntryMode::Rank {
        return None;
    }
    let options = if holds_ranks {
        let headings = parts.iter().map(|part| builder.heading(part));
        headings
            .map(|heading| InferredOption::listed(&heading.name, heading.option_label()))
            .collect()
    } else {
        let (options, has_write_ins) = choices::options(&tally, builder.clues(&columns, true))?;
        Some(options).filter(|options| !has_write_ins && options.len() >= parts.len())?
    };
    builder.joined(
        &columns,
        Reading::new(Kind::Ranking, options, "hardly anybody gives one rank twice"),
    )
}

/// How many rows fill several of the columns, and how many of those have one value twice.
fn ties(export: &PlatformExport, columns: &[usize]) -> (usize, usize) {
    let mut cells: Vec<_> = columns
        .iter()
        .map(|&column| (&export.headings[column], export.cells(column).iter()))
        .collect();
    let mut compared = 0;
    let mut tied = 0;
    let mut row = Vec::new();
    for _ in 0..export.table.rows() {
        row.clear();
        row.extend(cells.iter_mut().filter_map(|(heading, cells)| {
            cells.next().filter(|cell| !heading.is_blank(cell) && !is_placeholder(cell))
        }));
        row.sort_unstable();
        compared += usize::from(row.len() > 1);
        tied += usize::from(row.windows(2).any(|pair| pair[0] == pair[1]));
        if tied > CONCLUSIVE_TIES && tied * 2 > compared {
            break;
        }
    }
    (compared, tied)
}
