//! Counts calls for Prometheus. No label names an account, a survey or anything that a caller chose.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use crate::{Channel, Code};

type Label = (&'static str, &'static str);
type Outcome = (&'static str, String);

pub(crate) struct Metrics {
    calls: Family<([Label; 2], [Outcome; 1]), Counter>,
    seconds: Family<[Label; 1], Histogram, fn() -> Histogram>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        // From a quarter of a millisecond to about a minute.
        let buckets = || Histogram::new(exponential_buckets(0.000_25, 4.0, 10));
        Self { calls: Family::default(), seconds: Family::new_with_constructor(buckets) }
    }

    pub(crate) fn count(
        &self,
        (channel, tool): (Channel, &'static str),
        error: Option<Code>,
        took: Duration,
    ) {
        let call = [("channel", channel.name()), ("tool", tool)];
        self.calls.get_or_create(&(call, [("outcome", Code::outcome(error))])).inc();
        self.seconds.get_or_create(&[("tool", tool)]).observe(took.as_secs_f64());
    }

    pub(crate) fn register(&self, registry: &mut Registry) {
        registry.register("calls", "Calls that reached the gate", self.calls.clone());
        registry.register("call_seconds", "How long calls took", self.seconds.clone());
    }
}
