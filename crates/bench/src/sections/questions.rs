//! Eight questions beside the peers, with another filter on every call.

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
    timing::{median_of, ms, print_heading, print_row, ratio, reading},
    works::{CROSSTAB, WORKS, filters},
};

const HTTP_TARGET: f64 = 3.0;

pub(crate) fn in_library(setup: &Setup) -> Result<()> {
    for responses in [LARGE, MEDIUM, SMALL] {
        let dataset = generate(setup, Shape::new(responses));
        let site = Site::new(setup, &dataset)?;
        let (mut peers, snapshot) = (Peers::start(setup, &site)?, Snapshot::new(dataset));
        let title = format!("Library, {responses} responses, in ms ({})", peers.versions()?);
        print_heading(
            &title,
            &["Work", "DuckDB", "Polars", "Peil", "Reading its bytes", "Faster by"],
        );
        for work in &WORKS {
            let filters = work.permitted_filters(setup.seed, &snapshot)?;
            let (ours, answers) = work.time(&mut &snapshot, &filters)?;
            let theirs = peers.time(work, &filters, &[&answers])?;
            let times =
                [theirs.duckdb, theirs.polars, ours, reading(responses * work.bits_read)?].map(ms);
            let ratio = ratio(theirs.faster(), ours, (responses == LARGE).then_some(work.target));
            print_row(&[&[work.name.to_owned()][..], &times, &[ratio]].concat());
        }
        if responses == LARGE {
            print_privacy_cost(snapshot, &filters(setup.seed))?;
        }
    }
    Ok(())
}

pub(crate) fn over_http(setup: &Setup) -> Result<()> {
    let (site, filters) =
        (Site::new(setup, &generate(setup, Shape::new(LARGE)))?, filters(setup.seed));
    site.import(&site, SURVEY)?;
    let (mut peers, server) = (Peers::start(setup, &site)?, site.serve()?);
    let (mut mcp, mut rest) = (McpOverHttp(server.connect(SURVEY)), Rest(server.connect(SURVEY)));
    let title = format!("HTTP on SQLite, {LARGE} responses, in ms");
    print_heading(
        &title,
        &["Work", "Faster peer, in process", "MCP", "REST", "MCP faster by", "REST faster by"],
    );
    for work in &WORKS {
        let (by_mcp, by_rest) = (work.time(&mut mcp, &filters)?, work.time(&mut rest, &filters)?);
        let theirs = peers.time(work, &filters, &[&by_mcp.1, &by_rest.1])?.faster();
        let ratios = [by_mcp.0, by_rest.0].map(|ours| ratio(theirs, ours, Some(HTTP_TARGET)));
        print_row(
            &[&[work.name.to_owned()][..], &[theirs, by_mcp.0, by_rest.0].map(ms), &ratios]
                .concat(),
        );
    }
    Ok(())
}

fn print_privacy_cost(snapshot: Snapshot, filters: &[Value]) -> Result<()> {
    let warm =
        |mut snapshot: &Snapshot| median_of(21, || Ok(CROSSTAB.time(&mut snapshot, filters)?.0));
    let (with_rules, without) = (warm(&snapshot)?, warm(&snapshot.with_min_group(1))?);
    let added = 100.0 * (with_rules / without - 1.0);
    println!(
        "\nThe crosstab takes {} ms with the privacy rules and {} ms without: {added:+.1}%.",
        ms(with_rules),
        ms(without)
    );
    Ok(())
}
