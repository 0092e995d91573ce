//! What is read from a token whose signature, issuer, audience and time are right.

use serde::{Deserialize, de::IgnoredAny};

use crate::{Grant, Refusal};

#[derive(Deserialize)]
pub(crate) struct Claims {
    #[serde(default)]
    sub: String,
    scope: Option<Scopes>,
    /// What some providers call `scope`.
    scp: Option<Scopes>,
    /// The key whose holder alone may use the token (RFC 7800). A bearer proves no such thing.
    cnf: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scopes {
    Spaced(String),
    Listed(Vec<String>),
}

impl TryFrom<Claims> for Grant {
    type Error = Refusal;

    fn try_from(claims: Claims) -> Result<Self, Refusal> {
        if claims.cnf.is_some() {
            return Err(Refusal::Bound);
        }
        let scopes = match claims.scope.or(claims.scp) {
            Some(Scopes::Spaced(names)) => names.split_whitespace().map(str::to_owned).collect(),
            Some(Scopes::Listed(names)) => names,
            None => Vec::new(),
        };
        Ok(Self { subject: claims.sub, scopes })
    }
}
