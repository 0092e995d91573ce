use expect_test::expect;
use serde_json::json;

use crate::fixture::Survey;

pub(crate) fn branching() -> Survey {
    Survey::new(
        json!([
            { "code": "user", "kind": "single", "options": ["Yes", "No"],
              "jumps": [{ "if": [{ "question": "user", "any_of": ["No"] }], "to": "screen_out" }] },
            { "code": "nps", "kind": "nps" },
            { "code": "why", "kind": "text", "show_if": [{ "question": "nps", "max": 6 }] },
            { "code": "age", "kind": "number", "bands": [30, 50] },
        ]),
        "user, nps, why, age, _completed, _last_seen
         10 * Yes, 9,, 40, yes
         4 * Yes, 2, slow, 25, yes
         3 * No,,,, no
         5 * Yes, 2,,, no
         2 * Yes, 2,,, no, age
         1 * Yes, 9,,, no",
    )
}

#[test]
fn each_response_is_held_to_its_own_route() {
    expect![[""]].assert_eq(&branching().text("get_funnel", json!({})));
}
