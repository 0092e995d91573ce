//! Workspaces and surveys.

use axum::http::Method;
use service::{
    Definition, Operation, Result, SurveyEntry,
    operations::{
        GetDefinition, GetSurvey, ListSurveys, ListWorkspaces, SurveyList, WorkspaceList,
    },
};

use crate::{endpoint::Endpoint, incoming::Incoming};

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(
            (Method::GET, "/workspaces"),
            ListWorkspaces::POLICY,
            "List workspaces, by name",
            list_workspaces,
        )
        .with_query::<ListWorkspaces>(),
        Endpoint::new(
            (Method::GET, "/surveys"),
            ListSurveys::POLICY,
            "List surveys, most recently changed first",
            list_surveys,
        )
        .with_query::<ListSurveys>(),
        Endpoint::new(
            (Method::GET, "/surveys/{survey}"),
            GetSurvey::POLICY,
            "Get a survey",
            get_survey,
        ),
        Endpoint::new(
            (Method::GET, "/surveys/{survey}/definition"),
            GetDefinition::POLICY,
            "Get a survey's definition",
            get_definition,
        ),
    ]
}

async fn list_workspaces(mut request: Incoming) -> Result<WorkspaceList> {
    let query: ListWorkspaces = request.query().await?;
    request.caller.run(query).await
}

async fn list_surveys(mut request: Incoming) -> Result<SurveyList> {
    let query: ListSurveys = request.query().await?;
    request.caller.run(query).await
}

async fn get_survey(request: Incoming) -> Result<SurveyEntry> {
    let survey = request.path("survey");
    request.caller.run(GetSurvey { survey }).await
}

async fn get_definition(request: Incoming) -> Result<Definition> {
    let survey = request.path("survey");
    request.caller.run(GetDefinition { survey }).await
}
