//! Measures the small-group rules: how often algebra isolates a person, how much they hide, and
//! how long they take on grids of very many small cells. `cargo xtask privacy` runs it.

mod crowded;
mod simulation;

use std::error::Error;

use simulation::Outcome;

const SURVEYS: u64 = 300;
const MOST_ISOLATED_PCT: f64 = 2.0;
const MOST_HIDDEN_PCT: f64 = 15.0;

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| People | Calls | Isolated | Isolated, with counts | Hidden: one-way | two-way | three-way |"
    );
    println!("| ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    let mut is_met = true;
    for people in [60, 300, 2_000] {
        let Outcome { calls, isolated, isolated_with_counts, hidden } =
            simulation::run(people, 0..SURVEYS, 5)?;
        let [one_way, two_way, three_way] = hidden;
        println!(
            "| {people} | {calls} | {isolated} | {isolated_with_counts} | {one_way} | {two_way} | {three_way} |"
        );
        is_met &= isolated.pct() <= MOST_ISOLATED_PCT;
        is_met &= people < 2_000 || two_way.pct() <= MOST_HIDDEN_PCT;
    }
    println!();
    crowded::measure()?;
    if is_met { Ok(()) } else { Err("the rules isolate or hide more than they may".into()) }
}
