//! Seeded surveys with a known truth, and how often each analysis gives a verdict of "real" on them.

mod survey;
mod trials;

use analytics_core::{Analysis, ErrorCode, Snapshot};
use rayon::prelude::*;
use serde_json::Value;

pub(crate) use survey::{Answers, Shape, Sizes, Truth};
pub(crate) use trials::{TRIALS, Trial};

/// The verdicts of one trial on many surveys.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rate {
    real: u32,
    answered: u32,
    asked: u32,
}

impl Rate {
    /// For noise, where a refusal must not pass for a right answer.
    pub(crate) fn pct_of_answered(self) -> f64 {
        100.0 * f64::from(self.real) / f64::from(self.answered.max(1))
    }

    /// For planted effects, where a refusal is a miss.
    pub(crate) fn pct_of_all(self) -> f64 {
        100.0 * f64::from(self.real) / f64::from(self.asked)
    }
}

/// The rate of each of [`TRIALS`] over so many `surveys` of each shape.
pub(crate) fn rates(shapes: &[Shape], truth: Truth, surveys: u64) -> Result<Vec<Rate>, String> {
    let mut rates = vec![Rate::default(); TRIALS.len()];
    for (shape, first_seed) in shapes.iter().zip((0..).map(|place| place * surveys)) {
        let judge = |seed: u64| -> Result<Vec<Option<bool>>, String> {
            let survey =
                shape.survey(truth, first_seed + seed).map_err(|error| error.to_string())?;
            TRIALS.iter().map(|trial| verdict(trial, shape, &survey)).collect()
        };
        let verdicts: Result<Vec<_>, _> = (0..surveys).into_par_iter().map(judge).collect();
        for verdicts in verdicts? {
            for (rate, verdict) in rates.iter_mut().zip(verdicts) {
                rate.real += u32::from(verdict == Some(true));
                rate.answered += u32::from(verdict.is_some());
                rate.asked += 1;
            }
        }
    }
    Ok(rates)
}

/// Whether the analysis says "real". `None` if this survey has too few answers for it.
fn verdict(trial: &Trial, shape: &Shape, survey: &Snapshot) -> Result<Option<bool>, String> {
    let analysis = Analysis::from_name(trial.tool).ok_or(trial.tool)?;
    match analysis.run(&(trial.arguments)(shape), survey, None) {
        Ok(answer) => Ok(Some((trial.says_real)(&Value::Object(answer.into_json())))),
        Err(error) => match error.code() {
            ErrorCode::GroupTooSmall | ErrorCode::CannotCompute => Ok(None),
            _ => Err(format!("{}{}: {error}", trial.tool, trial.about)),
        },
    }
}
