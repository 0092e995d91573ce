//! Requests past a limit, and clients that are slow.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::harness::{Server, Site};

const NPS: &str = "/api/v1/surveys/poll/analyses/get_nps";

/// A connection on which `sent` has been sent.
pub(crate) fn connect(server: &Server, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(25))).unwrap();
    stream.write_all(sent.as_bytes()).unwrap();
    stream
}

/// A call whose body of two bytes the server is waiting for.
pub(crate) fn begin_call(server: &Server, token: &str) -> TcpStream {
    let head = format!(
        "POST {NPS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\
         Expect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    );
    let (mut stream, mut go_on) = (connect(server, &head), [0; 25]);
    stream.read_exact(&mut go_on).unwrap();
    assert_eq!(&go_on, b"HTTP/1.1 100 Continue\r\n\r\n");
    stream
}

/// All that the server sends until it closes the connection.
pub(crate) fn rest_of(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn each_refusal_names_its_limit() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve");
    let client = server.client(&site.token("results,manage,create"));
    let nested = |levels| (1..levels).fold(json!({}), |inner, _| json!({ "filter": inner }));
    let condition = |labels| json!({ "question": "lunch", "any_of": vec!["Soup"; labels] });
    let options: Vec<_> = (0..5_001).map(|option| option.to_string()).collect();
    let draft = json!({ "questions": [{ "code": "a", "kind": "single", "options": options }] });
    let cases: [(&str, Value, &str); 5] = [
        (NPS, nested(127), "Expected a JSON array"),
        (NPS, nested(128), "127 levels"),
        (NPS, json!({ "filter": vec![condition(1); 1_000] }), "100"),
        (NPS, json!({ "filter": [condition(5_001)] }), "5000"),
        ("/api/v1/surveys", json!({ "definition": draft }), "5000"),
    ];
    for (path, body, limit) in cases {
        let problem = client.post(path, &body).body;
        let detail = problem["detail"].as_str().unwrap_or_default().replace(',', "");
        assert!(detail.contains(limit), "{limit}: {problem}");
    }
    assert!(client.post_mcp(&nested(128)).body.to_string().contains("127 levels"));
}

#[test]
fn a_long_form_is_read_up_to_its_limit_of_fields() {
    let site = Site::new();
    let server = Server::start(&site, "serve");
    let client = server.stranger().with("Content-Type", "application/x-www-form-urlencoded");
    let send = |fields| client.with("Cookie", "peil_response=1").send("POST", "/s/absent", fields);
    let (most, more) = (["a"; 50_000].join("&"), ["a"; 50_001].join("&"));
    assert_eq!([send(&most).status, send(&more).status], [404, 413]);
}

#[test]
fn a_client_that_stalls_is_closed() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve --client-timeout 1");
    let in_body = begin_call(&server, &site.token("results"));
    let (silent, in_head) = (connect(&server, ""), connect(&server, "GET /healthz HTTP/1.1\r\nHo"));
    let refusal = rest_of(in_body);
    assert!(refusal.starts_with("HTTP/1.1 408") && refusal.contains("1 s behind"), "{refusal}");
    assert_eq!([silent, in_head].map(rest_of), ["", ""]);
}

#[test]
fn at_the_limit_of_connections_slow_clients_make_way() {
    let site = Site::with_poll();
    let token = site.token("results");
    let server = Server::start(&site, "serve --connection-limit 2 --client-timeout 600");
    let slow = [begin_call(&server, &token), connect(&server, "GET /healthz HT")];
    thread::sleep(Duration::from_millis(1_500));
    let newcomers = [connect(&server, ""), connect(&server, ""), connect(&server, "")];
    assert_eq!(slow.map(rest_of), ["", ""]);
    drop(newcomers);
}

#[test]
fn past_the_limit_of_connections_the_refusal_names_it() {
    let site = Site::new();
    let server = Server::start(&site, "serve --connection-limit 1 --client-timeout 2");
    let replies = [(); 4].map(|()| connect(&server, "")).map(rest_of);
    let is_refusal =
        |reply: &String| reply.starts_with("HTTP/1.1 503") && reply.contains("of 1 connections");
    assert!(replies[0].is_empty() && replies.iter().any(is_refusal), "{replies:?}");
}
