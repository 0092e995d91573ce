//! Whether one person's answer is a linear combination of the groups that Peil releases.

mod caller;
pub(crate) mod population;
mod span;

use std::{error::Error, fmt};

use self::{
    caller::Caller,
    population::{Population, falling_shares},
};

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) calls: u64,
    /// The surveys in which filters and splits isolate anybody.
    pub(crate) isolated: Share,
    /// The surveys in which those and the counts of options isolate somebody who skipped nothing.
    /// A base says how many skipped, so those who did are not protected there.
    pub(crate) isolated_with_counts: Share,
    /// The cells of five or more that are hidden in one-, two- and three-way tables.
    pub(crate) hidden: [Share; 3],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    pub(crate) part: u64,
    pub(crate) whole: u64,
}

/// Simulates one survey for each seed.
pub(crate) fn run(
    people: usize,
    seeds: impl IntoIterator<Item = u64>,
    min_group: u32,
) -> Result<Outcome, Box<dyn Error>> {
    let mut outcome = Outcome::default();
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed << 32 | people as u64);
        let population = draw(people, seed, &mut random);
        let snapshot = population.snapshot(min_group)?;
        let mut caller = Caller::new(&population, &snapshot, &mut random);
        caller.ask_for_opinions()?;
        outcome.isolated.count(caller.isolated().next().is_some());
        caller.ask_for_counts()?;
        let skipped_nothing =
            |answers: &[usize]| answers.iter().zip(&population.options).all(|(a, skip)| a < skip);
        outcome.isolated_with_counts.count(caller.isolated().any(skipped_nothing));
        outcome.calls += caller.calls;
        for (all, here) in outcome.hidden.iter_mut().zip(caller.hidden) {
            *all = Share { part: all.part + here.part, whole: all.whole + here.whole };
        }
    }
    Ok(outcome)
}

/// Six seeds in a row give two, three and four questions, each without skipping and with it.
fn draw(people: usize, seed: u64, random: &mut fastrand::Rng) -> Population {
    let mut falling = |options| falling_shares(options, 0.7 + 0.8 * random.f64());
    let shares = [falling(6), vec![55.0, 42.0, 3.0], falling(4), falling(3)];
    let (questions, skip_rate) = (2 + seed as usize / 2 % 3, 0.02 * (seed % 2) as f64);
    Population::draw(people, &shares[..questions], skip_rate, random)
}

impl Share {
    pub(crate) fn count(&mut self, is_part: bool) {
        self.part += u64::from(is_part);
        self.whole += 1;
    }

    pub(crate) fn pct(self) -> f64 {
        100.0 * self.part as f64 / self.whole.max(1) as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.1}%", self.pct())
    }
}
