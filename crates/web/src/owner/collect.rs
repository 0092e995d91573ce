//! A survey's life: preview, publish, close, export and erase.

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    response::{IntoResponse, Redirect},
    routing::get,
};
use domain::SurveyState;
use service::{
    Error,
    operations::{CloseSurvey, EraseSurvey, ExportResponses, PublishSurvey},
};

use super::{
    person::{Owner, Posted},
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
    problem: Option<&'a Error>,
}

async fn show_state(owner: Owner, id: SurveyId) -> Outcome {
    Ok(show(&CollectPage { survey: Survey::open(&owner, id).await?, owner, problem: None }))
}

async fn change_state(id: SurveyId, Posted(owner, fields): Posted) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    let anonymous = fields.get("anonymous").and_then(|answer| answer.parse().ok());
    let outcome = match fields.raw("action") {
        "publish" => owner.run(PublishSurvey { survey: survey.id(), anonymous }).await.map(drop),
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
        Err(error) => {
            show_with(Some(&error), &CollectPage { owner, survey, problem: Some(&error) })
        }
    })
}

async fn export_responses(owner: Owner, SurveyId(survey): SurveyId, query: Fields) -> Outcome {
    let format = query.constant("format").unwrap_or_default();
    let file = owner.run(ExportResponses { survey, format }).await?;
    Ok(download(&file.name.clone(), file.media_type, Bytes::from_owner(file)))
}
