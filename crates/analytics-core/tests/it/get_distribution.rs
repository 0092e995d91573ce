use expect_test::expect;
use serde_json::json;

use crate::{customers::customers, fixture::assert_close};

#[test]
fn a_rating_matches_r_with_and_without_weights() {
    let plain =
        customers().json("get_distribution", json!({ "question": "ease", "weighted": false }));
    assert_close(&plain["mean"], 2.83333);
    assert_close(&plain["sd"], 1.20966);
    assert_close(&plain["median"], 3.0);
    assert_close(&plain["mean_interval"]["ci_low"], 2.52085);
    let weighted = customers().json("get_distribution", json!({ "question": "how easy  is it?" }));
    assert_close(&weighted["mean"], 2.85374);
    assert_close(&weighted["base"]["effective_n"], 51.5113);
}

#[test]
fn every_option_is_listed_with_its_wilson_interval() {
    // prop.test(31, 60, correct = FALSE) gives 39.3 to 63.8.
    let plan = json!({ "question": "plan", "weighted": false });
    expect![[r#"
        60 people answered plan. Chosen most: Free 51.7%; Paid 48.3%.

        Answer  People  %     95% interval
        Free    31      51.7  39.3 to 63.8
        Paid    29      48.3  36.2 to 60.7
        Trial   0       0.0   0.0 to 6.0

        base: n = 60
    "#]]
    .assert_eq(&customers().text("get_distribution", plan));
}

#[test]
fn a_misspelt_label_is_mended() {
    let call =
        json!({ "question": "ease", "filter": [{ "question": "site", "any_of": ["Nort"] }] });
    expect![[r#"
        InvalidArgument: filter[0].any_of[0]: "Nort" is not an option. Nearest valid values: "North", "South", "West".
        try: {"filter":[{"any_of":["North"],"question":"site"}],"question":"ease"}
    "#]].assert_eq(&customers().text("get_distribution", call));
}
