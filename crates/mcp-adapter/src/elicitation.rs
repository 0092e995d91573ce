//! Asks the client to open an approval's page for its user, if the client supports that.
//!
//! The client then repeats the call. That is an ordinary retry, which returns the approval's
//! current status. The user's answer in the client is ignored: only the page can approve.

use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, InputRequest, InputRequiredResult,
    ProtocolVersion, RequestMetaObject,
};
use serde_json::json;
use service::{Action, Reply, Status};

const KEY: &str = "approval";

/// Whether this is the first attempt at a call that proposes an action, from a client that can open
/// a URL.
pub(crate) fn is_possible(request: &CallToolRequestParams, meta: &RequestMetaObject) -> bool {
    let elicitation = meta.client_capabilities().and_then(|client| client.elicitation);
    Action::from_name(&request.name).is_some()
        && request.request_state.is_none()
        && request.input_responses.is_none()
        && meta.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
        && elicitation.is_some_and(|modes| modes.url.is_some())
}

/// The request to open the approval's page, if the approval is still pending.
pub(crate) fn of(reply: &Reply) -> Option<InputRequiredResult> {
    let answer =
        Some(reply.json()).filter(|json| json.get("status") == Some(&json!(Status::Pending)))?;
    let page = ElicitRequestParams::UrlElicitationParams {
        meta: None,
        message: "Peil needs your approval. Its page shows exactly what would be done.".to_owned(),
        url: answer.get("link")?.as_str()?.to_owned(),
        elicitation_id: String::new(),
    };
    let requests = [(KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(page)))];
    Some(InputRequiredResult::new(Some(requests.into()), Some(KEY.to_owned())))
}
