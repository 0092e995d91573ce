//! Turns cells into answers to a questionnaire, whether that was given or inferred.

mod answers;
mod binding;
mod metadata;
mod options;
mod size;

use domain::{Column, Field, Questionnaire, Responses, UnreadableColumn, names::quoted};
use rayon::prelude::*;

use self::metadata::DateReader;
pub(crate) use self::{
    answers::NONE_TICKED,
    binding::Binding,
    options::{Options, QUOTES, SEPARATORS},
    size::check_memory,
};
use crate::{
    ImportError,
    platform::{ColumnRole, PlatformExport, drop_out},
    spelling::numbers::Grouping,
};

/// Why a column gives no values.
enum ColumnError {
    /// The column can be used once a setting is given. The text says which.
    NeedsSetting(String),
    /// The column holds an invalid cell, which fails the import.
    Invalid(ImportError),
}

impl From<ImportError> for ColumnError {
    fn from(error: ImportError) -> Self {
        Self::Invalid(error)
    }
}

/// Reads every question's answers, and what else is known about each response.
pub(crate) fn responses(
    export: &PlatformExport,
    questionnaire: &Questionnaire,
    binding: &Binding,
) -> Result<Responses, ImportError> {
    let questions = questionnaire.questions();
    let dates = (0..questions.len()).filter(|&index| questions[index].kind().is_date());
    let time_columns =
        [ColumnRole::Started, ColumnRole::Submitted].map(|role| export.column_for(role));
    let date_columns = dates.flat_map(|index| binding.of(index));
    let calendar =
        DateReader::new(export, questionnaire, time_columns.iter().flatten().chain(date_columns));
    let source = answers::AnswerReader { export, questionnaire, binding, calendar: &calendar };
    let times = |column: Option<usize>| column.map(|column| calendar.moments(column));

    let read_answers = || {
        (0..questions.len()).into_par_iter().map(|index| source.column(index)).collect::<Vec<_>>()
    };
    let read_times = || rayon::join(|| times(time_columns[0]), || times(time_columns[1]));
    let read_ids_and_weights =
        || (metadata::ids(export), binding.weight.map(|column| metadata::weights(export, column)));
    let (answers, ((started, submitted), (ids, weights))) =
        rayon::join(read_answers, || rayon::join(read_times, read_ids_and_weights));

    let mut responses = Responses { ids, notes: export.notes.clone(), ..Responses::default() };
    let waiting = &mut responses.waiting;
    for (index, column) in answers.into_iter().enumerate() {
        let field = Field::Answer(index);
        let blank = || Column::blank(questionnaire, field, export.table.rows());
        responses.answers.push(values_or_wait(field, Some(column), waiting)?.unwrap_or_else(blank));
    }
    responses.started_at = values_or_wait(Field::StartedAt, started, waiting)?;
    responses.submitted_at = values_or_wait(Field::SubmittedAt, submitted, waiting)?;
    responses.weights = values_or_wait(Field::Weight, weights, waiting)?;
    responses.durations = export.durations();
    for &(part, column) in &binding.design {
        responses.design.insert(part, export.cells(column).texts(Into::into));
    }
    responses.progress = metadata::progress(export, questionnaire)?;
    if let Some(progress) = responses.progress.as_mut().filter(|own| own.last_seen.is_none()) {
        progress.last_seen = drop_out::last_seen(&responses.answers, &progress.unfinished);
    }
    Ok(responses)
}

/// The values of a field that was read. A field that needs a setting is added to `waiting` instead.
fn values_or_wait<T>(
    field: Field,
    read: Option<Result<T, ColumnError>>,
    waiting: &mut Vec<UnreadableColumn>,
) -> Result<Option<T>, ImportError> {
    match read.transpose() {
        Ok(values) => Ok(values),
        Err(ColumnError::Invalid(error)) => Err(error),
        Err(ColumnError::NeedsSetting(reason)) => {
            waiting.push(UnreadableColumn { field, reason });
            Ok(None)
        }
    }
}

/// How a column of numbers groups thousands.
fn grouping(export: &PlatformExport, column: usize) -> Result<Grouping, ColumnError> {
    export.grouping(column).ok_or_else(|| {
        ColumnError::NeedsSetting(format!(
            "The numbers in the column {} could have thousands or three decimals, as 1,250 and 1.250 do. Say which with --decimal-mark, or with \"decimal_mark\" (point or comma) in the definition.",
            quoted(&export.headings[column].name)
        ))
    })
}
