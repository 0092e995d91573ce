//! Infers a definition for a file that came without one, from its headers and its cells.
//!
//! `context` first looks at the file as a whole, and `blocks` groups its columns into questions. For
//! each question, `clues` and `tally` work out the features of its header and its distinct answers.
//! `rules` then tries each way to read them, and gives a kind with its reason and any doubt.

mod batteries;
mod blocks;
mod choices;
mod clues;
mod codes;
mod context;
mod design;
mod gates;
mod grid;
mod labelled;
mod languages;
mod lettered;
mod mentions;
mod missing_codes;
mod multi_select;
mod naming;
mod non_answers;
mod numbered;
mod numeric;
mod option_columns;
mod option_order;
mod pieces;
mod ranking;
mod rating;
mod reading;
mod rules;
mod runs;
mod spread;
mod stock;
mod stored;
mod tally;
mod tick_column;
mod tick_runs;
mod ticks;
mod ties;
mod weight;
mod worded;
mod write_ins;

use domain::{Definition, Doubt, QuestionDefinition};
use foldhash::HashSet;
use rayon::prelude::*;

use self::{blocks::QuestionBuilder, context::FileContext};
pub(crate) use self::{
    gates::{add_gates, drop_broken_gates},
    reading::{OTHER, write_ins_of},
    stored::follow_stored,
};
use crate::{
    Format, ImportError,
    platform::{ColumnRole, EntryMode, PlatformExport, Title},
};

/// A question that still needs its code.
struct DraftQuestion {
    question: QuestionDefinition,
    name: CodeSource,
    reason: &'static str,
}

impl DraftQuestion {
    fn write_ins(question: QuestionDefinition) -> Self {
        Self { question, name: CodeSource::WriteIns, reason: "it holds what people wrote in" }
    }
}

/// What a question's code is made from.
enum CodeSource {
    Alone(Title),
    /// A row of a grid.
    Row {
        grid: Title,
        own: Title,
        part: String,
    },
    /// The write-ins of the question before it.
    WriteIns,
}

pub(crate) fn definition(
    export: &mut PlatformExport,
    notes: &mut Vec<String>,
) -> Result<Definition, ImportError> {
    export.find_identifiers(&HashSet::default());
    let weight = weight::find(export);
    let design = design::find(export);
    let design_columns = design.columns.iter().map(|&(_, column)| column);
    let used_otherwise = Vec::from_iter(design_columns.chain(weight.column));
    mentions::join_runs(export);
    tick_runs::join(export, &runs::free_columns(export, &used_otherwise));
    ranking::join_runs(export, &runs::free_columns(export, &used_otherwise));
    let groups = blocks::group(export, &used_otherwise);
    let builder = QuestionBuilder { export, context: &FileContext::of(export) };
    let drafts: Vec<DraftQuestion> =
        groups.par_iter().flat_map_iter(|group| blocks::drafts(builder, group)).collect();
    if drafts.is_empty() {
        return Err(if export.table.rows() == 0 {
            ImportError::NoResponses
        } else {
            ImportError::NoQuestions
        });
    }
    let lacks_labels = lacks_labels(export);
    if lacks_labels && export.table.format == Format::Qualtrics {
        notes.push("The cells hold codes, not labels. Give the survey's .qsf as the definition to get its labels and logic.".into());
    }
    let reasons: Vec<_> = drafts.iter().map(|draft| draft.reason).collect();
    let questions = naming::assign_codes(drafts);
    export.reasons = questions.iter().map(|question| question.code.clone()).zip(reasons).collect();
    let mut definition = Definition {
        doubts: weight
            .doubt
            .into_iter()
            .chain(design.doubts)
            .chain(lacks_labels.then_some(Doubt::MissingLabels))
            .collect(),
        weight: weight.column.map(|column| export.headings[column].name.clone()),
        timezone: export.timezone.clone(),
        questions,
        ..Definition::default()
    };
    for (part, column) in design.columns {
        definition.set_design_column(part, export.headings[column].name.clone());
    }
    Ok(definition)
}

/// Whether the file is the kind of export that holds the codes of options, and not their labels.
fn lacks_labels(export: &PlatformExport) -> bool {
    if !matches!(export.table.format, Format::Qualtrics | Format::SurveyMonkey) {
        return false;
    }
    let is_answered = |&column: &usize| {
        export.headings[column].role == ColumnRole::Answer
            && export.answers(column).next().is_some()
    };
    let answered = Vec::from_iter((0..export.headings.len()).filter(is_answered));
    let holds_digits = |column: &&usize| {
        export.headings[**column].labels.is_empty()
            && export.answers(**column).all(|cell| cell.len() == 1)
    };
    let digits =
        || answered.iter().filter(holds_digits).map(|&column| export.headings[column].entry);
    // Without its row of import ids, a Qualtrics export does not say which columns were lists.
    let unmarked = || digits().filter(|&entry| entry == EntryMode::Unknown).count();
    let lacks_import_ids =
        export.table.format == Format::Qualtrics && export.table.header.len() == 1;
    digits().any(|entry| entry == EntryMode::Coded)
        || lacks_import_ids && unmarked() * 2 > answered.len()
}
