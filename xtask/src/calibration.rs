//! The calibration of verdicts, which is an example program of `analytics-core`.

use anyhow::Result;

use crate::process;

pub(crate) fn run() -> Result<()> {
    let example = ["--package", "peil-analytics-core", "--example", "calibration"];
    process::run(process::cargo().args(["run", "--quiet", "--release"]).args(example))
}
