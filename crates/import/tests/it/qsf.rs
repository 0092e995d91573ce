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
            .contains("none of its questions have a column in the file")
    );
}

/// A `.qsf` whose blocks are asked in order. Each is its options and its questions.
fn survey(blocks: Vec<(Value, Vec<Value>)>) -> String {
    let mut elements = Vec::new();
    let mut listed = Vec::new();
    for ((options, questions), number) in blocks.into_iter().zip(1..) {
        let ask = |own: &Value| json!({ "Type": "Question", "QuestionID": own["QuestionID"] });
        let asked: Vec<Value> = questions.iter().map(ask).collect();
        let id = format!("BL_{number}");
        listed.push(
            json!({ "Type": "Standard", "ID": id, "BlockElements": asked, "Options": options }),
        );
        elements
            .extend(questions.into_iter().map(|own| json!({ "Element": "SQ", "Payload": own })));
    }
    elements.push(json!({ "Element": "BL", "Payload": listed }));
    elements.push(json!({ "Element": "FL", "Payload": { "Flow": listed } }));
    json!({ "SurveyElements": elements }).to_string()
}

/// An export in the current layout. Each column is `tag import-id`, perhaps with a choice id.
fn export(columns: &[&str], rows: &str) -> String {
    let tags: Vec<&str> = columns.iter().map(|own| own.split(' ').next().unwrap()).collect();
    let id = |column: &&str| match column.split(' ').collect::<Vec<_>>()[1..] {
        [id, choice] => format!("{{'ImportId':'{id}','choiceId':'{choice}'}}"),
        ref rest => format!("{{'ImportId':'{}'}}", rest[0]),
    };
    let ids: Vec<String> = columns.iter().map(id).collect();
    format!("{0}\n{0}\n{1}\n{rows}", tags.join("\t"), ids.join("\t"))
}

fn with(mut question: Value, field: &str, value: Value) -> Value {
    question[field] = value;
    question
}

fn only_if(condition: Value) -> Value {
    json!({ "0": { "0": condition, "Type": "If" } })
}

#[test]
fn a_tick_is_found_by_its_recode() {
    let channels = question("QID1", "Q1", "MAVR", &["Email", "Phone", "Chat"]);
    let channels = with(channels, "RecodeValues", json!({ "1": "3", "2": "2", "3": "1" }));
    let spam = question("QID2", "Q2", "SAVR", &["Yes", "No"]);
    let spam = with(spam, "InPageDisplayLogic", only_if(selected("QID1/SelectableChoice/1", "")));
    let export = export(
        &["Q1_3 QID1 3", "Q1_2 QID1 2", "Q1_1 QID1 1", "Q2 QID2"],
        "2 * 1\t\t\t1\n1\t1\t\t2",
    );
    assert_questions(
        &read_with(&export, &survey(vec![(Value::Null, vec![channels, spam])])).dataset,
        &["Q1 multi: Email=3, Phone=1, Chat=0", "Q2 single if Q1 is Email: Yes=2, No=1"],
    );
}

#[test]
fn each_pass_of_a_loop_has_its_own_text_and_logic() {
    let brands = question("QID1", "Q1", "MAVR", &["Acme", "Bolt"]);
    let problem = question("QID2", "Q2", "SAVR", &["Yes", "No"]);
    let problem = with(problem, "QuestionText", json!("Trouble with ${lm://Field/1}?"));
    let in_loops = |loops| {
        only_if(with(selected("QID2/SelectableChoice/1", ""), "LoopAndMergeLoops", json!(loops)))
    };
    let solved =
        with(question("QID3", "Q3", "SAVR", &["Yes", "No"]), "DisplayLogic", in_loops("current"));
    let angry =
        with(question("QID4", "Q4", "SAVR", &["Yes", "No"]), "DisplayLogic", in_loops("any"));
    let looping = json!({ "Looping": "Question", "LoopingOptions": { "Locator": "q://QID1/ChoiceGroup/SelectedChoices" } });
    let qsf = survey(vec![
        (Value::Null, vec![brands]),
        (looping, vec![problem, solved]),
        (Value::Null, vec![angry]),
    ]);
    let export = export(
        &["Q1 QID1", "1_Q2 1_QID2", "1_Q3 1_QID3", "2_Q2 2_QID2", "2_Q3 2_QID3", "Q4 QID4"],
        "1,2\t1\t2\t1\t1\t1\n2\t\t\t2\t\t",
    );
    let imported = read_with(&export, &qsf);
    assert_questions(
        &imported.dataset,
        &[
            "Q1 multi: Acme=1, Bolt=2",
            "1_Q2 single if Q1 is Acme: Yes=1, No=0",
            "1_Q3 single if Q1 is Acme and 1_Q2 is Yes: Yes=0, No=1",
            "2_Q2 single if Q1 is Bolt: Yes=1, No=1",
            "2_Q3 single if Q1 is Bolt and 2_Q2 is Yes: Yes=1, No=0",
            "Q4 single if 1_Q2 is Yes or 2_Q2 is Yes: Yes=1, No=0",
        ],
    );
    let texts: Vec<&str> = imported.report.questions.iter().map(|own| own.text.as_str()).collect();
    assert_eq!(texts[3..5], ["Trouble with Bolt?", "Bolt - Q3 ?"]);
}

#[test]
fn choices_that_are_carried_forward_keep_their_labels() {
    let carried = |id, tag, kind| {
        let source = json!({ "Locator": "q://QID1/ChoiceGroup/SelectedChoices" });
        with(
            with(question(id, tag, "SAVR", &[]), "QuestionType", json!(kind)),
            "DynamicChoices",
            source,
        )
    };
    let answers = json!({ "1": { "Display": "Red" }, "2": { "Display": "Blue" } });
    let questions = vec![
        question("QID1", "Q1", "MAVR", &["Pen", "Ink"]),
        carried("QID2", "Q2", "MC"),
        with(carried("QID3", "Q3", "Matrix"), "Answers", answers),
    ];
    let export =
        export(&["Q1 QID1", "Q2 QID2", "Q3_1 QID3_x1", "Q3_2 QID3_x2"], "1,2\t2\t1\t2\n2\t2\t\t1");
    let imported = read_with(&export, &survey(vec![(Value::Null, questions)]));
    assert_eq!(
        describe(&imported.dataset)[1..],
        [
            "Q2 single: Pen=0, Ink=2",
            "Q3_1 single if Q1 is Pen: Red=1, Blue=0",
            "Q3_2 single if Q1 is Ink: Red=1, Blue=1",
        ],
    );
    assert_eq!(imported.report.questions[3].text, "Q3 ? [Ink]");
}

#[test]
fn text_boxes_shared_recodes_and_excluded_choices() {
    let typed = json!({ "LeftOperand": "q://QID1/ChoiceTextEntryValue/2", "Operator": "NotEmpty" });
    let capital = question("QID2", "Q2", "SAVR", &["Quito", "Lima", "Bogota"]);
    let capital = with(capital, "RecodeValues", json!({ "1": "0", "2": "1", "3": "0" }));
    let help = question("QID3", "Q3", "SAVR", &["Disagree", "Neutral", "Agree", "I never called"]);
    let help = with(help, "DisplayLogic", only_if(selected("QID2/SelectableChoice/1", "")));
    let questions = vec![
        question("QID1", "Q1", "SAVR", &["Staff", "Other"]),
        with(capital, "DisplayLogic", only_if(typed)),
        with(help, "AnalyzeChoices", json!({ "4": "No" })),
    ];
    let export = export(
        &["Q1 QID1", "Q1_2_TEXT QID1_2_TEXT", "Q2 QID2", "Q3 QID3"],
        "2\tCook\t0\t4\n2\tNurse\t1\t\n1\t\t\t3",
    );
    let dataset = read_with(&export, &survey(vec![(Value::Null, questions)])).dataset;
    assert_eq!(
        describe(&dataset)[2..],
        [
            "Q2 single if Q1_2_TEXT is answered: Quito / Bogota=1, Lima=1",
            "Q3 scale: Disagree=0, Neutral=0, Agree=1, ?I never called=1",
        ],
    );
    // The export cannot tell who chose Quito.
    assert!(dataset.outline().questionnaire.definition().questions[3].unknown_logic.is_some());
}

#[test]
fn an_export_that_has_only_its_tags_left_is_still_explained() {
    let imported = read_with("adult;kind\n1;1\n0;3", &qsf());
    assert_eq!(describe(&imported.dataset)[0], "adult single: Yes=1, No=1");
    assert!(refusal("adult,town,job\n1,Ely,Cook", Some(&qsf())).contains("the same survey?"));
}
