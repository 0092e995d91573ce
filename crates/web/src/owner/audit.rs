//! The account's audit trail, newest first.

use askama::Template;
use axum::{Router, routing::get};
use service::{AuditLine, operations::ReadTrail};

use super::person::Owner;
use crate::{
    Site,
    fields::Fields,
    page::{Outcome, show},
};

/// The channels that the trail can be narrowed to, each with its name.
const CHANNELS: [(&str, &str); 5] =
    [("", "All"), ("mcp", "MCP"), ("rest", "REST"), ("page", "Pages"), ("command", "Command line")];

pub(super) fn routes() -> Router<Site> {
    Router::new().route("/audit", get(show_trail))
}

#[derive(Template)]
#[template(path = "owner/audit.html")]
struct TrailPage<'a> {
    owner: Owner,
    channel: &'a str,
    lines: Vec<AuditLine>,
    /// The id that the next page starts before.
    older: Option<i64>,
}

async fn show_trail(owner: Owner, query: Fields) -> Outcome {
    let channel =
        CHANNELS.iter().map(|&(key, _)| key).find(|&key| Some(key) == query.get("channel"));
    let before = query.get("before").and_then(|id| id.parse().ok());
    let lines = owner.run(ReadTrail { before, channel: channel.map(str::to_owned) }).await?;
    let older = lines.get(ReadTrail::LINES - 1).and_then(|last| last.id);
    Ok(show(&TrailPage { owner, channel: channel.unwrap_or_default(), lines, older }))
}
