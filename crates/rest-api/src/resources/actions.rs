//! Proposing actions, and following them. Nothing here can approve one.

use axum::http::Method;
use serde_json::{Value, json};
use service::{
    Action, Operation, Result, Tool,
    operations::{GetApproval, ListReports},
    wire::Object,
};

use crate::{
    endpoint::{Endpoint, as_is},
    incoming::Incoming,
};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let proposal = |action: Action| {
        let (name, tool) = (action.name(), Tool::Action(action));
        let propose = move |mut request: Incoming| async move {
            let arguments = request.object().await?;
            call(tool, Value::Object(arguments), request).await
        };
        Endpoint::new((Method::POST, &format!("/actions/{name}")), action.policy(), name, propose)
            .with_body("application/json", as_is(tool.input_schema()))
            .with_reply(as_is(tool.output_schema()))
    };
    let following = [
        Endpoint::new(
            (Method::GET, "/approvals/{approval}"),
            GetApproval::POLICY,
            "Get what has become of one of this token's proposals",
            get_approval,
        )
        .with_reply(as_is(Tool::GetApproval.output_schema())),
        Endpoint::new(
            (Method::GET, "/reports"),
            ListReports::POLICY,
            "List saved reports, newest first",
            list_reports,
        )
        .with_query::<ListReports>()
        .with_reply(as_is(Tool::ListReports.output_schema())),
    ];
    Action::ALL.into_iter().map(proposal).chain(following).collect()
}

async fn get_approval(request: Incoming) -> Result<Object> {
    call(Tool::GetApproval, json!({ "approval": request.path("approval") }), request).await
}

async fn list_reports(mut request: Incoming) -> Result<Object> {
    let query: ListReports = request.query().await?;
    call(Tool::ListReports, json!(query), request).await
}

/// By name, so that a tool which this server does not offer is absent here too.
async fn call(tool: Tool, arguments: Value, request: Incoming) -> Result<Object> {
    Ok(request.caller.call(tool.name(), arguments).await?.into_json())
}
