use stats::{FactorBounds, RakingCell, RakingError, Tally, rake};

use crate::support::*;

/// Each case by its group, and by whether `x` is over 3.
fn cells() -> Vec<RakingCell> {
    let cell = |case: Case| RakingCell {
        categories: vec![case.group, usize::from(case.x > 3.0)],
        tally: case.tally,
    };
    weighted().into_iter().map(cell).collect()
}

fn targets() -> [Vec<f64>; 2] {
    [vec![40.0, 35.0, 25.0], vec![0.5, 0.5]]
}

/// The factor of one case from each of the six combinations.
fn factors(bounds: Option<FactorBounds>) -> Vec<f64> {
    let factors = rake(&cells(), &targets(), bounds).unwrap();
    [0, 3, 11, 9, 21, 22].map(|case| factors[case]).to_vec()
}

#[test]
fn raking_meets_the_targets() {
    // totals <- sum(d$w) * c(1, 0.35, 0.25, 0.5); shown <- c(1, 4, 12, 10, 22, 23)
    // fit <- function(...) calibrate(s, ~factor(g) + I(x > 3), totals, calfun = "raking", ...)
    // (weights(fit(epsilon = 1e-12)) / d$w)[shown]
    check(
        factors(None),
        &[1.1236158, 1.83243969, 0.673174935, 1.09784187, 0.673975603, 1.09914764],
    );
    // (weights(fit(epsilon = 1e-10, bounds = c(0.5, 1.78), maxit = 500)) / d$w)[shown]
    check(
        factors(Some(FactorBounds { low: 0.5, high: 1.78 })),
        &[1.14869565, 1.78, 0.659881305, 1.11342035, 0.662862153, 1.11844994],
    );
}

#[test]
fn targets_that_cannot_be_met_say_why() {
    let error =
        |groups: &[f64]| rake(&cells(), &[groups.to_vec(), vec![1.0, 1.0]], None).unwrap_err();
    assert_eq!(error(&[1.0; 4]), RakingError::EmptyCategory { margin: 0, category: 3 });
    assert_eq!(error(&[1.0, 0.0, 1.0]), RakingError::ZeroTarget { margin: 0, category: 1 });
    assert_eq!(error(&[1.0, 1.0]), RakingError::UnknownCategory { cell: 21 });
    assert_eq!(error(&[1.0, -1.0, 1.0]), RakingError::InvalidTargets { margin: 0 });
    assert_eq!(error(&[1.0, f64::NAN, 1.0]), RakingError::InvalidTargets { margin: 0 });
    assert_eq!(rake(&[], &targets(), None), Err(RakingError::NoCases));

    let same = [0, 1]
        .map(|category| RakingCell { categories: vec![category; 2], tally: Tally::unweighted(9) });
    let conflicting = rake(&same, &[vec![0.5, 0.5], vec![0.2, 0.8]], None);
    assert!(matches!(conflicting, Err(RakingError::NoConvergence { category: 0, .. })));
}

#[test]
fn bounds_that_cannot_be_kept_say_why() {
    let error =
        |low, high| rake(&cells(), &targets(), Some(FactorBounds { low, high })).unwrap_err();
    assert_eq!(error(0.0, 1.2), RakingError::BoundsTooTight { margin: 0, category: 0 });
    assert_eq!(error(2.0, 0.5), RakingError::InvalidBounds);
    assert_eq!(error(f64::NAN, 2.0), RakingError::InvalidBounds);
}

#[test]
fn a_lower_bound_is_kept_while_the_targets_are_met() {
    let cells = cells();
    let factors = rake(&cells, &targets(), Some(FactorBounds { low: 0.69, high: 5.0 })).unwrap();
    assert_eq!(factors.iter().copied().reduce(f64::min), Some(0.69));
    let total: Tally = cells.iter().map(|cell| cell.tally).sum();
    let share = |(margin, category): (usize, usize)| {
        let within =
            cells.iter().zip(&factors).filter(|(cell, _)| cell.categories[margin] == category);
        within.map(|(cell, &factor)| cell.tally.scaled(factor)).sum::<Tally>().share_of(total)
    };
    check([(0, 0), (0, 1), (0, 2), (1, 0)].map(share).to_vec(), &[0.4, 0.35, 0.25, 0.5]);
}
