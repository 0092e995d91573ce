//! The editor's forms, sent back as a browser would send them.

use domain::Questionnaire;
use serde_json::{Value, json};

use super::signed_in;
use crate::harness::{Browser, Response};

const DRAFT: &str = "/surveys/draft";

fn definition() -> Value {
    json!({ "title": "Draft", "quotes_by": "role", "questions": [
        { "code": "role", "kind": "single",
          "options": ["Staff", { "value": "m", "label": "R&D \"lead\"" }, "2024", { "label": "Unsure", "missing": true }],
          "jumps": [{ "if": [{ "question": "ROLE", "any_of": ["unsure"] }], "to": "why" }] },
        { "code": "ease", "text": "Think of last week.\nHow was it?", "kind": "scale", "group": "Use", "options": ["Hard", "Fair", "Easy"] },
        { "code": "speed", "kind": "scale", "min": 0, "max": 4, "background": true,
          "options": [{ "value": 4, "label": "Fast" }, { "value": 99, "label": "Don't know", "missing": true }],
          "show_if": [{ "any": [[{ "question": "role", "none_of": ["Staff"] }, { "question": "ease", "min": 2 }],
                                [{ "question": "ease", "answered": false }]] }] },
        { "code": "age", "kind": "number", "min": 16, "bands": [30], "options": [{ "label": "Private", "missing": true }],
          "jumps": [{ "if": [{ "question": "age", "any_of": ["17", "18"] }], "to": "screen_out" }, { "to": "end" }] },
        { "code": "turned", "kind": "scale", "options": [{ "value": 2, "label": "1" }, { "value": 1, "label": "2" }],
          "jumps": [{ "if": [{ "question": "turned", "any_of": ["1"] }], "to": "end" }] },
        { "code": "why", "kind": "text", "show_if": [{ "not": [{ "question": "role", "any_of": ["m"] }] }] } ] })
}

fn create(owner: &Browser) {
    let fields = [("action", "paste"), ("definition", &definition().to_string())];
    assert_eq!(owner.submit("/create", &fields).header("location"), format!("{DRAFT}/questions"));
}

fn unescaped(html: &str) -> String {
    html.replace("&#34;", "\"").replace("&#39;", "'").replace("&#38;", "&")
}

/// What the controls of a page would send.
fn fields_of(page: &str) -> Vec<(String, String)> {
    let (mut fields, mut list) = (Vec::new(), String::new());
    for element in page.split('<') {
        let Some((tag, text)) = element.split_once('>') else { continue };
        let attribute =
            |name| Some(unescaped(tag.split(&format!(" {name}=\"")).nth(1)?.split('"').next()?));
        match tag.split(' ').next().unwrap() {
            "input" if tag.contains("checkbox") && !tag.ends_with(" checked") => {}
            "input" => {
                let value = attribute("value").unwrap_or("on".into()).replace('\n', "");
                fields.push((attribute("name").unwrap(), value))
            }
            "textarea" => {
                fields.push((attribute("name").unwrap(), unescaped(text).replace('\n', "\r\n")))
            }
            "select" => list = attribute("name").unwrap(),
            "option" if tag.ends_with(" selected") || fields.last().unwrap().0 != list => {
                fields.retain(|(name, _)| *name != list);
                fields.push((list.clone(), attribute("value").unwrap_or(unescaped(text))));
            }
            _ => {}
        }
    }
    fields
}

/// Opens a question, changes some fields, and saves it.
fn save(owner: &Browser, code: &str, changes: &[(&str, &str)]) -> Response {
    let shown = fields_of(&owner.get(&format!("{DRAFT}/questions/edit?code={code}")).text());
    let kept = shown.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    let kept: Vec<_> = kept.map(|(name, value)| (&**name, &**value)).collect();
    owner.submit(
        &format!("{DRAFT}/questions/edit"),
        &[&kept, changes, &[("action", "save")]].concat(),
    )
}

fn stored(owner: &Browser) -> Questionnaire {
    let page = fields_of(&owner.get(&format!("{DRAFT}/questions/definition")).text());
    Questionnaire::from_json(&page.last().unwrap().1).unwrap()
}

/// What each question means, however it is spelt.
fn meaning(owner: &Browser) -> Vec<String> {
    let describe = |q: &domain::Question| {
        let rules = (&q.show_if, &q.jumps);
        format!(
            "{:?}",
            (q.kind, &q.group, &q.choices, q.min, q.max, rules, q.is_background, &q.bands)
        )
    };
    stored(owner).questions().iter().map(describe).collect()
}

#[test]
fn saving_a_question_untouched_or_under_a_new_code_keeps_its_meaning() {
    let (_site, _server, owner) = signed_in();
    create(&owner);
    let before = meaning(&owner);
    for code in ["role", "ease", "speed", "age", "turned", "why"] {
        for changes in [&[][..], &[("code", &*format!("new_{code}"))]] {
            let saved = save(&owner, code, changes);
            assert_eq!(saved.status, 303, "{}", saved.text());
            assert_eq!(meaning(&owner), before, "{code}");
        }
    }
    assert_eq!(stored(&owner).questions()[1].text, "Think of last week.\nHow was it?");
}

#[test]
fn bands_and_the_time_zone_are_set_and_emptied_in_the_forms() {
    let (_site, _server, owner) = signed_in();
    create(&owner);
    let set = |bands, zone| {
        let settings = [("title", "Draft"), ("timezone", zone)];
        let statuses = [
            save(&owner, "age", &[("bands", bands)]).status,
            owner.submit(&format!("{DRAFT}/questions"), &settings).status,
        ];
        let definition = json!(stored(&owner));
        (statuses, json!([definition["questions"][3]["bands"], definition["timezone"]]))
    };
    let both = json!([[18.0, 30.5, 50.0], "Asia/Tokyo"]);
    assert_eq!(set("18, 30.5 50", "Asia/Tokyo"), ([303; 2], both.clone()));
    assert_eq!(set("1,500", "Tokyo"), ([422; 2], both));
    assert_eq!(set("", ""), ([303; 2], json!([null, null])));
}

#[test]
fn a_reworded_option_keeps_its_value_and_a_refusal_keeps_what_was_typed() {
    let (_site, _server, owner) = signed_in();
    create(&owner);
    assert_eq!(save(&owner, "role", &[("option.0.label", "Employee")]).status, 303);
    assert!(meaning(&owner)[0].contains(r#"value: "Staff", label: "Employee""#));

    let refused = save(&owner, "speed", &[("text", "Typed with care"), ("show.1.min", "")]).text();
    assert!(
        refused.contains("Finish the condition on ease") && refused.contains("Typed with care")
    );
    let moved = owner.submit(&format!("{DRAFT}/questions"), &[("up", "speed")]).text();
    assert!(moved.contains("has not been asked at this point"), "{moved}");
}

#[test]
fn an_anonymous_survey_keeps_its_order_of_importance_and_is_sealed_by_closing() {
    let (_site, _server, owner) = signed_in();
    create(&owner);
    let (privacy, collect) = (format!("{DRAFT}/privacy"), format!("{DRAFT}/collect"));
    let marks =
        [("background", "role"), ("rank.role", "7"), ("background", "age"), ("rank.age", "2")];
    assert_eq!(owner.submit(&privacy, &marks).status, 303);
    assert!(owner.submit(&collect, &[("action", "publish")]).text().contains("promised anonymity"));
    owner.submit(&collect, &[("action", "publish"), ("anonymous", "true")]);
    assert!(owner.get(&format!("{DRAFT}/results")).text().contains("Results open when it closes"));

    owner.submit(&collect, &[("action", "close")]);
    let shown = fields_of(&owner.get(&privacy).text());
    let value = |name: &str| &shown.iter().find(|(own, _)| own == name).unwrap().1;
    assert_eq!([value("rank.age"), value("rank.role")], ["1", "2"]);
    assert_eq!(owner.submit(&privacy, &[("min_group", "2")]).status, 409);

    assert_eq!(owner.submit(&collect, &[("action", "erase"), ("confirm", "other")]).status, 422);
    owner.submit(&collect, &[("action", "erase"), ("confirm", "draft")]);
    assert_eq!(owner.get(DRAFT).status, 404);
}
