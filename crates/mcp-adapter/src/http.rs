//! MCP over HTTP. Every request stands alone, so any server can answer it.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::any,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::json;
use service::{Channel, Code, Error, REQUEST_BYTES, Service};

use crate::handler::Handler;

struct Endpoint {
    service: Service,
    transport: StreamableHttpService<Handler, NeverSessionManager>,
}

/// Serves `/mcp`. Whoever mounts this must check `Host` and `Origin` in front of it.
pub fn router(service: Service) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(REQUEST_BYTES)
        .disable_allowed_hosts();
    let transport = StreamableHttpService::new(|| Ok(Handler::Http), Arc::default(), config);
    Router::new().route("/mcp", any(serve)).with_state(Arc::new(Endpoint { service, transport }))
}

async fn serve(State(endpoint): State<Arc<Endpoint>>, mut request: Request) -> Response {
    let authorization = request.headers().get(header::AUTHORIZATION).map(|value| value.as_bytes());
    match endpoint.service.authenticate(authorization, Channel::Mcp).await {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            endpoint.transport.handle(request).await.into_response()
        }
        Err(error) => turn_away(&error),
    }
}

fn turn_away(error: &Error) -> Response {
    let body = Json(json!({ "error": error.code(), "error_description": error.message() }));
    match error.code() {
        Code::Unauthenticated => {
            (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], body).into_response()
        }
        _ => (StatusCode::SERVICE_UNAVAILABLE, body).into_response(),
    }
}
