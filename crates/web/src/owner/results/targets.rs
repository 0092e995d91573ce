//! The controls for population targets: questions to tick, and a percentage for each of their options.

use domain::Question;
use serde_json::{Value, json};

use super::arguments::{Control, Input, number_at, question_choices, question_with_code, texts};
use crate::{fields::Fields, owner::survey::Survey};

/// The targets in a form that was sent, for the argument called `name`.
pub(super) fn read(name: &str, query: &Fields, survey: &Survey) -> Value {
    let mut targets = Vec::new();
    for question in query.all(name).filter_map(|code| question_with_code(code, survey)) {
        let mut shares = Vec::new();
        for label in question.choices().iter().map(|choice| &choice.label) {
            let pct = number_at(query, &share_field(name, question, label));
            shares.extend((!pct.is_null()).then(|| json!({ "label": label, "pct": pct })));
        }
        targets.push(json!({ "question": question.code, "shares": shares }));
    }
    Value::Array(targets)
}

/// The controls of the argument called `name`, set to `targets`.
pub(super) fn controls(name: &str, targets: Option<&Value>, survey: &Survey) -> Vec<Control> {
    let mut ticked = Vec::new();
    let mut percentages = Vec::new();
    for target in targets.and_then(Value::as_array).into_iter().flatten() {
        let code = target["question"].as_str().unwrap_or_default();
        let Some(question) = question_with_code(code, survey) else { continue };
        ticked.push(question.code.clone());
        for choice in question.choices().iter().filter(|choice| !choice.missing) {
            percentages.push(share_control(name, question, &choice.label, &target["shares"]));
        }
    }
    let questions = Control {
        name: name.to_owned(),
        label: "Known in the population".to_owned(),
        hint: "Tick a question, show the result, and fill in its percentages.".to_owned(),
        is_required: true,
        input: Input::Several(question_choices(survey, |question| {
            question.kind().is_single_choice()
        })),
        values: ticked,
    };
    [questions].into_iter().chain(percentages).collect()
}

fn share_control(name: &str, question: &Question, label: &str, shares: &Value) -> Control {
    let share = shares.as_array().into_iter().flatten().find(|share| share["label"] == label);
    Control {
        name: share_field(name, question, label),
        label: format!("{}, {label} (%)", question.code),
        hint: String::new(),
        is_required: false,
        input: Input::Number,
        values: texts(share.map(|share| &share["pct"])),
    }
}

fn share_field(name: &str, question: &Question, label: &str) -> String {
    format!("{name}.{}.{label}", question.code)
}
