//! Infers a definition for a file that came without one, from its headers and its cells.
//!
//! Columns are first grouped into questions (`blocks`). Each question's distinct values are then
//! tried as numbers or dates, as a scale, as joined ticks and as options. What fits none is text.

mod blocks;
mod choices;
mod gates;
mod grid;
mod kinds;
mod labelled;
mod multi_select;
mod naming;
mod numeric;
mod ranking;
mod shape;
mod tally;
mod ticks;
pub(crate) mod weight;
mod worded;

use domain::{Definition, QuestionDefinition};
use foldhash::HashSet;
use rayon::prelude::*;

pub(crate) use self::{
    gates::{add_gates, drop_broken_gates},
    shape::{OTHER, write_ins_of},
};
use crate::{
    Format, ImportError,
    platform::{ColumnRole, EntryMode, PlatformExport, Title},
};

/// A question that still needs its code.
struct DraftQuestion {
    question: QuestionDefinition,
    name: CodeSource,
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
    let export = &*export;
    let groups = blocks::group(export, weight);
    let drafts: Vec<DraftQuestion> = (0..groups.len())
        .into_par_iter()
        .flat_map_iter(|at| blocks::drafts(export, &groups, at))
        .collect();
    if drafts.is_empty() {
        return Err(if export.table.rows() == 0 {
            ImportError::NoResponses
        } else {
            ImportError::NoQuestions
        });
    }
    let lacks_labels = (0..export.headings.len()).any(|column| holds_bare_codes(export, column));
    if export.table.format == Format::Qualtrics && lacks_labels {
        notes.push("The cells hold codes, not labels. Give the survey's .qsf as the definition to get its labels and logic.".into());
    }
    Ok(Definition {
        weight: weight.map(|column| export.headings[column].name.clone()),
        timezone: export.timezone.clone(),
        questions: naming::assign_codes(drafts),
        ..Definition::default()
    })
}

/// Whether a column holds one-digit option codes for which the file gives no labels.
fn holds_bare_codes(export: &PlatformExport, column: usize) -> bool {
    let heading = &export.headings[column];
    heading.entry == EntryMode::Coded
        && heading.role == ColumnRole::Answer
        && heading.labels.is_empty()
        && export.answers(column).next().is_some()
        && export.answers(column).all(|cell| cell.len() == 1)
}
