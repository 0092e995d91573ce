//! Turns cells into answers, as a questionnaire says. Given and inferred ones take the same path.

mod answers;
mod binding;
mod metadata;
mod options;

use domain::{Column, Field, Kind, Questionnaire, Responses, Waiting, names::quoted};
use rayon::prelude::*;

use self::metadata::Calendar;
pub(crate) use self::{
    binding::Binding,
    options::{Options, SEPARATORS},
};
use crate::{
    ImportError,
    platform::{Export, Role},
    spelling::numbers::Grouping,
};

/// Why a column gives no values.
enum Unread {
    /// It needs a setting, which this sentence names.
    Waits(String),
    Fails(ImportError),
}

impl From<ImportError> for Unread {
    fn from(error: ImportError) -> Self {
        Self::Fails(error)
    }
}

/// Reads every question's answers, and what else is known about each response.
pub(crate) fn responses(
    export: &Export,
    questionnaire: &Questionnaire,
    binding: &Binding,
) -> Result<Responses, ImportError> {
    let questions = questionnaire.questions();
    let of_kind = |kind| (0..questions.len()).filter(move |&index| questions[index].kind == kind);
    let time_columns = [Role::Started, Role::Submitted].map(|role| export.column_for(role));
    let date_columns = of_kind(Kind::Date).flat_map(|index| binding.of(index));
    let calendar =
        Calendar::new(export, questionnaire, time_columns.iter().flatten().chain(date_columns));
    let source = answers::Source { export, questionnaire, binding, calendar: &calendar };
    let times = |column: Option<usize>| column.map(|column| calendar.moments(column));

    let (answers, ((started, submitted), (ids, weights))): (Vec<_>, _) = rayon::join(
        || (0..questions.len()).into_par_iter().map(|index| source.column(index)).collect(),
        || {
            rayon::join(
                || rayon::join(|| times(time_columns[0]), || times(time_columns[1])),
                || {
                    (
                        metadata::ids(export),
                        binding.weight.map(|column| metadata::weights(export, column)),
                    )
                },
            )
        },
    );

    let mut responses = Responses { ids, notes: export.notes.clone(), ..Responses::default() };
    let waiting = &mut responses.waiting;
    for (index, column) in answers.into_iter().enumerate() {
        let field = Field::Answer(index);
        let blank = || Column::blank(questionnaire, field, export.table.rows());
        responses.answers.push(settle(field, Some(column), waiting)?.unwrap_or_else(blank));
    }
    responses.started_at = settle(Field::StartedAt, started, waiting)?;
    responses.submitted_at = settle(Field::SubmittedAt, submitted, waiting)?;
    responses.weights = settle(Field::Weight, weights, waiting)?;
    responses.progress = metadata::progress(export, questionnaire)?;
    Ok(responses)
}

fn settle<T>(
    field: Field,
    read: Option<Result<T, Unread>>,
    waiting: &mut Vec<Waiting>,
) -> Result<Option<T>, ImportError> {
    match read.transpose() {
        Ok(values) => Ok(values),
        Err(Unread::Fails(error)) => Err(error),
        Err(Unread::Waits(reason)) => {
            waiting.push(Waiting { field, reason });
            Ok(None)
        }
    }
}

/// How a column of numbers groups thousands.
fn grouping(export: &Export, column: usize) -> Result<Grouping, Unread> {
    export.grouping(column).ok_or_else(|| {
        Unread::Waits(format!(
            "The numbers in the column {} could have thousands or three decimals, as 1,250 and 1.250 do. Say which with --decimal-mark, or with \"decimal_mark\" (point or comma) in the definition.",
            quoted(&export.headings[column].name)
        ))
    })
}
