//! A stored survey that has been found, to read or to change.

use std::sync::Arc;

use domain::{Dataset, Outline, Questionnaire, Sheet, SurveyState};
use store::{Change, PackedSurvey, StoredColumns, SurveyHead, Tail};

use super::{SurveyStatus, conflict};
use crate::{Code, Context, Result, actions::Withdrawal, compute::Lane, library::RESTARTS};

/// A survey as it was at one moment.
#[derive(Clone)]
pub(super) struct Found {
    pub(super) head: SurveyHead,
    pub(super) stored: Arc<StoredColumns>,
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
            let attempt = async { read(Self::of(context, head).await?).await };
            match attempt.await {
                Err(error) if error.code() == Code::Conflict && restarts.next().is_some() => {}
                outcome => return outcome,
            }
        }
    }

    async fn of(context: &Context, head: SurveyHead) -> Result<Self> {
        Ok(Self { stored: Arc::new(context.account()?.open_survey(head.version).await?), head })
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

    /// Every response: those in chunks, and then those of `tail`. This blocks.
    pub(super) fn whole(&self, tail: Tail) -> Result<Dataset> {
        Ok(self.stored.read_from(0)?.1.extended(&tail.sheets(self.questionnaire())?)?)
    }

    /// Runs work on the survey that computes or blocks.
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let survey = self.clone();
        context.compute().run(Lane::of(self.outline()), move || work(&survey)).await
    }

    /// As [`Found::compute`], for work that does not grow with the survey.
    pub(super) async fn compute_briefly<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let survey = self.clone();
        context.compute().run(Lane::Small, move || work(&survey)).await
    }
}

impl Held {
    /// Waits for the turn to change the survey whose id is exactly `name`.
    pub(super) async fn survey(context: &Context, name: &str) -> Result<Self> {
        let change = lock(context, name).await?;
        Ok(Self { survey: Found::of(context, change.found().clone()).await?, change })
    }

    /// Moves `tail`, which has been taken out, to the end of the chunks. Only the last chunk of
    /// each column is written again.
    pub(super) async fn fold(&mut self, tail: Tail, context: &Context) -> Result<()> {
        let pack = move |survey: &Found| {
            let sheets: Vec<Sheet> = tail.sheets(survey.questionnaire())?;
            let (first_row, end) = survey.stored.read_from(survey.outline().rows)?;
            Ok(PackedSurvey::from_row(first_row, &end.extended(&sheets)?)?)
        };
        let packed = self.survey.compute(context, pack).await?;
        Ok(self.change.set_chunks(packed).await?)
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

/// Waits for the turn to change a survey, without reading it.
pub(super) async fn lock(context: &Context, name: &str) -> Result<Change> {
    context.stored()?.exact_head(name).await?;
    let change = context.account()?.change_survey(name).await?;
    change.ok_or_else(|| conflict("The survey was erased during this call."))
}
