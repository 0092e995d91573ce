use expect_test::expect;
use serde_json::{Value, json};

use crate::fixture::Survey;

fn questions() -> Value {
    json!([
        { "code": "plan", "kind": "single", "options": ["Free", "Pro", "Team"] },
        { "code": "ease", "kind": "scale", "min": 1, "max": 5 },
        { "code": "speed", "kind": "scale", "min": 0, "max": 10 },
        { "code": "nps", "kind": "nps" },
    ])
}

#[test]
fn it_gives_participation_scores_and_each_finding_once() {
    let survey = Survey::new(
        questions(),
        "plan, ease, speed, nps, _weight, _completed
         10 * Free, 3, 4, 2, 2, true
         10 * Free, 5, 6, 8, 1, true
         10 * Pro, 3, 4, 9, 2, true
         10 * Pro, 5, 6, 7, 1, true
         10 * Team, 3, 4, 10, 2, true
         10 * Team, 5, 6, 9, 1, true
         6 * Free, , , , 1, false",
    );
    let overview = survey.json("get_overview", json!({}));
    // Promoters weigh 50 and detractors 20, of 90.
    assert_eq!(overview["scores"][0]["value"], 33.3);
    assert_eq!(overview["findings"].as_array().unwrap().len(), 1);
    expect![[r#"
        66 people started and 60 completed; the NPS is 33.3. Of 9 comparisons between groups, 2 survived correction. The largest: the NPS is -66.7 for Free (plan) against 83.3 for the rest.

        Started  Completed  Screened out  Most left at
        66       60         0             ease

        Score              People  Value  95% interval
        the NPS            60      33.3   10.4 to 52.7
        the mean of ease   60      3.67   3.44 to 3.9
        the mean of speed  60      4.67   4.44 to 4.9

        Question  Group        People  Value  The rest  Difference  95% interval      Adjusted p
        nps       Free (plan)  20      -66.7  83.3      -150.0      -198.3 to -101.7  3.03e-6

        base: n = 66
        note: Scanned: nps, ease and speed by plan.
        next: Scan the first score across more groups: find_standout_groups {"question":"nps"}
    "#]].assert_eq(&survey.text("get_overview", json!({})));
}

#[test]
fn a_survey_without_ratings_is_summed_up_by_its_commonest_answers() {
    let survey = Survey::new(json!([questions()[0]]), "plan\n 5 * Free\n 15 * Pro");
    let score = &survey.json("get_overview", json!({}))["scores"][0];
    assert_eq!(json!([score["answer"], score["value"]]), json!(["Pro", 75.0]));
}

#[test]
fn a_young_survey_has_participation_only() {
    for (rows, started) in [("nps", 0), ("nps\n 4 * 9", 4)] {
        let overview = Survey::new(questions(), rows).json("get_overview", json!({}));
        assert_eq!(json!([overview["started"], overview["scores"]]), json!([started, []]));
    }
}

#[test]
fn a_long_survey_is_scanned_in_part_and_says_so() {
    let scale =
        |number| json!({ "code": format!("s{number}"), "kind": "scale", "min": 1, "max": 5 });
    let survey = Survey::new((0..700).map(scale).collect(), "s0\n 5 * 3");
    expect![[r#"["Only 600 of 700 questions were scanned, up to s599. Any other question has its own distribution."]"#]].assert_eq(&survey.json("get_overview", json!({}))["notes"].to_string());
}

#[test]
fn of_two_equal_losses_it_names_the_first_as_the_funnel_does() {
    let rows = "team, role, _completed, _last_seen\n 3 * , , no, team\n 3 * North, , no, role";
    let overview = crate::staff::staff_with(rows).json("get_overview", json!({}));
    assert_eq!(overview["most_left_at"], "team");
}
