//! A survey's responses on their way into chunks, and back.

use std::sync::Arc;

use domain::{Column, ColumnSource, Dataset, Field, Outline, Question, SourceError, names};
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
    pub(crate) rows: usize,
    pub(crate) outline: String,
    pub(crate) chunks: Vec<tables::chunk::ActiveModel>,
}

impl PackedSurvey {
    /// Compresses every column, on all cores.
    pub fn new(dataset: &Dataset) -> Result<Self> {
        let outline = dataset.outline();
        // A survey without responses still has a chunk a column, so that none at all means "gone".
        let starts = || (0..outline.rows.max(1)).step_by(chunk::ROWS);
        let pieces: Vec<_> =
            dataset.columns().flat_map(|column| starts().map(move |row| (column, row))).collect();
        let pack = |((field, column), first_row)| {
            let key = key_of(outline, field);
            let place = Place { key: &key, first_row, names: &names_of(outline, field) };
            tables::chunk::ActiveModel {
                data: Set(chunk::encode(column, &place)),
                field: Set(key),
                first_row: Set(first_row as i64),
                ..Default::default()
            }
        };
        Ok(Self {
            title: outline.questionnaire.title().to_owned(),
            rows: outline.rows,
            outline: serde_json::to_string(outline).map_err(|e| Error::damaged("outline", e))?,
            chunks: pieces.into_par_iter().map(pack).collect(),
        })
    }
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

    fn survey_at(&self, version: SurveyVersion) -> sea_orm::Select<survey::Entity> {
        self.own_surveys()
            .filter(survey::Column::Id.eq(version.key))
            .filter(survey::Column::Version.eq(version.number))
    }

    /// One statement checks the version and reads the chunks, so no write can come in between.
    async fn chunks(&self, version: SurveyVersion, key: &str) -> Result<Vec<Vec<u8>>> {
        use tables::chunk::{Column, Entity};
        let of_survey = link::<Entity, survey::Entity>(Column::SurveyId, survey::Column::Id);
        let chunks = self
            .survey_at(version)
            .join_rev(JoinType::InnerJoin, of_survey)
            .filter(Column::Field.eq(key))
            .column(Column::Data)
            .order_by_asc(Column::FirstRow)
            .into_tuple()
            .all(self.readers())
            .await?;
        if chunks.is_empty() {
            self.open_survey(version).await?;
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
        let (key, names) = (key_of(&self.outline, field), names_of(&self.outline, field));
        let damaged =
            |cause: &str| Error::damaged(format!("column {}", names::quoted(&key)), cause);
        let mut whole: Option<Column> = None;
        for bytes in self.runtime.block_on(self.account.chunks(self.version, &key))? {
            let place = Place {
                key: &key,
                first_row: whole.as_ref().map_or(0, Column::rows),
                names: &names,
            };
            let piece = chunk::decode(&bytes, &place).map_err(damaged)?;
            match &mut whole {
                Some(column) => column.append(&piece),
                None => whole = Some(piece),
            }
        }
        let complete = whole.filter(|column| column.rows() == self.outline.rows);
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
