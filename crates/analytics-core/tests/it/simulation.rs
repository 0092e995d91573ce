//! The quick form of `cargo xtask privacy`.

#[path = "../../examples/privacy/simulation/mod.rs"]
mod model;

/// Surveys of two questions with and without skipping, and one of three questions.
const SEEDS: [u64; 7] = [0, 1, 2, 6, 7, 12, 13];

#[test]
fn algebra_isolates_nobody_and_large_surveys_hide_little() {
    for people in [60, 300, 2_000] {
        let outcome = model::run(people, SEEDS, 5).unwrap();
        assert_eq!((outcome.isolated.part, outcome.isolated_with_counts.part), (0, 0), "{people}");
        assert!(people < 2_000 || outcome.hidden[1].pct() <= 15.0, "{outcome:?}");
    }
}

#[test]
fn without_the_rules_algebra_isolates_somebody() {
    let outcome = model::run(60, [0, 1], 1).unwrap();
    assert_eq!((outcome.isolated.part, outcome.hidden[1].part), (2, 0));
}
