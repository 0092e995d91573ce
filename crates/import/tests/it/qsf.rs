//! A Qualtrics export of codes, with the `.qsf` that explains them.

use serde_json::{Value, json};

use crate::support::*;

const EXPORT: &str = "
    ResponseID,Finished,Status,adult,kit_7,kit_8,kind,why,extra
    ResponseID,Finished,Status,Adult?,Kit-Pen,Kit-Ink,Kind?,Why?,Extra?
    {'ImportId': 'responseId'},{'ImportId': 'finished'},{'ImportId': 'status'},{'ImportId': 'QID1'},{'ImportId': 'QID2-1'},{'ImportId': 'QID2-2'},{'ImportId': 'QID3'},{'ImportId': 'QID4-TEXT'},{'ImportId': 'QID5'}
    R_1,1,0,1,1,1,1,Nice people,2
    R_2,1,0,0,,,,,
    R_3,0,0,1,1,-99,3,,
    R_4,1,0,1,-99,1,9,-99,1";

fn question(id: &str, tag: &str, selector: &str, labels: &[&str]) -> Value {
    let choices: serde_json::Map<_, _> = labels
        .iter()
        .zip(1..)
        .map(|(label, id)| (format!("{id}"), json!({ "Display": label })))
        .collect();
    let kind = if labels.is_empty() { "TE" } else { "MC" };
    json!({ "QuestionID": id, "DataExportTag": tag, "QuestionText": format!("<p>{tag}&nbsp;?</p>"), "QuestionType": kind, "Selector": selector, "Choices": choices })
}

fn selected(locator: &str, conjunction: &str) -> Value {
    json!({ "LogicType": "Question", "LeftOperand": format!("q://{locator}"), "Operator": "Selected", "Conjuction": conjunction })
}

fn qsf() -> String {
    let mut questions = [
        question("QID1", "adult", "SAVR", &["Yes", "No"]),
        question("QID2", "kit", "MAVR", &["Pen", "Ink &amp; nib"]),
        question("QID3", "kind", "SAVR", &["Agree", "Neutral", "Disagree", "Don't know"]),
        question("QID4", "why", "SL", &[]),
        question("QID5", "extra", "SAVR", &["2", "1"]),
    ];
    questions[0]["RecodeValues"] = json!({ "1": 1, "2": "0" });
    questions[2]["RecodeValues"] = json!({ "4": "9" });
    questions[3]["DisplayLogic"] = json!({ "0": { "0": selected("QID3/SelectableChoice/1", ""), "1": selected("QID2/SelectableChoice/2", "Or"), "Type": "If" } });
    let ask = |id| json!({ "Type": "Question", "QuestionID": id });
    let mut skipping = ask("QID3");
    skipping["SkipLogic"] = json!([{ "Locator": "q://QID3/SelectableChoice/4", "Condition": "Selected", "SkipToDestination": "ENDOFBLOCK" }]);
    let blocks = json!({
        "0": { "ID": "BL_1", "BlockElements": [ask("QID1")] },
        "2": { "ID": "BL_2", "BlockElements": [ask("QID2"), skipping, ask("QID4")] },
        "3": { "ID": "BL_3", "BlockElements": [ask("QID5")] },
    });
    let block = |id| json!({ "Type": "Standard", "ID": id });
    let flow = json!({ "Flow": [
        block("BL_1"),
        { "Type": "Branch", "BranchLogic": { "0": { "0": selected("QID1/SelectableChoice/2", "") } }, "Flow": [{ "Type": "EndSurvey" }] },
        block("BL_2"),
        { "Type": "Branch", "BranchLogic": { "0": { "0": { "LogicType": "DeviceType" } } }, "Flow": [block("BL_3")] },
    ] });
    let elements = questions
        .into_iter()
        .map(|question| ("SQ", question))
        .chain([("BL", blocks), ("FL", flow)]);
    let elements: Vec<Value> =
        elements.map(|(kind, payload)| json!({ "Element": kind, "Payload": payload })).collect();
    json!({ "SurveyEntry": { "SurveyName": "Shop" }, "SurveyElements": elements }).to_string()
}

#[test]
fn codes_get_their_labels_and_scales_run_upwards() {
    assert_questions(
        &read_with(EXPORT, &qsf()).dataset,
        &[
            "adult single: Yes=3, No=1",
            "kit multi: Pen=2, Ink & nib=2",
            "kind scale: Disagree=1, Neutral=0, Agree=1, ?Don't know=1",
            "why text if kind is Agree or kit is Ink & nib: Nice people",
            "extra scale: 1=1, 2=1",
        ],
    );
}

#[test]
fn logic_is_replayed_or_named() {
    let dataset = read_with(EXPORT, &qsf()).dataset;
    let definition = dataset.outline().questionnaire.definition();
    assert_eq!(definition.title, "Shop");
    let jumps: Vec<_> = definition
        .questions
        .iter()
        .map(|question| question.jumps.first().map(|jump| jump.to.as_str()))
        .collect();
    assert_eq!(jumps, [Some("screen_out"), None, Some("extra"), None, None]);
    assert_eq!(definition.questions[4].unknown_logic.as_deref(), Some("a condition on the device"));
    assert_eq!(exits(&dataset).unwrap(), ["", "", "extra", ""]);
}

#[test]
fn a_qsf_of_another_survey_is_refused() {
    assert!(
        refusal("Lunch\nSoup\n", Some(&qsf()))
            .contains("none of its questions has a column in the file")
    );
}
