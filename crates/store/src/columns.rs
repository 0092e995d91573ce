//! A survey's responses on their way into chunks, and back.

use std::{
    ops::{Range, RangeInclusive},
    sync::Arc,
};

use domain::{
    Column, ColumnSource, Dataset, Field, Outline, Question, SourceError, SurveyState, names,
};
use rayon::prelude::*;
use sea_orm::{ActiveValue::Set, ColumnTrait, JoinType, QueryFilter, QueryOrder, QuerySelect};
use tokio::runtime::Handle;

use crate::{
    Account, Error, Result, SurveyVersion,
    chunk::{self, Place},
    tables::{self, link, survey},
};

/// A data set that is ready to be saved. Packing is computation, so it is kept apart from saving.
pub struct PackedSurvey {
    pub(crate) title: String,
    pub(crate) state: SurveyState,
    pub(crate) link: Option<String>,
    /// The rows before this one stay as they are stored.
    pub(crate) first_row: usize,
    pub(crate) rows: usize,
    pub(crate) outline: String,
    pub(crate) chunks: Vec<tables::chunk::ActiveModel>,
}

impl PackedSurvey {
    /// Compresses every column, on all cores.
    pub fn new(dataset: &Dataset) -> Result<Self> {
        Self::from_row(0, dataset)
    }

    /// Packs the end of a survey: what [`StoredColumns::read_from`] gave, as it is to be.
    pub fn from_row(first_row: usize, dataset: &Dataset) -> Result<Self> {
        let outline = dataset.outline();
        let rows = first_row + outline.rows;
        // A survey without responses still has a chunk a column, so that none at all means "gone".
        let starts = || (0..outline.rows.max(1)).step_by(chunk::ROWS);
        let pieces: Vec<_> =
            dataset.columns().flat_map(|column| starts().map(move |row| (column, row))).collect();
        let pack = |((field, column), start)| {
            let (key, first_row) = (key_of(outline, field), first_row + start);
            let place = Place { key: &key, first_row, names: &names_of(outline, field) };
            tables::chunk::ActiveModel {
                data: Set(chunk::encode(column, start, &place)),
                field: Set(key),
                first_row: Set(first_row as i64),
                ..Default::default()
            }
        };
        Ok(Self {
            title: outline.questionnaire.title().to_owned(),
            state: if outline.masking.is_some() {
                SurveyState::Sealed
            } else {
                SurveyState::Closed
            },
            link: None,
            first_row,
            rows,
            outline: outline_json(&Outline { rows, ..outline.clone() })?,
            chunks: pieces.into_par_iter().map(pack).collect(),
        })
    }
}

pub(crate) fn outline_json(outline: &Outline) -> Result<String> {
    serde_json::to_string(outline).map_err(|cause| Error::damaged("outline", cause))
}

/// One version of a stored survey, whose columns are read when they are asked for.
///
/// Reading blocks, so it is for computing threads and not for the async runtime's. Once the survey
/// has changed, reading fails with [`Error::Superseded`]: two versions are never mixed.
pub struct StoredColumns {
    account: Account,
    version: SurveyVersion,
    outline: Outline,
    runtime: Handle,
}

impl Account {
    /// Reads the outline of this version of a survey.
    pub async fn open_survey(&self, version: SurveyVersion) -> Result<StoredColumns> {
        let query = self.survey_at(version).column(survey::Column::Outline);
        let json: String =
            query.into_tuple().one(self.readers()).await?.ok_or(Error::Superseded)?;
        let outline = serde_json::from_str(&json).map_err(|e| Error::damaged("outline", e))?;
        Ok(StoredColumns { account: self.clone(), version, outline, runtime: Handle::current() })
    }

    /// Checks that the outline and the chunks are still those of this version.
    pub(crate) async fn confirm(&self, version: SurveyVersion) -> Result<()> {
        let query = self.survey_at(version).column(survey::Column::Id).into_tuple::<i64>();
        query.one(self.readers()).await?.map(drop).ok_or(Error::Superseded)
    }

    fn survey_at(&self, version: SurveyVersion) -> sea_orm::Select<survey::Entity> {
        self.own_surveys()
            .filter(survey::Column::Id.eq(version.key))
            .filter(survey::Column::Version.eq(version.number))
    }

    /// One statement checks the version and reads the chunks, so no write can come in between.
    async fn chunks(
        &self,
        version: SurveyVersion,
        key: &str,
        starts: RangeInclusive<usize>,
    ) -> Result<Vec<Vec<u8>>> {
        use tables::chunk::{Column, Entity};
        let of_survey = link::<Entity, survey::Entity>(Column::SurveyId, survey::Column::Id);
        let chunks = self
            .survey_at(version)
            .join_rev(JoinType::InnerJoin, of_survey)
            .filter(Column::Field.eq(key))
            .filter(Column::FirstRow.between(*starts.start() as i64, *starts.end() as i64))
            .column(Column::Data)
            .order_by_asc(Column::FirstRow)
            .into_tuple()
            .all(self.readers())
            .await?;
        if chunks.is_empty() {
            self.confirm(version).await?;
        }
        Ok(chunks)
    }
}

impl StoredColumns {
    /// The questionnaire, the size and which columns there are.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Reads and checks one column.
    pub fn read(&self, field: Field) -> Result<Column> {
        self.read_chunks(field, 0..self.outline.rows)
    }

    /// Reads every response from the chunk that holds `row` on, and says at which row that starts.
    pub fn read_from(&self, row: usize) -> Result<(usize, Dataset)> {
        self.read_around(row..self.outline.rows)
    }

    /// Reads the responses of the chunks that hold `rows`, and says at which row those start.
    pub fn read_around(&self, rows: Range<usize>) -> Result<(usize, Dataset)> {
        let start = rows.start.min(self.outline.rows.saturating_sub(1)) / chunk::ROWS * chunk::ROWS;
        let end = rows.end.max(start + 1).next_multiple_of(chunk::ROWS).min(self.outline.rows);
        let outline = Outline { rows: end - start, ..self.outline.clone() };
        Ok((start, Dataset::from_fn(outline, |field| self.read_chunks(field, start..end))?))
    }

    fn read_chunks(&self, field: Field, rows: Range<usize>) -> Result<Column> {
        let (key, names) = (key_of(&self.outline, field), names_of(&self.outline, field));
        let damaged =
            |cause: &str| Error::damaged(format!("column {}", names::quoted(&key)), cause);
        let mut whole: Option<Column> = None;
        let starts = rows.start..=rows.end.saturating_sub(1);
        for bytes in self.runtime.block_on(self.account.chunks(self.version, &key, starts))? {
            let place = Place {
                key: &key,
                first_row: rows.start + whole.as_ref().map_or(0, Column::rows),
                names: &names,
            };
            let piece = chunk::decode(&bytes, &place).map_err(damaged)?;
            match &mut whole {
                Some(column) => column.append(&piece),
                None => whole = Some(piece),
            }
        }
        let complete = whole.filter(|column| column.rows() == rows.len());
        complete.ok_or_else(|| damaged("a chunk is missing"))
    }
}

impl ColumnSource for StoredColumns {
    fn column(&self, field: Field) -> Result<Arc<Column>, SourceError> {
        Ok(Arc::new(self.read(field)?))
    }
}

/// What a column is stored under. For answers that is the question's code and not its position.
fn key_of(outline: &Outline, field: Field) -> String {
    match field {
        Field::Answer(_) => {
            let code = question_of(outline, field).map_or("", |question| &question.code);
            format!("answer:{}", names::fold(code).escape_default())
        }
        Field::Id => "id".to_owned(),
        Field::StartedAt => "started_at".to_owned(),
        Field::SubmittedAt => "submitted_at".to_owned(),
        Field::Weight => "weight".to_owned(),
        Field::Exit => "exit".to_owned(),
    }
}

/// The stable names of what a column's positions stand for: options, or the questions of exits.
fn names_of(outline: &Outline, field: Field) -> Vec<&str> {
    if field == Field::Exit {
        return outline.questionnaire.questions().iter().map(|q| q.code.as_str()).collect();
    }
    let choices = question_of(outline, field).map_or(&[][..], |question| &question.choices);
    choices.iter().map(|choice| choice.value.as_str()).collect()
}

fn question_of(outline: &Outline, field: Field) -> Option<&Question> {
    let Field::Answer(index) = field else { return None };
    outline.questionnaire.questions().get(index)
}
