//! Makes a newer export's columns form the same questions as in the survey that it is merged into.

use domain::{Definition, DesignPart, Kind, OptionDefinition, QuestionDefinition, names::fold};
use foldhash::{HashMap, HashSet};

use crate::{
    convert::NONE_TICKED,
    platform::{ColumnRole, EntryMode, PlatformExport, StoredAs, Title},
};

pub(crate) fn follow_stored(export: &mut PlatformExport, stored: &Definition) {
    keep_apart(export, stored);
    keep_together(export, stored);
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

/// Joins the columns of each stored multi-select or ranking. A few new rows may not show by
/// themselves that they belong together.
fn keep_together(export: &mut PlatformExport, stored: &Definition) {
    let columns: HashMap<String, usize> =
        export.headings.iter().zip(0..).map(|(heading, at)| (fold(&heading.name), at)).collect();
    let texts = stored.questions.iter().filter(|question| question.kind.is_open_text());
    let boxes: HashSet<&String> = texts.flat_map(|question| &question.headers).collect();
    for question in stored.questions.iter().filter(|question| question.headers.len() > 1) {
        let entry = match question.kind {
            Kind::Multi => EntryMode::Tick,
            Kind::Ranking => EntryMode::Rank,
            _ => continue,
        };
        let values: HashSet<&str> = question.options.iter().filter_map(value_of).collect();
        let headers = question.headers.iter().filter(|header| values.contains(header.as_str()));
        if headers.clone().next().is_none() {
            continue;
        }
        for header in headers {
            let Some(&column) = columns.get(&fold(header)) else { continue };
            let heading = &mut export.headings[column];
            heading.stored_as =
                StoredAs::Option { keeps_none_ticked: values.contains(NONE_TICKED) };
            if heading.entry == EntryMode::Unknown && !boxes.contains(header) {
                heading.entry = entry;
            }
        }
        let own = Vec::from_iter(question.headers.iter().filter_map(|own| columns.get(&fold(own))));
        let key = |column: usize| export.headings[column].block.as_ref().map(|block| &block.key);
        if own.iter().any(|&&column| key(column).is_none() || key(column) != key(*own[0])) {
            let title = Title::coded(&question.code, &question.text);
            for &column in own {
                export.headings[column].join(format!("\0{}", question.code), title.clone());
            }
        }
    }
}

fn value_of(option: &OptionDefinition) -> Option<&str> {
    match option {
        OptionDefinition::Full { value: Some(value), .. } => Some(&value.0),
        _ => None,
    }
}
