//! Times eight questions against the peers, with a different filter on every call.

use analytics_core::Snapshot;
use anyhow::Result;
use serde_json::Value;
use synthetic::Shape;

use super::{LARGE, MEDIUM, SMALL, generate};
use crate::{
    Setup,
    callers::{McpOverHttp, Rest},
    peers::Peers,
    site::{SURVEY, Site},
    timing::{median_of, memory_read_time, ms, print_heading, print_row, ratio},
    workloads::{CROSSTAB, WORKLOADS, filters},
};

const HTTP_TARGET: f64 = 3.0;
/// For these a peer takes about a millisecond, so most of a call is its token, audit row and socket.
const SHORT_WORKLOADS: [&str; 2] = ["nps", "multi"];
const SHORT_HTTP_TARGET: f64 = 2.0;

pub(crate) fn in_library(setup: &Setup) -> Result<()> {
    for responses in [LARGE, MEDIUM, SMALL] {
        let dataset = generate(setup, Shape::new(responses));
        let site = Site::new(setup, &dataset)?;
        let mut peers = Peers::start(setup, &site)?;
        let snapshot = Snapshot::new(dataset);
        let title = format!("Library, {responses} responses, in ms ({})", peers.versions()?);
        print_heading(
            &title,
            &["Work", "DuckDB", "Polars", "Peil", "Reading its bytes", "Faster by"],
        );
        for workload in &WORKLOADS {
            let filters = workload.permitted_filters(setup.seed, &snapshot)?;
            let (ours, answers) = workload.time(&mut &snapshot, &filters)?;
            let theirs = peers.time(workload, &filters, &[&answers])?;
            let times = [
                theirs.duckdb,
                theirs.polars,
                ours,
                memory_read_time(responses * workload.bits_read)?,
            ]
            .map(ms);
            let ratio =
                ratio(theirs.faster(), ours, (responses == LARGE).then_some(workload.target));
            print_row(&[&[workload.name.to_owned()][..], &times, &[ratio]].concat());
        }
        if responses == LARGE {
            print_privacy_cost(snapshot, &filters(setup.seed))?;
        }
    }
    Ok(())
}

pub(crate) fn over_http(setup: &Setup) -> Result<()> {
    let site = Site::new(setup, &generate(setup, Shape::new(LARGE)))?;
    let filters = filters(setup.seed);
    site.import(&site, SURVEY)?;
    let mut peers = Peers::start(setup, &site)?;
    let server = site.serve()?;
    let mut mcp = McpOverHttp(server.connect(SURVEY));
    let mut rest = Rest(server.connect(SURVEY));
    let title = format!("HTTP on SQLite, {LARGE} responses, in ms");
    print_heading(
        &title,
        &["Work", "Faster peer, in process", "MCP", "REST", "MCP faster by", "REST faster by"],
    );
    for workload in &WORKLOADS {
        let (mcp_seconds, mcp_answers) = workload.time(&mut mcp, &filters)?;
        let (rest_seconds, rest_answers) = workload.time(&mut rest, &filters)?;
        let theirs = peers.time(workload, &filters, &[&mcp_answers, &rest_answers])?.faster();
        let times = [theirs, mcp_seconds, rest_seconds].map(ms);
        let is_short = SHORT_WORKLOADS.contains(&workload.name);
        let target = if is_short { SHORT_HTTP_TARGET } else { HTTP_TARGET };
        let ratios = [mcp_seconds, rest_seconds].map(|ours| ratio(theirs, ours, Some(target)));
        print_row(&[&[workload.name.to_owned()][..], &times, &ratios].concat());
    }
    Ok(())
}

fn print_privacy_cost(snapshot: Snapshot, filters: &[Value]) -> Result<()> {
    let warm =
        |mut snapshot: &Snapshot| median_of(21, || Ok(CROSSTAB.time(&mut snapshot, filters)?.0));
    let with_rules = warm(&snapshot)?;
    let without = warm(&snapshot.with_min_group(1))?;
    let added = 100.0 * (with_rules / without - 1.0);
    println!(
        "\nThe crosstab takes {} ms with the privacy rules and {} ms without: {added:+.1}%.",
        ms(with_rules),
        ms(without)
    );
    Ok(())
}
