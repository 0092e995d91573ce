//! Schemas are strict and portable, and a refusal leads to a call that works.

use analytics_core::{Analysis, ErrorCode};
use serde_json::{Value, json};

use super::calls::{arguments, calls, check_all, nodes, with};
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
        for argument in arguments(analysis).map(|(name, _)| name.as_str()).chain(["account_id"]) {
            let error = survey.refusal(analysis.name(), with(&example, argument, json!([[true]])));
            assert_eq!(error.code(), ErrorCode::InvalidArgument, "{analysis:?} {argument}");
            assert!(error.field().unwrap().starts_with(argument), "{analysis:?}: {error}");
        }
    }
}

#[test]
fn the_example_of_a_refusal_works() {
    let survey = company::survey(&company::large_groups());
    check_all(|analysis| {
        let mut calls = calls(analysis, &survey, &["trsut", "team", "comment"]);
        let misspelt = json!([{ "question": "role", "any_of": ["Manger"] }]);
        calls.extend([json!({}), json!(7), with(&calls[0], "filter", misspelt)]);
        let fault = |call: &Value| {
            let error = survey.run(analysis.name(), call).err()?;
            let works =
                error.example().is_some_and(|example| survey.run(analysis.name(), example).is_ok());
            (!works).then(|| format!("{call}: {error} {:?}", error.example()))
        };
        calls.iter().filter_map(fault).collect()
    });
}
