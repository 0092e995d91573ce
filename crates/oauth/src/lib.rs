//! Checks the access tokens of one OAuth authorization server, as a resource server must.
//!
//! A token is a JWT (RFC 9068), checked here against the keys that the server publishes. It is never
//! sent anywhere, logged or kept. This crate knows no accounts, users or rights.

mod claims;
mod issuer;
mod keys;
mod signatures;

use jsonwebtoken::{AlgorithmFamily, Validation, errors::ErrorKind};

pub use crate::issuer::{Issuer, is_protected};
use crate::{claims::Claims, keys::Keys};

/// How many seconds the clocks of the two servers may differ.
const CLOCK_SKEW: u64 = 30;
/// Longer tokens are not read.
const TOKEN_BYTES: usize = 16_384;

/// Checks tokens for one audience.
pub struct Verifier {
    issuer: Issuer,
    audience: String,
    keys: Keys,
}

/// What a valid token says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    /// Whom it was issued for, as the issuer knows them.
    pub subject: String,
    /// The names of its scopes.
    pub scopes: Vec<String>,
}

/// Why a token was not accepted. No message holds any part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Refusal {
    #[error("not a JWT with an asymmetric signature")]
    Unreadable,
    #[error("unknown signing key")]
    UnknownKey,
    #[error("wrong signature")]
    Signature,
    #[error("lacks iss, aud, sub or exp")]
    Incomplete,
    #[error("wrong issuer")]
    Issuer,
    #[error("wrong audience")]
    Audience,
    #[error("expired token")]
    Expired,
    #[error("token not valid yet")]
    Early,
    #[error("token bound to a key")]
    Bound,
    #[error("the issuer's keys cannot be fetched")]
    NoKeys,
}

impl Verifier {
    /// Nothing is fetched until the first token comes, so the issuer need not be up yet.
    pub fn new(issuer: Issuer, audience: String) -> Self {
        signatures::install();
        Self { keys: Keys::new(issuer.clone()), issuer, audience }
    }

    /// Whose tokens it accepts.
    pub fn issuer(&self) -> &Issuer {
        &self.issuer
    }

    /// Checks a token's signature, issuer, audience and time.
    pub async fn verify(&self, token: &str) -> Result<Grant, Refusal> {
        let header = (token.len() <= TOKEN_BYTES).then(|| jsonwebtoken::decode_header(token).ok());
        let header = header.flatten().filter(|header| header.alg.family() != AlgorithmFamily::Hmac);
        let header = header.ok_or(Refusal::Unreadable)?;
        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["iss", "aud", "sub", "exp"]);
        rules.set_issuer(&[&self.issuer]);
        rules.set_audience(&[&self.audience]);
        (rules.validate_nbf, rules.leeway) = (true, CLOCK_SKEW);

        for key in self.keys.fitting(&header).await? {
            match jsonwebtoken::decode::<Claims>(token, &key, &rules) {
                Ok(data) => return data.claims.try_into(),
                Err(fault) if *fault.kind() == ErrorKind::InvalidSignature => {}
                Err(fault) => return Err(fault.kind().into()),
            }
        }
        Err(Refusal::Signature)
    }
}

impl From<&ErrorKind> for Refusal {
    fn from(kind: &ErrorKind) -> Self {
        match kind {
            ErrorKind::MissingRequiredClaim(_) => Self::Incomplete,
            ErrorKind::InvalidIssuer => Self::Issuer,
            ErrorKind::InvalidAudience => Self::Audience,
            ErrorKind::ExpiredSignature => Self::Expired,
            ErrorKind::ImmatureSignature => Self::Early,
            _ => Self::Unreadable,
        }
    }
}
