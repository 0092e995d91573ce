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
    expect![[r#"
        The strongest links: higher ease with higher nps (r = 0.64); higher speed with higher nps (r = 0.61). Important yet rated low: ease. A link does not show cause.

        Driver  People  r      p        Importance %  Mean  Advice
        ease    60      0.637  2.7e-6   52.5          2.85  raise
        speed   60      0.607  8.97e-6  47.5          2.99

        R squared
        0.751

        base: n = 60, weighted (effective n = 52)
    "#]].assert_eq(&customers().text("key_drivers", json!({ "target": "nps" })));
}
