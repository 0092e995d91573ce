//! Measures how often each analysis calls noise real, and how often it finds a planted effect.
//! `cargo xtask calibration` runs it, and `docs/methods.md` has its tables.

mod model;

use std::error::Error;

use model::{Answers, Rate, Shape, Sizes, TRIALS, Truth};

const NOISE_SURVEYS: u64 = 400;
const PLANTED_SURVEYS: u64 = 30;
const MAX_FALSE_PCT: f64 = 7.5;
const MIN_FOUND_PCT: f64 = 80.0;

const PLAIN: Shape = Shape {
    people: 400,
    groups: 2,
    sizes: Sizes::Even,
    answers: Answers::Symmetric,
    weight_spread: 0.0,
    gaps: 0.0,
    effect: 1.0,
};
const SKEWED: Shape = Shape { sizes: Sizes::Uneven, answers: Answers::Skewed, ..PLAIN };
const WEIGHTED: Shape = Shape { weight_spread: 0.6, gaps: 0.15, ..SKEWED };

const SHAPES: [Shape; 14] = [
    PLAIN,
    Shape { people: 150, effect: 2.0, ..SKEWED },
    Shape { people: 200, effect: 2.0, ..WEIGHTED },
    Shape { people: 1_500, groups: 3, ..WEIGHTED },
    Shape { groups: 10, ..PLAIN },
    Shape { people: 1_000, groups: 10, sizes: Sizes::Even, ..SKEWED },
    Shape { people: 1_000, groups: 10, weight_spread: 0.4, ..PLAIN },
    Shape { people: 800, groups: 10, weight_spread: 1.0, effect: 1.5, ..WEIGHTED },
    Shape { people: 600, groups: 30, answers: Answers::UnequalSpread, ..SKEWED },
    Shape { people: 600, groups: 30, gaps: 0.15, effect: 1.5, ..SKEWED },
    Shape { people: 2_000, groups: 100, ..SKEWED },
    Shape { people: 2_000, groups: 100, ..WEIGHTED },
    Shape { people: 5_000, groups: 500, effect: 1.5, ..PLAIN },
    Shape { people: 5_000, groups: 500, ..WEIGHTED },
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Shape | People | Groups | Sizes | Answers | SD of log weight | Gaps | Effect |");
    println!("| --- | ---: | ---: | --- | --- | ---: | ---: | ---: |");
    for (shape, letter) in SHAPES.iter().zip('A'..) {
        let Shape { people, groups, sizes, answers, weight_spread, gaps, effect } = shape;
        let gaps = 100.0 * gaps;
        println!(
            "| {letter} | {people} | {groups} | {sizes:?} | {answers:?} | {weight_spread} | {gaps}% | {effect} |"
        );
    }
    let noise = measure(Truth::Noise, NOISE_SURVEYS)?;
    let planted = measure(Truth::Planted, PLANTED_SURVEYS)?;
    print_table(&noise, &planted);
    if noise.iter().flatten().any(|rate| rate.pct_of_answered() > MAX_FALSE_PCT) {
        return Err(
            format!("an analysis calls noise real over {MAX_FALSE_PCT}% of the time").into()
        );
    }
    if planted.iter().flatten().any(|rate| rate.pct_of_all() < MIN_FOUND_PCT) {
        return Err(format!("an analysis finds under {MIN_FOUND_PCT}% of planted effects").into());
    }
    Ok(())
}

/// For each shape, the rate of each trial.
fn measure(truth: Truth, surveys: u64) -> Result<Vec<Vec<Rate>>, String> {
    let measure = |(shape, letter): (&Shape, char)| {
        let rates = model::rates(&[*shape], truth, surveys)?;
        let percentages: Vec<_> = rates.iter().map(|rate| rate.pct_of_all().round()).collect();
        eprintln!("{truth:?}, shape {letter}: {percentages:.0?}");
        Ok(rates)
    };
    SHAPES.iter().zip('A'..).map(measure).collect()
}

fn print_table(noise: &[Vec<Rate>], planted: &[Vec<Rate>]) {
    let letters = || ('A'..).take(SHAPES.len());
    let heading: String = letters().map(|letter| format!(" {letter} |")).collect();
    println!("\n| Verdict |{heading} Found, at worst |");
    println!("| --- |{}", " ---: |".repeat(SHAPES.len() + 1));
    for (place, trial) in TRIALS.iter().enumerate() {
        let cell = |rates: &Vec<Rate>| format!(" {:.1} |", rates[place].pct_of_answered());
        let cells: String = noise.iter().map(cell).collect();
        let found = planted.iter().map(|rates| rates[place].pct_of_all()).zip(letters());
        let (worst, shape) = found.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        println!("| `{}`{} |{cells} {worst:.0} ({shape}) |", trial.tool, trial.about);
    }
}
