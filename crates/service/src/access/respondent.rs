//! Whoever holds the link to a survey's form. They are known by a random secret, and by nothing else.

use std::{num::NonZeroU32, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};

use super::{Actor, random_hex};
use crate::{Caller, Channel, Code, Error, Result, Service};

const SECRET_BYTES: usize = 16;
/// A form takes this many times the requests that a token may make, as each page is two of them.
const FORM_FACTOR: NonZeroU32 = NonZeroU32::new(20).unwrap();
/// A limiter forgets those who have gone quiet once it knows this many.
const KEYS_KEPT: usize = 100_000;

/// Someone who has opened a form. They can fill in that form, and do nothing else.
pub struct Respondent {
    pub(crate) caller: Caller,
    pub(crate) survey: String,
    pub(crate) link: String,
    secret: String,
}

/// How often forms may be used. It is counted in memory, and never by address.
pub(crate) struct FormRate {
    /// By link.
    requests: DefaultKeyedRateLimiter<String>,
    /// By link.
    starts: DefaultKeyedRateLimiter<String>,
    /// By a respondent's secret.
    own_requests: DefaultKeyedRateLimiter<String>,
}

impl Service {
    /// Recognises a respondent by the secret part of a form's link, and by the secret that their
    /// browser kept. Without that, they get a new one.
    pub async fn respondent(&self, link: &str, secret: Option<&str>) -> Result<Respondent> {
        let found = if is_secret(link) { self.store.linked_survey(link).await? } else { None };
        let message = "There is no survey at this address. Check the link for a typo.";
        let (account, survey) = found.ok_or_else(|| Error::new(Code::NotFound, message))?;
        let secret = secret.filter(|secret| is_secret(secret)).map(str::to_owned);
        let secret = secret.map_or_else(random_hex::<SECRET_BYTES>, Ok)?;
        // Refused ahead of the gate, so that strangers cannot fill the audit trail.
        if let Some(rate) = &self.shared.forms {
            admit(&rate.own_requests, &secret)?;
            admit(&rate.requests, link)?;
        }
        let caller = self.caller(account, Actor::Respondent, Channel::Page);
        Ok(Respondent { caller, survey, link: link.to_owned(), secret })
    }
}

impl Respondent {
    /// What their browser must keep for them to continue.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    pub(crate) fn admit_start(&self) -> Result<()> {
        self.caller.shared.forms.iter().try_for_each(|rate| admit(&rate.starts, &self.link))
    }
}

impl FormRate {
    pub(crate) fn new(calls_a_minute: NonZeroU32) -> Self {
        let limiter = |calls| RateLimiter::keyed(Quota::per_minute(calls));
        Self {
            requests: limiter(calls_a_minute.saturating_mul(FORM_FACTOR)),
            starts: limiter(calls_a_minute),
            own_requests: limiter(calls_a_minute),
        }
    }
}

fn admit(limiter: &DefaultKeyedRateLimiter<String>, key: &str) -> Result<()> {
    if limiter.len() % KEYS_KEPT == KEYS_KEPT - 1 {
        limiter.retain_recent();
    }
    limiter.check_key(&key.to_owned()).map_err(|refusal| {
        let seconds = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
        let message =
            format!("This survey is very busy. Nothing is lost: reload this page in {seconds} s.");
        Error::new(Code::RateLimited, message).with_retry_after(Duration::from_secs(seconds))
    })
}

fn is_secret(text: &str) -> bool {
    text.len() == 2 * SECRET_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
