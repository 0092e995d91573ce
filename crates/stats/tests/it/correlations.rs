use stats::*;

use crate::support::*;

fn pair(cases: &[Case]) -> PairMoments {
    PairMoments::of(cases.iter().map(|case| (case.x, case.y, case.tally)))
}

/// A figure for each pair of `g`, `x`, `y` and `x * y`.
fn matrix(figure: fn(&PairMoments) -> Option<f64>) -> Vec<Vec<f64>> {
    let rows: Vec<_> = unweighted()
        .iter()
        .map(|case| [case.group as f64, case.x, case.y, case.x * case.y])
        .collect();
    let cell = |a: usize, b: usize| {
        figure(&PairMoments::of(rows.iter().map(|row| (row[a], row[b], Tally::one(1.0)))))
    };
    (0..4).map(|a| (0..4).map(|b| cell(a, b).unwrap()).collect()).collect()
}

/// The relative weights of some columns of [`matrix`] for its last one.
fn weights_of(columns: &[usize]) -> RelativeWeights {
    let r = matrix(PairMoments::r);
    let against = |other: usize| columns.iter().map(|&column| r[other][column]).collect::<Vec<_>>();
    relative_weights(&columns.iter().copied().map(against).collect::<Vec<_>>(), &against(3))
        .unwrap()
}

#[test]
fn pearson_correlation() {
    let found = pearson(&pair(&unweighted())).unwrap();
    // cor.test(d$x, d$y)
    check(found.test, &[6.04183137, 28.0, 1.63539549e-06]);
    // with(cor.test(d$x, d$y), c(estimate, conf.int))
    check(found.r, &[0.752274252, 0.53774549, 0.875314607]);
}

#[test]
fn weighted_pearson_correlation() {
    let found = design_pearson(&pair(&weighted())).unwrap();
    // m <- svymean(~x + y + xx + xy + yy, update(s, xx = x^2, xy = x * y, yy = y^2))
    // r <- svycontrast(m, quote((xy - x * y) / sqrt((xx - x^2) * (yy - y^2))))
    // tanh(atanh(coef(r)) + c(0, -1, 1) * qt(0.975, 28) * c(SE(r)) / (1 - coef(r)^2))
    check(found.r, &[0.703992644, 0.497895279, 0.834822537]);
    // t <- atanh(coef(r)) * (1 - coef(r)^2) / c(SE(r)); c(t, 28, 2 * pt(-t, 28))
    check(found.test, &[5.45445708, 28.0, 8.01922602e-06]);
    // svyvar(~x + y, s)[1, 2]
    check(pair(&weighted()).covariance(), &[1.83993221]);
}

#[test]
fn a_perfect_correlation_has_no_statistic() {
    let line: Vec<_> =
        weighted().into_iter().map(|case| Case { y: 7.0 - 0.3 * case.x, ..case }).collect();
    for found in [pearson(&pair(&line)).unwrap(), design_pearson(&pair(&line)).unwrap()] {
        check(found.r, &[-1.0; 3]);
        assert_eq!((found.test.statistic, found.test.p_value), (None, 0.0));
    }
}

#[test]
fn johnsons_relative_weights() {
    let found = weights_of(&[0, 1, 2]);
    // summary(lm(x * y ~ g + x + y, d))$r.squared
    check(found.r_squared, &[0.95027343]);
    // z <- scale(d[1:3]); orthogonal <- with(svd(z), u %*% t(v))
    // cor(z, orthogonal)^2 %*% cor(orthogonal, d$x * d$y)^2
    check(found.weights, &[0.0033085174, 0.515537335, 0.431427578]);
    assert!(found.collinear.is_empty());
}

#[test]
fn copies_of_a_predictor_share_its_weight_and_are_named() {
    let found = weights_of(&[1, 0, 2, 1]);
    assert_eq!(found.collinear, [0, 3]);
    check(found.r_squared, &[weights_of(&[0, 1, 2]).r_squared]);
    check(found.weights[0], &[found.weights[3]]);
}

#[test]
fn equally_correlated_predictors_get_equal_weights() {
    for (size, r) in [(1, 0.0), (2, 0.0), (3, 0.5), (7, 1.0), (20, 0.3), (40, 0.999)] {
        let row = |own| (0..size).map(|other| if own == other { 1.0 } else { r }).collect();
        let found =
            relative_weights(&(0..size).map(row).collect::<Vec<_>>(), &vec![0.4; size]).unwrap();
        check(found.weights, &vec![0.16 / (1.0 + (size - 1) as f64 * r); size]);
    }
}

#[test]
fn reliability() {
    let found = cronbach_alpha(&matrix(PairMoments::covariance)).unwrap();
    // a <- psych::alpha(cbind(d[1:3], xy = d$x * d$y)); a$total$raw_alpha
    check(found.alpha, &[0.430763947]);
    // a$alpha.drop$raw_alpha
    check(
        found.items.iter().map(|item| item.alpha_if_dropped).collect::<Vec<_>>(),
        &[0.479399803, 0.346657182, 0.217274333, 0.568508011],
    );
    // a$item.stats$r.drop
    check(
        found.items.iter().map(|item| item.item_rest_r).collect::<Vec<_>>(),
        &[0.0696538047, 0.914575115, 0.882088059, 0.938964587],
    );

    let two = cronbach_alpha(&[vec![1.0, 0.5], vec![0.5, 1.0]]).unwrap();
    assert_eq!(two.items[0], ItemReliability { alpha_if_dropped: None, item_rest_r: Some(0.5) });
}
