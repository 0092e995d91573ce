//! Derives calls from an analysis's arguments and its example.

use analytics_core::{
    Analysis,
    arguments::{Argument, ArgumentKind},
};
use serde_json::{Value, json};

use crate::fixture::Survey;

/// The analysis's example, with each of `names` in every argument that names a question, in all
/// combinations. Every third call is repeated with one of the constants that an argument takes.
pub(crate) fn calls(analysis: Analysis, survey: &Survey, names: &[&str]) -> Vec<Value> {
    let example = analysis.example(&survey.snapshot);
    let example = example.unwrap_or_else(|| panic!("{} needs a richer survey", analysis.name()));
    let mut calls = vec![example.clone()];
    for argument in analysis.arguments().iter().filter(|argument| names_questions(argument)) {
        let values: Vec<Value> = match argument.is_list {
            true => names.windows(2).step_by(2).map(|pair| json!(pair)).collect(),
            false => names.iter().map(|name| json!(name)).collect(),
        };
        let so_far = calls.clone();
        for value in values.iter().filter(|value| **value != example[&argument.name]) {
            calls.extend(so_far.iter().map(|call| with(call, &argument.name, value.clone())));
        }
    }
    let mut constants = Vec::new();
    for argument in analysis.arguments() {
        if let ArgumentKind::Constant(values) = &argument.kind {
            constants.extend(values.iter().map(|value| (&argument.name, value)));
        }
    }
    let varied = calls.iter().step_by(3).zip(constants.iter().cycle());
    let varied = varied.map(|(call, (argument, value))| with(call, argument, json!(value)));
    calls.extend(varied.collect::<Vec<_>>());
    calls
}

pub(crate) fn names_questions(argument: &Argument) -> bool {
    matches!(argument.kind, ArgumentKind::Question(_) | ArgumentKind::Split)
}

pub(crate) fn takes_filter(analysis: Analysis) -> bool {
    analysis.takes(&ArgumentKind::Filter)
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
