//! Finds the multi-selects that a file does not mark: runs of columns that each hold only ticks.

use domain::RowSet;
use rayon::prelude::*;

use super::{
    clues::Asks,
    runs::{self, Run, ends_in_other},
    tick_column::{MIN_BINARY_COLUMNS, TickColumn},
};
use crate::platform::PlatformExport;

/// Columns of ones and zeros whose headers have nothing in common must be this many.
const MIN_UNRELATED_BINARY_COLUMNS: usize = 5;

/// How a column records its ticks.
#[derive(Clone, PartialEq)]
enum Marks {
    /// A cell holds the tick or nothing.
    TickOrBlank,
    /// These rows say whether they ticked.
    Binary(RowSet),
}

/// Puts the columns of each such multi-select in a block.
pub(super) fn join(export: &mut PlatformExport, is_free: &[bool]) {
    let columns = Vec::from_iter(0..is_free.len());
    let mut marks: Vec<Option<Marks>> =
        columns.par_iter().map(|&at| is_free[at].then(|| marks_in(export, at))?).collect();
    for column in 1..marks.len() {
        if is_free[column] && marks[column].is_none() && ends_in_other(&export.headings[column]) {
            marks[column] = marks[column - 1].clone();
        }
    }
    for alike in columns.chunk_by(|&a, &b| marks[a].is_some() && marks[a] == marks[b]) {
        for run in runs::questions_in(export, alike) {
            let is_question = match marks[alike[0]] {
                Some(Marks::TickOrBlank) => has_several_options(export, &run),
                Some(Marks::Binary(_)) => is_checklist(export, &run),
                None => false,
            };
            if is_question {
                runs::make_block(export, &run);
            }
        }
    }
}

fn marks_in(export: &PlatformExport, column: usize) -> Option<Marks> {
    let ticks = TickColumn::of(export, &[column]);
    // The one text that one person gave may be a comment.
    if ticks.spellings > 1 || ticks.people == 1 && !ticks.is_plain_tick() {
        return None;
    }
    match ticks.has_denial {
        true => ticks.label.is_none().then(|| Marks::Binary(export.decided(column))),
        false => (ticks.people < export.table.rows()).then_some(Marks::TickOrBlank),
    }
}

/// Whether several columns were ticked. Two that hold words of their own, and whose headers have
/// nothing in common, may be questions that everybody answered alike.
fn has_several_options(export: &PlatformExport, run: &Run<'_>) -> bool {
    let options = run.columns.iter().filter(|&&column| !ends_in_other(&export.headings[column]));
    let options = options.map(|&column| TickColumn::of(export, &[column]));
    let ticked = Vec::from_iter(options.filter(|ticks| ticks.people > 0));
    match &ticked[..] {
        [first, second] if run.stem.is_empty() => first.is_plain_tick() && second.is_plain_tick(),
        ticked => ticked.len() > 1,
    }
}

/// Whether columns of yes and no are options, and not questions such as "female" and "employed".
fn is_checklist(export: &PlatformExport, run: &Run<'_>) -> bool {
    let texts = || run.columns.iter().map(|&column| &export.headings[column].title.text);
    let own = || texts().map(|text| text.strip_prefix(&run.stem).unwrap_or(text));
    let is_listed = match run.stem.is_empty() {
        true => {
            run.columns.len() >= MIN_UNRELATED_BINARY_COLUMNS
                && !TickColumn::of(export, &run.columns[..1]).says_no
        }
        false => run.columns.len() >= MIN_BINARY_COLUMNS,
    };
    is_listed && !own().any(|text| text.ends_with('?') || Asks::of(text).sex)
}
