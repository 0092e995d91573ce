//! DuckDB and Polars, running in a Python process that has read the same file.

use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    Setup,
    callers::Pipe,
    site::Site,
    timing::quantile,
    workloads::{Figures, Workload},
};

pub(crate) struct Peers(Pipe);

/// The median seconds of each peer, using its fastest method.
pub(crate) struct PeerTimes {
    pub(crate) duckdb: f64,
    pub(crate) polars: f64,
}

#[derive(Deserialize)]
struct Run {
    peer: String,
    calls: Vec<(f64, Figures)>,
}

impl Peers {
    pub(crate) fn start(setup: &Setup, site: &Site<'_>) -> Result<Self> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/main.py");
        let mut peers = Self(Pipe::start(
            Command::new(&setup.python)
                .arg("-B")
                .arg(script)
                .args([site.file(), site.definition()]),
        )?);
        // Wait for a first reply, so that the peers' loading does not compete for the processor.
        peers.versions()?;
        Ok(peers)
    }

    pub(crate) fn versions(&mut self) -> Result<String> {
        self.ask(json!(["versions"]))
    }

    /// Calls a method of `Peers` in `peers/main.py`, given as its name and then its arguments.
    pub(crate) fn ask<T: DeserializeOwned>(&mut self, call: Value) -> Result<T> {
        Ok(serde_json::from_value(self.0.exchange(&call)?)?)
    }

    /// Times the peers, and checks them against each list of Peil's answers to the same filters.
    pub(crate) fn time(
        &mut self,
        workload: &Workload,
        filters: &[Value],
        ours: &[&[Value]],
    ) -> Result<PeerTimes> {
        let mut times = PeerTimes { duckdb: f64::MAX, polars: f64::MAX };
        for Run { peer, calls } in self.ask::<Vec<Run>>(json!(["run", workload.name, filters]))? {
            for answers in ours {
                answers
                    .iter()
                    .zip(&calls)
                    .try_for_each(|(answer, (_, theirs))| workload.check(answer, &peer, theirs))?;
            }
            let best = if peer == "duckdb" { &mut times.duckdb } else { &mut times.polars };
            *best = best.min(quantile(calls.iter().map(|(seconds, _)| *seconds).collect(), 0.5));
        }
        Ok(times)
    }
}

impl PeerTimes {
    pub(crate) fn faster(&self) -> f64 {
        self.duckdb.min(self.polars)
    }
}
