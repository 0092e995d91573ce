//! A small survey over stdio, beside DuckDB's own MCP server on a local file.

use std::process::{Command, Stdio};

use analytics_core::Snapshot;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use synthetic::Shape;

use super::{SMALL, generate};
use crate::{
    Setup,
    callers::{Caller, McpOverStdio, Pipe},
    peers::Peers,
    site::Site,
    timing::{ms, print_heading, print_row, quantile, ratio, timed},
    works::WORKS,
};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let dataset = generate(setup, Shape::new(SMALL));
    let (site, snapshot) = (Site::new(setup, &dataset)?, Snapshot::new(dataset));
    let (mut peers, database) = (Peers::start(setup, &site)?, site.path("peer.duckdb"));
    peers.ask::<f64>(json!(["store", database]))?;
    // By default it opens the file anew for each query; keeping it open is its best.
    let mut command = Command::new(&setup.duckdb_server);
    command.args(["--no-ephemeral-connections", "--db-path"]).arg(&database).stderr(Stdio::null());
    command.env("FASTMCP_CHECK_FOR_UPDATES", "off");
    let (mut theirs, mut ours) =
        (McpOverStdio { pipe: Pipe::start(&mut command)?, survey: None }, site.stdio()?);

    print_heading(
        &format!("Stdio, {SMALL} responses, in ms"),
        &["Work", "DuckDB's MCP server", "Peil", "Faster by"],
    );
    for work in &WORKS {
        let filters = work.permitted_filters(setup.seed, &snapshot)?;
        let mut query = |filter: &Value| {
            let arguments =
                json!({ "sql": peers.ask::<String>(json!(["sql", work.name, filter]))? });
            let (seconds, answer) = timed(|| theirs.call("execute_query", &arguments))?;
            let outcome: Value =
                serde_json::from_str(answer["result"].as_str().unwrap_or_default())?;
            ensure!(outcome["success"] == true, "DuckDB's server failed: {outcome}");
            Ok(seconds)
        };
        let their_seconds = quantile(filters.iter().map(&mut query).collect::<Result<_>>()?, 0.5);
        let (our_seconds, answers) = work.time(&mut ours, &filters)?;
        peers.time(work, &filters, &[&answers])?;
        print_row(&[
            work.name.to_owned(),
            ms(their_seconds),
            ms(our_seconds),
            ratio(their_seconds, our_seconds, Some(2.0)),
        ]);
    }
    Ok(())
}
