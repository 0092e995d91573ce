//! `peil stdio`: MCP on local files.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use service::{Caller, Channel};

use super::reading::LocalReading;

#[derive(Args)]
pub(crate) struct Stdio {
    /// Survey exports, or folders of them. A survey's id is its file's name without the ending
    #[arg(value_name = "FILE", required_unless_present = "list")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: LocalReading,
    /// Serve any hand-kept table through list_items, search_items and count_items instead
    #[arg(long, value_name = "FILE", conflicts_with = "paths", conflicts_with_all = LocalReading::OPTIONS)]
    list: Option<PathBuf>,
}

impl Stdio {
    pub(super) async fn run(self) -> Result<()> {
        let caller = match self.list {
            Some(path) => Caller::of_list(path, Channel::Mcp)?,
            None => Caller::of_files(self.reading.files(self.paths), Channel::Mcp)?,
        };
        Ok(mcp_adapter::serve_stdio(caller).await?)
    }
}
