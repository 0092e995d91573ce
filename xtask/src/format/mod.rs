//! Writes a database with one of everything, and what this version answers on it, for later
//! versions to open.

mod checks;
mod contents;
mod script;

use std::{
    fs,
    net::{Ipv4Addr, TcpListener},
    path::Path,
};

use anyhow::Result;

use self::script::Script;
use crate::{
    process::{build_peil, root},
    site::Site,
};

const FOLDER: &str = "crates/peil/tests/formats";

/// `binary` is a released `peil` to write with, instead of the one in this tree.
pub(crate) fn write(name: &str, binary: Option<&str>) -> Result<()> {
    let peil = match binary {
        Some(path) => Path::new(path).canonicalize()?,
        None => build_peil("dev")?,
    };
    let site = Site::new(&peil, None)?;
    // This mail server never answers, so approved mail stays in the outbox.
    let silent_relay = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let relay = format!("smtp://{}?tls=off", silent_relay.local_addr()?);
    let server = site.start(&format!("serve --smtp-url '{relay}' --mail-from peil@example.org"))?;

    let mut script = Script::new(&site, &server);
    let contents = contents::fill(&script)?;
    site.run("backup backup.db")?;
    checks::record(&mut script, &contents)?;

    let folder = root().join(FOLDER);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{name}.db")), fs::read(site.path("backup.db"))?)?;
    Ok(fs::write(folder.join(format!("{name}.jsonl")), script.into_lines())?)
}
