//! How long a client has kept the server waiting.

use std::{
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
    time::{Duration, Instant},
};

use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};

/// A body that comes more slowly falls behind, so a trickle does not count as progress.
pub(super) const BYTES_A_SECOND: u32 = 8 << 10;

/// Since when one connection's client is behind. While the server has work to do, it is not.
#[derive(Clone)]
pub(super) struct Pace(Arc<Mutex<Option<Instant>>>);

impl Pace {
    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(Some(Instant::now()))))
    }

    pub(super) fn start_waiting(&self) {
        *self.since() = Some(Instant::now());
    }

    pub(super) fn stop_waiting(&self) {
        *self.since() = None;
    }

    pub(super) fn lag(&self) -> Duration {
        self.since().map(|since| since.elapsed()).unwrap_or_default()
    }

    pub(super) async fn falls_behind_by(&self, limit: Duration) {
        while let Some(rest) = limit.checked_sub(self.lag()) {
            tokio::time::sleep(rest).await;
        }
    }

    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A request's body that keeps its connection's [`Pace`].
pub(super) struct PacedBody {
    body: Incoming,
    pace: Pace,
    /// The moment up to which the bytes so far have kept pace. It starts with the first read.
    paid_until: Option<Instant>,
}

impl PacedBody {
    pub(super) fn new(body: Incoming, pace: Pace) -> Self {
        Self { body, pace, paid_until: None }
    }
}

impl Body for PacedBody {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let now = Instant::now();
        let paid_until = *self.paid_until.get_or_insert(now);
        let polled = Pin::new(&mut self.body).poll_frame(context);
        if let Poll::Ready(Some(Ok(frame))) = &polled {
            let bytes = frame.data_ref().map_or(0, Bytes::len);
            let earned = Duration::from_secs(bytes as u64) / BYTES_A_SECOND;
            self.paid_until = Some(now.min(paid_until + earned));
        }
        *self.pace.since() = polled.is_pending().then_some(paid_until);
        polled
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// A reader may stop before the body's end, and is then no longer waiting for it.
impl Drop for PacedBody {
    fn drop(&mut self) {
        self.pace.stop_waiting();
    }
}
