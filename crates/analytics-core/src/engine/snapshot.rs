//! One version of one survey, ready to be asked questions.

use std::sync::Arc;

use domain::{
    Column, ColumnSource, Dataset, DatasetError, Field, Outline, Questionnaire, RowSet,
    routing::Routes,
};
use jiff::Timestamp;

use super::{
    audience::Audiences,
    axis::{Axis, AxisKey},
    comments::Comments,
    conduct::Conduct,
    dictionary::Dictionary,
    grids::GridKey,
    kernels::Level,
    memo::Memo,
    nesting::Broader,
    periods::Days,
    privacy::Grid,
    standing::Standing,
};
use crate::{Error, ErrorCode, Result, language::PhraseIndex, report::Source};

/// An immutable survey with its indexes, which are built on first use. It can be shared between
/// threads. Ask it questions with [`Snapshot::ask`].
pub struct Snapshot {
    outline: Outline,
    source: Box<dyn ColumnSource>,
    id: String,
    as_of: Option<Timestamp>,
    pub(super) min_group: u64,
    pub(super) level: Level,
    pub(super) everyone: Arc<RowSet>,
    /// The memory of a source that holds all its columns, loaded or not.
    source_bytes: usize,
    columns: Memo<Field, Column>,
    pub(super) routes: Memo<(), Routes>,
    pub(super) standings: Memo<usize, Standing>,
    pub(super) dictionaries: Memo<usize, Dictionary>,
    pub(super) days: Memo<Option<usize>, Days>,
    pub(super) conduct: Memo<(), Conduct>,
    pub(super) axes: Memo<AxisKey, Axis>,
    pub(super) grids: Memo<GridKey, Grid>,
    pub(super) nestings: Memo<AxisKey, Vec<Broader>>,
    pub(super) audiences: Memo<(), Audiences>,
    pub(super) comments: Memo<usize, Comments>,
    pub(super) phrases: Memo<usize, PhraseIndex>,
}

impl Snapshot {
    /// A snapshot of responses that are in memory.
    pub fn new(dataset: Dataset) -> Self {
        let source_bytes = dataset.heap_bytes();
        Self { source_bytes, ..Self::lazy(dataset.outline().clone(), Box::new(dataset)) }
    }

    /// A snapshot that loads each column when a question first needs it, on the asking thread.
    pub fn lazy(outline: Outline, source: Box<dyn ColumnSource>) -> Self {
        Self {
            id: outline.questionnaire.title().to_owned(),
            as_of: None,
            min_group: outline.questionnaire.min_group().into(),
            level: Level::new(),
            everyone: Arc::new(RowSet::all(outline.rows)),
            source_bytes: 0,
            columns: Memo::new(Column::heap_bytes),
            routes: Memo::new(Routes::heap_bytes),
            standings: Memo::new(Standing::heap_bytes),
            dictionaries: Memo::new(Dictionary::heap_bytes),
            days: Memo::new(Days::heap_bytes),
            conduct: Memo::new(Conduct::heap_bytes),
            axes: Memo::new(Axis::heap_bytes),
            grids: Memo::new(Grid::heap_bytes),
            nestings: Memo::new(|all| all.iter().map(|one| size_of_val(&*one.within)).sum()),
            audiences: Memo::new(Audiences::heap_bytes),
            comments: Memo::new(Comments::heap_bytes),
            phrases: Memo::new(PhraseIndex::heap_bytes),
            outline,
            source,
        }
    }

    /// Sets the id that findings give as their source. It is the survey's title otherwise.
    pub fn named(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Sets when the data was current. The library has no clock of its own.
    pub fn as_of(self, moment: Timestamp) -> Self {
        Self { as_of: Some(moment), ..self }
    }

    /// Overrides the definition's K. This is for the survey's owner, never for a caller.
    pub fn with_min_group(self, min_group: u32) -> Self {
        self.axes.clear();
        self.grids.clear();
        self.phrases.clear();
        Self { min_group: min_group.max(1).into(), ..self }
    }

    /// Computes with the instructions that every processor of this architecture has, instead of
    /// the best that this one has. The figures are the same.
    pub fn portable(self) -> Self {
        Self { level: Level::baseline(), ..self }
    }

    /// The questionnaire, the size and which columns there are.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The memory that the columns and indexes take now. It grows as questions are asked.
    pub fn heap_bytes(&self) -> usize {
        self.source_bytes.max(self.columns.heap_bytes())
            + self.routes.heap_bytes()
            + self.standings.heap_bytes()
            + self.dictionaries.heap_bytes()
            + self.days.heap_bytes()
            + self.conduct.heap_bytes()
            + self.axes.heap_bytes()
            + self.grids.heap_bytes()
            + self.nestings.heap_bytes()
            + self.audiences.heap_bytes()
            + self.comments.heap_bytes()
            + self.phrases.heap_bytes()
    }

    pub(crate) fn questionnaire(&self) -> &Questionnaire {
        &self.outline.questionnaire
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.outline.extras.contains(&field)
    }

    pub(crate) fn source(&self) -> Source {
        Source { survey: self.id.clone(), responses: self.outline.rows as u64, as_of: self.as_of }
    }

    pub(super) fn rows(&self) -> usize {
        self.outline.rows
    }

    pub(super) fn column(&self, field: Field) -> Result<Arc<Column>> {
        self.columns.get(field, || self.load(field))
    }

    /// Reads a column without keeping it, for when only something smaller is derived from it.
    pub(super) fn load(&self, field: Field) -> Result<Arc<Column>> {
        let column = self.source.column(field).map_err(unavailable)?;
        self.outline.check(field, &column).map_err(unavailable)?;
        Ok(column)
    }

    /// Refuses while the owner has yet to say how `field` is to be read.
    pub(super) fn ensure_settled(&self, field: Field) -> Result<()> {
        match self.outline.waiting.iter().find(|waiting| waiting.field == field) {
            Some(waiting) => Err(Error::cannot_compute(&waiting.reason)),
            None => Ok(()),
        }
    }
}

/// For a column of another shape than its field's, which [`Outline::check`] has ruled out.
pub(super) fn misfit(field: Field) -> Error {
    unavailable(DatasetError::Misfit(field))
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Unavailable, format_args!("The survey's data could not be read: {cause}"))
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Snapshot").field("source", &self.source()).finish_non_exhaustive()
    }
}
