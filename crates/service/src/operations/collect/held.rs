//! A stored survey that has been found, to read or to change.

use std::sync::Arc;

use domain::{Outline, Questionnaire, SurveyState};
use store::{Change, StoredColumns, SurveyHead, TailPart};

use super::{SurveyStatus, conflict};
use crate::{
    Code, Context, Result, actions::Withdrawal, compute::Lane, library::RESTARTS,
    memory::Reservation,
};

/// A survey as it was at one moment.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) head: SurveyHead,
    pub(super) stored: Arc<StoredColumns>,
    /// Whether it was found under the write lock.
    is_locked: bool,
    /// The memory of its questionnaire.
    _memory: Arc<Reservation>,
}

/// A survey that nobody else can change until `change` is committed or dropped.
pub(super) struct Held {
    pub(super) survey: Found,
    pub(super) change: Change,
}

impl Found {
    /// Runs `read` on the survey that `name` means, and again if that changes in the meantime.
    pub(super) async fn reading<T, F: Future<Output = Result<T>>>(
        context: &Context,
        name: &str,
        read: impl Fn(Self) -> F,
    ) -> Result<T> {
        let mut restarts = 0..RESTARTS;
        loop {
            let head = context.stored()?.head(name).await?;
            let attempt = async { read(Self::of(context, head, false).await?).await };
            match attempt.await {
                Err(error) if error.code() == Code::Conflict && restarts.next().is_some() => {}
                outcome => return outcome,
            }
        }
    }

    async fn of(context: &Context, head: SurveyHead, is_locked: bool) -> Result<Self> {
        let lane = if is_locked { Lane::Locked } else { Lane::Small };
        let (stored, memory) =
            context.compute().open_survey(lane, context.account()?, head.version).await?;
        Ok(Self { head, stored: Arc::new(stored), is_locked, _memory: memory })
    }

    pub(super) fn outline(&self) -> &Outline {
        self.stored.outline()
    }

    pub(super) fn questionnaire(&self) -> &Questionnaire {
        &self.outline().questionnaire
    }

    /// Whether its respondents were promised anonymity. Those who test a draft were not.
    pub(super) fn is_anonymous(&self) -> bool {
        self.head.state != SurveyState::Draft
            && self.questionnaire().definition().anonymous == Some(true)
    }

    /// Runs work on the survey that computes or blocks.
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.compute_in(Lane::for_rows(self.head.responses, self.outline()), context, work).await
    }

    /// As [`Found::compute`], for work that does not grow with the survey.
    pub(super) async fn compute_briefly<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.compute_in(Lane::Small, context, work).await
    }

    async fn compute_in<T: Send + 'static>(
        &self,
        lane: Lane,
        context: &Context,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lane = if self.is_locked { Lane::Locked } else { lane };
        let survey = self.clone();
        context.compute().run(lane, move || work(&survey)).await
    }
}

impl Held {
    /// Waits for the lock on the survey whose id is exactly `name`.
    pub(super) async fn survey(context: &Context, name: &str) -> Result<Self> {
        let change = lock(context, name).await?;
        Ok(Self { survey: Found::of(context, change.found().clone(), true).await?, change })
    }

    /// Moves `part` of the tail to the end of the chunks, a page at a time. Only the last row group
    /// is written again, and nothing at all if `part` is empty.
    pub(super) async fn fold(&mut self, part: TailPart, context: &Context) -> Result<()> {
        let mut appender = None;
        loop {
            let page = self.change.take_page(part, self.survey.outline()).await?;
            if page.is_empty() {
                return Ok(());
            }
            let pack = move |survey: &Found| {
                Ok(appender.map_or_else(|| survey.stored.appender(), Ok)?.append(page)?)
            };
            let (next, packed) = self.survey.compute_briefly(context, pack).await?;
            self.change.set_chunks(packed).await?;
            appender = Some(next);
        }
    }

    /// Commits, and describes the survey, which now has this questionnaire.
    pub(super) async fn commit(mut self, questionnaire: &Questionnaire) -> Result<SurveyStatus> {
        let (name, before) = (&self.survey.head.name, self.survey.questionnaire());
        if let Some(withdrawal) = Withdrawal::if_stricter(name, before, questionnaire) {
            self.change.rewrite_saved(&withdrawal).await?;
        }
        Ok(SurveyStatus::of(self.change.commit().await?, questionnaire))
    }
}

/// Waits for the lock on a survey, without reading it.
pub(super) async fn lock(context: &Context, name: &str) -> Result<Change> {
    context.stored()?.exact_head(name).await?;
    let change = context.account()?.change_survey(name).await?;
    change.ok_or_else(|| conflict("The survey was erased during this call."))
}
