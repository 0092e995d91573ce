//! Peil's REST resources under `/api/v1`, and the OpenAPI document that describes them.
//!
//! Each [`Endpoint`](endpoint::Endpoint) is declared once, and gives both its route and its part of
//! the document. Errors are RFC 9457 problem documents. This crate knows no MCP.

mod endpoint;
mod incoming;
mod openapi;
mod problem;
mod resources;

use axum::{Json, Router, extract::DefaultBodyLimit, http::StatusCode, routing::get};
use service::Service;

pub use openapi::document as openapi;
pub use problem::Problem;

const PREFIX: &str = "/api/v1";

/// Serves `/api/v1`, with uploads of at most `upload_bytes`. The caller must check `Host` and
/// `Origin` in front of this router.
pub fn router(service: Service, upload_bytes: usize) -> Router {
    let routes = resources::all()
        .into_iter()
        .fold(Router::new(), |routes, endpoint| routes.route(&endpoint.path, endpoint.route()));
    let api = routes
        .route(resources::ANY_ANALYSIS, axum::routing::post(resources::unknown_analysis))
        .route("/openapi.json", get(async || Json(openapi())))
        .fallback(async || {
            let detail =
                format!("There is no such resource; {PREFIX}/openapi.json lists them all.");
            Problem::new(StatusCode::NOT_FOUND, "not_found", detail)
        })
        .method_not_allowed_fallback(async || {
            let detail =
                "This resource does not take this method; the Allow header lists those it does.";
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail)
        })
        .layer(DefaultBodyLimit::max(upload_bytes))
        .with_state(incoming::Api { service, upload_bytes });
    Router::new().nest(PREFIX, api)
}
