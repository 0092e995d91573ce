//! Walks through the pages and the chat view in Chromium. It needs `chromium` and `npm` on `PATH`,
//! and leaves a screenshot of every page in `target/browser/`.

use anyhow::Result;

use crate::{
    clients::{install_and_lint_node, npm},
    process::{build_peil, root, run as run_command},
};

pub(crate) fn run() -> Result<()> {
    install_and_lint_node()?;
    let places = [("PEIL", build_peil("dev")?), ("SCRATCH", root().join("target/browser"))];
    run_command(npm(&["run", "--silent", "browser"]).envs(places))
}
