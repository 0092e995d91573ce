//! A single choice or a rating that has a column for each option, of which each person fills one.

use domain::{RowSet, limits};
use foldhash::HashSet;

use super::{
    DraftQuestion,
    blocks::{ColumnGroup, QuestionBuilder},
    clues::Clues,
    multi_select::is_free_text,
    reading::Reading,
    rules,
    tick_column::TickColumn,
};
use crate::{
    platform::{EntryMode, Heading, PlatformExport, StoredAs, ValueLabel},
    spelling::{key, numbers},
};

/// Fewer people than this may each tick one option of a multi-select just by chance.
const MIN_PEOPLE: usize = 10;

/// If the group is such a question, returns it, followed by the text questions for its write-ins.
pub(super) fn drafts(
    builder: QuestionBuilder<'_>,
    ColumnGroup { parts, write_ins }: &ColumnGroup,
) -> Option<Vec<DraftQuestion>> {
    let export = builder.export;
    let mut columns = parts.concat();
    if !(2..limits::MULTI_OPTIONS).contains(&parts.len()) || columns.len() > parts.len() {
        return None;
    }
    let is_box = |column: usize| {
        TickColumn::of(export, &[column]).spellings > 1 && is_free_text(builder, &[column])
    };
    // Most groups are grids, which their first columns show at little cost.
    labels(export, &columns[..2])?;
    let last_box = columns.pop_if(|&mut last| is_box(last));
    let write_ins = Vec::from_iter(last_box.iter().chain(write_ins).copied());
    let first = builder.heading(&columns);
    let labels = labels(export, &columns)?;
    let people = people_with_one(export, &columns)?;
    let heading = Heading { labels, entry: EntryMode::Picked, ..first.clone() };
    let clues = Clues {
        heading: &heading,
        entry: heading.entry,
        is_labelled: true,
        ..builder.clues(&columns, true)
    };
    let reading = rules::read(clues)?;
    let is_choice = export.spreads_single_choices && !clues.asks.several;
    let is_one_question = match first.stored_as {
        StoredAs::Unknown => people >= MIN_PEOPLE && (reading.kind.is_rating() || is_choice),
        StoredAs::Alternative => true,
        StoredAs::Question | StoredAs::Mention | StoredAs::Option { .. } => false,
    };
    if !is_one_question || reading.kind.is_open_text() {
        return None;
    }
    // A box is one more option if people filled it instead of the others, and else holds comments.
    let is_option = |&column: &usize| match export.headings[column].stored_as {
        StoredAs::Alternative => true,
        _ if first.stored_as == StoredAs::Alternative || export.filled(column).is_empty() => false,
        _ => people_with_one(export, &[&columns[..], &[column]].concat()).is_some(),
    };
    let other = write_ins.iter().copied().find(is_option);
    let comments = write_ins.iter().filter(|&&column| Some(column) != other);
    columns.extend(other);
    let reading = Reading { has_write_ins: other.is_some(), ..reading };
    let draft =
        builder.joined(&columns, reading.because("each person filled one of its columns"))?;
    let written = other.zip(draft.question.write_ins.clone());
    let written = written.and_then(|(at, option)| builder.write_in(at, Some((&draft, option))));
    let comments = comments.filter_map(|&column| builder.write_in(column, None));
    Some([draft].into_iter().chain(written).chain(comments).collect())
}

/// The option of each column, provided that its cells hold only that option's own label or code.
fn labels(export: &PlatformExport, columns: &[usize]) -> Option<Vec<ValueLabel>> {
    let only_cell = |&column: &usize| {
        let heading = &export.headings[column];
        Some((heading, export.only_answer(column).filter(|_| heading.labels.is_empty())?))
    };
    let ticks: Vec<_> = columns.iter().map(only_cell).collect::<Option<_>>()?;
    let are_codes =
        ticks.iter().filter_map(|(_, cell)| *cell).all(|cell| numbers::whole(cell).is_some());
    let label = |((heading, cell), place): (&(&Heading, Option<&str>), i64)| {
        let own = heading.option_label();
        let text = cell.filter(|_| !are_codes).unwrap_or(own);
        // An option that nobody chose has the code that its place implies.
        let unchosen = if are_codes { place.to_string() } else { own.to_owned() };
        let cell = cell.map_or(unchosen, str::to_owned);
        key(own).ends_with(&key(text)).then(|| ValueLabel {
            cell,
            text: text.into(),
            is_missing: false,
        })
    };
    let code_of_first = |(at, (_, cell)): (usize, &(_, Option<&str>))| {
        Some(numbers::whole((*cell)?).filter(|&code| code > 0)? - at as i64)
    };
    let first_code = ticks.iter().enumerate().find_map(code_of_first).unwrap_or(1);
    let labels: Vec<ValueLabel> =
        ticks.iter().zip(first_code..).map(label).collect::<Option<_>>()?;
    let distinct: HashSet<String> = labels.iter().map(|label| key(&label.cell)).collect();
    (distinct.len() == labels.len()).then_some(labels)
}

/// How many people filled one of the columns. It is `None` if anybody filled several.
fn people_with_one(export: &PlatformExport, columns: &[usize]) -> Option<usize> {
    let filled = Vec::from_iter(columns.iter().map(|&column| export.filled(column)));
    let people = RowSet::union(export.table.rows(), &filled).count();
    (people == filled.iter().map(RowSet::count).sum::<usize>()).then_some(people)
}
