//! Getting a large survey ready: importing it, opening it locally, and reopening it.

use anyhow::Result;
use serde_json::json;
use synthetic::Shape;

use super::{LARGE, generate};
use crate::{
    Setup,
    callers::{Rest, ToolClient},
    peers::Peers,
    site::{SURVEY, Site},
    timing::{median_of, ms, print_heading, print_row, ratio, timed},
    workloads::{NPS, filters},
};

const REPETITIONS: usize = 5;

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let site = Site::new(setup, &generate(setup, Shape::new(LARGE)))?;
    let mut peers = Peers::start(setup, &site)?;
    let database = site.path("peer.duckdb");
    let filter = &filters(setup.seed)[0];
    let answer = |caller: &mut dyn ToolClient| caller.call(NPS.tool, &NPS.arguments(filter));
    let report = |workload: &str, peer: &str, theirs: f64, ours: f64, target: f64| {
        print_row(&[
            workload.to_owned(),
            peer.to_owned(),
            ms(theirs),
            ms(ours),
            ratio(theirs, ours, Some(target)),
        ]);
    };
    let megabytes = site.file().metadata()?.len() / 1_000_000;
    let title = format!("Loading {LARGE} responses, a CSV of {megabytes} MB, in ms");
    print_heading(&title, &["Work", "Peer", "Peer's time", "Peil", "Faster by"]);

    let mut ids = ["a", "b", "c", "d", SURVEY].into_iter();
    let ours = median_of(REPETITIONS, || {
        Ok(timed(|| site.import(&site, ids.next().unwrap_or(SURVEY)))?.0)
    })?;
    let theirs = median_of(3, || peers.ask(json!(["store", database])))?;
    report("`peil import`, durably", "DuckDB's load to disk", theirs, ours, 2.0);

    let ours = median_of(REPETITIONS, || {
        Ok(timed(|| site.stdio().and_then(|mut stdio| Ok((answer(&mut stdio)?, stdio))))?.0)
    })?;
    let theirs = median_of(REPETITIONS, || peers.ask(json!(["read"])))?;
    report("`peil stdio`, from start to first answer", "Polars' `read_csv`", theirs, ours, 1.0);

    let ours = median_of(REPETITIONS, || {
        let server = site.serve()?;
        Ok(timed(|| answer(&mut Rest(server.connect(SURVEY))))?.0)
    })?;
    let theirs =
        median_of(REPETITIONS, || peers.ask(json!(["reopen", database, NPS.name, filter])))?;
    report("First answer after a restart", "DuckDB opens its file and answers", theirs, ours, 1.0);
    Ok(())
}
