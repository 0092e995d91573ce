//! Holds the crates to the layers of `docs/architecture.md`.

#![cfg(test)]

use std::{collections::BTreeSet, process::Command};

use serde_json::Value;

/// Each crate, with the crates of the workspace that it may depend on.
const EDGES: &[(&str, &[&str])] = &[
    ("domain", &[]),
    ("stats", &[]),
    ("migrations", &[]),
    ("oauth", &[]),
    ("test-database", &[]),
    ("analytics-core", &["domain", "stats"]),
    ("render", &["analytics-core"]),
    ("import", &["domain"]),
    ("synthetic", &["domain"]),
    ("store", &["domain", "migrations"]),
    ("service", &["analytics-core", "domain", "import", "oauth", "render", "store"]),
    ("mcp-adapter", &["render", "service"]),
    ("rest-api", &["service"]),
    ("web", &["domain", "render", "service"]),
    ("peil", &["mcp-adapter", "rest-api", "service", "synthetic", "web"]),
    ("bench", &["analytics-core", "domain", "import", "synthetic"]),
    ("xtask", &[]),
];

/// Libraries that stand for a whole concern, with the only crates that may know it.
const CONFINED: &[(&str, &[&str])] = &[
    ("sea-orm", &["store", "test-database"]),
    ("sea-orm-migration", &["migrations"]),
    ("lettre", &["service"]),
    ("rmcp", &["mcp-adapter"]),
    ("axum", &["mcp-adapter", "rest-api", "web", "peil"]),
    ("jsonwebtoken", &["oauth"]),
    (
        "tokio",
        &["oauth", "store", "service", "mcp-adapter", "rest-api", "web", "peil", "test-database"],
    ),
];

/// Each crate of the workspace, with what it depends on outside its tests.
fn crates() -> Vec<(String, BTreeSet<String>)> {
    let metadata = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let printed = Command::new(env!("CARGO")).args(metadata).output().unwrap().stdout;
    let metadata: Value = serde_json::from_slice(&printed).unwrap();
    let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
    let describe = |package: &Value| {
        let all = package["dependencies"].as_array().unwrap().iter();
        (name(package), all.filter(|dependency| dependency["kind"] != "dev").map(name).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn crates_depend_only_on_the_layers_below_them() {
    let crates = crates();
    assert_eq!(crates.len(), EDGES.len(), "a crate was added or removed; give it its edges");
    for (name, dependencies) in &crates {
        let (_, allowed) = EDGES.iter().find(|(known, _)| known == name).expect(name);
        for (other, _) in EDGES.iter().filter(|(other, _)| dependencies.contains(*other)) {
            assert!(allowed.contains(other), "{name} must not depend on {other}");
        }
    }
}

#[test]
fn sql_protocols_and_async_stay_in_their_own_crates() {
    for (name, dependencies) in crates() {
        for (library, users) in
            CONFINED.iter().filter(|(library, _)| dependencies.contains(*library))
        {
            assert!(users.contains(&name.as_str()), "{name} must not know {library}");
        }
    }
}
