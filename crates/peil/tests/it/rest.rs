//! The REST API.

use serde_json::{Value, json};
use service::Analysis;

use crate::harness::{DEFINITION, Mcp, Server, Site, poll};

const IMPORTS: &str = "/api/v1/surveys/poll/imports";

#[test]
fn every_analysis_answers_as_it_does_over_mcp() {
    let site = Site::new();
    let server = Server::start(&site, "demo");
    let mut client = server.client(&site.token("results,detail,verbatims"));
    for analysis in Analysis::ALL {
        let (name, path) =
            (analysis.name(), format!("/api/v1/surveys/demo/analyses/{}", analysis.name()));
        let mut arguments =
            client.post(&path, &json!({ "no_such_field": 1 })).body["example"].take();
        let answer = client.post(&path, &arguments);
        assert_eq!(answer.status, 200, "{name}: {}", answer.body);
        assert!(answer.body.to_string().len() <= 10_000, "{name}");
        arguments["survey"] = json!("demo");
        assert_eq!(client.call(name, arguments), Ok(answer.body), "{name}");
    }
}

#[test]
fn an_upload_is_stored_whole_or_not_at_all() {
    let site = Site::new();
    let server = Server::start(&site, "serve");
    let mut client = server.client(&site.token("manage,results"));
    let (file, broken) = (poll(15, 5), poll(15, 5) + "r99,Stew,4\n");
    let parts = |file| [("file", file), ("definition", DEFINITION)];

    let refusal = client.upload(IMPORTS, &parts(&broken));
    assert_eq!((refusal.status, &refusal.body["code"]), (422, &json!("invalid_file")));
    assert!(refusal.body["detail"].as_str().unwrap().contains("Stew"));
    assert_eq!(client.upload(&format!("{IMPORTS}?dry_run=true"), &parts(&file)).body["added"], 20);
    assert_eq!(client.get("/api/v1/workspaces").body["workspaces"], json!([]));

    let stored = client.upload(&format!("{IMPORTS}?workspace=Canteen"), &parts(&file)).body;
    assert_eq!([&stored["created"], &stored["responses"]], [&json!(true), &json!(20)]);
    assert_eq!(client.upload(&format!("{IMPORTS}?replace=true"), &parts(&broken)).status, 422);
    assert_eq!(client.nps("poll"), Ok(50.0));
    assert_eq!(client.upload(IMPORTS, &parts(&file)).body["workspace"], "Canteen");
    assert_eq!(client.get("/api/v1/surveys/poll").body["responses"], 20);
    assert_eq!(client.get("/api/v1/surveys/poll/definition").body["title"], "Canteen poll");
}

#[test]
fn every_error_is_a_problem_document() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve --upload-limit 1");
    let client = server.client(&site.token("results,manage"));
    let nps = "/api/v1/surveys/poll/analyses/get_nps";
    for (response, status, code) in [
        (client.get("/api/v1/absent"), 404, "not_found"),
        (client.get(nps), 405, "method_not_allowed"),
        (client.get("/api/v1/surveys?account=other"), 400, "invalid_argument"),
        (client.post(nps, &json!([])), 400, "invalid_argument"),
        (client.post(nps, &json!({ "survey": "other" })), 400, "invalid_argument"),
        (
            client.post("/api/v1/surveys/poll/analyses/list_surveys", &json!({})),
            404,
            "unknown_tool",
        ),
        (client.post(IMPORTS, &json!({})), 400, "invalid_argument"),
        (client.upload(IMPORTS, &[("definition", DEFINITION)]), 400, "invalid_argument"),
        (
            client.upload("/api/v1/surveys/a%2Fb/imports", &[("file", "a\n1")]),
            400,
            "invalid_argument",
        ),
        (
            client.with("Expect", "100-continue").upload(IMPORTS, &[("file", &poll(99_000, 0))]),
            413,
            "too_large",
        ),
    ] {
        assert_eq!(
            (response.status, &response.body["code"]),
            (status, &json!(code)),
            "{}",
            response.body
        );
        assert_eq!(response.headers["content-type"], "application/problem+json");
        assert_eq!(response.body["status"], status);
    }
    let typo = client
        .post("/api/v1/surveys/poll/analyses/get_distribution", &json!({ "question": "lnch" }))
        .body;
    assert_eq!([&typo["field"], &typo["nearest"][0]], ["question", "lunch"]);
    assert_eq!(typo["example"], json!({ "question": "lunch" }));
}

#[test]
fn the_openapi_document_is_whole_and_all_its_paths_are_served() {
    let site = Site::new();
    let server = Server::start(&site, "serve");
    let document = server.stranger().get("/api/v1/openapi.json").body;
    for rest in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = rest.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some_and(Value::is_object), "{pointer}");
    }
    let paths = document["paths"].as_object().unwrap();
    assert!(paths.len() > Analysis::ALL.len());
    for (path, methods) in paths {
        for method in methods.as_object().unwrap().keys() {
            let response =
                server.stranger().send(&method.to_uppercase(), &path.replace(['{', '}'], ""), "");
            assert_eq!(response.status, 401, "{method} {path}");
        }
    }
}
