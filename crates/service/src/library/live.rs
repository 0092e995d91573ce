//! Snapshots of a stored survey. While it is collecting, each starts from the columns of the last.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use analytics_core::Snapshot;
use domain::{Column, ColumnSource, Field, Outline, Sheet, SourceError, SurveyState};
use store::{Account, StoredColumns, SurveyHead, SurveyVersion};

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
    tail: Arc<BTreeMap<Arc<str>, Arc<Sheet>>>,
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
            Some(earlier) => earlier.caught_up(account, head, true, compute).await?,
            None => {
                let stored = account.open_survey(head.version).await?;
                let mut outline = stored.outline().clone();
                let is_anonymous = outline.questionnaire.definition().anonymous == Some(true);
                match (head.state, is_anonymous) {
                    (SurveyState::Closed | SurveyState::Sealed, _) => {
                        return Ok((None, snapshot_of(head, outline, Box::new(stored))));
                    }
                    (SurveyState::Open, true) => {
                        outline.rows = head.responses;
                        return Ok((None, snapshot_of(head, outline, Box::new(Unopened))));
                    }
                    (SurveyState::Draft, _) | (SurveyState::Open, false) => {}
                }
                let chunks = Arc::new(Chunks { stored, latest: Mutex::default() });
                let empty = Self { chunks, tail: Arc::default(), version: head.version };
                empty.caught_up(account, head, false, compute).await?
            }
        };
        let mut outline = live.chunks.stored.outline().clone();
        outline.rows += live.tail.len();
        Ok((Some(live.clone()), snapshot_of(head, outline, Box::new(live))))
    }

    /// The memory of the tail, and of the columns that no snapshot holds.
    pub(super) fn heap_bytes(&self) -> usize {
        const BYTES_AN_ANSWER: usize = 100;
        let latest = self.chunks.latest();
        let idle = latest.values().filter(|column| Arc::strong_count(column) == 1);
        let answers: usize = self.tail.values().map(|sheet| sheet.answers.len() + 1).sum();
        idle.map(|column| column.heap_bytes()).sum::<usize>() + answers * BYTES_AN_ANSWER
    }

    async fn caught_up(
        mut self,
        account: &Account,
        head: &SurveyHead,
        has_tail: bool,
        compute: &Compute,
    ) -> Result<Self> {
        let news = account.tail(head.version, has_tail.then_some(self.version)).await?;
        self.version = head.version;
        let read = move || {
            let sheets = news.sheets(&self.chunks.stored.outline().questionnaire)?;
            let by_id = sheets.into_iter().map(|sheet| (sheet.id.as_str().into(), Arc::new(sheet)));
            Arc::make_mut(&mut self.tail).extend(by_id);
            Ok(self)
        };
        compute.run(Lane::Small, read).await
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
        let mut column =
            latest.map_or_else(|| stored.read(field), |held| Ok(Arc::unwrap_or_clone(held)))?;
        column.truncate(stored.outline().rows);
        self.tail.values().for_each(|sheet| sheet.push_to(field, &mut column));
        let column = Arc::new(column);
        self.chunks.latest().insert(field, Arc::clone(&column));
        Ok(column)
    }
}

impl Chunks {
    fn latest(&self) -> MutexGuard<'_, HashMap<Field, Arc<Column>>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stands in for the answers to an open anonymous survey, which are not even read.
struct Unopened;

impl ColumnSource for Unopened {
    fn column(&self, _: Field) -> Result<Arc<Column>, SourceError> {
        Err("it is anonymous, and has not closed".into())
    }
}
