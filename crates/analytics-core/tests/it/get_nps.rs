use expect_test::expect;
use serde_json::json;

use crate::fixture::Survey;

fn customers() -> Survey {
    Survey::new(
        json!([
            { "code": "plan", "kind": "single", "options": ["Free", "Team", "Partner", "Pro"] },
            { "code": "nps", "kind": "nps", "options": [{ "label": "Unsure", "missing": true }] },
        ]),
        "plan, nps
         10 * Free, 3
         12 * Free, 9
         6 * Team, 7
         14 * Team, 10
         2 * Partner, 0
         6 * Pro, 9
         3 * Free, Unsure
         Team,",
    )
}

#[test]
fn the_score_is_of_those_who_answered() {
    expect![[r#"
        The NPS is 40.0 (95% interval 15.0 to 60.5) from 50 people: 64.0% promoters and 24.0% detractors. It is highest for Pro (100.0) and lowest for Free (9.1), not counting 1 withheld group; only a test can tell whether that is real.

        NPS   95% interval
        40.0  15.0 to 60.5

        Segment     People  %
        Promoters   32      64.0
        Passives    6       12.0
        Detractors  12      24.0

        Group  People  NPS    95% interval
        Free   22      9.1    -29.9 to 45.9
        Team   20      70.0   38.4 to 83.4
        Pro    6       100.0  25.9 to 100.0

        base: n = 50; 3 don't know; 1 skipped
        note: Left out because fewer than 5 people answered: Partner.
        next: Test whether the groups really differ: test_significance {"question":"nps","split_by":"plan"}
    "#]].assert_eq(&customers().text("get_nps", json!({ "split_by": "plan" })));
}

#[test]
fn a_question_of_another_kind_is_refused() {
    expect![[r#"
        InvalidArgument: question: "plan" is of kind single, and this needs one of: nps. The tool get_distribution shows its answers. Nearest valid values: "nps".
    "#]].assert_eq(&customers().text("get_nps", json!({ "question": "plan" })));
}
