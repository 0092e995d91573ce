//! Tokens, accounts, scopes, rates and the audit trail, on MCP and REST alike.

use serde_json::{Value, json};

use crate::harness::{Mcp, Server, Site, poll};

const NPS: &str = "/api/v1/surveys/poll/analyses/get_nps";

fn outcomes(trail: &[Value]) -> Vec<String> {
    let fields =
        |line: &Value| ["channel", "tool", "outcome"].map(|f| line[f].as_str().unwrap().to_owned());
    trail.iter().map(|line| fields(line).join(" ")).collect()
}

#[test]
fn a_token_sees_its_own_account_and_no_sign_of_another() {
    let site = Site::with_poll();
    site.run("import poll.csv --definition poll.json --id secret");
    site.write("other.csv", &poll(5, 15));
    site.run("import other.csv --definition poll.json --id poll --account other");
    let server = Server::start(&site, "serve");
    let mut own = server.client(&site.token("results"));
    let mut other = server.client(&site.run("token create --account other"));

    assert_eq!(
        [own.nps("poll"), other.nps("poll"), own.nps("secret")],
        [Ok(50.0), Ok(-50.0), Ok(50.0)]
    );
    let [foreign, absent] =
        ["secret", "secres"].map(|id| other.nps(id).unwrap_err().replace(id, ""));
    assert_eq!(foreign, absent);
    assert_eq!(other.get("/api/v1/surveys/secret").status, 404);
    assert_eq!(other.get("/api/v1/surveys").body["surveys"].as_array().unwrap().len(), 1);
    assert!(!site.run("audit --account other --json").contains(r#""account":"default""#));
}

#[test]
fn a_revoked_expired_or_unknown_token_is_refused_alike_and_audited_with_its_cause() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve");
    let revoked = server.client(&site.token("results"));
    assert_eq!(revoked.post(NPS, &json!({})).status, 200);
    site.run("token revoke 1");
    let expired = server.client(&site.run("token create --expires-in 1ms"));

    let clients = [revoked, expired, server.client("peil_0123"), server.stranger()];
    let refusals = clients.each_ref().map(|client| client.post(NPS, &json!({})));
    for (client, refusal) in clients.iter().zip(&refusals) {
        assert_eq!((refusal.status, &refusal.body), (401, &refusals[0].body));
        assert_eq!(refusal.headers["www-authenticate"], "Bearer");
        assert_eq!(client.post_mcp(&json!({})).status, 401);
    }
    let causes: Vec<_> =
        site.trail()[1..5].iter().map(|l| l["arguments"]["cause"].clone()).collect();
    assert_eq!(causes, ["revoked token", "expired token", "unknown token", "no token"]);
}

#[test]
fn a_token_is_stored_only_as_a_hash() {
    let site = Site::new();
    let token = site.token("results");
    assert!(site.stores("results") && !site.stores(&token[5..]));
}

#[test]
fn every_call_is_in_the_trail_when_its_answer_arrives() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve");
    let mut client = server.client(&site.token("results"));
    client.nps("poll").unwrap();
    client.nps("absent").unwrap_err();
    client.call("get_nps", json!({ "survey": "poll", "account": "other" })).unwrap_err();
    client.request("tools/call", json!({ "name": "drop_table" }));
    client.request("tools/call", json!({ "name": "get_nps", "arguments": "poll" }));
    client.post(NPS, &json!({ "weighted": false }));
    client.send("POST", NPS, "{");
    client.post("/api/v1/surveys/poll/analyses/get_np", &json!({}));
    client.get("/api/v1/surveys/poll/definition");
    drop(server);

    let trail = site.trail();
    expect_test::expect![[r#"
        mcp get_nps ok
        mcp get_nps not_found
        mcp get_nps invalid_argument
        mcp drop_table unknown_tool
        mcp get_nps invalid_argument
        rest get_nps ok
        rest get_nps invalid_argument
        rest get_np unknown_tool
        rest get_definition forbidden"#]]
    .assert_eq(&outcomes(&trail).join("\n"));
    assert_eq!(trail[5]["arguments"], json!({ "survey": "poll", "weighted": false }));
    assert_eq!([&trail[5]["account"], &trail[5]["actor"]], ["default", "token:1"]);
}

#[test]
fn a_token_over_its_rate_waits_and_others_do_not() {
    let site = Site::with_poll();
    let tokens = [site.token("results"), site.token("results")];
    let server = Server::start(&site, "serve --rate-limit 2");
    let [mut eager, mut calm] = tokens.map(|token| server.client(&token));
    assert_eq!([eager.nps("poll"), eager.nps("poll")], [Ok(50.0), Ok(50.0)]);

    assert!(eager.nps("poll").unwrap_err().contains("2 calls a minute"));
    let refusal = eager.post(NPS, &json!({}));
    assert!(refusal.status == 429 && refusal.headers.contains_key("retry-after"));
    assert_eq!(calm.nps("poll"), Ok(50.0));
    assert_eq!(
        outcomes(&site.trail()[2..4]),
        ["mcp get_nps rate_limited", "rest get_nps rate_limited"]
    );
}

#[test]
fn host_and_origin_are_checked_on_every_path() {
    let site = Site::new();
    let server = Server::start(&site, "serve --allowed-host surveys.example");
    let client = server.client(&site.token("results"));
    for path in ["/healthz", "/mcp", "/api/v1/surveys", "/api/v1/openapi.json", "/absent"] {
        assert_eq!(client.with("Host", "other.example").get(path).status, 403, "{path}");
        assert_eq!(client.with("Origin", "https://other.example").get(path).status, 403, "{path}");
        assert_ne!(client.with("Host", "surveys.example").get(path).status, 403, "{path}");
        assert_ne!(client.with("Origin", &server.url).get(path).status, 403, "{path}");
    }
    assert_eq!(server.stranger().get("/healthz").status, 200);
}
