//! A question for staff only must not give away what the few managers think of other things.

use analytics_core::ErrorCode;
use serde_json::{Value, json};

use crate::{fixture::Survey, staff::each};

/// Twenty staff in each of three teams, with a mean `trust` of 3, and then `managers`.
fn with_managers(managers: &str) -> Survey {
    let scale = |code| json!({ "code": code, "kind": "scale", "min": 1, "max": 5 });
    let mut boss = scale("boss");
    boss["show_if"] = json!([{ "question": "role", "any_of": ["Staff"] }]);
    let questions = json!([
        { "code": "team", "kind": "single", "options": ["Sales", "Support", "Finance"] },
        { "code": "role", "kind": "single", "options": ["Manager", "Staff"] },
        scale("trust"),
        boss,
    ]);
    let staff = ["Sales", "Support", "Finance"].map(|team| {
        ["1, 2", "1, 3", "5, 3", "5, 5"].map(|answers| format!("5 * {team}, Staff, {answers}\n"))
    });
    let staff = staff.concat().concat();
    Survey::new(questions, &format!("team, role, trust, boss\n{staff}{managers}"))
}

fn distrustful() -> Value {
    json!({ "question": "trust", "max": 2 })
}

#[test]
fn the_only_manager_is_not_left_over_by_any_crossing() {
    let survey = with_managers("Finance, Manager, 1");
    for (tool, call) in [
        ("get_distribution", json!({ "question": "boss", "filter": [distrustful()] })),
        (
            "get_distribution",
            json!({ "question": "trust", "filter": [{ "question": "boss", "max": 2 }] }),
        ),
        ("get_index", json!({ "questions": ["trust", "boss"] })),
    ] {
        assert_eq!(survey.refusal(tool, call).code(), ErrorCode::GroupTooSmall);
    }
    let by_trust = survey.json("get_crosstab", json!({ "question": "boss", "split_by": "trust" }));
    assert_eq!(by_trust["groups"], json!([]));
    let funnel = survey.json("get_funnel", json!({ "filter": [distrustful()] }));
    assert_eq!(funnel["steps"][3]["reached"], Value::Null);
    let ranked = survey.json("rank_items", json!({ "questions": ["trust", "boss"] }));
    assert_eq!(ranked["items"][0]["p_value"], Value::Null);
    // Everyone's mean, which get_distribution gives too, and not the staff's.
    let drivers = survey.json("key_drivers", json!({ "target": "boss" }));
    crate::fixture::assert_close(&drivers["drivers"][0]["mean"], 181.0 / 61.0);

    assert_eq!(
        survey.json("get_distribution", json!({ "question": "boss" }))["base"]["not_asked"],
        1
    );
}

#[test]
fn those_without_the_opinion_are_no_cover_for_the_only_manager_with_one() {
    for others in ["6 * Finance", "6 * Finance, Manager"] {
        let survey = with_managers(&format!("Finance, Manager, 1\n {others}"));
        let call = json!({ "question": "boss", "filter": [distrustful()] });
        assert_eq!(survey.refusal("get_distribution", call).code(), ErrorCode::GroupTooSmall);
    }
}

#[test]
fn a_team_with_one_manager_is_covered_by_another_team() {
    let survey =
        with_managers("Finance, Manager, 1\n 6 * Sales, Manager, 5\n 8 * Support, Manager, 1");
    let within = |teams: &[&str]| json!({ "question": "boss", "filter": [distrustful(), { "question": "team", "any_of": teams }] });
    for teams in [&["Finance"][..], &["Sales"], &["Finance", "Support"]] {
        assert_eq!(
            survey.refusal("get_distribution", within(teams)).code(),
            ErrorCode::GroupTooSmall
        );
    }
    assert_eq!(survey.json("get_distribution", within(&["Support"]))["base"]["not_asked"], 8);
    assert_eq!(
        survey.json("get_distribution", within(&["Finance", "Sales"]))["base"]["not_asked"],
        1
    );

    let by_team = json!({ "question": "boss", "split_by": "team", "filter": [distrustful()] });
    assert_eq!(each(&survey.json("get_crosstab", by_team)["groups"], "label"), json!(["Support"]));
    let unfiltered = json!({ "question": "boss", "split_by": "team" });
    assert_eq!(each(&survey.json("get_crosstab", unfiltered)["groups"], "n"), json!([20, 20, 20]));
}
