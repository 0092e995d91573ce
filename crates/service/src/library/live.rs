//! Snapshots of a stored survey. While it is collecting, each starts from the columns of the last.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use analytics_core::Snapshot;
use domain::{
    Column, ColumnSource, Dataset, DatasetError, Field, Outline, SourceError, SurveyState,
    meter::Scratch,
};
use store::{Account, StoredColumns, SurveyHead, SurveyVersion, TailColumns};

use super::SurveyEntry;
use crate::{
    Result,
    compute::{Compute, Lane},
};

const TEST_NOTE: &str = "These are test responses to a draft. No small-group rules apply, and they are dropped at publication.";

/// A survey's chunks, followed by its tail as it was at `version`.
#[derive(Clone)]
pub(super) struct Live {
    chunks: Arc<Chunks>,
    tail: TailColumns,
    version: SurveyVersion,
}

struct Chunks {
    stored: StoredColumns,
    /// Each column as it was last given out: the rows of the chunks, and then those of some tail.
    latest: Mutex<HashMap<Field, Arc<Column>>>,
}

impl Live {
    /// The snapshot of `head`, and what its successor can start from.
    pub(super) async fn load(
        account: &Account,
        head: &SurveyHead,
        earlier: Option<Self>,
        compute: &Compute,
    ) -> Result<(Option<Self>, Snapshot)> {
        let live = match earlier {
            Some(earlier) => earlier.caught_up(head, compute).await?,
            None => {
                let (stored, _memory) =
                    compute.open_survey(Lane::Small, account, head.version).await?;
                let mut outline = stored.outline().clone();
                let is_anonymous = outline.questionnaire.definition().anonymous == Some(true);
                match (head.state, is_anonymous) {
                    (SurveyState::Closed | SurveyState::Sealed, _) => {
                        return Ok((None, snapshot_of(head, outline, Box::new(stored))));
                    }
                    (SurveyState::Open, true) => {
                        // Its answers are not even read until they are masked.
                        outline.rows = 0;
                        let blank = |field| Ok(Column::blank(&outline.questionnaire, field, 0));
                        let nobody = Dataset::from_fn::<DatasetError>(outline.clone(), blank)?;
                        let snapshot = snapshot_of(head, outline, Box::new(nobody));
                        return Ok((None, snapshot.with_unreleased(head.responses)));
                    }
                    (SurveyState::Draft, _) | (SurveyState::Open, false) => {}
                }
                let lane = Lane::for_rows(head.responses.saturating_sub(outline.rows), &outline);
                let version = head.version;
                let read = move || {
                    let tail = stored.read_tail()?;
                    let chunks = Arc::new(Chunks { stored, latest: Mutex::default() });
                    Ok(Self { chunks, tail, version })
                };
                compute.run(lane, read).await?
            }
        };
        let mut outline = live.chunks.stored.outline().clone();
        outline.rows += live.tail.rows();
        Ok((Some(live.clone()), snapshot_of(head, outline, Box::new(live))))
    }

    /// The memory of the tail, and of the columns that no snapshot holds.
    pub(super) fn heap_bytes(&self) -> usize {
        let latest = self.chunks.latest();
        let idle = latest.values().filter(|column| Arc::strong_count(column) == 1);
        idle.map(|column| column.heap_bytes()).sum::<usize>() + self.tail.heap_bytes()
    }

    async fn caught_up(self, head: &SurveyHead, compute: &Compute) -> Result<Self> {
        let (Self { chunks, tail, version: since }, version) = (self, head.version);
        let outline = chunks.stored.outline();
        let lane =
            Lane::for_rows(head.responses.saturating_sub(outline.rows + tail.rows()), outline);
        let read = move || Ok(Self { tail: chunks.stored.catch_up(tail, since)?, chunks, version });
        compute.run(lane, read).await
    }
}

fn snapshot_of(head: &SurveyHead, mut outline: Outline, source: Box<dyn ColumnSource>) -> Snapshot {
    let SurveyEntry { id, updated_at, .. } = head.clone().into();
    let is_draft = head.state == SurveyState::Draft;
    outline.notes.extend(is_draft.then(|| TEST_NOTE.to_owned()));
    let snapshot = Snapshot::lazy(outline, source).named(id).as_of(updated_at);
    if is_draft { snapshot.with_min_group(1) } else { snapshot }
}

impl ColumnSource for Live {
    fn column(&self, field: Field) -> Result<Arc<Column>, SourceError> {
        let (stored, latest) = (&self.chunks.stored, self.chunks.latest().remove(&field));
        // Once the last snapshot is gone, its column is reused in place and nothing is copied.
        let mut column = match latest.map(Arc::try_unwrap) {
            Some(Ok(column)) => column,
            Some(Err(shared)) => {
                let _copy = Scratch::new(shared.heap_bytes());
                Column::clone(&shared)
            }
            None => stored.read(field)?,
        };
        column.truncate(stored.outline().rows);
        let column = Arc::new(self.tail.appended_to(column, field));
        self.chunks.latest().insert(field, Arc::clone(&column));
        Ok(column)
    }
}

impl Chunks {
    fn latest(&self) -> MutexGuard<'_, HashMap<Field, Arc<Column>>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
