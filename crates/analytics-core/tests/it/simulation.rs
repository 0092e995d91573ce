//! The quick form of `cargo xtask privacy`.

#[path = "../../examples/privacy/simulation/mod.rs"]
mod model;

/// Surveys of two questions with and without skipping, and one of three questions.
const SEEDS: [u64; 7] = [0, 1, 2, 6, 7, 12, 13];

#[test]
fn algebra_isolates_nobody_and_no_more_is_hidden_than_before() {
    let hidden_two_way_cells = [60, 300, 2_000].map(|people| {
        let outcome = model::run(people, SEEDS, 5).unwrap();
        assert_eq!((outcome.isolated.part, outcome.isolated_with_counts.part), (0, 0), "{people}");
        outcome.hidden[1].to_string()
    });
    // So few surveys are no estimate. The figures are here to show a change in the rules.
    expect_test::expect!["74.4% 44.6% 16.4%"].assert_eq(&hidden_two_way_cells.join(" "));
}

#[test]
fn without_the_rules_algebra_isolates_somebody() {
    let outcome = model::run(60, [0, 1], 1).unwrap();
    assert_eq!((outcome.isolated.part, outcome.hidden[1].part), (2, 0));
}
