//! A small survey over stdio, beside DuckDB's own MCP server on a local file.

use std::process::{Command, Stdio};

use analytics_core::Snapshot;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use synthetic::Shape;

use super::{SMALL, generate};
use crate::{
    Setup,
    callers::{McpOverStdio, Pipe, ToolClient},
    peers::Peers,
    site::Site,
    timing::{ms, print_heading, print_row, quantile, ratio, timed},
    workloads::WORKLOADS,
};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let dataset = generate(setup, Shape::new(SMALL));
    let site = Site::new(setup, &dataset)?;
    let snapshot = Snapshot::new(dataset);
    let mut peers = Peers::start(setup, &site)?;
    let database = site.path("peer.duckdb");
    peers.ask::<f64>(json!(["store", database]))?;
    // By default it reopens the file for each query. Keeping the file open is its fastest mode.
    let mut command = Command::new(&setup.duckdb_server);
    command.args(["--no-ephemeral-connections", "--db-path"]).arg(&database).stderr(Stdio::null());
    command.env("FASTMCP_CHECK_FOR_UPDATES", "off");
    let mut theirs = McpOverStdio { pipe: Pipe::start(&mut command)?, survey: None };
    let mut ours = site.stdio()?;

    print_heading(
        &format!("Stdio, {SMALL} responses, in ms"),
        &["Work", "DuckDB's MCP server", "Peil", "Faster by"],
    );
    for workload in &WORKLOADS {
        let filters = workload.permitted_filters(setup.seed, &snapshot)?;
        let mut query = |filter: &Value| {
            let arguments =
                json!({ "sql": peers.ask::<String>(json!(["sql", workload.name, filter]))? });
            let (seconds, answer) = timed(|| theirs.call("execute_query", &arguments))?;
            let outcome: Value =
                serde_json::from_str(answer["result"].as_str().unwrap_or_default())?;
            ensure!(outcome["success"] == true, "DuckDB's server failed: {outcome}");
            Ok(seconds)
        };
        let their_seconds = quantile(filters.iter().map(&mut query).collect::<Result<_>>()?, 0.5);
        let (our_seconds, answers) = workload.time(&mut ours, &filters)?;
        peers.time(workload, &filters, &[&answers])?;
        print_row(&[
            workload.name.to_owned(),
            ms(their_seconds),
            ms(our_seconds),
            ratio(their_seconds, our_seconds, Some(2.0)),
        ]);
    }
    Ok(())
}
