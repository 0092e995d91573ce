//! Made-up respondents, whose backgrounds the simulated caller knows.

use std::{collections::BTreeMap, error::Error};

use analytics_core::{Dataset, Questionnaire, Snapshot};
use fastrand::Rng;
use serde_json::json;

/// The code of the one opinion, which everybody gave.
pub(crate) const OPINION: &str = "opinion";

pub(crate) struct Population {
    /// How many options each background question has.
    pub(crate) options: Vec<usize>,
    /// Each combination of answers with how many gave it. A skip is one past the last option.
    pub(crate) cells: Vec<(Vec<usize>, u64)>,
}

impl Population {
    /// Answers are independent, with chances in proportion to each question's `shares`.
    pub(crate) fn draw(
        people: usize,
        shares: &[Vec<f64>],
        skip_rate: f64,
        random: &mut Rng,
    ) -> Self {
        let mut answer = |shares: &Vec<f64>| {
            if random.f64() < skip_rate {
                return shares.len();
            }
            let mut rest = random.f64() * shares.iter().sum::<f64>();
            let chosen = shares.iter().position(|share| {
                rest -= share;
                rest < 0.0
            });
            chosen.unwrap_or(0)
        };
        let mut cells: BTreeMap<Vec<usize>, u64> = BTreeMap::new();
        for _ in 0..people {
            *cells.entry(shares.iter().map(&mut answer).collect()).or_default() += 1;
        }
        Self { options: shares.iter().map(Vec::len).collect(), cells: cells.into_iter().collect() }
    }

    /// The survey, in which each option is labelled with its number.
    pub(crate) fn snapshot(&self, min_group: u32) -> Result<Snapshot, Box<dyn Error>> {
        let background = self.options.iter().enumerate().map(|(question, &options)| {
            json!({ "code": code(question), "kind": "single", "options": Vec::from_iter(0..options) })
        });
        let questions: Vec<_> =
            background.chain([json!({ "code": OPINION, "kind": "nps" })]).collect();
        let definition = json!({ "min_group": min_group, "questions": questions });
        let cell = |(&answer, &options): (&usize, &usize)| match answer < options {
            true => answer.to_string(),
            false => String::new(),
        };
        let rows = self.cells.iter().flat_map(|(answers, people)| {
            let cells = answers.iter().zip(&self.options).map(cell).chain(["7".to_owned()]);
            std::iter::repeat_n(cells, *people as usize)
        });
        let questionnaire = Questionnaire::from_json(&definition.to_string())?;
        Ok(Snapshot::new(Dataset::from_rows(questionnaire, rows)?))
    }
}

pub(crate) fn code(question: usize) -> String {
    format!("q{question}")
}

/// Shares in proportion to 1 / rank^`steepness`.
pub(crate) fn falling_shares(options: usize, steepness: f64) -> Vec<f64> {
    (1..=options).map(|rank| (rank as f64).powf(-steepness)).collect()
}
