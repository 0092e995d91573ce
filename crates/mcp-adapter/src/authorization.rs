//! Tells a client where to get an OAuth token, and for which scopes (RFC 9728 and RFC 6750).

use std::collections::BTreeSet;

use axum::{Json, Router, routing::get};
use serde_json::json;
use service::{Issuer, Scope};

use crate::PATH;

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

/// The MCP endpoint as an OAuth protected resource.
#[derive(Clone, Debug)]
pub struct ProtectedResource {
    /// The scheme and host that clients reach this server by.
    pub site: String,
    /// Where clients get their tokens.
    pub issuer: Issuer,
    /// The scopes that clients are told to request first.
    pub scopes: Vec<Scope>,
}

impl ProtectedResource {
    /// Its canonical address, which clients ask for as the audience of their tokens.
    pub fn url(&self) -> String {
        format!("{}{PATH}", self.site)
    }

    pub(crate) fn routes(&self) -> Router {
        // Clients request the scopes of the challenge, so listing `detail` here does not grant it.
        let supported = BTreeSet::from_iter(self.scopes.iter().chain(&[Scope::Detail]));
        let metadata = Json(json!({
            "resource": self.url(),
            "resource_name": "Peil",
            "authorization_servers": [self.issuer.to_string()],
            "scopes_supported": supported,
            "bearer_methods_supported": ["header"],
        }));
        Router::new().route(&format!("{METADATA_PATH}{PATH}"), get(async || metadata))
    }

    /// A value for `WWW-Authenticate`. A request that had no token gets no `error`.
    pub(crate) fn challenge(&self, error: Option<&str>, scopes: &[Scope]) -> String {
        let error = error.map(|code| format!(r#"error="{code}", "#)).unwrap_or_default();
        let scopes = scopes.iter().map(Scope::to_string).collect::<Vec<_>>().join(" ");
        let metadata = format!("{}{METADATA_PATH}{PATH}", self.site);
        format!(r#"Bearer {error}scope="{scopes}", resource_metadata="{metadata}""#)
    }
}
