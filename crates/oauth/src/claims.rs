//! The claims that are read from a token once its signature, issuer, audience and time are valid.

use serde::{Deserialize, de::IgnoredAny};

use crate::{Grant, Refusal};

#[derive(Deserialize)]
pub(crate) struct Claims {
    #[serde(default)]
    sub: String,
    scope: Option<ScopeClaim>,
    /// What some providers call `scope`.
    scp: Option<ScopeClaim>,
    /// Binds the token to a key (RFC 7800). A bearer token cannot prove that its sender holds it.
    cnf: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ScopeClaim {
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
            Some(ScopeClaim::Spaced(names)) => {
                names.split_whitespace().map(str::to_owned).collect()
            }
            Some(ScopeClaim::Listed(names)) => names,
            None => Vec::new(),
        };
        Ok(Self { subject: claims.sub, scopes })
    }
}
