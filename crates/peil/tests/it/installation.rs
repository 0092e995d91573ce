//! One installation behind several servers, and its copies.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use serde_json::{Value, json};
use test_database::TestDatabase;

use crate::harness::{Client, Mcp, Server, Site};

const SURVEY: &str = "/api/v1/surveys/poll";

/// The poll of 20, open for more, and a token that may do anything to it.
fn collecting(site: &Site) -> (Server, String) {
    site.run("import poll.csv --definition poll.json");
    let token = site.token("results,detail,collect,manage");
    let server = Server::start(site, "serve --rate-limit 0");
    let published =
        server.client(&token).post(&format!("{SURVEY}/publish"), &json!({ "anonymous": false }));
    assert_eq!(published.status, 200, "{}", published.body);
    (server, token)
}

fn submit(client: &Client, key: &str) -> Value {
    let response = json!({ "key": key, "answers": { "lunch": "Rice", "nps": 0 } });
    let receipt = client.post(&format!("{SURVEY}/responses"), &response);
    assert_eq!(receipt.status, 200, "{}", receipt.body);
    receipt.body
}

fn base(client: &mut Client) -> u64 {
    client.call("get_nps", json!({ "survey": "poll" })).unwrap()["base"]["n"].as_u64().unwrap()
}

#[test]
fn what_one_server_does_holds_on_the_other_at_its_next_call() {
    let site = Site::new();
    let (first, token) = collecting(&site);
    let second = Server::start(&site, "serve");
    let (one, mut other) = (first.client(&token), second.client(&token));
    assert_eq!(base(&mut other), 20);

    let id = submit(&one, "a")["id"].as_str().unwrap().to_owned();
    assert_eq!(base(&mut other), 21);
    assert_eq!(submit(&other, "a")["replayed"], true);
    for (response, left) in [(id.as_str(), 20), ("r0", 19)] {
        assert_eq!(one.send("DELETE", &format!("{SURVEY}/responses/{response}"), "").status, 200);
        assert_eq!(base(&mut other), left);
    }
    assert_eq!(one.send("DELETE", SURVEY, "").status, 200);
    assert!(other.nps("poll").unwrap_err().contains("no survey"));
    site.run("token revoke 1");
    assert_eq!([one, other].map(|client| client.get("/api/v1/surveys").status), [401, 401]);
}

#[test]
fn the_same_responses_sent_to_two_servers_at_once_are_stored_once() {
    let site = Site::new();
    let (first, token) = collecting(&site);
    let servers = [first, Server::start(&site, "serve --rate-limit 0")];
    thread::scope(|scope| {
        for mut client in [0, 0, 1, 1].map(|index| servers[index].client(&token)) {
            scope.spawn(move || {
                for sent in 1..=15 {
                    submit(&client, &sent.to_string());
                    assert!(base(&mut client) >= 20 + sent);
                }
            });
        }
    });
    assert_eq!(servers.map(|server| base(&mut server.client(&token))), [35, 35]);
}

#[test]
fn text_that_postgres_cannot_hold_is_the_callers_fault_and_no_outage() {
    let site = Site::new();
    let (server, token) = collecting(&site);
    let erased = server.client(&token).send("DELETE", &format!("{SURVEY}/responses/a%00b"), "");
    assert!([400, 404].contains(&erased.status), "{}", erased.body);
}

#[test]
fn a_backup_of_a_busy_server_is_one_moment_and_restores_to_a_working_one() {
    let (site, restored) = (Site::new(), Site::new());
    let (server, token) = collecting(&site);
    let (client, is_done) = (server.client(&token), AtomicBool::new(false));
    submit(&client, "before");
    thread::scope(|scope| {
        let keys = (0..2_000).take_while(|_| !is_done.load(Relaxed));
        scope.spawn(|| keys.for_each(|key| drop(submit(&client, &key.to_string()))));
        site.run("backup backup.db");
        is_done.store(true, Relaxed);
    });
    assert!(site.fail("backup backup.db").contains("never overwritten"));
    let restore = format!("copy sqlite://backup.db {}", restored.database.url());
    let copied = site.run(&restore);
    assert!(site.fail(&restore).contains("must be a new database"));

    let rows = |table: &str| -> u64 {
        let line = copied.lines().find(|line| line.starts_with(table)).unwrap();
        line.split_whitespace().last().unwrap().replace(',', "").parse().unwrap()
    };
    let server = Server::start(&restored, "serve");
    let mut client = server.client(&token);
    let counted = client.get("/api/v1/surveys").body["surveys"][0]["responses"].as_u64().unwrap();
    assert_eq!([base(&mut client), 20 + rows("response_keys")], [counted; 2]);
    assert_eq!(submit(&client, "before")["replayed"], true);
    submit(&client, "after");
    assert_eq!(base(&mut client), counted + 1);
}

#[test]
fn a_file_that_is_copied_gives_the_same_answers_and_the_same_trail() {
    let (from, to) = (Site::on(TestDatabase::sqlite()), Site::new());
    let copy = format!("copy {} {}", from.database.url(), to.database.url());
    assert!(from.fail(&copy).contains("no database at") && !from.path("data").exists());
    from.run("import poll.csv --definition poll.json");
    from.run(&copy);
    for command in ["audit --json", r#"call get_nps {"survey":"poll","split_by":"lunch"} --json"#] {
        assert_eq!(to.run(command), from.run(command));
    }
}
