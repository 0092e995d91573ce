//! Development tasks. They link none of Peil's crates, and run its binary instead.

mod bench;
mod browser;
mod clients;
mod openapi;
mod privacy;
mod process;
mod python;
mod schemas;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask TASK

  schemas [--check]  Regenerate docs/tools.md and docs/schemas/, or fail where they have drifted
  bench [SECTION]... Time Peil beside DuckDB and Polars; --help lists the sections
  bench --lint       Lint the Python that drives those peers
  openapi [FLAG]...  Test the REST API against its OpenAPI document with Schemathesis
  privacy            Simulate a caller who subtracts groups, and measure what the rules hide
  browser            Walk through the pages and the chat view in Chromium, and check them with axe
  clients            Lint and run the checks with the official Python and TypeScript MCP clients";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["schemas"] => schemas::write(),
        ["schemas", "--check"] => schemas::check(),
        ["openapi", options @ ..] => openapi::run(options),
        ["privacy"] => privacy::run(),
        ["browser"] => browser::run(),
        ["clients"] => clients::run(),
        ["bench", "--lint"] => bench::lint(),
        ["bench", options @ ..] => bench::run(options),
        _ => bail!("{USAGE}"),
    }
}
