//! What is known about each response besides its answers: id, times, weight and progress.

use domain::{
    Codes, DateOrder, Progress, Questionnaire, RowSet, Texts, Times, limits,
    names::{quoted, quoted_list},
};
use jiff::{Timestamp, tz::TimeZone};

use super::{ColumnError, grouping};
use crate::{
    Format, ImportError,
    platform::{
        ColumnRole, PlatformExport,
        plain::{FINISHED, UNFINISHED},
    },
    spelling::{NO, YES, dates::Stamp, is_placeholder, numbers, words},
};

/// How many values of each date column are searched for one that shows the file's date order.
const ORDER_SAMPLE: usize = 1000;
/// The start of 2 January 1970, in Unix time.
const DAY_AFTER_EPOCH: i64 = 86_400;

/// Reads the dates and times of one file.
pub(super) struct DateReader<'a> {
    export: &'a PlatformExport,
    zone: &'a TimeZone,
    /// The order for a column that does not show its own.
    order: Option<DateOrder>,
}

impl<'a> DateReader<'a> {
    pub(super) fn new<'c>(
        export: &'a PlatformExport,
        questionnaire: &'a Questionnaire,
        columns: impl Iterator<Item = &'c usize>,
    ) -> Self {
        let cells = columns.flat_map(|&column| export.answers(column).take(ORDER_SAMPLE));
        let order = questionnaire.definition().date_order.or_else(|| order_shown(cells));
        Self { export, zone: questionnaire.timezone(), order }
    }

    /// The times in a column of metadata.
    pub(super) fn moments(&self, column: usize) -> Result<Times, ColumnError> {
        // A program that lacks a time may write the start of 1970, or a spreadsheet's day zero.
        let known = |second: i64| if second < DAY_AFTER_EPOCH { Times::NONE } else { second };
        match self.read(column, &[], |stamp, order| stamp.moment(order, self.zone)) {
            // Only the plain response file, whose names start with `_`, promises valid times. Other
            // files, KoBo's too, are imported without them.
            Err(ColumnError::Invalid(error))
                if !self.export.headings[column].name.starts_with('_')
                    || self.export.table.format == Format::Kobo =>
            {
                Err(ColumnError::NeedsSetting(format!("The times cannot be used: {error}.")))
            }
            read => Ok(Times::from_seconds(read?.into_iter().map(known).collect())),
        }
    }

    /// The dates in a column of answers, as [`Times`] holds them.
    pub(super) fn days(&self, column: usize, blanks: &[&str]) -> Result<Vec<i64>, ColumnError> {
        self.read(column, blanks, |stamp, order| {
            TimeZone::UTC.to_timestamp(stamp.date(order)?.into()).ok()
        })
    }

    fn read(
        &self,
        column: usize,
        blanks: &[&str],
        moment: impl Fn(Stamp, DateOrder) -> Option<Timestamp>,
    ) -> Result<Vec<i64>, ColumnError> {
        let export = self.export;
        let heading = &export.headings[column];
        // The order is worked out only when a cell needs it, so that ISO dates take one pass.
        let mut settled = None;
        let seconds = export.cells(column).try_map(|cell| {
            let stamp = match Stamp::parse_or_count(cell) {
                _ if heading.is_blank(cell) || blanks.contains(&cell) => return Ok(Times::NONE),
                None if is_placeholder(cell) => return Ok(Times::NONE),
                stamp => stamp.ok_or(cell)?,
            };
            let mut settle = || {
                *settled.get_or_insert_with(|| order_shown(export.answers(column)).or(self.order))
            };
            let order =
                if stamp.needs_order() { settle().ok_or(cell)? } else { DateOrder::DayFirst };
            moment(stamp, order).map(Timestamp::as_second).ok_or(cell)
        });
        seconds.map_err(|(row, cell)| match settled {
            Some(None) => ColumnError::NeedsSetting(format!(
                "The dates in the column {} could have the day or the month first. Say which with --date-order, or with \"date_order\" (day_first or month_first) in the definition.",
                quoted(&heading.name)
            )),
            _ if Stamp::parse(cell).is_some() => {
                let problem = "the day and the month are in another order than elsewhere in the column";
                export.cell_error(column, (row, problem)).into()
            }
            _ => export.cell_error(column, (row, domain::CellError::NotADate(cell.to_owned()))).into(),
        })
    }
}

fn order_shown<'a>(cells: impl Iterator<Item = &'a str>) -> Option<DateOrder> {
    cells.filter_map(Stamp::parse).find_map(Stamp::order_shown)
}

pub(super) fn ids(export: &PlatformExport) -> Option<Texts> {
    export.column_for(ColumnRole::Id).map(|column| {
        export.cells(column).texts(|id| if is_placeholder(id) { "" } else { id }.into())
    })
}

pub(super) fn weights(export: &PlatformExport, column: usize) -> Result<Vec<f64>, ColumnError> {
    let cells = export.cells(column);
    let weights = export.weights(column, grouping(export, column)?);
    let Some(row) = weights.iter().position(|&weight| !limits::is_weight(weight)) else {
        return Ok(weights);
    };
    let problem = format!(
        "{} is not a weight; every response needs a number, from 0 up",
        quoted(cells.get(row))
    );
    Err(export.cell_error(column, (row, problem)).into())
}

/// Who finished the survey. It is `None` if the file does not distinguish leaving from skipping.
pub(super) fn progress(
    export: &PlatformExport,
    questionnaire: &Questionnaire,
) -> Result<Option<Progress>, ImportError> {
    let is_response_file = || {
        let questions = questionnaire.questions();
        let has_reserved = export
            .headings
            .iter()
            .any(|heading| heading.role != ColumnRole::Answer && heading.name.starts_with('_'));
        has_reserved || questions.iter().all(|question| question.headers.is_empty())
    };
    let unfinished = match (export.column_for(ColumnRole::Completed), export.table.format) {
        (Some(column), _) => unfinished(export, column)?,
        (None, Format::LimeSurvey | Format::Typeform) => {
            // If the owner emptied this column, that does not mean that everybody left.
            let submitted =
                export.column_for(ColumnRole::Submitted).map(|column| export.cells(column));
            let Some(cells) = submitted.filter(|cells| !cells.values().all(is_placeholder)) else {
                return Ok(None);
            };
            cells.rows_where(|cell| cell.is_empty() || is_placeholder(cell))
        }
        (None, Format::GoogleForms | Format::MicrosoftForms | Format::Kobo) => {
            RowSet::none(export.table.rows())
        }
        (None, Format::Plain) if is_response_file() => RowSet::none(export.table.rows()),
        _ => return Ok(None),
    };
    let last_seen = export
        .column_for(ColumnRole::LastSeen)
        .map(|column| last_seen(export, questionnaire, column));
    Ok(Some(Progress { unfinished, last_seen: last_seen.transpose()? }))
}

fn unfinished(export: &PlatformExport, column: usize) -> Result<RowSet, ImportError> {
    if words(&export.headings[column].name) == "progress" {
        let is_short = |cell: &str| numbers::parse(cell).is_some_and(|percent| percent < 100.0);
        return Ok(export.cells(column).rows_where(is_short));
    }
    let is_unfinished = export.cells(column).try_map(|cell| match cell {
        _ if NO.matches(cell) || UNFINISHED.matches(cell) || cell == "0.0" => Ok(1),
        _ if YES.matches(cell) || FINISHED.matches(cell) || cell == "1.0" => Ok(0),
        // Platforms translate their own flags, so an unknown word must not fail the import.
        _ if cell.is_empty() || !export.headings[column].name.starts_with('_') => Ok(0),
        _ => Err(format!("{} is neither true nor false", quoted(cell))),
    });
    Ok(Codes::Byte(is_unfinished.map_err(|error| export.cell_error(column, error))?).rows_in(1..=1))
}

fn last_seen(
    export: &PlatformExport,
    questionnaire: &Questionnaire,
    column: usize,
) -> Result<Codes, ImportError> {
    // An owner who edits an inferred definition may have removed the question.
    let is_in_file =
        |cell: &str| export.headings.iter().any(|heading| words(&heading.name) == words(cell));
    let codes = export.cells(column).try_map(|cell| match questionnaire.find(cell).first() {
        Some(&index) if !cell.is_empty() => Ok(index as u16 + 1),
        _ if cell.is_empty() || is_placeholder(cell) || is_in_file(cell) => Ok(0),
        _ => {
            let nearest = quoted_list(questionnaire.nearest_codes(cell));
            Err(format!("no question has the code {}; the nearest are {nearest}", quoted(cell)))
        }
    });
    codes.map(Codes::Short).map_err(|error| export.cell_error(column, error))
}
