//! Bounds the memory that long forms take together. Anyone can post a form, and it is read before
//! its sender is known.

use std::sync::Arc;

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::{Request, State},
    http::header,
    middleware::Next,
    response::Response,
};
use service::Code;
use tokio::sync::Semaphore;

use crate::page::{Failure, Outcome};

const MEDIA_TYPE: &[u8] = b"application/x-www-form-urlencoded";
const SHORT_BYTES: u64 = 16 << 10;
const MAX_BYTES: usize = 2 << 20;
/// A field can be sent in two bytes but takes about fifty once parsed, so fields have their own
/// limit.
const MAX_FIELDS: usize = 50_000;
const MAX_AT_ONCE: usize = 32;

pub(crate) fn permits() -> Arc<Semaphore> {
    Arc::new(Semaphore::new(MAX_AT_ONCE))
}

pub(crate) async fn bound(
    State(permits): State<Arc<Semaphore>>,
    request: Request,
    next: Next,
) -> Outcome<Response> {
    let media_type = request.headers().get(header::CONTENT_TYPE);
    let is_form = media_type.is_some_and(|sent| sent.as_bytes().starts_with(MEDIA_TYPE));
    if !is_form || request.body().size_hint().upper().is_some_and(|bytes| bytes <= SHORT_BYTES) {
        return Ok(next.run(request).await);
    }
    let _permit = permits.try_acquire().map_err(|_| {
        let message = format!("This server takes {MAX_AT_ONCE} long forms at once. Send it again.");
        Failure::new(Code::Unavailable, message)
    })?;
    let (parts, body) = request.into_parts();
    match to_bytes(body, MAX_BYTES).await {
        Ok(bytes) if bytes.split(|&byte| byte == b'&').count() <= MAX_FIELDS => {
            Ok(next.run(Request::from_parts(parts, Body::from(bytes))).await)
        }
        _ => {
            let limit = format!("{} MiB in {MAX_FIELDS} fields", MAX_BYTES >> 20);
            Err(Failure::new(Code::TooLarge, format!("A form may hold {limit}.")))
        }
    }
}
