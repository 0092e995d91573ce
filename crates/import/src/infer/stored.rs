//! Makes a newer export's columns form the same questions as in the survey that it is merged into.

use domain::{
    Definition, DesignPart, Kind, OptionDefinition, QuestionDefinition, RowSet, names::fold,
};
use foldhash::{HashMap, HashSet};

use crate::{
    ImportError,
    convert::NONE_TICKED,
    platform::{ColumnRole, EntryMode, PlatformExport, StoredAs, Title},
};

/// # Errors
///
/// When someone ticked two columns of a stored single choice.
pub(crate) fn follow_stored(
    export: &mut PlatformExport,
    stored: &Definition,
) -> Result<(), ImportError> {
    keep_apart(export, stored);
    let columns: HashMap<String, usize> =
        export.headings.iter().zip(0..).map(|(heading, at)| (fold(&heading.name), at)).collect();
    let texts = stored.questions.iter().filter(|question| question.kind.is_open_text());
    let boxes: HashSet<String> = texts.flat_map(|own| &own.headers).map(|own| fold(own)).collect();
    for question in stored.questions.iter().filter(|question| question.headers.len() > 1) {
        let own = question.headers.iter().filter_map(|header| columns.get(&fold(header)));
        let own = Vec::from_iter(own.copied());
        match question.kind {
            Kind::Multi => keep_together(export, question, &own, &boxes, EntryMode::Tick),
            Kind::Ranking => keep_together(export, question, &own, &boxes, EntryMode::Rank),
            Kind::Single | Kind::Scale => keep_one_tick(export, &own, &boxes)?,
            Kind::Nps | Kind::Number | Kind::Date | Kind::Text => {}
        }
    }
    Ok(())
}

/// Marks the columns that a stored survey reads as questions of their own. A newer export must not
/// join or merge them, or its answers would no longer fit those questions.
fn keep_apart(export: &mut PlatformExport, stored: &Definition) {
    let alone = stored
        .questions
        .iter()
        .filter(|question| !question.kind.takes_several_options() && !question.kind.is_open_text());
    let columns_of = |question: &QuestionDefinition| {
        let is_shared = question.headers.len() > 1;
        let stored_as = if is_shared { StoredAs::Alternative } else { StoredAs::Question };
        Vec::from_iter(question.headers.iter().map(|header| (fold(header), stored_as)))
    };
    let columns: HashMap<String, StoredAs> = alone.flat_map(columns_of).collect();
    let design = DesignPart::ALL.map(|part| stored.design_column(part).map(fold));
    let is_question = |header: &String| {
        let names = |question: &QuestionDefinition| {
            question.headers.iter().chain([&question.code]).any(|name| fold(name) == *header)
        };
        stored.questions.iter().any(names)
    };
    for heading in &mut export.headings {
        let header = fold(&heading.name);
        heading.stored_as = columns.get(&header).copied().unwrap_or_default();
        // Strata and clusters cannot be filtered by, so they must not come back as a question.
        if design.iter().flatten().any(|column| *column == header) && !is_question(&header) {
            heading.role = ColumnRole::Metadata;
        }
    }
}

/// Joins the columns of a stored multi-select or ranking. A few new rows may not show by themselves
/// that they belong together.
fn keep_together(
    export: &mut PlatformExport,
    question: &QuestionDefinition,
    columns: &[usize],
    boxes: &HashSet<String>,
    entry: EntryMode,
) {
    let values: HashSet<String> = question.options.iter().filter_map(value_of).map(fold).collect();
    if !question.headers.iter().any(|header| values.contains(&fold(header))) {
        // Its columns hold the names of options, and do not stand for them.
        if question.kind == Kind::Multi {
            columns.iter().for_each(|&at| export.headings[at].stored_as = StoredAs::Mention);
        }
        return;
    }
    for &column in columns {
        let heading = &mut export.headings[column];
        let header = fold(&heading.name);
        if values.contains(&header) {
            heading.stored_as =
                StoredAs::Option { keeps_none_ticked: values.contains(NONE_TICKED) };
            if heading.entry == EntryMode::Unknown && !boxes.contains(&header) {
                heading.entry = entry;
            }
        }
    }
    let key = |column: usize| export.headings[column].block.as_ref().map(|block| &block.key);
    if columns.iter().any(|&column| key(column).is_none() || key(column) != key(columns[0])) {
        let title = Title::coded(&question.code, &question.text);
        for &column in columns {
            export.headings[column].join(format!("\0{}", question.code), title.clone());
        }
    }
}

/// If a stored single choice has a column for each option, checks that nobody ticked two, since one
/// of their ticks would be lost. Its box for write-ins stays one, however few people used it.
fn keep_one_tick(
    export: &mut PlatformExport,
    columns: &[usize],
    boxes: &HashSet<String>,
) -> Result<(), ImportError> {
    let is_box = |column: &&usize| boxes.contains(&fold(&export.headings[**column].name));
    let (boxes, options): (Vec<usize>, Vec<usize>) = columns.iter().partition(is_box);
    let is_option = |&column: &usize| {
        !export.headings[column].part.is_empty() && export.only_answer(column).is_some()
    };
    if options.len() < 2 || !options.iter().all(is_option) {
        return Ok(());
    }
    let mut ticking = RowSet::none(export.table.rows());
    for column in options {
        let filled = export.filled(column);
        if let Some(row) = (&ticking & &filled).iter().next() {
            let problem = "this is a second tick on a question that is stored as a single choice; import the whole export with --replace";
            return Err(export.cell_error(column, (row, problem)));
        }
        ticking |= &filled;
    }
    boxes.into_iter().for_each(|column| export.headings[column].entry = EntryMode::WriteIn);
    Ok(())
}

fn value_of(option: &OptionDefinition) -> Option<&str> {
    match option {
        OptionDefinition::Full { value: Some(value), .. } => Some(&value.0),
        _ => None,
    }
}
