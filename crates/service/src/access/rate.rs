//! How often a caller may call. Each process counts for itself.

use std::{num::NonZeroU32, time::Duration};

use governor::{
    DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock,
};

use super::Actor;
use crate::{Code, Error, Result};

/// Callers who were not recognised get this many audit rows a minute between them, so that a
/// stranger cannot fill the disk.
const STRANGERS_AUDITED: NonZeroU32 = NonZeroU32::new(60).unwrap();

pub(crate) struct RateLimit {
    /// By the kind of caller and their id.
    callers: Option<(NonZeroU32, DefaultKeyedRateLimiter<(&'static str, i64)>)>,
    strangers: DefaultDirectRateLimiter,
}

impl RateLimit {
    pub(crate) fn new(calls_a_minute: Option<NonZeroU32>) -> Self {
        Self {
            callers: calls_a_minute
                .map(|calls| (calls, RateLimiter::keyed(Quota::per_minute(calls)))),
            strangers: RateLimiter::direct(Quota::per_minute(STRANGERS_AUDITED)),
        }
    }

    /// Counts one call of a token or a user, or refuses it.
    pub(crate) fn admit(&self, actor: &Actor) -> Result<()> {
        let (kind, id) = match actor {
            Actor::Token { id, .. } => ("token", *id),
            Actor::Delegate { user, .. } => ("client", user.id),
            Actor::User(user) => ("user", user.id),
            Actor::Operator | Actor::Respondent => return Ok(()),
        };
        let Some((calls, limiter)) = &self.callers else { return Ok(()) };
        limiter.check_key(&(kind, id)).map_err(|refusal| {
            let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
            let message = format!("This {kind} may make {calls} calls a minute. Wait {seconds} s.");
            Error::new(Code::RateLimited, message).with_retry_after(Duration::from_secs(seconds))
        })
    }

    /// Whether there is room in the trail for another caller who was not recognised.
    pub(crate) fn audits_stranger(&self) -> bool {
        self.strangers.check().is_ok()
    }
}
