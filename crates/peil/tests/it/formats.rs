//! Databases that earlier versions wrote with `cargo xtask format`, and what they answered then.

use std::{fs, path::Path};

use serde_json::Value;

use crate::harness::{Server, Site};

#[test]
fn every_stored_format_gives_the_answers_that_it_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let databases: Vec<_> = files.filter(|path| path.extension().unwrap() == "db").collect();
    assert!(!databases.is_empty());
    databases.iter().for_each(|database| check(database));
}

fn check(database: &Path) {
    let site = Site::new();
    fs::copy(database, site.path("earlier.db")).unwrap();
    // Copying reads every column of every table, so a change without a migration shows here.
    site.run(&format!("copy sqlite://earlier.db {}", site.database.url()));
    let server = Server::start(&site, "serve");
    let client = server.client(&site.token("results,manage"));
    for line in fs::read_to_string(database.with_extension("jsonl")).unwrap().lines() {
        let call: Value = serde_json::from_str(line).unwrap();
        let [method, path, body] =
            ["method", "path", "body"].map(|key| call[key].as_str().unwrap());
        let reply = client.send(method, &format!("/api/v1/surveys/{path}"), body);
        match call["answer"].as_object() {
            Some(figures) => figures.iter().for_each(|(pointer, figure)| {
                assert_eq!(reply.body.pointer(pointer), Some(figure), "{path} {body} {pointer}");
            }),
            None => assert_eq!(call["answer"], str::from_utf8(&reply.bytes).unwrap(), "{path}"),
        }
    }
}
