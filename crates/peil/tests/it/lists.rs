//! `peil stdio --list` on a hand-kept table.

use serde_json::{Value, json};

use crate::harness::{Mcp, Site, Stdio};

const CELLAR: &str = "Name;Style;Région\n\
    Côte Brune;Red;Rhône\nHill\u{202e} Top;red ;\nWeißer Sand;White;Pfalz\nRed Roof;;Rhône\n";

fn serve(table: &str) -> (Stdio, Site) {
    let site = Site::new();
    site.write("list.csv", table);
    (Stdio::start(&site, "--list list.csv"), site)
}

fn names(page: &Value) -> Vec<&str> {
    page["items"].as_array().unwrap().iter().map(|item| item["Name"].as_str().unwrap()).collect()
}

#[test]
fn a_list_has_three_tools_and_nothing_else() {
    let (mut client, _site) = serve(CELLAR);
    assert_eq!(client.tool_names(), ["list_items", "search_items", "count_items"]);
    assert_eq!(
        client.request("tools/call", json!({ "name": "list_surveys" }))["error"]["code"],
        -32602
    );
    let page = client.call("list_items", json!({})).unwrap();
    assert_eq!(page["items"][1], json!({ "Name": "Hill Top", "Style": "red" }));
    assert!(page["notice"].as_str().unwrap().contains("untrusted"));
}

#[test]
fn search_forgives_case_and_accents_and_says_when_there_is_nothing() {
    let (mut client, _site) = serve(CELLAR);
    let mut search = |arguments| client.call("search_items", arguments).unwrap();
    assert_eq!(names(&search(json!({ "text": "rhone COTE" }))), ["Côte Brune"]);
    assert_eq!(names(&search(json!({ "text": "weisser" }))), ["Weißer Sand"]);
    assert_eq!(names(&search(json!({ "text": "red", "column": "name" }))), ["Red Roof"]);
    assert_eq!(
        search(json!({ "text": "sake" }))["summary"],
        "Nothing matches \"sake\" among the list's 4 items."
    );
}

#[test]
fn counts_join_spellings_and_follow_the_file() {
    let (mut client, site) = serve(CELLAR);
    let styles = client.call("count_items", json!({ "column": "style" })).unwrap();
    assert_eq!(
        styles["counts"],
        json!([{ "label": "Red", "count": 2 }, { "label": "White", "count": 1 }])
    );
    assert_eq!(styles["empty"], 1);
    let refusal = client.call("count_items", json!({ "column": "styl" })).unwrap_err();
    assert!(refusal.ends_with(r#"count_items {"column":"Style"}"#), "{refusal}");

    site.write("list.csv", &format!("{CELLAR}Old Vine;Red;Rhône\n"));
    let regions = client.call("count_items", json!({ "column": "region", "text": "red" })).unwrap();
    assert_eq!(regions["counts"], json!([{ "label": "Rhône", "count": 3 }]));
}

#[test]
fn pages_stay_under_the_ceiling_and_hold_every_row_once() {
    let expected: Vec<_> = (0..120).map(|row| format!("Book {row}")).collect();
    let row = |(row, name)| format!("{name},{}\n", "語".repeat(row * 9));
    let (mut client, _site) = serve(
        &("Name,Notes\n".to_owned() + &expected.iter().enumerate().map(row).collect::<String>()),
    );
    let (mut seen, mut cursor) = (Vec::new(), json!(""));
    while !cursor.is_null() {
        let mut page = client.call("list_items", json!({ "cursor": cursor })).unwrap();
        assert!(page.to_string().len() <= 10_000);
        seen.extend(names(&page).into_iter().map(str::to_owned));
        cursor = page["next_cursor"].take();
    }
    assert_eq!(seen, expected);
}
