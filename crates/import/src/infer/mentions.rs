//! A multi-select that has a column for the first option that someone ticked, one for the second,
//! and so on.

use domain::{Kind, limits};

use super::{
    DraftQuestion,
    blocks::QuestionBuilder,
    clues::Asks,
    ranking,
    reading::{InferredOption, Reading},
    tally::{AnswerCounts, SAMPLE_VALUES},
    ties::Ties,
};
use crate::{
    platform::{ColumnRole, EntryMode, PlatformExport, StoredAs, Title},
    spelling::numbers,
};

/// Fewer people with several mentions may avoid a repeat by chance.
const MIN_COMPARED: usize = 10;
/// A longer number without a label is an amount or a year.
const MAX_CODE_BYTES: usize = 2;

/// Marks the sets of mentions that a file does not declare. Their variables have one label, and each
/// is filled by some of those who filled the one before.
pub(super) fn join_runs(export: &mut PlatformExport) {
    let is_stored = |column: usize| export.headings[column].stored_as == StoredAs::Mention;
    let continues = |&earlier: &usize, &column: &usize| {
        let [first, second] = [earlier, column].map(|at| &export.headings[at]);
        let is_within = || (&export.filled(column) - &export.filled(earlier)).is_empty();
        first.title.text == second.title.text
            && first.title.code != second.title.code
            && first.labels == second.labels
            && [earlier, column].into_iter().all(|at| may_hold_mentions(export, at))
            && (is_stored(column) || is_within())
    };
    let is_set = |run: &&[usize]| {
        let [first, .., last] = **run else { return false };
        let ties = Ties::among(export, run);
        is_stored(first)
            || ties.compared >= MIN_COMPARED
                && ties.values.is_empty()
                && export.filled(last).count() < export.filled(first).count()
    };
    let columns = Vec::from_iter(0..export.headings.len());
    for run in Vec::from_iter(columns.chunk_by(continues).filter(is_set)) {
        let first = &export.headings[run[0]];
        let code = first.name.trim_end_matches(|c: char| c.is_ascii_digit() || "_.".contains(c));
        let title = Title::coded(code, &first.title.text);
        for &column in run {
            export.headings[column].entry = EntryMode::Mention;
            export.headings[column].join(format!("\0{}", run[0]), title.clone());
        }
    }
}

/// Whether a column that is in no declared set holds the codes of options, and no quantity.
fn may_hold_mentions(export: &PlatformExport, column: usize) -> bool {
    let heading = &export.headings[column];
    let is_code = |cell: &str| cell.len() <= MAX_CODE_BYTES && numbers::whole(cell).is_some();
    let holds_bare_codes =
        || !Asks::of(&heading.title.text).quantity && export.answers(column).all(is_code);
    heading.role == ColumnRole::Answer
        && heading.entry == EntryMode::Unknown
        && !heading.is_stored_alone()
        && (!heading.labels.is_empty() || holds_bare_codes())
}

/// Some programs declare each grid and ranking as a set of mentions too. But nobody mentions an option
/// twice, although one value such as "No more" may fill the columns that are left.
pub(super) fn draft(builder: QuestionBuilder<'_>, columns: &[usize]) -> Option<DraftQuestion> {
    let ties = Ties::among(builder.export, columns);
    let is_full = |&column: &usize| builder.export.filled(column).count() >= ties.compared;
    let is_ranking = ranking::hold_ranks(builder.export, columns) && columns.iter().all(is_full);
    let is_grid = ties.values.len() > 1 && !ties.are_rare();
    if (is_grid || is_ranking) && builder.heading(columns).stored_as != StoredAs::Mention {
        return None;
    }
    let listed = builder.heading(columns).labels.iter().map(InferredOption::from);
    let answers = AnswerCounts::of(builder.export, columns, SAMPLE_VALUES);
    let options = Vec::from_iter(listed.chain(answers.texts().map(InferredOption::observed)));
    let is_closed = !builder.reading(columns, false)?.kind.is_open_text()
        && options.len() < limits::MULTI_OPTIONS;
    let reading = Reading::choice(Kind::Multi, options, "its columns each hold one mention");
    builder.joined(columns, reading).filter(|_| is_closed)
}
