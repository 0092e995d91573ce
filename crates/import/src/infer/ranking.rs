//! Joins the columns of a ranking. They hold each option's rank or each rank's option, so no
//! response has the same value in two of them.

use domain::{Kind, limits};

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, QuestionBuilder},
    choices,
    clues::Asks,
    numeric::LARGE_SAMPLE,
    option_order,
    reading::{InferredOption, Reading},
    runs::{self, Run},
    tally::AnswerCounts,
    ties::Ties,
};
use crate::{
    platform::{EntryMode, PlatformExport, ValueLabel},
    spelling::{is_non_answer, is_placeholder, numbers},
};

/// How many responses without ties show that columns are a ranking. Two columns often differ by
/// chance, so they need more.
const MIN_UNTIED_RESPONSES: usize = 8;
const MIN_UNTIED_RESPONSES_FOR_PAIR: usize = 30;
/// How many distinct values beyond one per column are counted before a ranking is ruled out.
const MAX_EXTRA_VALUES: usize = 30;
/// The most options of a ranking that nothing but its ranks shows.
const MAX_UNMARKED_OPTIONS: usize = 20;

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
            let ties = Ties::among(export, &columns[start..start + count]);
            ties.compared >= LARGE_SAMPLE && ties.are_rare()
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
        || first.is_stored_alone()
    {
        return None;
    }
    let max_values = parts.len() + MAX_EXTRA_VALUES;
    let tally = AnswerCounts::of(builder.export, &columns, max_values)
        .only(|answer| !is_placeholder(answer.text));
    let is_place = |(part, place): (&ColumnCopies, usize)| {
        builder.heading(part).option_label().ends_with(&place.to_string())
    };
    let holds_ranks = hold_ranks(builder.export, &columns);
    let holds_options = first.labels.is_empty()
        && parts.iter().zip(1..).all(is_place)
        && tally.texts().all(|cell| numbers::parse(cell).is_none() && !is_non_answer(cell));
    if tally.is_sample || !holds_ranks && !holds_options {
        return None;
    }
    let ties = Ties::among(builder.export, &columns);
    let asks_to_rank = Asks::of(&first.title.text).ranking;
    let min_compared = match parts.len() {
        _ if asks_to_rank => 1,
        2 => MIN_UNTIED_RESPONSES_FOR_PAIR,
        _ => MIN_UNTIED_RESPONSES,
    };
    // Some platforms let people give two options one rank, but never one option two ranks.
    let is_untied = if holds_ranks { ties.are_rare() } else { ties.tied == 0 };
    // Separate questions with different options have no ties either, so the options must overlap.
    let distinct =
        |part: &ColumnCopies| AnswerCounts::of(builder.export, part, max_values).answers.len();
    let shares_options = parts.iter().map(distinct).sum::<usize>() > tally.answers.len();
    let is_plain = (shares_options || asks_to_rank) && ties.compared >= min_compared && is_untied;
    if !is_plain && first.entry != EntryMode::Rank {
        return None;
    }
    let options = if holds_ranks {
        let headings = parts.iter().map(|part| builder.heading(part));
        headings
            .map(|heading| InferredOption::listed(&heading.name, heading.option_label()))
            .collect()
    } else {
        let (mut options, has_write_ins) = choices::options(&tally, builder.clues(&columns, true))?;
        option_order::sort(&mut options);
        Some(options).filter(|options| !has_write_ins && options.len() >= parts.len())?
    };
    builder.joined(
        &columns,
        Reading::new(Kind::Ranking, options, "hardly anybody gives one rank twice"),
    )
}

/// Whether each cell is a rank among the columns. A label must only repeat its number.
pub(super) fn hold_ranks(export: &PlatformExport, columns: &[usize]) -> bool {
    columns.iter().all(|&column| {
        let is_rank = |cell: &str| {
            numbers::whole(cell).is_some_and(|rank| (1..=columns.len() as i64).contains(&rank))
                && export.headings[column].label_of(cell).is_none_or(ValueLabel::is_bare)
        };
        export.answers(column).all(|cell| is_rank(cell) || is_placeholder(cell))
    })
}
