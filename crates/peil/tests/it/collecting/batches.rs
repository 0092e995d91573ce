//! Responses reach masked callers in batches that never change.

use serde_json::{Value, json};

use super::{Poll, SURVEY, form::Browser, staff};
use crate::harness::{Server, Site, poll as poll_file};

/// The first moment of April 2026 in UTC, in milliseconds.
pub(super) const APRIL: i64 = 1_775_001_600_000;

#[test]
fn a_viewer_reads_only_what_was_released() {
    let poll = Poll::open(&staff(), false);
    poll.answer_as(4, "Sales", 10);
    assert!(poll.is_withheld_from_viewers());
    assert_eq!(poll.release(), json!({ "released": 4, "waiting": 0 }));
    assert_eq!(poll.get("/definition")["background_order"], json!(["team", "gender"]));

    for _ in 0..2 {
        poll.answer_as(1, "Sales", 0);
        assert_eq!(poll.viewers_nps(), (100.0, 4));
        assert!(poll.refusal("POST", "/release", &Value::Null).starts_with("409"));
        assert_eq!(poll.viewers_nps(), (100.0, 4));
    }
    assert_eq!(poll.ask_as_viewer("get_nps", json!({}))["source"]["responses"], 6);
    assert_eq!(poll.ask("get_nps", json!({}))["base"]["n"], 6);

    poll.answer_as(2, "Sales", 0);
    poll.ok("POST", "/close", &Value::Null);
    assert_eq!((poll.viewers_nps(), poll.batch_sizes()), ((0.0, 8), vec![4, 4]));
}

#[test]
fn too_few_at_closing_wait_for_the_next_batch() {
    let poll = Poll::open(&staff(), false);
    poll.answer_as(3, "Sales", 10);
    poll.release();
    poll.answer_as(2, "Sales", 0);
    poll.ok("POST", "/close", &Value::Null);
    assert_eq!(poll.viewers_nps(), (100.0, 3));
    poll.ok("POST", "/publish", &json!({}));
    poll.answer_as(1, "Sales", 0);
    assert_eq!(poll.release()["released"], 3);
    assert_eq!(poll.viewers_nps(), (0.0, 6));
}

#[test]
fn an_unfinished_response_waits_and_can_go_on_after_closing_without_changing_its_batch() {
    let poll = Poll::open(&staff(), false);
    let begin = || {
        let unfinished = json!({ "answers": { "team": "Sales", "nps": 0 }, "completed": false });
        format!("/responses/{}", poll.ok("POST", "/responses", &unfinished)["id"].as_str().unwrap())
    };
    let finish = json!({ "answers": { "nps": 10 }, "completed": true });
    let early = begin();
    poll.answer_as(3, "Sales", 10);
    assert_eq!(poll.release(), json!({ "released": 3, "waiting": 1 }));
    poll.ok("PATCH", &early, &finish);
    assert_eq!(poll.viewers_nps(), (100.0, 3));

    let late = begin();
    let mut browser = Browser::on(&poll);
    browser.press("start", "");
    poll.ok("POST", "/close", &Value::Null);
    poll.ok("POST", "/publish", &json!({}));
    assert_eq!(poll.viewers_nps(), (60.0, 5));
    poll.ok("PATCH", &late, &finish);
    browser.press("next", "o:team=Legal");
    assert!(!browser.page.contains("was not saved"));
    assert_eq!(poll.ask("get_nps", json!({}))["nps"], 100.0);
    assert_eq!(poll.viewers_nps(), (60.0, 5));

    // They count once, in their first batch, whatever is released later.
    poll.answer_as(5, "Sales", 0);
    poll.ok("POST", "/close", &Value::Null);
    assert_eq!(poll.viewers_nps(), (-20.0, 10));
    assert_eq!(poll.ask("get_nps", json!({}))["nps"], 0.0);

    poll.ok("DELETE", &late, &Value::Null);
    assert_eq!(poll.viewers_nps().1, 9);
    let tables = poll.site.run("backup backup.db");
    let versions = tables.lines().find(|line| line.starts_with("released_versions")).unwrap();
    assert!(versions.ends_with(" 1"), "only the browser's is left: {versions}");
}

#[test]
fn each_import_is_a_batch() {
    let poll = Poll::on(Site::with_poll(), "serve");
    let import = |detractors| {
        poll.site.write("poll.csv", &poll_file(15, detractors));
        poll.site.run("import poll.csv")
    };
    assert!(import(7).contains("New: 2. Updated: 0."));
    assert_eq!(poll.viewers_nps(), (50.0, 20));
    import(10);
    import(15);
    assert_eq!((poll.viewers_nps(), poll.batch_sizes()), ((0.0, 30), vec![20, 5, 5]));

    poll.ok("POST", "/publish", &json!({ "anonymous": false }));
    poll.answer(json!({ "nps": 10 }));
    assert_eq!(poll.viewers_nps(), (0.0, 30));
}

#[test]
fn batches_outlast_edits_erasure_raking_and_a_copy() {
    let poll = Poll::open(&staff(), false);
    let erased = poll.answer(json!({ "team": "Sales", "gender": "Woman", "nps": 10 }));
    poll.answer_as(4, "Sales", 10);
    poll.release();
    poll.answer_as(3, "Support", 0);

    let mut edited = staff();
    edited["questions"].as_array_mut().unwrap().reverse();
    let status = poll.ok("PUT", "/definition", &edited);
    assert_eq!(status["definition"]["background_order"], json!(["team", "gender"]));
    assert_eq!(poll.viewers_nps(), (100.0, 5));
    poll.ok("POST", "/close", &Value::Null);
    poll.ok("DELETE", &format!("/responses/{erased}"), &Value::Null);
    assert_eq!(poll.batch_sizes(), [4, 3]);

    let shares = json!([{ "label": "Sales", "pct": 50 }, { "label": "Support", "pct": 50 }]);
    poll.ok("PUT", "/weight", &json!({ "targets": [{ "question": "team", "shares": shares }] }));
    assert_eq!((poll.viewers_nps(), poll.batch_sizes()), ((0.0, 7), vec![4, 3]));
    let export = poll.owner.get(&format!("{SURVEY}/export")).text();
    assert!(export.lines().count() == 8 && !export.contains("batch"), "{export}");

    let copy = Site::new();
    poll.site.run(&format!("copy {} {}", poll.site.database.url(), copy.database.url()));
    assert_eq!(Poll::on(copy, "serve").batch_sizes(), [4, 3]);
}

#[test]
fn the_monthly_release_happens_once_however_many_servers_run() {
    let poll = Poll::open(&staff(), false);
    assert_eq!(poll.get("/status")["next_release"], Value::Null);
    let status = poll.ok("PATCH", "/settings", &json!({ "release_monthly": true }));
    let next = status["next_release"].as_str().unwrap();
    assert!(next.ends_with("-01T00:00:00Z"), "{next}");
    poll.answer_as(4, "Sales", 10);

    poll.site.database.tamper(&format!("UPDATE surveys SET release_due = {APRIL}"));
    let start = || Server::start(&poll.site, "serve");
    let _servers = std::thread::scope(|scope| {
        [scope.spawn(start), scope.spawn(start)].map(|server| server.join().unwrap())
    });
    crate::actions::eventually(|| (poll.get("/status")["next_release"] == next).then_some(()));
    assert_eq!(poll.viewers_nps(), (100.0, 4));

    poll.answer_as(4, "Sales", 0);
    let _later = start();
    assert_eq!(poll.viewers_nps(), (100.0, 4));
    assert_eq!(poll.ok("POST", "/close", &Value::Null)["next_release"], Value::Null);
}

#[test]
fn the_command_releases_and_says_why_it_cannot() {
    let poll = Poll::draft(&staff());
    assert!(poll.site.fail("release poll").contains("Publish it first"));
    poll.ok("POST", "/publish", &json!({ "anonymous": false }));
    poll.answer_as(2, "Sales", 10);
    assert!(poll.site.fail("release poll").contains("A batch needs 3"));
    poll.answer_as(1, "Sales", 10);
    assert!(poll.site.run("release poll").starts_with("Released 3 responses."));
}

#[test]
fn what_format_1_stored_is_one_batch_unless_it_was_still_open() {
    let site = Site::new();
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/0001.db");
    std::fs::copy(released, site.path("earlier.db")).unwrap();
    site.run(&format!("copy sqlite://earlier.db {}", site.database.url()));
    let Poll { owner, viewer, server: _server, site: _site } = Poll::on(site, "serve");
    let post = |path: &str, body| owner.post(&format!("/api/v1/surveys/{path}"), &body);
    let base = |survey: &str| {
        let path = format!("/api/v1/surveys/{survey}/analyses/get_nps");
        viewer.post(&path, &json!({})).body["base"]["n"].as_u64()
    };
    let answer = json!({ "answers": { "nps": 9 } });
    assert_eq!((base("closed"), base("open"), base("anonymous")), (Some(40), None, None));

    let sealed = owner.get("/api/v1/surveys/sealed/privacy").body;
    assert_eq!((&sealed["fixed"], &sealed["waiting"]), (&json!(true), &json!(0)), "{sealed}");

    for survey in ["open", "anonymous"] {
        assert_eq!(post(&format!("{survey}/release"), json!({})).body["released"], 40);
    }
    assert_eq!(post("closed/publish", json!({})).status, 200);
    for survey in ["open", "anonymous", "closed"] {
        assert_eq!(post(&format!("{survey}/responses"), answer.clone()).status, 200);
        assert_eq!(base(survey), Some(40), "{survey}");
    }
}
