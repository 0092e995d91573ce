//! What one account may have of a server at once, and how long a call may take.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    Caller, Code, Effect, Error, Result,
    access::Actor,
    compute::{Compute, Lane},
};

/// The calls that one account may have under way on one server.
const MAX_CALLS_AT_ONCE: usize = 256;
/// Bodies up to this size need no permit.
const SHORT_BODY_BYTES: u64 = 16 << 10;

/// The share of each account that has called. Local files are no account's.
#[derive(Default)]
pub(crate) struct Shares(Mutex<HashMap<Option<i64>, Arc<Share>>>);

pub(crate) struct Share {
    pub(crate) compute: Compute,
    calls: Semaphore,
}

/// A body that is about to be read.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// JSON, with its length if that is known.
    Json(Option<u64>),
    /// One or more files.
    Upload,
}

impl Shares {
    pub(crate) fn of(&self, account: Option<i64>, server: &Compute) -> Arc<Share> {
        let calls = Semaphore::new(MAX_CALLS_AT_ONCE);
        let new = || Arc::new(Share { compute: server.for_account(), calls });
        let mut shares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shares.entry(account).or_insert_with(new).clone()
    }
}

impl Share {
    fn admit(&self) -> Result<SemaphorePermit<'_>> {
        self.calls.try_acquire().map_err(|_| {
            let message =
                format!("An account may have {MAX_CALLS_AT_ONCE} calls under way at once.");
            Error::rate_limited(message, Duration::from_secs(1))
        })
    }
}

impl Caller {
    /// Waits until the server has memory for the request's body. It is this caller's until they
    /// are dropped and their calls have ended.
    pub async fn make_room(&mut self, body: Body) -> Result<()> {
        let lane = match body {
            Body::Json(Some(..=SHORT_BODY_BYTES)) => return Ok(()),
            Body::Json(_) => Lane::LongBody,
            Body::Upload => Lane::Upload,
        };
        // A request that waits holds a connection, so it counts as a call.
        let _under_way = self.share.admit()?;
        self.room = Some(Arc::new(self.in_time(self.share.compute.permit(lane)).await?));
        Ok(())
    }

    /// Runs `work` as one of the account's calls. What only reads is stopped at the time limit. What
    /// writes is refused if it cannot start by then, and is never stopped halfway.
    pub(crate) async fn within_share<T>(
        &self,
        effect: Effect,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let _under_way = self.share.admit()?;
        if effect == Effect::Read {
            return self.in_time(work).await;
        }
        let _permit = self.in_time(self.share.compute.permit(Lane::Write)).await?;
        work.await
    }

    /// The operator's own commands take as long as they need.
    async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if matches!(self.actor, Actor::Operator) {
            return work.await;
        }
        let limit = self.shared.time_limit;
        tokio::time::timeout(limit, work).await.unwrap_or_else(|_| {
            let message = format!("This call reached the time limit of {limit:?}.");
            Err(Error::new(Code::Unavailable, message + " Nothing was changed."))
        })
    }
}
