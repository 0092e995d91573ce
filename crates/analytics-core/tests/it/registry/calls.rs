//! Derives calls from an analysis's input schema and its example.

use analytics_core::Analysis;
use serde_json::{Value, json};

use crate::fixture::Survey;

/// Its example with each of `names` in every argument that names a question, in all combinations.
/// Every third call comes once more with the next of the constants that the schema lists.
pub(crate) fn calls(analysis: Analysis, survey: &Survey, names: &[&str]) -> Vec<Value> {
    let example = analysis.example(&survey.snapshot);
    let example = example.unwrap_or_else(|| panic!("{} needs a richer survey", analysis.name()));
    let mut calls = vec![example.clone()];
    for (argument, schema) in arguments(analysis) {
        let spell =
            |name: &str| if schema["type"] == "array" { json!([name]) } else { json!(name) };
        let outcome = survey.run(analysis.name(), &with(&example, argument, spell("?")));
        if outcome.is_err_and(|error| error.message().starts_with("No question is called")) {
            let values: Vec<Value> = match schema["type"] == "array" {
                true => names.windows(2).step_by(2).map(|pair| json!(pair)).collect(),
                false => names.iter().map(|name| json!(name)).collect(),
            };
            let others = values.iter().filter(|value| **value != example[argument]);
            let varied = others
                .flat_map(|value| calls.iter().map(|call| with(call, argument, value.clone())));
            calls.extend(varied.collect::<Vec<_>>());
        }
    }
    let constants: Vec<(&String, &Value)> = arguments(analysis)
        .flat_map(|(argument, schema)| {
            schema["enum"].as_array().into_iter().flatten().map(move |value| (argument, value))
        })
        .collect();
    let varied = calls.iter().step_by(3).zip(constants.iter().cycle());
    let varied = varied.map(|(call, (argument, value))| with(call, argument, (*value).clone()));
    calls.extend(varied.collect::<Vec<_>>());
    calls
}

pub(crate) fn arguments(
    analysis: Analysis,
) -> impl Iterator<Item = (&'static String, &'static Value)> {
    analysis.input_schema()["properties"].as_object().unwrap().iter()
}

pub(crate) fn with(call: &Value, argument: &str, value: Value) -> Value {
    let mut call = call.clone();
    call[argument] = value;
    call
}

/// `value` and everything inside it.
pub(crate) fn nodes(value: &Value) -> Vec<&Value> {
    let inner: Vec<&Value> = match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    [value].into_iter().chain(inner.into_iter().flat_map(nodes)).collect()
}

/// Runs `check` on every analysis, side by side, and fails with all that it finds.
#[track_caller]
pub(crate) fn check_all(check: impl Fn(Analysis) -> Vec<String> + Sync) {
    use rayon::prelude::*;
    let faults_of = |&analysis: &Analysis| {
        let faults = check(analysis);
        let count = faults.len();
        faults.into_iter().take(3).map(move |f| format!("{} (1 of {count}) {f}", analysis.name()))
    };
    let faults: Vec<String> = Analysis::ALL.par_iter().flat_map_iter(faults_of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
