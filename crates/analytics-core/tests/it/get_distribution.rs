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
    expect![[""]].assert_eq(&customers().text("get_distribution", plan));
}

#[test]
fn a_misspelt_label_is_mended() {
    let call =
        json!({ "question": "ease", "filter": [{ "question": "site", "any_of": ["Nort"] }] });
    expect![[""]].assert_eq(&customers().text("get_distribution", call));
}
