//! Kills a server at random moments while it stores responses, folds them and imports.

use std::{path::Path, thread::sleep, time::Duration};

use anyhow::Result;

use super::load::Load;
use crate::site::Site;

const KILLS: usize = 200;
const LONGEST_LIFE_MS: u64 = 300;

pub(super) fn run(peil: &Path) -> Result<()> {
    let site = Site::new(peil, None)?;
    let (token, mut server) = (site.token("default")?, site.start("serve")?);
    let (load, mut random) = (Load::prepare(&server.client(&token))?, fastrand::Rng::with_seed(9));
    for _ in 0..KILLS {
        let life = Duration::from_millis(random.u64(..LONGEST_LIFE_MS));
        load.during(&server.client(&token), || {
            sleep(life);
            drop(server);
            Ok(())
        })?;
        server = site.start("serve")?;
        load.settle(&server.client(&token))?;
    }
    load.verify(&site, &server.client(&token))?;
    let notes = load.notes();
    println!("kills: {KILLS}, with both surveys whole after each");
    println!("calls cut off: {:?}", notes.cut);
    println!(
        "responses stored without a receipt, and recognised when repeated: {}",
        notes.replayed
    );
    println!("calls cut off between their commit and the end of a fold: {}", notes.cut_at_fold);
    Ok(())
}
