//! MCP over HTTP. Every request stands alone, so any server can answer it.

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
    ProtectedResource,
    handler::{Handler, audit_if_call},
    resources,
};

pub(crate) const PATH: &str = "/mcp";

struct Endpoint {
    service: Service,
    oauth: Option<ProtectedResource>,
    transport: StreamableHttpService<Handler, NeverSessionManager>,
}

/// One HTTP request, as the handler finds it among the request's extensions.
pub(crate) struct Visit {
    pub(crate) caller: Caller,
    /// Whether it has reached the gate as a tool call.
    pub(crate) has_called: AtomicBool,
}

/// Serves `/mcp`, and with `oauth` its metadata. Whoever mounts this must check `Host` and `Origin`
/// in front of it.
pub fn router(service: Service, oauth: Option<ProtectedResource>) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let transport = StreamableHttpService::new(|| Ok(Handler::Http), Arc::default(), config);
    let metadata = oauth.as_ref().map(ProtectedResource::routes).unwrap_or_default();
    metadata.route(PATH, any(serve).with_state(Arc::new(Endpoint { service, oauth, transport })))
}

async fn serve(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let (mut parts, body) = request.into_parts();
    let authorization = parts.headers.get(header::AUTHORIZATION).map(|value| value.as_bytes());
    let mut caller = match endpoint.service.authenticate(authorization, Channel::Mcp).await {
        Ok(caller) => caller,
        Err(error) => return endpoint.turn_away(&error, authorization.is_some()),
    };
    let body = match read(body, &mut caller).await {
        Ok(body) => body,
        Err(error) => {
            return endpoint.turn_away(&caller.refuse_named("", &json!({}), error).await, true);
        }
    };
    let visit = Arc::new(Visit { caller, has_called: AtomicBool::new(false) });
    parts.extensions.insert(visit.clone());
    let response =
        endpoint.transport.handle(Request::from_parts(parts, Body::from(body.clone()))).await;
    if !visit.has_called.load(Ordering::Acquire) {
        let message = serde_json::from_slice(&body);
        if let Some(error) = message.as_ref().err().and_then(Error::too_deep) {
            return endpoint
                .turn_away(&visit.caller.refuse_named("", &json!({}), error).await, true);
        }
        audit_if_call(&visit.caller, &message.unwrap_or_default()).await;
    }
    endpoint.ask_for_scope(&visit.caller, &body).unwrap_or_else(|| response.into_response())
}

async fn read(body: Body, caller: &mut Caller) -> Result<Bytes, Error> {
    caller.make_room(service::Body::Json(body.size_hint().exact())).await?;
    to_bytes(body, REQUEST_BYTES).await.map_err(|_| Error::too_large(REQUEST_BYTES))
}

impl Endpoint {
    fn turn_away(&self, error: &Error, had_token: bool) -> Response {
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

    /// The gate has refused and audited the request. Where a token with one more scope would pass,
    /// the refusal takes the form on which a client asks its user for that.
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
