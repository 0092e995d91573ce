//! An owner's weights, on the command line and over REST.

use serde_json::{Value, json};

use crate::harness::{DEFINITION, Mcp, Server, Site, poll};

const WEIGHT: &str = "/api/v1/surveys/poll/weight";

/// Promoters have soup and detractors rice, so the NPS becomes the difference of the two shares.
fn targets(soup: u8, rice: u8) -> Value {
    let shares = json!([{ "label": "Soup", "pct": soup }, { "label": "Rice", "pct": rice }]);
    json!({ "targets": [{ "question": "lunch", "shares": shares }] })
}

fn nps(site: &Site) -> Value {
    let answer = site.run(r#"call get_nps {"survey":"poll"} --json"#);
    serde_json::from_str::<Value>(&answer).unwrap()["nps"].take()
}

#[test]
fn a_stored_weight_holds_until_it_is_removed() {
    let site = Site::with_poll();
    site.write("targets.json", &targets(60, 40).to_string());
    let unweighted = nps(&site);
    assert!(site.run("weight poll targets.json --dry-run").contains("nothing was stored"));
    assert!(site.fail("weight poll targets.json --max-weight 1.01").contains("Widen the limits"));
    assert!(site.fail("weight Poll targets.json").contains("\"poll\""));
    assert_eq!(nps(&site), unweighted);

    site.run("weight poll targets.json");
    assert_eq!(nps(&site), 20.0);
    site.write("newer.csv", &(poll(15, 5) + "r99,Rice,3\n"));
    assert!(site.fail("import newer.csv --id poll").contains("Remove its weight"));
    site.run("weight poll --remove");
    assert_eq!(nps(&site), unweighted);
    site.run("import newer.csv --id poll");
}

#[test]
fn a_weight_from_the_file_is_not_overwritten() {
    let site = Site::new();
    site.write("poll.csv", &poll(15, 5).replace('\n', ",2\n").replacen(",2\n", ",w\n", 1));
    site.write("poll.json", &DEFINITION.replacen('{', r#"{ "weight": "w","#, 1));
    site.write("targets.json", &targets(60, 40).to_string());
    site.run("import poll.csv --definition poll.json");
    assert!(site.fail("weight poll targets.json").contains("column \"w\""));
    site.run("weight poll --remove");
    site.run("weight poll targets.json");
    assert_eq!(nps(&site), 20.0);
}

#[test]
fn only_a_manager_weights_over_rest() {
    let site = Site::with_poll();
    let server = Server::start(&site, "serve");
    let (mut reader, owner) =
        (server.client(&site.token("results")), server.client(&site.token("manage")));
    let (unweighted, body) = (reader.nps("poll"), targets(60, 40).to_string());
    assert_eq!(reader.send("PUT", WEIGHT, &body).status, 403);
    let refusal = owner.send("PUT", WEIGHT, &targets(60, 20).to_string());
    assert_eq!((refusal.status, &refusal.body["field"]), (400, &json!("targets[0].shares")));
    assert_eq!(reader.nps("poll"), unweighted);

    let report = owner.send("PUT", WEIGHT, &body).body;
    assert_eq!([&report["min_weight"], &report["max_weight"]], [0.8, 1.6]);
    assert_eq!(reader.nps("poll"), Ok(20.0));
    assert_eq!(reader.send("DELETE", WEIGHT, "").status, 403);
    assert_eq!(owner.send("DELETE", WEIGHT, "").status, 200);
    assert_eq!(reader.nps("poll"), unweighted);
}
