//! `peil stdio` on survey files.

use std::{fs, io::Write};

use serde_json::{Value, json};

use crate::harness::{DEFINITION, Mcp, Site, Stdio, message, poll};

fn ids(list: &Value) -> Vec<&str> {
    list["surveys"]
        .as_array()
        .unwrap()
        .iter()
        .map(|survey| survey["id"].as_str().unwrap())
        .collect()
}

#[test]
fn every_call_sees_the_files_as_they_are_now() {
    let site = Site::new();
    let mut client = Stdio::start(&site, "poll.csv --definition poll.json");
    assert_eq!(client.nps("poll"), Ok(50.0));
    site.write("poll.csv", &poll(5, 15));
    assert_eq!(client.nps("poll"), Ok(-50.0));

    site.write("poll.json", "{");
    assert!(client.nps("poll").unwrap_err().contains("definition"));
    site.write("poll.json", DEFINITION);
    site.write("poll.csv", "");
    assert!(client.nps("poll").unwrap_err().starts_with("Cannot read \"poll.csv\""));
    fs::remove_file(site.path("poll.csv")).unwrap();
    assert!(client.nps("poll").unwrap_err().starts_with("Cannot open \"poll.csv\""));
    site.write("poll.csv", &poll(10, 10));
    assert_eq!(client.nps("poll"), Ok(0.0));
}

#[test]
fn a_folder_serves_its_tables_as_they_come_and_go() {
    let site = Site::new();
    for name in ["spring.csv", "twin.CSV", "twin.tsv", "~$spring.xlsx", ".hidden.csv", "notes.txt"]
    {
        site.write(&format!("waves/{name}"), &poll(15, 5));
    }
    site.write("waves/spring.json", DEFINITION);
    site.write("waves/broken.csv", "");
    let mut client = Stdio::start(&site, "waves poll.csv");
    let list = client.call("list_surveys", json!({})).unwrap();
    assert_eq!(ids(&list), ["spring", "twin.CSV", "twin.tsv", "poll"]);
    assert!(list["notes"][0].as_str().unwrap().contains("broken.csv"));
    assert_eq!(client.nps("Spring"), Ok(50.0));

    fs::rename(site.path("waves/spring.csv"), site.path("waves/autumn.csv")).unwrap();
    assert!(client.nps("spring").unwrap_err().contains("There is no survey"));
    assert_eq!(ids(&client.call("list_surveys", json!({ "search": "AUT" })).unwrap()), ["autumn"]);
}

#[test]
fn only_the_owner_lifts_the_small_group_rules() {
    let site = Site::new();
    site.write("poll.csv", &poll(2, 1));
    Stdio::start(&site, "poll.csv --definition poll.json").nps("poll").unwrap_err();
    let mut lifted = Stdio::start(&site, "poll.csv --definition poll.json --min-group 1");
    assert_eq!(lifted.nps("poll"), Ok(33.3));
}

#[test]
fn nothing_is_written_and_the_trail_goes_to_standard_error() {
    let site = Site::new();
    let mut client = Stdio::start(&site, "poll.csv --definition poll.json");
    client.nps("poll").unwrap();
    client.nps("absent").unwrap_err();
    let log = fs::read_to_string(site.path("stderr.log")).unwrap();
    let outcome = |line| serde_json::from_str::<Value>(line).unwrap()["outcome"].take();
    assert_eq!(log.lines().map(outcome).collect::<Vec<_>>(), ["ok", "not_found"]);
    assert_eq!(site.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_call_that_breaks_the_protocol_is_in_the_trail_once() {
    let site = Site::new();
    let mut client = Stdio::start(&site, "poll.csv");
    let params = json!({ "name": "get_funnel", "arguments": { "survey": "poll" } });
    let without_meta =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let replies = [
        client.exchange(without_meta.clone()),
        client.request("tools/call", json!({ "name": "absent" })),
        client.request("tools/call", json!({ "name": "get_nps", "arguments": [1] })),
        client.exchange(without_meta),
    ];
    assert!(replies.iter().all(|reply| reply["error"]["code"] == -32602), "{replies:?}");
    let log = fs::read_to_string(site.path("stderr.log")).unwrap();
    let rows = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows: Value =
        rows.map(|row| json!([row["tool"], row["arguments"]["survey"], row["outcome"]])).collect();
    let funnel = json!(["get_funnel", "poll", "invalid_argument"]);
    assert_eq!(
        rows,
        json!([
            funnel,
            ["absent", null, "unknown_tool"],
            ["get_nps", null, "invalid_argument"],
            funnel
        ])
    );
}

#[test]
fn a_call_that_its_client_cancels_is_stopped() {
    let site = Site::new();
    site.write("large.csv", &poll(200_000, 0));
    let mut client = Stdio::start(&site, "poll.csv large.csv --definition poll.json");
    client.nps("poll").unwrap();
    let mut call =
        message("tools/call", json!({ "name": "get_nps", "arguments": { "survey": "large" } }));
    call["id"] = 2.into();
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 2 } });
    let lines = format!("{call}\n{cancel}\n");
    client.process.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    assert_eq!(client.nps("poll"), Ok(50.0));
    drop(client);
    let log = fs::read_to_string(site.path("stderr.log")).unwrap();
    let line = log.lines().find(|line| line.contains("large")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(line).unwrap()["outcome"], "cancelled");
}

#[cfg(target_os = "linux")]
#[test]
fn no_socket_is_opened() {
    let site = Site::new();
    let mut client = Stdio::start(&site, "poll.csv --definition poll.json");
    client.nps("poll").unwrap();
    for open in fs::read_dir(format!("/proc/{}/fd", client.process.id())).unwrap() {
        let target = fs::read_link(open.unwrap().path()).unwrap();
        assert!(!target.to_string_lossy().starts_with("socket:"));
    }
}
