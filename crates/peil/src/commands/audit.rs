//! `peil audit`: the trail of every call.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::Args;
use jiff::{Timestamp, civil::Date};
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
    /// Only calls from this moment on, as in 2026-03-01 (UTC) or 2026-03-01T09:00+01:00
    #[arg(long, value_name = "TIME", value_parser = moment)]
    since: Option<Timestamp>,
    /// Only calls before this moment
    #[arg(long, value_name = "TIME", value_parser = moment)]
    until: Option<Timestamp>,
    /// One JSON object per line
    #[arg(long)]
    json: bool,
}

impl Audit {
    /// Prints a page at a time, so that a long trail takes no more memory than a short one.
    pub(super) async fn run(self, service: &Service) -> Result<()> {
        let mut after = 0;
        let period = self.since.unwrap_or(Timestamp::MIN)..self.until.unwrap_or(Timestamp::MAX);
        loop {
            let mut lines = service.trail(self.account.as_deref(), after).await?;
            let Some(last) = lines.last().and_then(|line| line.id) else { return Ok(()) };
            after = last;
            lines.retain(|line| period.contains(&line.at));
            if lines.is_empty() {
                continue;
            }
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

fn moment(text: &str) -> Result<Timestamp, jiff::Error> {
    let is_date = text.parse::<Date>().is_ok_and(|date| date.to_string() == text);
    if is_date { format!("{text}T00:00Z").parse() } else { text.parse() }
}

fn row(line: AuditLine) -> Vec<Cell> {
    let AuditLine { at, account, actor, channel, tool, arguments, outcome, duration_ms, .. } = line;
    let at = format!("{at:.0}");
    let duration = format!("{duration_ms:.1}");
    let account = account.unwrap_or_default();
    let arguments = terminal::json(&arguments, false);
    [at, account, actor, channel, tool, outcome, duration, arguments].map(Cell::Text).into()
}
