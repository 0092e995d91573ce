//! Watching a server, stopping it, and keeping its trail.

use serde_json::{Value, json};

use crate::harness::{Mcp, Server, Site};

#[test]
fn the_log_is_json_with_a_line_a_call_and_no_secret_or_argument() {
    let site = Site::with_poll();
    let token = site.token("results");
    site.database.tamper("UPDATE chunks SET data = substr(data, 1, 12)");
    let server = Server::start(&site, "serve --log-format json --log-calls");
    let mut client = server.client(&token);
    client.call("list_surveys", json!({ "confidential": 1 })).unwrap_err();
    server.client("peil_confidential").get("/api/v1/surveys");
    client.nps("poll").unwrap_err();

    let log = server.log_until(r#""outcome":"unavailable""#);
    let text = log.concat();
    assert!(text.contains("does not match its checksum"), "{text}");
    assert!([&token[5..], "confidential", "welcome"].iter().all(|secret| !text.contains(secret)));
    let lines = log.iter().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let calls = lines.filter(|line| line["target"] == "call");
    let calls = calls.map(|call| json!([call["account"], call["tool"], call["outcome"]]));
    let expected = json!([
        ["default", "list_surveys", "invalid_argument"],
        [null, "authenticate", "unauthenticated"],
        ["default", "get_nps", "unavailable"],
    ]);
    assert_eq!(calls.collect::<Value>(), expected);
}

#[test]
fn metrics_count_calls_on_an_address_of_their_own() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve --metrics-listen 127.0.0.1:0");
    let url = server.logged_url("Metrics are at ");
    let mut client = server.client(&site.token("results"));
    assert_eq!([client.nps("poll"), client.nps("poll")], [Ok(50.0), Ok(50.0)]);
    client.request("tools/call", json!({ "name": "made_up" }));
    assert_eq!(client.get("/metrics").status, 404);

    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let metrics = agent.get(url).call().unwrap().body_mut().read_to_string().unwrap();
    for line in [
        r#"peil_calls_total{channel="mcp",tool="get_nps",outcome="ok"} 2"#,
        r#"peil_calls_total{channel="mcp",tool="unknown",outcome="unknown_tool"} 1"#,
        r#"peil_call_seconds_count{tool="get_nps"} 2"#,
        r#"peil_http_responses_total{status="404"} 1"#,
    ] {
        assert!(metrics.lines().any(|own| own == line), "{line}\n{metrics}");
    }
}

#[test]
fn a_server_whose_database_has_moved_on_is_alive_but_not_ready() {
    let site = Site::new();
    let server = Server::start(&site, "serve");
    let statuses = || ["/healthz", "/readyz"].map(|path| server.stranger().get(path).status);
    assert_eq!(statuses(), [200, 200]);
    site.database.tamper("INSERT INTO seaql_migrations VALUES ('m9999_future', 0)");
    assert_eq!(statuses(), [200, 503]);
    assert!(site.fail("audit").contains("newer release"));
}

#[cfg(unix)]
#[test]
fn a_server_that_is_asked_to_stop_first_answers_what_is_under_way() {
    use std::{io::Write, process::Command};

    use crate::limits::{begin_call, connect, rest_of};

    let site = Site::with_poll();
    let mut server = Server::start(&site, "serve");
    let (_idle, mut call) = (connect(&server, ""), begin_call(&server, &site.token("results")));
    let signal = format!("kill -TERM {}", server.process.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    server.log_until("Stopping");
    call.write_all(b"{}").unwrap();
    assert!(rest_of(call).contains(r#""nps":50.0"#));
    assert!(server.process.wait().unwrap().success());
    assert_eq!(site.trail().len(), 1);
}

#[test]
fn the_trail_is_exported_by_period_and_pruned_by_age() {
    let site = Site::with_poll();
    // The import moves to 2001-09-09T01:46:40Z.
    site.database.tamper("UPDATE audit SET at = 1000000000000");
    site.token("results");
    let tools = |period: &str| -> Vec<Value> {
        let tool = |line: &str| serde_json::from_str::<Value>(line).unwrap()["tool"].take();
        let lines = site.run(format!("audit --json {period}").trim_end());
        lines.lines().map(tool).collect()
    };
    assert_eq!(tools("--since 2001-09-09 --until 2001-09-10"), ["import_survey"]);
    assert_eq!(tools("--since 2001-09-09T03:47+02:00"), ["create_token"]);
    Server::start(&site, "serve --audit-days 365").log_until("Removed old calls");
    assert_eq!(tools(""), ["create_token"]);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let script = Site::new().run("completions bash");
    assert!(script.contains("backup") && script.contains("--audit-days"));
}
