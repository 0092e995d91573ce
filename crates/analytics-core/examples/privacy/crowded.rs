//! Grids of four questions with many options, most of whose cells are small.

use std::{error::Error, time::Instant};

use analytics_core::{Condition, Scope, analyses::GetNps};

use crate::simulation::{
    Share,
    population::{Population, code, falling_shares},
};

/// Prints how long the first call on each grid takes, and how many large groups it hides.
pub(crate) fn measure() -> Result<(), Box<dyn Error>> {
    println!("| People | Options | Questions | First call | Groups of 50 or more hidden |");
    println!("| ---: | ---: | ---: | ---: | ---: |");
    for people in [2_000, 20_000, 200_000] {
        for options in [20, 200] {
            let shares = vec![falling_shares(options, 1.5); 4];
            let population =
                Population::draw(people, &shares, 0.0, &mut fastrand::Rng::with_seed(1));
            for questions in 2..=4 {
                let (milliseconds, hidden) = split_the_largest_group(&population, questions)?;
                let (part, whole) = (hidden.part, hidden.whole);
                println!(
                    "| {people} | {options} | {questions} | {milliseconds} ms | {part} of {whole} |"
                );
            }
        }
    }
    Ok(())
}

/// Filters on the most chosen option of all questions but the last, and splits by that one.
fn split_the_largest_group(
    population: &Population,
    questions: usize,
) -> Result<(u128, Share), Box<dyn Error>> {
    let (snapshot, last) = (population.snapshot(5)?, questions - 1);
    let filter = (0..last).map(|question| Condition::any_of(&code(question), ["0"])).collect();
    let request = GetNps { question: None, split_by: Some(code(last)) };
    let start = Instant::now();
    let finding = snapshot.ask_within(&Scope { filter, weighted: None }, &request);
    let milliseconds = start.elapsed().as_millis();

    let shown = finding.ok().and_then(|finding| finding.figures.groups).unwrap_or_default();
    let mut sizes = vec![0; population.options[last]];
    for (answers, people) in &population.cells {
        if answers[..last].iter().all(|&answer| answer == 0) {
            sizes[answers[last]] += people;
        }
    }
    let mut hidden = Share::default();
    for option in (0..sizes.len()).filter(|&option| sizes[option] >= 50) {
        hidden.count(shown.iter().all(|group| group.label != option.to_string()));
    }
    Ok((milliseconds, hidden))
}
