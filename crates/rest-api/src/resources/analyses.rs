//! One endpoint per analysis in the registry. The body is the tool's arguments without `survey`,
//! and the reply is the tool's result.

use axum::{
    Json,
    extract::{Request, State},
    http::Method,
};
use serde_json::Value;
use service::{Analysis, Effect, Error, Permission, Policy, Result, Scope, Tool, wire::Object};

use crate::{
    Problem,
    endpoint::{Endpoint, inline_schema},
    incoming::{Api, Incoming},
};

/// The path pattern of all analyses. It also catches names that are not analyses.
pub(crate) const ANY_ANALYSIS: &str = "/surveys/{survey}/analyses/{tool}";

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoint = |analysis: Analysis| {
        let name = analysis.name();
        let policy = Tool::Analysis(analysis).policy();
        let path = ANY_ANALYSIS.replace("{tool}", name);
        let handle = move |request| analyse(name.to_owned(), request);
        Endpoint::new((Method::POST, &path), policy, name, handle)
            .with_body("application/json", inline_schema(body_schema(analysis)))
            .with_reply(inline_schema(analysis.output_schema()))
    };
    Analysis::ALL.iter().copied().map(endpoint).collect()
}

fn body_schema(analysis: Analysis) -> Object {
    let mut body = analysis.input_schema().clone();
    let mut whole = Tool::Analysis(analysis).input_schema();
    if let Some(Value::Object(mut fields)) = whole.shift_remove("properties") {
        fields.shift_remove("survey");
        body.insert("properties".to_owned(), fields.into());
    }
    body
}

/// Passes an unknown analysis name to the gate, which audits it and suggests similar names.
pub(crate) async fn unknown_analysis(
    State(api): State<Api>,
    request: Request,
) -> Result<Json<Object>, Problem> {
    let policy = Policy {
        name: "unknown_analysis",
        needs: Permission::AnyScope(&Scope::ALL),
        effect: Effect::Read,
    };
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
