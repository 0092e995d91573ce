//! The surveys of one account in the database.

use std::sync::Arc;

use analytics_core::Snapshot;
use store::{Account, Revision, SurveyHead};

use super::{
    Catalog, Opened, SnapshotCache, SurveyEntry, WorkspaceEntry, check_name, live::Live, resolve,
};
use crate::{Code, Error, Result, compute::Compute};

/// How often opening starts again because the survey was changed under it.
const RESTARTS: usize = 3;

#[derive(Clone)]
pub(crate) struct Stored {
    pub(crate) account: Account,
    pub(crate) cache: Arc<SnapshotCache>,
}

impl Stored {
    pub(super) async fn workspaces(&self) -> Result<Vec<WorkspaceEntry>> {
        let entry = |store::Workspace { name, surveys }| WorkspaceEntry { name, surveys };
        Ok(self.account.workspaces().await?.into_iter().map(entry).collect())
    }

    pub(super) async fn catalog(&self) -> Result<Catalog> {
        let surveys = self.account.surveys().await?.into_iter().map(SurveyEntry::from).collect();
        Ok(Catalog { surveys, faults: Vec::new() })
    }

    /// The query that recognised the caller also read the account's revision. While that is the
    /// one at which a snapshot was last checked, the survey's version needs no second query.
    pub(super) async fn open(&self, name: &str, compute: &Compute) -> Result<Opened> {
        let revision = self.account.take_revision();
        if let Some(snapshot) = self.cache.at_revision(self.account.id(), name, revision) {
            return Ok(Opened { id: name.to_owned(), snapshot });
        }
        let mut restarts = 0..RESTARTS;
        loop {
            let head = self.head(name).await?;
            let snapshot = match self.cache.at_version(self.account.id(), &head, revision) {
                Some(snapshot) => Ok(snapshot),
                None => self.load(&head, revision, compute).await,
            };
            match snapshot {
                Err(error) if error.code() == Code::Conflict && restarts.next().is_some() => {}
                snapshot => return Ok(Opened { id: head.name, snapshot: snapshot? }),
            }
        }
    }

    /// The survey that `name` means.
    pub(crate) async fn head(&self, name: &str) -> Result<SurveyHead> {
        if check_name("survey", name).is_ok()
            && let Some(head) = self.account.survey(name).await?
        {
            return Ok(head);
        }
        let heads = self.account.surveys().await?;
        let names: Vec<_> = heads.iter().map(|head| (&*head.name, &*head.title)).collect();
        Ok(heads[resolve(name, &names)?].clone())
    }

    /// A change needs the exact id, as a near miss must never alter or erase another survey.
    pub(crate) async fn exact_head(&self, name: &str) -> Result<SurveyHead> {
        let head = self.head(name).await?;
        if head.name != name {
            let message = format!("There is no survey {}.", domain::names::quoted(name));
            return Err(Error::new(Code::NotFound, message).with_nearest([head.name]));
        }
        Ok(head)
    }

    /// Drops from memory a survey from which something was erased.
    pub(crate) fn forget(&self, survey: &str) {
        self.cache.forget(self.account.id(), survey);
    }

    async fn load(
        &self,
        head: &SurveyHead,
        revision: Option<Revision>,
        compute: &Compute,
    ) -> Result<Arc<Snapshot>> {
        let earlier = self.cache.extensible(self.account.id(), head);
        let (live, snapshot) = Live::load(&self.account, head, earlier, compute).await?;
        Ok(self.cache.keep(self.account.id(), head, revision, (live, snapshot)))
    }
}

impl From<SurveyHead> for SurveyEntry {
    fn from(head: SurveyHead) -> Self {
        let SurveyHead { name, workspace, title, responses, updated_at, state, .. } = head;
        Self { state: Some(state), ..Self::new(name, &title, workspace, responses, updated_at) }
    }
}
