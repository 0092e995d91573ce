//! `peil audit`: the trail of every call.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use service::{
    AuditLine, Service,
    report::{Cell, Table},
};

use crate::terminal;

const COLUMNS: [&str; 8] =
    ["at", "account", "actor", "channel", "tool", "outcome", "ms", "arguments"];

#[derive(Args)]
pub(crate) struct Audit {
    /// Only this account's calls [default: all, and those of callers who were not recognised]
    #[arg(long)]
    account: Option<String>,
    /// One JSON object a line
    #[arg(long)]
    json: bool,
}

impl Audit {
    /// Prints a page at a time, so that a long trail takes no more memory than a short one.
    pub(super) async fn run(self, service: &Service) -> Result<()> {
        let mut after = 0;
        loop {
            let lines = service.trail(self.account.as_deref(), after).await?;
            let Some(last) = lines.last().and_then(|line| line.id) else { return Ok(()) };
            after = last;
            let page = if self.json {
                let lines = lines.iter().map(|line| terminal::json(&json!(line), false));
                lines.collect::<Vec<_>>().join("\n")
            } else {
                terminal::table(&Table::new(COLUMNS, lines.into_iter().map(row)))
            };
            writeln!(stdout(), "{page}")?;
        }
    }
}

fn row(line: AuditLine) -> Vec<Cell> {
    let AuditLine { at, account, actor, channel, tool, arguments, outcome, duration_ms, .. } = line;
    let (at, duration) = (format!("{at:.0}"), format!("{duration_ms:.1}"));
    let (account, arguments) = (account.unwrap_or_default(), terminal::json(&arguments, false));
    [at, account, actor, channel, tool, outcome, duration, arguments].map(Cell::Text).into()
}
