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
use service::{Caller, Channel, Code, Error, REQUEST_BYTES, Service};

use crate::handler::Handler;

struct Endpoint {
    service: Service,
    transport: StreamableHttpService<Handler, NeverSessionManager>,
}

/// One HTTP request, as the handler finds it among the request's extensions.
pub(crate) struct Visit {
    pub(crate) caller: Caller,
    /// Whether it has reached the gate as a tool call.
    pub(crate) has_called: AtomicBool,
}

/// Serves `/mcp`. Whoever mounts this must check `Host` and `Origin` in front of it.
pub fn router(service: Service) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let transport = StreamableHttpService::new(|| Ok(Handler::Http), Arc::default(), config);
    Router::new().route("/mcp", any(serve)).with_state(Arc::new(Endpoint { service, transport }))
}

async fn serve(State(endpoint): State<Arc<Endpoint>>, request: Request) -> Response {
    let (mut parts, body) = request.into_parts();
    let authorization = parts.headers.get(header::AUTHORIZATION).map(|value| value.as_bytes());
    let mut caller = match endpoint.service.authenticate(authorization, Channel::Mcp).await {
        Ok(caller) => caller,
        Err(error) => return turn_away(&error),
    };
    let body = match read(body, &mut caller).await {
        Ok(body) => body,
        Err(error) => return turn_away(&caller.refuse_named("", &json!({}), error).await),
    };
    let visit = Arc::new(Visit { caller, has_called: AtomicBool::new(false) });
    parts.extensions.insert(visit.clone());
    let response =
        endpoint.transport.handle(Request::from_parts(parts, Body::from(body.clone()))).await;
    if !visit.has_called.load(Ordering::Acquire) {
        let message = serde_json::from_slice(&body);
        if let Some(error) = message.as_ref().err().and_then(Error::too_deep) {
            return turn_away(&visit.caller.refuse_named("", &json!({}), error).await);
        }
        audit_if_call(&visit.caller, &message.unwrap_or_default()).await;
    }
    response.into_response()
}

async fn read(body: Body, caller: &mut Caller) -> Result<Bytes, Error> {
    caller.make_room(service::Body::Json(body.size_hint().exact())).await?;
    to_bytes(body, REQUEST_BYTES).await.map_err(|_| Error::too_large(REQUEST_BYTES))
}

/// The protocol library answers a call with a wrong header or shape by itself. It is a refused
/// call all the same.
async fn audit_if_call(caller: &Caller, message: &Value) {
    if message["method"] == "tools/call" {
        let (name, arguments) =
            (message["params"]["name"].as_str(), &message["params"]["arguments"]);
        let error = Error::new(Code::InvalidArgument, "The call breaks the protocol.");
        caller.refuse_named(name.unwrap_or_default(), arguments, error).await;
    }
}

fn turn_away(error: &Error) -> Response {
    let body = Json(json!({ "error": error.code(), "error_description": error.message() }));
    match error.code() {
        Code::Unauthenticated => {
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], body).into_response()
        }
        Code::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, body).into_response(),
        Code::RateLimited => (StatusCode::TOO_MANY_REQUESTS, body).into_response(),
        _ => (StatusCode::SERVICE_UNAVAILABLE, body).into_response(),
    }
}
