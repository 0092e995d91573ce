//! The part of a token that only its holder has.

use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// Lets people and secret scanners recognise a token.
const PREFIX: &str = "peil_";

/// A bearer secret. It has no `Debug`, so that it cannot end up in a log.
pub(crate) struct Secret(pub(crate) String);

/// So many bytes from the operating system, in hexadecimal.
pub(crate) fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(hex::encode(bytes))
}

/// SHA-256, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

impl Secret {
    /// 256 bits from the operating system.
    pub(crate) fn new() -> Result<Self> {
        Ok(Self(format!("{PREFIX}{}", random_hex::<32>()?)))
    }

    /// Whether it looks like one of Peil's own.
    pub(crate) fn is_own(&self) -> bool {
        self.0.starts_with(PREFIX)
    }

    /// What is stored. A secret this random cannot be guessed, so it needs no salt or slow hash.
    pub(crate) fn hash(&self) -> String {
        digest(&self.0)
    }
}
