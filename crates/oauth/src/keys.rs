//! Keeps an issuer's keys, and follows their rotation without letting callers flood the issuer.

use std::{
    num::NonZeroU32,
    sync::{PoisonError, RwLock},
    time::{Duration, Instant},
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jsonwebtoken::{
    DecodingKey, Header,
    jwk::{Jwk, PublicKeyUse},
};
use serde_json::json;
use tokio::sync::Mutex;

use crate::{Issuer, Refusal};

/// After this they are fetched again, so that a key which was withdrawn stops working.
const FRESH_FOR: Duration = Duration::from_mins(5);
/// While the issuer cannot be reached, they are used up to this age.
const USABLE_FOR: Duration = Duration::from_hours(1);
const FETCHES_A_MINUTE: NonZeroU32 = NonZeroU32::new(6).unwrap();

pub(crate) struct Keys {
    issuer: Issuer,
    held: RwLock<Option<(Instant, Vec<Jwk>)>>,
    /// Whoever holds this is the only one who fetches.
    fetches: Mutex<DefaultDirectRateLimiter>,
}

impl Keys {
    pub(crate) fn new(issuer: Issuer) -> Self {
        let fetches = Mutex::new(RateLimiter::direct(Quota::per_minute(FETCHES_A_MINUTE)));
        Self { issuer, held: RwLock::default(), fetches }
    }

    /// The keys that may have signed a token with this header. An unknown one may be new.
    pub(crate) async fn fitting(&self, header: &Header) -> Result<Vec<DecodingKey>, Refusal> {
        if let Ok(keys) = self.held(header, FRESH_FOR) {
            return Ok(keys);
        }
        let fetches = match (self.fetches.try_lock(), self.held(header, USABLE_FOR)) {
            (Ok(fetches), _) => fetches,
            // A slow issuer holds up only the one call that asked it.
            (Err(_), Ok(keys)) => return Ok(keys),
            (Err(_), Err(_)) => self.fetches.lock().await,
        };
        if self.held(header, FRESH_FOR).is_err() && fetches.check().is_ok() {
            self.refresh().await;
        }
        self.held(header, USABLE_FOR)
    }

    fn held(&self, header: &Header, age: Duration) -> Result<Vec<DecodingKey>, Refusal> {
        let held = self.held.read().unwrap_or_else(PoisonError::into_inner);
        let (_, all) = held.as_ref().filter(|(at, _)| at.elapsed() < age).ok_or(Refusal::NoKeys)?;
        let keys: Vec<_> = all.iter().filter_map(|key| fit(key, header)).collect();
        if keys.is_empty() { Err(Refusal::UnknownKey) } else { Ok(keys) }
    }

    async fn refresh(&self) {
        let issuer = self.issuer.clone();
        let fetched = tokio::task::spawn_blocking(move || issuer.fetch_keys()).await;
        match fetched.unwrap_or_else(|cause| Err(cause.to_string())) {
            Ok(keys) => {
                let mut held = self.held.write().unwrap_or_else(PoisonError::into_inner);
                *held = Some((Instant::now(), keys));
            }
            Err(cause) => tracing::warn!("cannot fetch the keys of {}: {cause}", self.issuer),
        }
    }
}

/// A key is used only for what it was published for.
fn fit(key: &Jwk, header: &Header) -> Option<DecodingKey> {
    let about = &key.common;
    let fits = (header.kid.is_none() || header.kid == about.key_id)
        && about.public_key_use.iter().all(|purpose| *purpose == PublicKeyUse::Signature)
        && about.key_algorithm.iter().all(|algorithm| json!(algorithm) == json!(header.alg));
    let key = fits.then(|| DecodingKey::from_jwk(key).ok())??;
    (key.family() == header.alg.family()).then_some(key)
}

#[cfg(test)]
mod tests {
    use jsonwebtoken::{Algorithm, jwk::JwkSet};

    use super::*;

    fn published() -> Vec<Jwk> {
        serde_json::from_str::<JwkSet>(include_str!("signatures.json")).unwrap().keys
    }

    #[tokio::test]
    async fn old_keys_bridge_an_outage_of_the_issuer_for_a_while_only() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let keys = Keys::new(format!("http://{}", listener.local_addr().unwrap()).parse().unwrap());
        std::thread::spawn(move || listener.incoming().for_each(drop));
        let mut outcomes = Vec::new();
        for age in [FRESH_FOR, USABLE_FOR] {
            *keys.held.write().unwrap() = Some((Instant::now() - age, published()));
            outcomes
                .push(keys.fitting(&Header::new(Algorithm::RS256)).await.map(|keys| keys.len()));
        }
        assert_eq!(outcomes, [Ok(1), Err(Refusal::NoKeys)]);
    }

    #[test]
    fn a_key_is_used_only_for_its_own_purpose_and_algorithm() {
        let fits = |field: &str, value: &str| {
            let mut key = json!(published()[0]);
            key[field] = json!(value);
            fit(&serde_json::from_value(key).unwrap(), &Header::new(Algorithm::RS256)).is_some()
        };
        assert!(fits("use", "sig") && fits("alg", "RS256"));
        assert!(!fits("use", "enc") && !fits("alg", "PS256"));
    }
}
