//! Schemas are strict and portable, and a suggested call asks what the refused one did.

use analytics_core::{Analysis, ErrorCode};
use serde_json::{Value, json};

use super::calls::{calls, check_all, nodes, with};
use crate::company;

#[test]
fn schemas_use_nothing_that_a_client_refuses() {
    for &analysis in Analysis::ALL {
        let input = Value::Object(analysis.input_schema().clone());
        let output = Value::Object(analysis.output_schema());
        for node in [nodes(&input), nodes(&output)].concat() {
            let is_portable =
                node.get("$ref").or(node.get("oneOf")).is_none() && !node["type"].is_array();
            assert!(is_portable, "{analysis:?}: {node}");
        }
        for node in nodes(&input) {
            assert!(node.get("anyOf").or(node.get("allOf")).is_none(), "{analysis:?}: {node}");
            let is_strict = node["type"] != "object" || node["additionalProperties"] == false;
            assert!(is_strict, "{analysis:?} accepts unknown fields in {node}");
        }
        for field in ["summary", "base", "source"] {
            assert!(output["required"].as_array().unwrap().contains(&json!(field)), "{analysis:?}");
        }
    }
}

#[test]
fn an_argument_that_is_unknown_or_of_another_type_is_refused_by_name() {
    let survey = company::survey(&company::large_groups());
    for &analysis in Analysis::ALL {
        let example = analysis.example(&survey.snapshot).unwrap();
        for argument in
            analysis.arguments().iter().map(|argument| argument.name.as_str()).chain(["account_id"])
        {
            let error = survey.refusal(analysis.name(), with(&example, argument, json!([[true]])));
            assert_eq!(error.code(), ErrorCode::InvalidArgument, "{analysis:?} {argument}");
            assert!(error.field().unwrap().starts_with(argument), "{analysis:?}: {error}");
        }
    }
}

#[test]
fn a_refusal_suggests_a_call_only_if_that_asks_the_same_and_works() {
    let survey = company::survey(&company::large_groups());
    let filter = |role: &str| json!([{ "question": "role", "any_of": [role] }]);
    check_all(|analysis| {
        let suggestion = |call: &Value| survey.run(analysis.name(), call).err()?.example().cloned();
        let mut faults = Vec::new();
        for call in calls(analysis, &survey, &["salary", "team", "comment"]) {
            let meant = with(&call, "filter", filter("Manager"));
            let expected = survey.run(analysis.name(), &meant).is_ok().then_some(meant);
            for (refused, expected) in [
                (with(&call, "filter", filter("Manger")), expected),
                (with(&call, "filter", filter("Director")), None),
                (call, None),
            ] {
                let found = suggestion(&refused);
                faults.extend((found != expected).then(|| format!("{refused} got {found:?}")));
            }
        }
        let for_nothing = suggestion(&json!({ "no_such_field": 1 }));
        if for_nothing.is_none_or(|call| survey.run(analysis.name(), &call).is_err()) {
            faults.push("a call that names nothing gets no example".to_owned());
        }
        faults
    });
}
