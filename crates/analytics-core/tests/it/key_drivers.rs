use expect_test::expect;
use serde_json::json;

use crate::{customers::customers, fixture::assert_close};

#[test]
fn drivers_match_cor_test_and_lm() {
    let found = customers().json("key_drivers", json!({ "target": "nps", "weighted": false }));
    assert_close(&found["r_squared"], 0.745662);
    let expected = [(0.657856, 1.12226e-8, 57.6), (0.5658, 2.465e-6, 42.4)];
    for (place, (r, p_value, importance_pct)) in expected.into_iter().enumerate() {
        assert_close(&found["drivers"][place]["r"], r);
        assert_close(&found["drivers"][place]["p_value"], p_value);
        assert_close(&found["drivers"][place]["importance_pct"], importance_pct);
    }
    // lm(nps ~ ease + speed, d, weights = w)
    assert_close(
        &customers().json("key_drivers", json!({ "target": "nps" }))["r_squared"],
        0.751432,
    );
}

#[test]
fn the_summary_gives_directions_and_claims_no_cause() {
    expect![[""]].assert_eq(&customers().text("key_drivers", json!({ "target": "nps" })));
}
