//! The small-group rules, case by case.

use expect_test::expect;
use serde_json::{Value, json};

use crate::{
    company::{self, person},
    fixture::Survey,
};

fn single(code: &str, options: &[&str]) -> Value {
    json!({ "code": code, "kind": "single", "options": options })
}

fn any_of(question: &str, labels: &[&str]) -> Value {
    json!({ "question": question, "any_of": labels })
}

fn hidden_groups(survey: &Survey, split_by: &str) -> Value {
    survey.json("get_nps", json!({ "split_by": split_by }))["hidden_groups"].clone()
}

fn staff() -> Survey {
    let planted = [("Finance", "Manager"), ("Legal", "Staff"), ("Legal", "Staff")];
    let planted = planted.map(|(team, role)| person(team, role, 0, [1, 1, 1, 1]));
    company::survey(&(company::large_groups() + &planted.concat()))
}

#[test]
fn a_small_group_and_what_it_would_follow_from_get_one_refusal() {
    let survey = staff();
    let ask =
        |filter| survey.text("get_distribution", json!({ "question": "trust", "filter": filter }));
    let small = ask(json!([any_of("team", &["Legal"])]));
    expect![[r#"
        GroupTooSmall: filter: These conditions select fewer than 5 people, possibly none, or would let so small a group be worked out by subtraction. Drop a condition, add options to it, or use split_by, which shows every group that is safe to show.
        try: {"question":"trust"}
    "#]].assert_eq(&small);
    for filter in [
        json!([any_of("team", &["Facilities"])]),
        json!([any_of("team", &["Legal", "Sales"])]),
        json!([{ "question": "team", "none_of": ["Legal"] }]),
        json!([any_of("team", &["Finance"]), any_of("role", &["Staff"])]),
        json!([any_of("team", &["Legal"]), any_of("role", &["Manager"])]),
    ] {
        assert_eq!(ask(filter), small);
    }
}

#[test]
fn large_groups_and_whole_clumps_stay_exact() {
    let survey = staff();
    for (filter, people) in [
        (json!([any_of("team", &["Finance"])]), 37),
        (json!([any_of("team", &["Facilities", "Legal"])]), 26),
        (json!([any_of("team", &["Sales"]), any_of("role", &["Manager"])]), 24),
    ] {
        assert_eq!(survey.json("get_nps", json!({ "filter": filter }))["base"]["n"], people);
    }
    assert_eq!(
        survey.json("get_distribution", json!({ "question": "team" }))["options"][4]["count"],
        2
    );
}

#[test]
fn a_question_for_managers_is_judged_among_managers() {
    let survey = staff();
    let ask = |teams| json!({ "question": "lead", "filter": [any_of("team", teams)] });
    assert_eq!(survey.json("get_distribution", ask(&["Sales"]))["base"]["n"], 24);
    survey.refusal("get_distribution", ask(&["Sales", "Finance"]));
    survey.refusal("get_distribution", ask(&["Facilities", "Legal"]));
}

#[test]
fn a_few_screen_outs_or_a_branch_on_an_opinion_hide_nothing() {
    let survey = Survey::new(
        json!([
            { "code": "user", "kind": "single", "options": ["Yes", "No"],
              "jumps": [{ "if": [any_of("user", &["No"])], "to": "screen_out" }] },
            single("site", &["North", "South"]),
            { "code": "nps", "kind": "nps" },
            { "code": "fixed", "kind": "scale", "min": 1, "max": 5, "show_if": [{ "question": "nps", "max": 6 }] },
        ]),
        "user, site, nps, fixed
         6 * No
         6 * Yes, North, 3, 2
         6 * Yes, North, 9
         2 * Yes, South, 3, 2
         9 * Yes, South, 9",
    );
    assert_eq!(hidden_groups(&survey, "site"), Value::Null);
    let north = json!({ "question": "fixed", "filter": [any_of("site", &["North"])] });
    assert_eq!(survey.json("get_distribution", north)["base"]["n"], 6);
}

#[test]
fn a_small_team_is_covered_within_its_own_department() {
    let survey = Survey::new(
        json!([
            single("department", &["Corporate", "Field"]),
            single("team", &["Legal", "Finance", "People", "Sales", "Service"]),
            { "code": "nps", "kind": "nps" },
        ]),
        "department, team, nps
         2 * Corporate, Legal, 0
         20 * Corporate, Finance, 9
         25 * Corporate, People, 8
         30 * Field, Sales, 7
         6 * Field, Service, 10",
    );
    assert_eq!(hidden_groups(&survey, "team"), json!(["Legal", "Finance"]));
    assert_eq!(hidden_groups(&survey, "department"), Value::Null);
}

#[test]
fn a_quiet_day_is_covered_within_its_own_week_and_month() {
    let survey = Survey::new(
        json!([{ "code": "nps", "kind": "nps" }]),
        "_submitted_at, nps
         6 * 2026-03-03, 9
         7 * 2026-03-04, 9
         1 * 2026-04-07, 0
         20 * 2026-04-08, 7
         9 * 2026-04-21, 7",
    );
    assert_eq!(hidden_groups(&survey, "_day"), json!(["2026-04-07", "2026-04-08"]));
    assert_eq!(hidden_groups(&survey, "_month"), Value::Null);
}

#[test]
fn mean_ranks_do_not_give_hidden_first_choices_away() {
    let survey = Survey::new(
        json!([{ "code": "order", "kind": "ranking", "options": ["Pay", "Time"] }, { "code": "nps", "kind": "nps" }]),
        "order, nps\n 20 * Pay;Time, 3\n 9 * Pay;Time, 9\n Time;Pay, 3",
    );
    let unhappy = json!({ "question": "order", "filter": [{ "question": "nps", "max": 6 }] });
    expect![[r#"
        21 people answered order, but its options are hidden to protect small groups.

        Answer  People  %       95% interval
        Pay     hidden  hidden
        Time    hidden  hidden

        base: n = 21
        note: A null figure is hidden, not zero: it would show a group under 5 people, or let one follow by subtraction.
    "#]].assert_eq(&survey.text("get_distribution", unhappy));
}

#[test]
fn an_outlier_gets_no_band_of_its_own() {
    let rows = "pay\n 1 * 5\n 40 * 30\n 40 * 50\n 1 * 9000";
    let survey = Survey::new(json!([{ "code": "pay", "kind": "number" }]), rows);
    let described = survey.json("describe_survey", json!({}));
    assert_eq!(described["questions"][0]["bands"], json!(["under 50", "50 or more"]));
}

#[test]
fn a_fifth_background_question_is_refused() {
    let filter = [("team", "Sales"), ("role", "Staff"), ("perks", "Gym"), ("first", "Pay")];
    let filter = filter.map(|(question, label)| any_of(question, &[label]));
    expect![[r#"
        GroupTooSmall: filter: To protect respondents, a call can filter, split and count by at most 4 background questions, where each option of a multi-select is one. Drop a condition.
        try: {"split_by":"age"}
    "#]]
        .assert_eq(&staff().text("get_nps", json!({ "filter": filter, "split_by": "age" })));
}

fn teams() -> Survey {
    let questions = json!([
        { "code": "team", "kind": "single", "options": ["Sales", "Support", "Design", "Legal"] },
        { "code": "stay", "kind": "single", "options": ["Yes", "No"] },
        { "code": "mood", "kind": "scale", "min": 1, "max": 5 },
    ]);
    let rows = "team, stay, mood
        30 * Sales, Yes, 5
        30 * Sales, No, 4
        20 * Support, Yes, 3
        20 * Support, No, 2
        10 * Design, Yes, 2
        10 * Design, No, 2
        2 * Legal, Yes, 2
        1 * Legal, Yes, 1";
    Survey::new(questions, rows)
}

#[test]
fn a_zero_does_not_say_where_a_small_group_is_not() {
    let leaving = json!([{ "question": "stay", "any_of": ["No"] }]);
    let found = teams().json("get_distribution", json!({ "question": "team", "filter": leaving }));
    assert_eq!(found["options"][3]["count"], json!(null));
    let share = json!({ "question": "team", "any_of": ["Legal"], "target": 50, "filter": leaving });
    let refusal = teams().refusal("test_against_target", share);
    assert_eq!(refusal.code(), analytics_core::ErrorCode::GroupTooSmall);
    let by_team = json!({ "question": "mood", "split_by": "team", "filter": leaving });
    let hidden = teams().json("get_crosstab", by_team)["hidden_groups"].take();
    assert!(hidden.as_array().unwrap().contains(&json!("Legal")), "{hidden}");
}

#[test]
fn a_filter_on_an_opinion_may_not_leave_one_person_over() {
    let from = |min| json!({ "question": "stay", "filter": [{ "question": "mood", "min": min }] });
    let refusal = teams().refusal("get_distribution", from(2));
    assert_eq!(refusal.code(), analytics_core::ErrorCode::GroupTooSmall);
    assert_eq!(teams().json("get_distribution", from(3))["base"]["n"], 80);
}
