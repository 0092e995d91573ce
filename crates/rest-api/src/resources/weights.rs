//! A survey's weight.

use axum::http::Method;
use service::{
    Operation, Raking, RakingReport, Result, SurveyEntry,
    operations::{RakeOptions, RakeSurvey, RemoveWeight},
    wire,
};

use crate::{
    endpoint::{Endpoint, inline_schema},
    incoming::Incoming,
};

const PATH: &str = "/surveys/{survey}/weight";

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(
            (Method::PUT, PATH),
            RakeSurvey::POLICY,
            "Rake a survey to population targets, and store the weight",
            rake_survey,
        )
        .with_query::<RakeOptions>()
        .with_body("application/json", inline_schema(wire::input_schema::<Raking>())),
        Endpoint::new(
            (Method::DELETE, PATH),
            RemoveWeight::POLICY,
            "Remove a survey's weight",
            remove_weight,
        ),
    ]
}

async fn rake_survey(mut request: Incoming) -> Result<RakingReport> {
    let survey = request.path("survey");
    let options = request.query().await?;
    let raking = wire::parse(request.object().await?.into());
    let raking = request.or_refuse(raking.map_err(Into::into)).await?;
    request.caller.run(RakeSurvey { survey, raking, options }).await
}

async fn remove_weight(request: Incoming) -> Result<SurveyEntry> {
    let survey = request.path("survey");
    request.caller.run(RemoveWeight { survey }).await
}
