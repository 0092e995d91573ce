//! A survey's lifecycle: preview, publish, release, close, export and erase.

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    response::{IntoResponse, Redirect},
    routing::get,
};
use domain::SurveyState;
use service::{
    Error, PrivacyReport,
    operations::{CloseSurvey, EraseSurvey, ExportResponses, PublishSurvey, ReleaseResults},
};

use super::{
    person::{Owner, Posted},
    privacy::stored_privacy,
    survey::{Survey, SurveyId},
};
use crate::{
    Site,
    fields::Fields,
    page::{Outcome, download, show, show_with},
};

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/surveys/{survey}/collect", get(show_state).post(change_state))
        .route("/surveys/{survey}/export", get(export_responses))
}

#[derive(Template)]
#[template(path = "owner/collect.html")]
struct CollectPage<'a> {
    owner: Owner,
    survey: Survey,
    /// What a release would show. It is `None` for an unreadable survey, so that the page can still
    /// offer to erase it.
    report: Option<PrivacyReport>,
    /// What closing an anonymous survey would store.
    at_close: Option<PrivacyReport>,
    problem: Option<&'a Error>,
}

impl<'a> CollectPage<'a> {
    async fn of(owner: Owner, survey: Survey, problem: Option<&'a Error>) -> Self {
        let report = stored_privacy(&owner, &survey, false).await.ok();
        let at_close = match survey.is(SurveyState::Open) && survey.status.anonymous == Some(true) {
            true => stored_privacy(&owner, &survey, true).await.ok(),
            false => None,
        };
        Self { owner, survey, report, at_close, problem }
    }

    /// The report, if there is something to release now or later.
    fn releasable(&self) -> Option<&PrivacyReport> {
        let has_use = |report: &&PrivacyReport| {
            self.survey.is(SurveyState::Open)
                || (self.survey.is(SurveyState::Closed) && report.waiting > 0)
        };
        self.report.as_ref().filter(|report| report.min_group > 1).filter(has_use)
    }

    /// The day of the next monthly release, in the survey's time zone.
    fn next_release(&self) -> Option<String> {
        let due = self.survey.status.next_release?;
        let day = self.survey.questionnaire.timezone().to_datetime(due);
        Some(day.strftime("%-d %B %Y").to_string())
    }
}

async fn show_state(owner: Owner, id: SurveyId) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    Ok(show(&CollectPage::of(owner, survey, None).await))
}

async fn change_state(id: SurveyId, Posted(owner, fields): Posted) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    let anonymous = fields.get("anonymous").and_then(|answer| answer.parse().ok());
    let outcome = match fields.raw("action") {
        "publish" => owner.run(PublishSurvey { survey: survey.id(), anonymous }).await.map(drop),
        "release" => owner.run(ReleaseResults { survey: survey.id() }).await.map(drop),
        "close" => owner.run(CloseSurvey { survey: survey.id() }).await.map(drop),
        "erase" if fields.get("confirm") == Some(&survey.id()) => {
            owner.run(EraseSurvey { survey: survey.id() }).await?;
            return Ok(Redirect::to("/surveys").into_response());
        }
        _ => {
            Err(Error::argument("confirm", "Nothing was erased. Type the survey's id to confirm."))
        }
    };
    Ok(match outcome {
        Ok(()) => survey.go_to("collect"),
        Err(error) => show_with(Some(&error), &CollectPage::of(owner, survey, Some(&error)).await),
    })
}

async fn export_responses(owner: Owner, SurveyId(survey): SurveyId, query: Fields) -> Outcome {
    let format = query.constant("format").unwrap_or_default();
    let file = owner.run(ExportResponses { survey, format }).await?;
    Ok(download(&file.name.clone(), file.media_type, Bytes::from_owner(file)))
}
