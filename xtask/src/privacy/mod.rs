//! Tries to name people's answers through the REST API, knowing everybody's background.
//!
//! A default token must do no better than guessing within a block. The same attempts with `detail`
//! are the control: they must do better, or they would prove nothing.

mod inference;
mod observe;
mod staff;

use anyhow::{Result, ensure};

use self::{
    inference::{Estimate, follow_counts, least_squares},
    observe::Group,
    staff::Staff,
};
use crate::{process, site::Site};

/// The number of staff in each generated survey.
const SIZES: [usize; 4] = [150, 370, 370, 800];
/// Least squares stops short of the exact solution.
const TOLERANCE: f64 = 1e-3;

pub(crate) fn run() -> Result<()> {
    let site = Site::new(&process::build_peil("dev")?, None)?;
    let editor = site.token("default")?;
    let server = site.start("serve")?;
    let masked = server.client(&site.run("token create")?);
    let detail = masked.holding(&site.run("token create --scope results,detail")?);

    println!("People  Caller    Groups  Answers named  Error of least squares");
    for (seed, people) in SIZES.into_iter().enumerate() {
        let (id, staff) = (format!("staff-{seed}"), Staff::generate(people, seed as u64));
        masked.holding(&editor).import(&id, &staff::definition(), &staff.csv())?.ok()?;
        let blocks = staff.blocks(&observe::breakdowns(&masked, &id)?);
        let guess = |caller: &str, groups: &[Group]| {
            let estimate = Estimate::of(
                &staff,
                &follow_counts(people, groups),
                &least_squares(people, groups),
            );
            let Estimate { named, error } = estimate;
            println!("{people:>6}  {caller:<8}  {:>6}  {named:>13}  {error:>22.3}", groups.len());
            estimate
        };
        let block_counts: Vec<Group> =
            blocks.iter().map(|block| staff.count(&block.members)).collect();
        let within_blocks = guess("blocks", &block_counts);
        let by_default = guess("default", &observe::groups(&masked, &id, &staff, &blocks)?);
        let with_detail = guess("detail", &observe::groups(&detail, &id, &staff, &[])?);
        ensure!(
            by_default.named <= within_blocks.named
                && by_default.error >= within_blocks.error - TOLERANCE,
            "a default token does better than guessing within a block"
        );
        ensure!(
            with_detail.named > within_blocks.named
                && with_detail.error < within_blocks.error - TOLERANCE,
            "the control failed: not even detail does better than guessing within a block"
        );
    }
    Ok(())
}
