//! Faults, run for real on loopback against servers that this task starts. It needs Linux.

mod kills;
mod load;
mod measure;
mod memory;
mod outages;
mod shapes;

use std::{
    env,
    path::{self, Path},
};

use anyhow::{Result, bail};

use crate::process::build_peil;

type Fault = fn(&Path) -> Result<()>;

const FAULTS: [(&str, Fault); 7] = [
    ("kills", kills::run),
    ("postgres", outages::postgres_restarts),
    ("disk", outages::full_disk),
    ("cap", memory::capped),
    ("unfinished", shapes::unfinished),
    ("comments", shapes::comments),
    ("accounts", memory::many_accounts),
];

/// Runs the faults with these names, or all, on the binary in `PEIL` or else on a debug build.
pub(crate) fn run(chosen: &[&str]) -> Result<()> {
    let names = FAULTS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        bail!("there is no fault {unknown}; choose from {}", names.join(", "));
    }
    let peil =
        env::var_os("PEIL").map_or_else(|| build_peil("dev"), |own| Ok(path::absolute(own)?))?;
    for (name, fault) in
        FAULTS.iter().filter(|(name, _)| chosen.is_empty() || chosen.contains(name))
    {
        println!("== {name}");
        fault(&peil)?;
    }
    Ok(())
}
