//! Installs the peers from PyPI, and runs the `bench` crate on a release build.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    process::{self, build_peil, cargo, root},
    python::Environment,
};

pub(crate) fn run(options: &[&str]) -> Result<()> {
    let server = Environment::install("duckdb-server", &peers().join("requirements-server.txt"))?;
    let mut bench = cargo();
    bench.args(["run", "--quiet", "--release", "--package", "bench", "--"]);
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
