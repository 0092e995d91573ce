//! No call shows the opinions of one manager in Finance and two people in Legal, or lets them follow.

use analytics_core::Analysis;
use serde_json::{Value, json};

use super::calls::{arguments, calls, check_all, nodes, with};
use crate::{
    company::{self, NAMES, person},
    fixture::Survey,
};

/// The planted people trade all their opinions with others, such that each team and each role
/// keeps the opinions that it had. Facilities is the smallest team, and so is Legal's cover.
fn planted(own: [u8; 4], others: [u8; 4]) -> Survey {
    let traded = [
        person("Finance", "Manager", 0, own),
        person("Finance", "Staff", 0, others),
        person("Facilities", "Manager", 0, others),
        person("Facilities", "Staff", 0, own),
        person("Legal", "Staff", 0, own).repeat(2),
        person("Facilities", "Staff", 0, others).repeat(2),
    ];
    company::survey(&(company::large_groups() + &traded.concat()))
}

const UNHAPPY: [u8; 4] = [1, 2, 1, 3];
const HAPPY: [u8; 4] = [5, 4, 5, 10];

fn filters() -> [Value; 9] {
    let any_of = |question, labels: &[&str]| json!({ "question": question, "any_of": labels });
    let unhappy = json!({ "question": "trust", "max": 2 });
    [
        json!([unhappy]),
        json!([any_of("role", &["Manager"])]),
        json!([any_of("team", &["Finance", "Sales"])]),
        json!([any_of("team", &["Finance", "Sales"]), unhappy]),
        json!([any_of("role", &["Manager"]), unhappy]),
        json!([{ "question": "lead", "max": 2 }]),
        json!([any_of("team", &["Finance"]), any_of("role", &["Staff"])]),
        json!([{ "question": "team", "none_of": ["Legal"] }]),
        json!([any_of("team", &["Legal"]), unhappy]),
    ]
}

fn filtered_calls(analysis: Analysis, survey: &Survey) -> Vec<Value> {
    let mut calls = calls(analysis, survey, &NAMES);
    if arguments(analysis).any(|(argument, _)| argument == "filter") {
        let filters = filters();
        let (answered, refused) = filters.split_at(6);
        let every = calls.iter().flat_map(|call| answered.iter().map(move |filter| (call, filter)));
        let some =
            calls.iter().take(4).flat_map(|call| refused.iter().map(move |filter| (call, filter)));
        let filtered = every.chain(some).map(|(call, filter)| with(call, "filter", filter.clone()));
        calls.extend(filtered.collect::<Vec<_>>());
    }
    calls
}

fn outcome(survey: &Survey, analysis: Analysis, call: &Value) -> Value {
    match survey.run(analysis.name(), call) {
        Ok(answer) => Value::Object(answer.into_json()),
        Err(error) => json!([error.to_string(), error.example()]),
    }
}

#[test]
fn no_call_tells_what_the_planted_people_think() {
    let (unhappy, happy) = (planted(UNHAPPY, HAPPY), planted(HAPPY, UNHAPPY));
    check_all(|analysis| {
        let fault = |call: &Value| {
            let (one, other) = (outcome(&unhappy, analysis, call), outcome(&happy, analysis, call));
            let is_small = |node: &&Value| node["n"].as_u64().is_some_and(|n| (1..5).contains(&n));
            let is_leak = one != other || nodes(&one).iter().any(is_small);
            is_leak.then(|| format!("{call}\n{one}\n{other}"))
        };
        filtered_calls(analysis, &unhappy).iter().filter_map(fault).collect()
    });
}

#[test]
fn without_the_rules_the_trade_shows() {
    let surveys = [planted(UNHAPPY, HAPPY), planted(HAPPY, UNHAPPY)].map(Survey::unprotected);
    for analysis in [Analysis::GetNps, Analysis::GetFunnel, Analysis::GetDistribution] {
        let differs = |call: &Value| {
            outcome(&surveys[0], analysis, call) != outcome(&surveys[1], analysis, call)
        };
        assert!(filtered_calls(analysis, &surveys[0]).iter().any(differs), "{analysis:?}");
    }
}
