//! Keeps loaded surveys under a memory budget. It never decides what is current: the database does.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use analytics_core::Snapshot;
use domain::{Choice, Outline, Question};
use store::{Account, Revision, SurveyHead, SurveyVersion};

use super::live::Live;

pub(crate) struct SnapshotCache {
    budget: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    entries: HashMap<Key, Entry>,
    bytes: usize,
}

/// An account's key and a survey's id.
type Key = (i64, String);

struct Entry {
    snapshot: Arc<Snapshot>,
    /// What a survey that is collecting has loaded, for its next snapshot to start from.
    live: Option<Live>,
    version: SurveyVersion,
    workspace: String,
    /// A revision of the account that was read before `version` was last seen to be current.
    checked_at: Option<Revision>,
    /// The part of `bytes` that does not grow with use.
    fixed_bytes: usize,
    bytes: usize,
    used_at: Instant,
}

impl SnapshotCache {
    pub(crate) fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::default() }
    }

    /// The snapshot, if it is within reach and the account has not been written to since it was
    /// checked.
    pub(super) fn at_revision(
        &self,
        account: &Account,
        survey: &str,
        revision: Option<Revision>,
    ) -> Option<Arc<Snapshot>> {
        let state = self.lock();
        let entry = state.entries.get(&(account.id(), survey.to_owned()))?;
        let is_current = entry.checked_at == Some(revision?);
        (is_current && account.reaches(&entry.workspace, Some(survey)))
            .then(|| entry.snapshot.clone())
    }

    /// The snapshot, if it is of the version in `head`, which was read after `revision`.
    pub(super) fn at_version(
        &self,
        account: i64,
        head: &SurveyHead,
        revision: Option<Revision>,
    ) -> Option<Arc<Snapshot>> {
        let mut state = self.lock();
        let entry = state.entries.get_mut(&(account, head.name.clone()))?;
        (entry.version == head.version).then(|| {
            entry.checked_at = revision.or(entry.checked_at);
            entry.snapshot.clone()
        })
    }

    /// What is loaded of a survey that has only had responses added or updated since.
    pub(super) fn extensible(&self, account: i64, head: &SurveyHead) -> Option<Live> {
        let state = self.lock();
        let entry = state.entries.get(&(account, head.name.clone()))?;
        entry.live.clone().filter(|_| head.version.extends(entry.version))
    }

    /// Drops a survey from which something was erased.
    pub(crate) fn forget(&self, account: i64, survey: &str) {
        self.lock().remove(&(account, survey.to_owned()));
    }

    /// Adds a snapshot. Callers who loaded the same version at once all get the first one's.
    pub(super) fn keep(
        &self,
        account: i64,
        head: &SurveyHead,
        checked_at: Option<Revision>,
        (live, snapshot): (Option<Live>, Snapshot),
    ) -> Arc<Snapshot> {
        let (key, mut state) = ((account, head.name.clone()), self.lock());
        if let Some(entry) = state.entries.get(&key).filter(|entry| entry.version == head.version) {
            return entry.snapshot.clone();
        }
        let (snapshot, version, used_at) = (Arc::new(snapshot), head.version, Instant::now());
        state.remove(&key);
        let entry = Entry {
            snapshot: snapshot.clone(),
            live,
            version,
            workspace: head.workspace.clone(),
            checked_at,
            fixed_bytes: fixed_bytes(snapshot.outline()),
            bytes: 0,
            used_at,
        };
        state.entries.insert(key, entry);
        snapshot
    }

    /// Records the size of a survey that was just used, and drops those used longest ago until the
    /// rest fit. The last one stays even when it alone is over the budget.
    pub(super) fn weigh(&self, account: i64, survey: &str, bytes: usize) {
        let (key, mut state) = ((account, survey.to_owned()), self.lock());
        let Some(entry) = state.entries.get_mut(&key) else { return };
        entry.used_at = Instant::now();
        let bytes = bytes + entry.fixed_bytes + entry.live.as_ref().map_or(0, Live::heap_bytes);
        let before = std::mem::replace(&mut entry.bytes, bytes);
        state.bytes = state.bytes - before + bytes;
        if state.bytes > self.budget {
            // With room to spare, the sorting is shared by the many small surveys that follow.
            state.shrink_to(self.budget - self.budget / 16, &key);
        }
    }

    /// The bytes that the kept surveys take.
    pub(crate) fn bytes(&self) -> usize {
        self.lock().bytes
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn shrink_to(&mut self, bytes: usize, spared: &Key) {
        let others = self.entries.iter().filter(|(key, _)| *key != spared);
        let mut by_age: Vec<_> = others.map(|(key, entry)| (entry.used_at, key.clone())).collect();
        by_age.sort_unstable();
        for (_, key) in by_age {
            if self.bytes <= bytes {
                break;
            }
            self.remove(&key);
        }
    }

    fn remove(&mut self, key: &Key) {
        self.bytes -= self.entries.remove(key).map_or(0, |entry| entry.bytes);
    }
}

/// An estimate of a survey's memory before any column is loaded, which for a small survey is most
/// of it. The snapshot and its source each hold the questionnaire, with its definition and indexes.
fn fixed_bytes(outline: &Outline) -> usize {
    let choice = |choice: &Choice| 320 + 4 * choice.label.len();
    let question = |question: &Question| {
        1_024 + 4 * question.text.len() + question.choices.iter().map(choice).sum::<usize>()
    };
    2 * (4_096 + outline.questionnaire.questions().iter().map(question).sum::<usize>())
}
