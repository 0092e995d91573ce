//! Importing into a survey that is stored already.

use serde_json::{Value, json};

use crate::harness::{DEFINITION, Server, Site, poll};

fn nps(site: &Site) -> Value {
    let answer = site.run(r#"call get_nps {"survey":"poll"} --json"#);
    serde_json::from_str::<Value>(&answer).unwrap()["nps"].take()
}

#[test]
fn replacing_says_what_goes_and_keeps_the_privacy_settings() {
    let site = Site::new();
    let rows = |count: usize| {
        let row = |row| {
            format!("r{row},{},{}\n", ["Sales", "Legal"][row % 2], ["Yes", "No"][row / 2 % 2])
        };
        "_id,team,happy\n".to_owned() + &(0..count).map(row).collect::<String>()
    };
    site.write("staff.csv", &rows(55));
    site.run("import staff.csv");
    let server = Server::start(&site, "serve");
    let owner = server.client(&site.token("manage"));
    let settings = json!({
        "min_group": 20, "background": ["team"], "background_order": ["team"],
    });
    owner.send("PATCH", "/api/v1/surveys/staff/settings", &settings.to_string());
    let status = || owner.get("/api/v1/surveys/staff/status").body;
    let before = status()["definition"].take();
    assert_eq!(before["questions"][1]["background"], false);

    site.write("staff.csv", &rows(80));
    let forecast = site.run("import staff.csv --replace --dry-run");
    assert!(forecast.contains("would lose all its stored responses (55)"), "{forecast}");
    assert_eq!(status()["survey"]["responses"], 55);
    assert!(site.run("import staff.csv --replace").contains("Discarded: 55. Responses: 80"));
    assert_eq!(status()["definition"], before);

    // A corrected definition renames the questions, and is silent on privacy.
    let mut corrected: Value = serde_json::from_str(&site.run("inspect staff.csv")).unwrap();
    for (at, code) in ["team", "happy"].into_iter().enumerate() {
        corrected["questions"][at]["headers"] = json!([code]);
        corrected["questions"][at]["code"] = format!("q_{code}").into();
    }
    let replace = |definition: &Value| {
        let parts = [("file", rows(80)), ("definition", definition.to_string())];
        let parts = parts.each_ref().map(|(name, text)| (*name, text.as_str()));
        owner.upload("/api/v1/surveys/staff/imports?replace=true", &parts).body
    };
    assert_eq!(replace(&corrected)["removed"], 80);
    let kept = status()["definition"].take();
    assert_eq!(
        json!([kept["min_group"], kept["background_order"][0], kept["questions"][1]["background"]]),
        json!([20, "q_team", false])
    );

    corrected["min_group"] = 10.into();
    assert!(replace(&corrected)["report"]["notes"].to_string().contains("from 20 to 10"));
    assert_eq!(status()["min_group"], 10);
}

#[test]
fn a_second_wave_under_the_same_ids_does_not_overwrite_the_first() {
    let site = Site::with_poll();
    site.write("poll.csv", &poll(5, 15));
    let refusal = site.fail("import poll.csv --definition poll.json");
    assert!(refusal.contains("another wave") && refusal.contains("another id"), "{refusal}");
    assert_eq!(nps(&site), 50.0);

    assert!(site.run("import poll.csv --overwrite").contains("New: 0. Updated: 10"));
    assert_eq!(nps(&site), -50.0);
}

#[test]
fn a_corrected_definition_is_never_ignored() {
    let site = Site::with_poll();
    site.write("poll.csv", &poll(15, 15));
    let lunch = r#"{ "code": "lunch", "kind": "single", "options": ["Soup", "Rice"] },"#;
    let routed = r#""kind": "nps", "show_if": [{ "question": "lunch", "answered": true }]"#;
    for (old, new, named) in [
        (r#""nps" }"#, r#""scale", "min": 0, "max": 10 }"#, r#"the kind of "nps""#),
        (r#""Rice"]"#, r#"{ "label": "Rice", "missing": true }]"#, r#"the options of "lunch""#),
        ("recommend us", "recommend the canteen", r#"the text of "nps""#),
        (r#""code": "lunch""#, r#""code": "meal", "headers": ["lunch"]"#, r#"the code of "lunch""#),
        (r#""kind": "nps""#, routed, r#"the routing of "nps""#),
        (lunch, "", r#"leaving out "lunch""#),
        (r#""title""#, r#""min_group": 9, "title""#, "min_group"),
    ] {
        site.write("corrected.json", &DEFINITION.replace(old, new));
        let refusal = site.fail("import poll.csv --definition corrected.json");
        assert!(refusal.contains(&format!("stored one in {named}.")), "{refusal}");
    }
    assert_eq!(nps(&site), 50.0);

    // A definition that only adds and reorders options is applied, as often as it is passed.
    site.write("grown.json", &DEFINITION.replace(r#""Soup", "Rice""#, r#""Rice", "Dal", "Soup""#));
    site.run("import poll.csv --definition grown.json");
    assert_eq!(nps(&site), 0.0);
    site.run("import poll.csv --definition grown.json");
    let server = Server::start(&site, "serve");
    let stored = server.client(&site.token("manage")).get("/api/v1/surveys/poll/definition").body;
    assert_eq!(stored["questions"][0]["options"], json!(["Rice", "Dal", "Soup"]));
    let soup =
        r#"call get_nps {"survey":"poll","filter":[{"question":"lunch","any_of":["Soup"]}]}"#;
    assert!(site.run(soup).contains("100.0"));
}

#[test]
fn a_dry_run_creates_no_account() {
    let site = Site::with_poll();
    assert!(site.run("import poll.csv --id x --account new --dry-run").contains("Responses: 20"));
    assert!(site.fail("token list --account new").contains("no account"));
}
