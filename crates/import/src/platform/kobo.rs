//! KoBo and ODK: a plain table with columns about the device, and `question/option` for ticks.

use domain::names::fold;
use foldhash::HashSet;

use super::{ColumnRole, EntryMode, Heading, Title};
use crate::{spelling::tidy, table::Table};

const DEVICE: [&str; 5] = ["deviceid", "username", "phonenumber", "simserial", "subscriberid"];

/// In a KoBo or ODK file, marks the columns that the app filled in by itself.
pub(super) fn assign_roles(headings: &mut [Heading]) {
    let is_mark =
        |heading: &Heading| ["_uuid", "_submission_time"].contains(&&*fold(&heading.name));
    if !headings.iter().any(is_mark) {
        return;
    }
    for heading in headings {
        let name = &*fold(&heading.name);
        let is_place = ["_altitude", "_precision"].iter().any(|end| name.ends_with(end));
        if DEVICE.contains(&name) || name.starts_with("meta/") || name.starts_with('_') && is_place
        {
            heading.role = ColumnRole::Identifier;
        } else if ["today", "audit", "audit_url"].contains(&name) {
            heading.role = ColumnRole::Metadata;
        }
    }
}

/// Joins the columns of ones and zeros that are named `question/option`.
pub(super) fn join_options(headings: &mut [Heading], table: &Table) {
    let names: HashSet<&str> = table.header[0].iter().map(String::as_str).collect();
    for (heading, cells) in headings.iter_mut().zip(&table.columns) {
        let name = heading.name.clone();
        let is_free = heading.role == ColumnRole::Answer && heading.block.is_none();
        if !is_free || !name.contains('/') || !cells.is_binary() {
            continue;
        }
        // If the question has no column of its own, this could also be a yes/no question in a
        // group.
        let mut slashes = name.rmatch_indices('/').map(|(at, _)| at);
        let (at, entry) = match slashes.clone().find(|&at| names.contains(&name[..at])) {
            Some(at) => (at, EntryMode::Tick),
            None if name.ends_with([')', '?', ']']) => continue,
            None => (slashes.next().unwrap_or(0), EntryMode::Unknown),
        };
        heading.part = tidy(&name[at + 1..]);
        heading.entry = entry;
        heading.join(&name[..at], Title::text(&name[..at]));
    }
}
