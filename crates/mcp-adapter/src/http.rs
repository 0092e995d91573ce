//! MCP over HTTP. There are no sessions, so any server can answer any request.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use axum::{
    Json, Router,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::any,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::{Value, json};
use service::{Caller, Channel, Code, Error, REQUEST_BYTES, Service, Tool};

use crate::{
    PATH, ProtectedResource, error::audit_refused_call, handler::Handler, resources,
    state::RequestState,
};

struct McpEndpoint {
    service: Service,
    oauth: Option<ProtectedResource>,
    transport: StreamableHttpService<Handler, NeverSessionManager>,
}

/// Serves `/mcp`, and its OAuth metadata if `oauth` is given. The caller must check `Host` and
/// `Origin` in front of this router.
pub fn router(service: Service, oauth: Option<ProtectedResource>) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let transport = StreamableHttpService::new(|| Ok(Handler::Http), Arc::default(), config);
    let metadata = oauth.as_ref().map(ProtectedResource::routes).unwrap_or_default();
    metadata.route(PATH, any(serve).with_state(Arc::new(McpEndpoint { service, oauth, transport })))
}

async fn serve(State(endpoint): State<Arc<McpEndpoint>>, request: Request) -> Response {
    let (mut parts, body) = request.into_parts();
    let authorization = parts.headers.get(header::AUTHORIZATION).map(|value| value.as_bytes());
    let mut caller = match endpoint.service.authenticate(authorization, Channel::Mcp).await {
        Ok(caller) => caller,
        Err(error) => return endpoint.error_response(&error, authorization.is_some()),
    };
    let body = match read(body, &mut caller).await {
        Ok(body) => body,
        Err(error) => {
            return endpoint
                .error_response(&caller.refuse_named("", &json!({}), error).await, true);
        }
    };
    let state = Arc::new(RequestState { caller, has_called: AtomicBool::new(false) });
    parts.extensions.insert(state.clone());
    let response =
        endpoint.transport.handle(Request::from_parts(parts, Body::from(body.clone()))).await;
    if !state.has_called.load(Ordering::Acquire) {
        let message = serde_json::from_slice::<Value>(&body);
        if let Some(error) = message.as_ref().err().and_then(Error::too_deep) {
            return endpoint
                .error_response(&state.caller.refuse_named("", &json!({}), error).await, true);
        }
        if let Ok(message) = message
            && message["method"] == "tools/call"
        {
            audit_refused_call(&state.caller, &message["params"]).await;
        }
    }
    endpoint.ask_for_scope(&state.caller, &body).unwrap_or_else(|| response.into_response())
}

async fn read(body: Body, caller: &mut Caller) -> Result<Bytes, Error> {
    caller.reserve_memory_for(service::Body::Json(body.size_hint().exact())).await?;
    to_bytes(body, REQUEST_BYTES).await.map_err(|_| Error::too_large(REQUEST_BYTES))
}

impl McpEndpoint {
    fn error_response(&self, error: &Error, had_token: bool) -> Response {
        let body = Json(json!({ "error": error.code(), "error_description": error.message() }));
        let status = match error.code() {
            Code::Unauthenticated => {
                let challenge = self.oauth.as_ref().map_or_else(
                    || "Bearer".to_owned(),
                    |oauth| oauth.challenge(had_token.then_some("invalid_token"), &oauth.scopes),
                );
                return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, challenge)], body)
                    .into_response();
            }
            Code::Forbidden => StatusCode::FORBIDDEN,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, body).into_response()
    }

    /// If the caller lacks only an OAuth scope, returns the 403 that makes a client ask its user
    /// for that scope. The gate has already refused and audited the request.
    fn ask_for_scope(&self, caller: &Caller, body: &[u8]) -> Option<Response> {
        const ERROR: &str = "insufficient_scope";
        let oauth = self.oauth.as_ref().filter(|_| caller.is_delegate())?;
        let message: Value = serde_json::from_slice(body).ok()?;
        let tool = match message["method"].as_str()? {
            "tools/call" => Tool::all().find(|tool| message["params"]["name"] == tool.name())?,
            "resources/read" | "prompts/get" => resources::DESCRIBE,
            _ => return None,
        };
        let scope = caller.scope_to_ask_for(&tool.policy())?;
        let challenge = [(header::WWW_AUTHENTICATE, oauth.challenge(Some(ERROR), &[scope]))];
        let description = format!("{} needs a token with the scope {scope}.", tool.name());
        let body = Json(json!({ "error": ERROR, "error_description": description }));
        Some((StatusCode::FORBIDDEN, challenge, body).into_response())
    }
}
