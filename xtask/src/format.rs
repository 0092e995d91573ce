//! Writes a small database with this version, and what it answers, for later versions to open.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{
    process::{build_peil, root},
    site::{Client, Site},
};

const FOLDER: &str = "crates/peil/tests/formats";
const ROWS: usize = 40;

pub(crate) fn write(name: &str) -> Result<()> {
    let site = Site::new(&build_peil("dev")?, None)?;
    let server = site.start("serve")?;
    let client = server.client(&site.token("default")?);
    fill(&client)?;
    let calls = questions().map(|(method, path, body)| {
        let reply = client.send(method, &format!("/api/v1/surveys/{path}"), &body)?;
        ensure!(reply.status == 200, "{path}: {}", reply.text);
        let answer = reply.ok().map_or(Value::String(reply.text), |json| figures_of(&json));
        Ok(json!({ "method": method, "path": path, "body": body, "answer": answer }).to_string())
    });
    let calls = calls.collect::<Result<Vec<_>>>()?.join("\n") + "\n";
    site.run("backup backup.db")?;
    let folder = root().join(FOLDER);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{name}.db")), fs::read(site.path("backup.db"))?)?;
    Ok(fs::write(folder.join(format!("{name}.jsonl")), calls)?)
}

/// The same responses in each form that they are stored in: chunks, a tail, and a masked table.
fn fill(client: &Client) -> Result<()> {
    for (survey, anonymous) in [("closed", false), ("open", false), ("sealed", true)] {
        client.post("", &json!({ "id": survey, "definition": definition() }))?.ok()?;
        client.post(&format!("/{survey}/publish"), &json!({ "anonymous": anonymous }))?.ok()?;
        let responses: Value = (0..ROWS).map(response).collect();
        client.post(&format!("/{survey}/batches"), &json!({ "responses": responses }))?.ok()?;
        if survey != "open" {
            client.post(&format!("/{survey}/close"), &json!({}))?.ok()?;
        }
    }
    Ok(())
}

fn definition() -> Value {
    json!({ "title": "Canteen", "questions": [
        { "code": "lunch", "kind": "single", "options": ["Soup", "Rice"] },
        { "code": "sides", "kind": "multi", "options": ["Bread", "Salad"] },
        { "code": "taste", "kind": "scale", "min": 1, "max": 3 },
        { "code": "order", "kind": "ranking", "options": ["Taste", "Price"] },
        { "code": "spent", "kind": "number" },
        { "code": "day", "kind": "date" },
        { "code": "nps", "kind": "nps" },
        { "code": "why", "kind": "text", "show_if": [{ "question": "nps", "max": 6 }] } ] })
}

fn response(row: usize) -> Value {
    let (lunch, nps) = (["Soup", "Rice"][row % 2], [10, 3, 8, 9][row / 2 % 4]);
    let (sides, order) = (&["Bread", "Salad"][..=row % 2], ["Price", "Taste"]);
    let answers = json!({
        "lunch": lunch, "sides": sides, "taste": 1 + row % 3, "order": order, "nps": nps,
        "spent": row as f64 / 4.0, "day": format!("2026-03-{:02}", 1 + row % 28),
        "why": (nps < 7).then_some("The café is cold"),
    });
    json!({ "key": row.to_string(), "answers": answers })
}

fn questions() -> impl Iterator<Item = (&'static str, String, String)> {
    let analyses = ["closed", "open", "sealed"].into_iter().flat_map(|survey| {
        [
            ("get_nps", json!({ "split_by": "lunch" })),
            ("get_distribution", json!({ "question": "sides" })),
            ("get_distribution", json!({ "question": "taste" })),
            ("get_funnel", json!({})),
        ]
        .map(|(tool, body)| ("POST", format!("{survey}/analyses/{tool}"), body.to_string()))
    });
    let exports = ["closed", "open"].map(|id| ("GET", format!("{id}/export"), String::new()));
    analyses.chain(exports)
}

/// Each number by its JSON pointer, so that a later version may reword and add.
fn figures_of(answer: &Value) -> Value {
    let (mut figures, mut open) = (serde_json::Map::new(), vec![(String::new(), answer)]);
    while let Some((pointer, value)) = open.pop() {
        match value {
            Value::Number(_) => drop(figures.insert(pointer, value.clone())),
            Value::Array(items) => {
                open.extend(
                    items.iter().enumerate().map(|(at, item)| (format!("{pointer}/{at}"), item)),
                );
            }
            Value::Object(fields) => {
                open.extend(fields.iter().map(|(key, field)| (format!("{pointer}/{key}"), field)));
            }
            _ => {}
        }
    }
    figures.into()
}
