//! The scope `detail`.

use serde_json::json;

use super::{MEMBER, Scene, has_detail, of_team, staff_site};
use crate::harness::{Browser, Key, Mcp, Provider};

#[test]
fn a_token_is_masked_until_it_is_given_detail() {
    let scene = Scene::new();
    let mut client = scene.client("");
    assert!(!has_detail(&mut client, "staff"));
    scene.site.run("token add-scope 1 detail");
    scene.site.run("token add-scope 1 detail");
    assert!(has_detail(&mut client, "staff"));
    assert_eq!(scene.site.run("token list").matches("detail").count(), 1);

    assert!(has_detail(&mut scene.client("--scope detail"), "staff"));
    let all_others = "--scope results,verbatims,create,send,collect,manage";
    assert!(!has_detail(&mut scene.client(all_others), "staff"));
    assert!(scene.site.fail("token add-scope 99 detail").contains("no token 99"));

    let levels: Vec<_> = scene
        .site
        .trail()
        .into_iter()
        .filter(|line| line["channel"] == "mcp")
        .map(|mut line| line["level"].take())
        .collect();
    assert_eq!(levels, ["masked", "detail", "detail", "masked"]);
}

#[test]
fn rest_resources_and_the_command_line_read_the_callers_level() {
    let scene = Scene::new();
    let call = json!({ "question": "trust", "filter": of_team("Facilities") });
    for (options, is_masked) in [("", true), ("--scope detail", false)] {
        let mut client = scene.client(options);
        let path = "/api/v1/surveys/staff/analyses/get_distribution";
        let reply = client.send("POST", path, &call.to_string());
        assert_eq!(reply.text().contains("needs_detail"), is_masked, "{}", reply.text());
        let uri = json!({ "uri": "peil://surveys/staff/questionnaire" });
        let resource = client.request("resources/read", uri).to_string();
        assert_eq!(resource.contains("Facilities or Legal"), is_masked, "{resource}");
    }
    let call = json!({ "survey": "staff", "question": "trust", "filter": of_team("Facilities") });
    scene.site.run(&format!("call get_distribution {call}"));
}

#[test]
fn detail_holds_only_where_the_users_role_has_it() {
    let scene = Scene::new();
    let mut client = scene.client(&format!("--scope detail --user {MEMBER}"));
    assert!(!has_detail(&mut client, "staff"));
    scene.set_role("analyst --workspace default");
    // The second round finds both surveys in memory.
    for _ in 0..2 {
        assert!(has_detail(&mut client, "staff") && !has_detail(&mut client, "earlier"));
    }

    let waves =
        json!({ "survey": "staff", "earlier_survey": "earlier", "filter": of_team("Facilities") });
    let refusal = client.call("compare_waves", waves.clone()).unwrap_err();
    assert!(refusal.contains("Facilities or Legal"), "{refusal}");
    scene.set_role("analyst");
    client.call("compare_waves", waves).unwrap();
}

#[test]
fn an_oauth_grant_needs_both_the_scope_and_the_role() {
    let (site, provider) = (staff_site(), Provider::start());
    site.run(&format!("user add {MEMBER} --role analyst"));
    provider.link(&site, "default", MEMBER);
    let server = provider.serve(&site, "--rate-limit 0");
    let [mut plain, mut trusted] = ["results", "results detail"]
        .map(|scopes| server.client(&Key(1).sign(&provider.claims(&server, MEMBER, scopes))));
    assert!(!has_detail(&mut plain, "staff") && has_detail(&mut trusted, "staff"));
    site.run(&format!("user role {MEMBER} viewer"));
    assert!(!has_detail(&mut trusted, "staff"));
}

#[test]
fn a_segment_is_judged_at_the_level_of_whoever_proposes_or_uses_it() {
    let scene = Scene::new();
    let segment = json!({ "survey": "staff", "name": "Few", "filter": of_team("Facilities") });
    let mut masked = scene.client("--scope results,create");
    assert!(masked.call("create_segment", segment.clone()).unwrap_err().contains("detail"));

    let mut trusted = scene.client("--scope results,detail,create");
    scene.site.run("approvals allow create_segment");
    assert_eq!(trusted.call("create_segment", segment).unwrap()["status"], "approved");
    let call = json!({ "survey": "staff", "segment": "Few" });
    assert_eq!(trusted.call("get_nps", call.clone()).unwrap()["base"]["n"], 7);
    assert!(masked.call("get_nps", call).unwrap_err().contains("detail"));
}

#[test]
fn the_pages_follow_the_role_and_offer_any_edge_of_a_number_with_detail() {
    let scene = Scene::new();
    let crosstab = "/surveys/staff/results/get_crosstab?asked=yes&question=trust&split_by=team";
    let is_pooled = |person: &Browser| person.get(crosstab).text().contains("Facilities or Legal");
    assert!(is_pooled(&scene.member) && !is_pooled(&scene.owner));

    // Ages are 20 to 72, one person each.
    let range = "/surveys/staff/results/get_nps?asked=yes&filter.0.question=age&filter.0.was=age\
        &filter.0.test=is+in+the+range&filter.0.min=23&filter.0.max=39";
    let page = scene.owner.get(range).text();
    assert!(page.contains("17 people") && !page.contains("notice warning"), "{page}");
    assert!(scene.member.get(range).text().contains("notice warning"));
}

#[test]
fn the_tokens_page_asks_whom_a_token_is_for_and_adds_detail_later() {
    let scene = Scene::new();
    let make = |holder| {
        let page =
            scene.owner.submit("/tokens", &[("scope", "results"), ("holder", holder)]).text();
        let secret = &page[page.find("peil_").unwrap()..];
        scene.server.client(secret.split('<').next().unwrap())
    };
    let (mut own, mut other) = (make("own"), make("other"));
    assert!(has_detail(&mut own, "staff") && !has_detail(&mut other, "staff"));
    let page = scene.owner.get("/tokens").text();
    assert!(page.contains("/tokens/2/detail") && !page.contains("/tokens/1/detail"));

    assert_eq!(scene.member.submit("/tokens/2/detail", &[]).status, 404);
    assert!(!has_detail(&mut other, "staff"));
    scene.owner.submit("/tokens/2/detail", &[]);
    assert!(has_detail(&mut other, "staff"));
}
