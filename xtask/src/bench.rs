//! Installs the peers from PyPI, and runs the `bench` crate on a release build.

use std::{path::PathBuf, process::Command};

use anyhow::Result;

use crate::{
    process::{self, build, build_peil, root},
    python::Environment,
};

pub(crate) fn run(options: &[&str]) -> Result<()> {
    let server = Environment::install("duckdb-server", &peers().join("requirements-server.txt"))?;
    let mut bench = Command::new(build("bench", "release")?);
    bench.arg("--peil").arg(build_peil("release")?);
    bench.arg("--python").arg(environment()?.program("python"));
    bench.arg("--duckdb-server").arg(server.program("mcp-server-motherduck"));
    process::run(bench.args(options))
}

pub(crate) fn lint() -> Result<()> {
    environment()?.lint(&peers(), ".")
}

fn environment() -> Result<Environment> {
    Environment::install("peers", &peers().join("requirements.txt"))
}

fn peers() -> PathBuf {
    root().join("crates/bench/peers")
}
