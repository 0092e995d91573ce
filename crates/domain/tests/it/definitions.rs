//! Each fault in a definition is refused with its place and its cause.

use domain::Questionnaire;
use expect_test::expect;
use serde_json::{Value, json};

use crate::questionnaire;

/// The fault in each question, when it stands between `role` and `last`.
fn faults(questions: impl IntoIterator<Item = Value>) -> String {
    let fault = |mut question: Value| {
        let fields = question.as_object_mut().unwrap();
        fields.entry("code").or_insert(json!("q"));
        fields.entry("kind").or_insert(json!("text"));
        let role = json!({ "code": "role", "kind": "single", "options": ["Manager", "Staff"] });
        let questions = json!([role, question, { "code": "last", "kind": "text" }]);
        format!("{}\n", questionnaire(questions).unwrap_err())
    };
    questions.into_iter().map(fault).collect()
}

#[test]
fn settings() {
    let one = r#""questions": [{"code": "q", "kind": "text"}]"#;
    let definitions = [
        "nonsense".to_owned(),
        format!("{{{one}}} and more"),
        r#"{"questions": []}"#.to_owned(),
        r#"{"questions": [{"code": "q", "kind": "grid"}]}"#.to_owned(),
        format!(r#"{{"min_group": 0, {one}}}"#),
        format!(r#"{{"timezone": "Mars", {one}}}"#),
        format!(r#"{{"quotes_by": "team", {one}}}"#),
    ];
    let fault = |json: &String| format!("{}\n", Questionnaire::from_json(json).unwrap_err());
    expect![[""]].assert_eq(&definitions.iter().map(fault).collect::<String>());
}

#[test]
fn questions() {
    expect![[""]].assert_eq(&faults([
        json!({ "code": " " }),
        json!({ "code": "ROLE" }),
        json!({ "kind": "nps", "background": true }),
        json!({ "kind": "number", "max": 1e31 }),
        json!({ "kind": "scale", "min": 5, "max": 1 }),
        json!({ "kind": "nps", "min": 1 }),
        json!({ "min": 1 }),
        json!({ "bands": [1] }),
        json!({ "kind": "number", "bands": [] }),
        json!({ "kind": "number", "bands": [30, 18] }),
    ]));
}

#[test]
fn options() {
    expect![[""]].assert_eq(&faults([
        json!({ "options": ["A"] }),
        json!({ "kind": "multi", "options": Vec::from_iter(0..501) }),
        json!({ "kind": "single" }),
        json!({ "kind": "single", "options": ["A", " "] }),
        json!({ "kind": "single", "options": ["Yes", "YES"] }),
        json!({ "kind": "number", "options": ["Many"] }),
        json!({ "kind": "scale" }),
        json!({ "kind": "scale", "min": 0, "max": 1e20 }),
        json!({ "kind": "scale", "options": [{ "value": "low" }, { "value": 2 }] }),
        json!({ "kind": "scale", "min": 1, "max": 5, "options": [{ "value": 99 }] }),
    ]));
}

#[test]
fn rules() {
    let answered = json!({ "question": "role", "answered": true });
    let deep = (0..17).fold(answered, |rule, _| json!({ "not": [rule] }));
    let rules = [
        json!({ "question": "rol", "any_of": ["Staff"] }),
        json!({ "question": "q", "answered": true }),
        json!({ "question": "role" }),
        json!({ "question": "role", "none_of": [] }),
        json!({ "any": [[], [{ "question": "role", "any_of": ["Staff", "Manger"] }]] }),
        json!({ "question": "role", "min": 1 }),
        json!({ "question": "role", "min": 2, "max": 1 }),
        json!({ "question": "role", "not": [] }),
        deep,
    ];
    expect![[""]].assert_eq(&faults(rules.map(|rule| json!({ "show_if": [rule] }))));
}

#[test]
fn jumps() {
    let jumps = [
        json!({ "to": "role" }),
        json!({ "to": "q" }),
        json!({ "to": "lats" }),
        json!({ "if": [{ "question": "last", "answered": true }], "to": "end" }),
        json!({ "if": [{ "question": "q", "any_of": ["a"] }], "to": "end" }),
    ];
    expect![[""]].assert_eq(&faults(jumps.map(|jump| json!({ "jumps": [jump] }))));
}
