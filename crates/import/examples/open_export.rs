//! Opens a survey export and prints what stands out in it.
//!
//! ```sh
//! cargo run --package peil-import --example open_export -- export.csv
//! ```

use std::{env, error::Error, fs};

use analytics_core::{Snapshot, analyses::GetOverview};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("give the path of an export")?;
    let bytes = fs::read(&path)?;
    let imported = import::read(import::Input::new(&path, &bytes))?;
    println!("{}", imported.report);

    let survey = Snapshot::new(imported.dataset);
    println!("{}", survey.ask(&GetOverview::default())?.summary);
    Ok(())
}
