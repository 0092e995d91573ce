//! What masking costs once, and what a call costs at the masked level beside the detail level.

use analytics_core::{Analysis, Snapshot};
use anyhow::Result;
use serde_json::{Value, json};
use synthetic::Shape;

use super::{LARGE, MEDIUM, generate};
use crate::{
    Setup,
    timing::{median_of, ms, print_heading, print_row, timed},
};

const RUNS: usize = 5;
const CALLS: usize = 101;

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let columns = ["Responses", "Releasing a batch", "Masking and a first NPS", "Every column"];
    print_heading("Masking 50 questions with weights, in ms", &columns);
    let mut last = None;
    for responses in [MEDIUM, LARGE] {
        let unreleased = generate(setup, Shape::new(responses));
        let (releasing, dataset) = timed(|| Ok(Snapshot::new(unreleased).release()?))?;
        let fresh = || Snapshot::new(dataset.clone());
        let first_call = || Ok(Analysis::GetNps.run(&json!({}), &fresh().masked()?, None)?);
        let first = median_of(RUNS, || Ok(timed(first_call)?.0))?;
        let whole = median_of(RUNS, || Ok(timed(|| Ok(fresh().mask()?))?.0))?;
        print_row(&[responses.to_string(), ms(releasing), ms(first), ms(whole)]);
        last = Some(fresh());
    }
    last.iter().try_for_each(compare_calls)
}

fn compare_calls(detail: &Snapshot) -> Result<()> {
    let masked = detail.masked()?;
    print_heading(&format!("Calls on {LARGE} responses, in ms"), &["Call", "Detail", "Masked"]);
    for (name, analysis, arguments) in calls() {
        let time = |survey| {
            median_of(CALLS, || Ok(timed(|| Ok(analysis.run(&arguments, survey, None)?))?.0))
        };
        print_row(&[name.to_owned(), ms(time(detail)?), ms(time(&masked)?)]);
    }
    Ok(())
}

fn calls() -> [(&'static str, Analysis, Value); 5] {
    let filter = json!([
        { "question": "region", "any_of": ["Region 1", "Region 2"] },
        { "question": "role", "any_of": ["Staff"] },
    ]);
    let nps = json!({ "filter": filter, "weighted": false });
    let multi = json!({ "question": "features", "filter": filter, "weighted": false });
    let crosstab = json!({ "question": "driver_1", "split_by": "plan", "filter": filter });
    let significance = json!({ "question": "nps", "split_by": "role", "weighted": false });
    [
        ("Filtered NPS", Analysis::GetNps, nps),
        ("Filtered multi-select", Analysis::GetDistribution, multi),
        ("Weighted crosstab", Analysis::GetCrosstab, crosstab),
        ("Significance", Analysis::TestSignificance, significance),
        ("Funnel", Analysis::GetFunnel, json!({})),
    ]
}
