//! Every analysis of the registry. The body is the tool's arguments less `survey`, and the reply is
//! the tool's answer.

use axum::{
    Json,
    extract::{Request, State},
    http::Method,
};
use serde_json::Value;
use service::{Analysis, Effect, Error, Policy, Result, Scope, Tool, wire::Object};

use crate::{
    Problem,
    endpoint::{Endpoint, as_is},
    incoming::{Api, Incoming},
};

/// The path of them all, which a name that is no analysis falls through to.
pub(crate) const ANY_ANALYSIS: &str = "/surveys/{survey}/analyses/{tool}";

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoint = |analysis: Analysis| {
        let (name, policy) = (analysis.name(), Tool::Analysis(analysis).policy());
        let path = ANY_ANALYSIS.replace("{tool}", name);
        let handle = move |request| analyse(name.to_owned(), request);
        Endpoint::new((Method::POST, &path), policy, name, handle)
            .with_body("application/json", as_is(body_schema(analysis)))
            .with_reply(as_is(analysis.output_schema()))
    };
    Analysis::ALL.iter().copied().map(endpoint).collect()
}

fn body_schema(analysis: Analysis) -> Object {
    let (mut body, mut whole) =
        (analysis.input_schema().clone(), Tool::Analysis(analysis).input_schema());
    if let Some(Value::Object(mut fields)) = whole.shift_remove("properties") {
        fields.shift_remove("survey");
        body.insert("properties".to_owned(), fields.into());
    }
    body
}

/// Lets the gate refuse and audit the name, and suggest the nearest.
pub(crate) async fn unknown_analysis(
    State(api): State<Api>,
    request: Request,
) -> Result<Json<Object>, Problem> {
    let policy = Policy { name: "unknown_analysis", scopes: &Scope::ALL, effect: Effect::Read };
    let request = Incoming::new(&api, policy, request).await?;
    Ok(Json(analyse(request.path("tool"), request).await?))
}

async fn analyse(tool: String, mut request: Incoming) -> Result<Object> {
    let mut arguments = request.object().await?;
    if arguments.shift_insert(0, "survey".to_owned(), request.path("survey").into()).is_some() {
        let error =
            Error::argument("survey", "The path names the survey; leave it out of the body.");
        return request.or_refuse(Err(error)).await;
    }
    Ok(request.caller.analyse(&tool, Value::Object(arguments)).await?.into_json())
}
