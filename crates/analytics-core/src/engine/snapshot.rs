//! One version of one survey, ready to be asked questions.

use std::{ops::Range, sync::Arc};

use domain::{
    Codes, Column, ColumnSource, Dataset, DatasetError, Field, Outline, Questionnaire, RowSet,
    SourceError, routing::Routes,
};
use jiff::Timestamp;

use super::{
    axis::{Axis, AxisKey},
    comments::Comments,
    conduct::Conduct,
    dictionary::Dictionary,
    kernels::Level,
    masked::{self, AllGates, Link, OwnGroup},
    memo::Memo,
    periods::Days,
    standing::Standing,
    threshold::Threshold,
};
use crate::{Error, ErrorCode, Result, language::PhraseIndex, report::Source};

/// An immutable survey with its indexes, which are built on first use. A clone shares them, and it
/// can be shared between threads. Ask it questions with [`Snapshot::ask`].
#[derive(Clone)]
pub struct Snapshot {
    outline: Arc<Outline>,
    pub(super) source: Arc<dyn ColumnSource>,
    pub(super) indexes: Arc<Indexes>,
    id: Arc<str>,
    as_of: Option<Timestamp>,
    pub(super) threshold: Threshold,
    pub(super) level: Level,
    pub(super) everyone: Arc<RowSet>,
    /// The link of each question, in a masked table.
    pub(super) links: Arc<[Link]>,
    /// The responses that a masked table does not hold yet.
    unreleased: usize,
    pub(super) own_group: Option<Arc<OwnGroup>>,
    /// The memory of a source that holds all its columns, loaded or not.
    source_bytes: usize,
}

/// All that a snapshot derives from its columns.
pub(super) struct Indexes {
    columns: Memo<Field, Column>,
    pub(super) routes: Memo<(), Routes>,
    pub(super) standings: Memo<usize, Standing>,
    /// By question, and by how many additions to its options they saw.
    pub(super) offered: Memo<(usize, usize), RowSet>,
    pub(super) dictionaries: Memo<usize, Dictionary>,
    pub(super) days: Memo<Option<usize>, Days>,
    pub(super) conduct: Memo<(), Conduct>,
    pub(super) axes: Memo<AxisKey, Axis>,
    pub(super) comments: Memo<usize, Comments>,
    pub(super) phrases: Memo<usize, PhraseIndex>,
    pub(super) masked: Memo<(), Snapshot>,
    pub(super) gates: Memo<(), AllGates>,
    pub(super) groups: Memo<AxisKey, Axis>,
    pub(super) pools: Memo<usize, Vec<Range<usize>>>,
    pub(super) in_blocks: Memo<(), RowSet>,
    pub(super) withheld: Memo<usize, RowSet>,
}

impl Snapshot {
    /// A snapshot of responses that are in memory.
    pub fn new(dataset: Dataset) -> Self {
        let source_bytes = dataset.heap_bytes();
        Self { source_bytes, ..Self::lazy(dataset.outline().clone(), Box::new(dataset)) }
    }

    /// A snapshot that loads each column when a question first needs it, on the asking thread.
    pub fn lazy(outline: Outline, source: Box<dyn ColumnSource>) -> Self {
        let questionnaire = &outline.questionnaire;
        let links = outline.masking.as_ref().map(|masking| masked::links(questionnaire, masking));
        Self {
            source: source.into(),
            indexes: Arc::default(),
            id: questionnaire.title().into(),
            as_of: None,
            threshold: Threshold::new(questionnaire.min_group()),
            level: Level::new(),
            everyone: Arc::new(RowSet::all(outline.rows)),
            links: links.unwrap_or_default().into(),
            unreleased: 0,
            own_group: None,
            source_bytes: 0,
            outline: Arc::new(outline),
        }
    }

    /// Sets the id that findings give as their source. It is the survey's title otherwise.
    pub fn named(self, id: impl Into<String>) -> Self {
        Self { id: id.into().into(), ..self }
    }

    /// Sets when the data was current. The library has no clock of its own.
    pub fn as_of(self, moment: Timestamp) -> Self {
        Self { as_of: Some(moment), ..self }
    }

    /// Overrides the definition's K. This is for the survey's owner, never for a caller.
    pub fn with_min_group(self, min_group: u32) -> Self {
        Self { threshold: Threshold::new(min_group), ..self.without_indexes() }
    }

    /// Says that there are more responses, which are held elsewhere until they are released.
    /// Findings give their number.
    pub fn with_unreleased(self, responses: usize) -> Self {
        Self { unreleased: self.unreleased + responses, ..self }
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

    /// The memory that the columns and indexes take now, those of its masked table included. It
    /// grows as questions are asked.
    pub fn heap_bytes(&self) -> usize {
        let columns = self.source_bytes.max(self.indexes.columns.heap_bytes());
        columns + self.source.working_bytes() + self.indexes.derived_bytes()
    }

    /// The memory of what this snapshot has loaded or derived, but not of its source.
    pub(super) fn index_bytes(&self) -> usize {
        self.indexes.columns.heap_bytes() + self.indexes.derived_bytes()
    }

    /// The same responses, with nothing loaded or derived yet.
    pub(super) fn without_indexes(&self) -> Self {
        Self { indexes: Arc::default(), ..self.clone() }
    }

    /// The masked `table` of this survey, under this one's name and settings.
    pub(super) fn with_data_of(&self, table: &Self) -> Self {
        Self {
            id: Arc::clone(&self.id),
            as_of: self.as_of,
            level: self.level,
            unreleased: self.unreleased + self.rows() - table.rows(),
            ..table.clone()
        }
    }

    /// The same responses with one column added or replaced.
    pub(super) fn with_column(&self, field: Field, column: Column) -> Self {
        let mut outline = self.outline().clone();
        if !outline.has(field) {
            outline.extras.push(field);
            outline.extras.sort_unstable();
        }
        let source = Overlay { field, column: Arc::new(column), rest: Arc::clone(&self.source) };
        Self { outline: Arc::new(outline), source: Arc::new(source), ..self.without_indexes() }
    }

    pub(crate) fn questionnaire(&self) -> &Questionnaire {
        &self.outline.questionnaire
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.outline.has(field)
    }

    /// Whether `other` is this snapshot or a clone of it.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.indexes, &other.indexes)
    }

    pub(crate) fn source(&self) -> Source {
        let responses = (self.rows() + self.unreleased) as u64;
        Source { survey: self.id.to_string(), responses, as_of: self.as_of }
    }

    pub(crate) fn unreleased(&self) -> u64 {
        self.unreleased as u64
    }

    pub(crate) fn rows(&self) -> usize {
        self.outline.rows
    }

    pub(super) fn column(&self, field: Field) -> Result<Arc<Column>> {
        self.indexes.columns.get(field, || self.load(field))
    }

    /// Reads a column without keeping it, for when only something smaller is derived from it.
    pub(super) fn load(&self, field: Field) -> Result<Arc<Column>> {
        let column = self.read(field)?;
        match field {
            Field::Answer(index) => self.without_withheld(index, column),
            _ => Ok(column),
        }
    }

    /// [`Snapshot::load`] for a column of codes.
    pub(super) fn codes(&self, field: Field) -> Result<Codes> {
        match Arc::unwrap_or_clone(self.load(field)?) {
            Column::Coded(codes) => Ok(codes),
            _ => Err(misfit(field)),
        }
    }

    /// A column as its source has it.
    pub(super) fn read(&self, field: Field) -> Result<Arc<Column>> {
        let column = self.source.column(field).map_err(unavailable)?;
        self.outline.check(field, &column).map_err(|cause| unavailable(cause.into()))?;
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

impl Default for Indexes {
    fn default() -> Self {
        Self {
            columns: Memo::new(Column::heap_bytes),
            routes: Memo::new(Routes::heap_bytes),
            standings: Memo::new(Standing::heap_bytes),
            offered: Memo::new(RowSet::heap_bytes),
            dictionaries: Memo::new(Dictionary::heap_bytes),
            days: Memo::new(Days::heap_bytes),
            conduct: Memo::new(Conduct::heap_bytes),
            axes: Memo::new(Axis::heap_bytes),
            comments: Memo::new(Comments::heap_bytes),
            phrases: Memo::new(PhraseIndex::heap_bytes),
            // It keeps growing, so `derived_bytes` asks it each time.
            masked: Memo::new(|_| 0),
            gates: Memo::new(AllGates::heap_bytes),
            groups: Memo::new(Axis::heap_bytes),
            pools: Memo::new(|pools| size_of_val(pools.as_slice())),
            in_blocks: Memo::new(RowSet::heap_bytes),
            withheld: Memo::new(RowSet::heap_bytes),
        }
    }
}

impl Indexes {
    fn derived_bytes(&self) -> usize {
        self.routes.heap_bytes()
            + self.standings.heap_bytes()
            + self.offered.heap_bytes()
            + self.dictionaries.heap_bytes()
            + self.days.heap_bytes()
            + self.conduct.heap_bytes()
            + self.axes.heap_bytes()
            + self.comments.heap_bytes()
            + self.phrases.heap_bytes()
            + self.masked.peek(&()).map_or(0, |table| table.heap_bytes())
            + self.gates.heap_bytes()
            + self.groups.heap_bytes()
            + self.pools.heap_bytes()
            + self.in_blocks.heap_bytes()
            + self.withheld.heap_bytes()
    }
}

/// One column in front of another source.
struct Overlay {
    field: Field,
    column: Arc<Column>,
    rest: Arc<dyn ColumnSource>,
}

impl ColumnSource for Overlay {
    fn column(&self, field: Field) -> Result<Arc<Column>, SourceError> {
        if field == self.field { Ok(Arc::clone(&self.column)) } else { self.rest.column(field) }
    }
}

/// For a column of another shape than its field's, which [`Outline::check`] has ruled out.
pub(super) fn misfit(field: Field) -> Error {
    unavailable(DatasetError::Misfit(field).into())
}

/// A masked table reads from another snapshot, whose errors pass through as they are.
pub(super) fn unavailable(cause: SourceError) -> Error {
    match cause.downcast::<Error>() {
        Ok(error) => *error,
        Err(cause) => {
            let message = format!("The survey's data could not be read: {cause}");
            Error::new(ErrorCode::Unavailable, message)
        }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Snapshot").field("source", &self.source()).finish_non_exhaustive()
    }
}
