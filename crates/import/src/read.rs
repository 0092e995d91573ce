//! The one path from a file's bytes to its data set.

use domain::*;

use crate::{
    ImportError, Report,
    table::{Table, decode},
};

/// Is told which share of the file has been read, from 0 to 1. It is called from several threads.
pub type OnProgress<'a> = &'a (dyn Fn(f64) + Sync);

/// A file and what its owner says about it.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    /// The file: CSV, TSV, XLSX, `.sav` or `.zsav`.
    pub bytes: &'a [u8],
    /// Its name, whose stem is the title unless a definition gives one.
    pub name: &'a str,
    /// A survey definition in JSON, or a Qualtrics `.qsf`.
    pub definition: Option<&'a [u8]>,
    /// How to read a date such as 03/04/2026 when the file does not show it.
    pub date_order: Option<DateOrder>,
    /// The survey that the file is about to be [merged](crate::merge) into. Its time zone, date
    /// order and weight then hold for the file too.
    pub stored: Option<&'a Definition>,
    /// For a progress bar.
    pub progress: Option<OnProgress<'a>>,
}

impl<'a> Input<'a> {
    /// A file alone.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { bytes, name, ..Self::default() }
    }
}

/// A file that has been read.
#[derive(Clone, Debug)]
pub struct Imported {
    /// Its questions and answers. The questionnaire's definition reads the same file again.
    pub dataset: Dataset,
    /// What was recognised and what was left out.
    pub report: Report,
}

/// Reads a survey export.
pub fn read(input: Input<'_>) -> Result<Imported, ImportError> {
    let table = Table::read(input.bytes, input.progress)?;
    let column =
        |name: &str| table.header[0].iter().position(|h| h == name).map(|i| &table.columns[i]);
    let definition = match input.definition {
        Some(json) => Definition::from_json(&decode(json))?,
        None => {
            let columns =
                table.header[0].iter().zip(&table.columns).filter(|(h, _)| !h.starts_with('_'));
            let questions = columns.map(|(header, cells)| {
                let tally = cells.tally(20);
                let mut question =
                    QuestionDefinition { code: header.clone(), ..Default::default() };
                if cells.values().all(|cell| cell.parse::<f64>().is_ok()) {
                    question.kind = Kind::Number;
                } else if tally.len() < 20 && tally.iter().all(|entry| entry.1 > 1) {
                    question.kind = Kind::Single;
                    question.options =
                        tally.iter().map(|entry| OptionDefinition::Label(entry.0.into())).collect();
                }
                question
            });
            Definition {
                title: input.name.into(),
                questions: questions.collect(),
                ..Default::default()
            }
        }
    };
    let questionnaire = Questionnaire::try_from(definition)?;
    let cells: Vec<_> = questionnaire.questions().iter().map(|q| column(&q.code)).collect();
    let rows = (0..table.rows()).map(|row| cells.iter().map(move |c| c.map_or("", |c| c.get(row))));
    let mut responses = Responses::from_rows(&questionnaire, rows)?;
    let times = |name| {
        column(name).map(|c| {
            Times::from_seconds(
                c.map(|t| t.parse().map_or(Times::NONE, jiff::Timestamp::as_second)),
            )
        })
    };
    responses.ids = column("_id").map(|c| c.iter().collect());
    (responses.started_at, responses.submitted_at) = (times("_started_at"), times("_submitted_at"));
    responses.weights = questionnaire
        .definition()
        .weight
        .as_deref()
        .and_then(column)
        .map(|c| c.map(|t| t.parse().unwrap_or(f64::NAN)));
    let count = questionnaire.questions().len();
    responses.progress = Some(Progress {
        unfinished: column("_completed")
            .map_or(RowSet::none(table.rows()), |c| c.rows_where(|t| t == "false")),
        last_seen: column("_last_seen").map(|c| {
            Codes::collect(
                count,
                c.map(|t| questionnaire.find_code(t).map_or(0, |i| i + 1)).into_iter(),
            )
        }),
    });
    let dataset = Dataset::new(questionnaire, responses)?;
    let report = Report {
        rows_left_out: table.left_out.clone(),
        ..Report::of(table.format, dataset.outline())
    };
    Ok(Imported { dataset, report })
}
