//! An editor's privacy settings, and the report on what they let a viewer read.

use expect_test::expect;
use serde_json::{Value, json};

use super::{Poll, SURVEY, staff};
use crate::harness::Site;

/// Six in Sales and six in Support, of whom three each are women, and one in Legal.
fn site_with_file() -> Site {
    let site = Site::new();
    let row = |person: usize| {
        let team = ["Sales", "Support", "Legal"][person / 6];
        format!("{team},{},Yes,{}\n", ["Woman", "Man"][person % 2], person % 11)
    };
    site.write(
        "poll.csv",
        &format!("team,gender,stay,nps\n{}", String::from_iter((0..13).map(row))),
    );
    let mut definition = staff();
    definition["questions"].as_array_mut().unwrap().pop();
    site.write("poll.json", &definition.to_string());
    site
}

fn imported(options: &str) -> Poll {
    let site = site_with_file();
    site.run(&format!("import poll.csv --definition poll.json{options}"));
    Poll::on(site, "serve")
}

/// The initial of each question's class, and then the breakdowns in their order.
fn classes(report: &Value) -> String {
    let each = |list: &str, field: &str| -> Vec<String> {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item[field].as_str().unwrap().into())
            .collect()
    };
    let initials: String = each("questions", "class").iter().map(|class| &class[..1]).collect();
    format!("{initials} {}", each("breakdowns", "question").join(","))
}

#[test]
fn the_command_shows_a_file_and_a_stored_survey_alike() {
    let site = site_with_file();
    let of_file = site.run("privacy --file poll.csv --definition poll.json --breakdowns team");
    expect![[r#"
        K is 3. Masked results rest on 13 responses.

        code    class      question
        ------  ---------  --------------------
        team    breakdown  Team
        gender  unlinked   Gender
        stay    unlinked   Do you plan to stay?
        nps     opinion    nps

        Masked results can be split by, in this order:
        1. team
           Readable: Support (6); Sales or Legal (7)

        Note: Opinions can be crossed with breakdowns and with each other. Unlinked questions can be crossed with breakdowns only.
        Note: In brackets is a group's size. "40 of 45" means that its figures rest on 40 people, as 5 are in pools."#]].assert_eq(&of_file);
    site.run("import poll.csv --definition poll.json --breakdowns team");
    assert_eq!(site.run("privacy poll"), of_file);

    let change = "privacy poll --breakdowns gender --opinions stay --min-group 4";
    let preview = site.run(&format!("{change} --dry-run"));
    assert!(preview.contains("Readable: Woman (7); Man (6)"), "{preview}");
    assert_eq!(site.run("privacy poll"), of_file);
    site.run(change);
    let saved: Value = serde_json::from_str(&site.run("privacy poll --json")).unwrap();
    assert_eq!((classes(&saved), &saved["min_group"]), ("uboo gender".into(), &json!(4)));
    assert!(site.fail("privacy poll --breakdowns taem").contains("team"));
}

#[test]
fn a_viewer_gets_what_the_preview_promised() {
    let poll = imported(" --breakdowns team");
    let by_gender = json!({ "split_by": "gender" });
    assert_eq!(poll.ask_as_viewer("get_nps", by_gender.clone())["groups"], Value::Null);
    let change = json!({ "breakdowns": ["gender", "team"] });
    let preview = poll.ok("POST", "/privacy/preview", &change);
    assert_eq!(classes(&poll.get("/privacy")), "buuo team");

    poll.ok("PATCH", "/settings", &change);
    assert_eq!(poll.get("/privacy"), preview);
    let groups = &poll.ask_as_viewer("get_nps", by_gender)["groups"];
    for (place, (label, people)) in [("Woman", 7), ("Man", 6)].into_iter().enumerate() {
        let promised = json!({ "label": label, "people": people, "covered": people });
        assert_eq!(preview["breakdowns"][0]["readable"][place], promised);
        assert_eq!(groups[place]["n"], people);
    }
}

#[test]
fn every_setting_takes_effect_or_is_refused() {
    let poll = imported(" --breakdowns team");
    for (settings, expected) in [
        (json!({ "background": ["stay", "team"] }), "bobo team,stay"),
        (json!({ "background_order": ["gender"] }), "bbbo gender,team,stay"),
        (json!({ "breakdowns": ["TEAM", "gender"] }), "bbuo team,gender"),
        (json!({ "opinions": ["stay"], "unlinked": ["team"] }), "uboo gender"),
        (json!({ "unlinked": ["stay"] }), "ubuo gender"),
    ] {
        poll.ok("PATCH", "/settings", &settings);
        assert_eq!(classes(&poll.get("/privacy")), expected, "{settings}");
    }
    for (settings, cause) in [
        (json!({ "breakdowns": ["nps"] }), "always an opinion"),
        (json!({ "breakdowns": ["stay"], "opinions": ["stay"] }), "in two classes"),
        (json!({ "unlinked": ["gender"] }), "Name at least one other breakdown"),
        (json!({ "opinions": ["nothing"] }), "No question has the code"),
    ] {
        let refusal = poll.refusal("PATCH", "/settings", &settings);
        assert!(refusal.starts_with("400") && refusal.contains(cause), "{refusal}");
    }
    let with_month =
        poll.ok("POST", "/privacy/preview", &json!({ "breakdowns": ["_month", "team"] }));
    assert!(with_month["notes"][0].as_str().unwrap().contains("no times"));
}

#[test]
fn a_newer_export_cannot_mark_a_breakdown_unseen() {
    let poll = imported(" --breakdowns team");
    let marked = std::fs::read_to_string(poll.site.path("poll.json")).unwrap();
    let marked = marked.replace(r#""code":"stay""#, r#""code":"stay","background":true"#);
    poll.site.write("marked.json", &marked);
    assert!(poll.site.fail("import poll.csv --definition marked.json").contains("background mark"));
    poll.site.run("import poll.csv --definition marked.json --replace");
    assert_eq!(classes(&poll.get("/privacy")), "bubo team,stay");
}

#[test]
fn an_anonymous_import_takes_its_settings_and_shows_them_first() {
    let poll = Poll::on(site_with_file(), "serve");
    let [file, definition] = ["poll.csv", "poll.json"]
        .map(|name| std::fs::read_to_string(poll.site.path(name)).unwrap());
    let import = |options: &str| {
        let path = format!("{SURVEY}/imports?anonymous=true&breakdowns=gender,team&{options}");
        poll.owner.upload(&path, &[("file", &file), ("definition", &definition)])
    };
    assert_eq!(import("min_group=1").status, 400);
    let preview = import("min_group=4&opinions=stay&dry_run=true").body["privacy"].take();
    assert_eq!((classes(&preview), &preview["min_group"]), ("bboo gender,team".into(), &json!(4)));
    assert_eq!(import("min_group=4&opinions=stay").status, 200);
    assert_eq!(poll.get("/privacy"), preview);
    assert!(
        poll.refusal("POST", "/privacy/preview", &json!({ "min_group": 9 })).starts_with("409")
    );
}

#[test]
fn a_draft_shows_its_classes_before_anybody_answers() {
    let mut definition = staff();
    definition["questions"][4]["show_if"] = json!([{ "question": "stay", "any_of": ["No"] }]);
    let report = Poll::draft(&definition).get("/privacy");
    assert_eq!(classes(&report), "bbuoo team,gender");
    assert_eq!([3, 4].map(|at| &report["questions"][at]["whole_survey_only"]), [false, true]);
}
