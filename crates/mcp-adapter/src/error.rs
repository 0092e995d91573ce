//! Errors at the level of the protocol, as opposed to a tool's error result.

use rmcp::{ErrorData, model::ErrorCode};
use serde_json::Value;
use service::{Caller, Code, Error};

pub(crate) type Result<T> = std::result::Result<T, ErrorData>;

/// Converts an error to a JSON-RPC error, for cases where the protocol has no error result.
pub(crate) fn protocol_error(error: Error) -> ErrorData {
    let code = match error.code() {
        Code::Unavailable | Code::Internal => ErrorCode::INTERNAL_ERROR,
        Code::Forbidden | Code::RateLimited => ErrorCode::INVALID_REQUEST,
        _ => ErrorCode::INVALID_PARAMS,
    };
    ErrorData::new(code, error.to_string(), None)
}

/// Audits a tool call that `rmcp` refused by itself, for a wrong header or a malformed message.
pub(crate) async fn audit_refused_call(caller: &Caller, params: &Value) {
    let name = params["name"].as_str().unwrap_or_default();
    let error = Error::new(Code::InvalidArgument, "The call breaks the protocol.");
    caller.refuse_named(name, &params["arguments"], error).await;
}
