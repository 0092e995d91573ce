use stats::*;

use crate::support::*;

fn ranked(cases: &[Case]) -> Vec<Case> {
    let x = mid_ranks(&histogram(cases, |case| case.x));
    let y = mid_ranks(&histogram(cases, |case| case.y));
    cases
        .iter()
        .map(|&case| Case { x: x[case.x as usize], y: y[case.y as usize], ..case })
        .collect()
}

#[test]
fn mid_ranks_are_plain_ranks_without_weights() {
    // rank(head(d$y, 9))
    check(
        ranked(&unweighted()[..9]).iter().map(|case| case.y).collect::<Vec<_>>(),
        &[3.0, 8.0, 1.0, 6.5, 4.5, 6.5, 9.0, 2.0, 4.5],
    );
}

#[test]
fn rank_tests_with_ties() {
    let two = groups(&ranked(&unweighted()[..21]));
    // wilcox.test(y ~ g, d2, exact = FALSE)
    check(mann_whitney(&two[0], &two[1]), &[16.5, 0.00798191866]);
    // kruskal.test(y ~ g, d)
    check(kruskal_wallis(&groups(&ranked(&unweighted()))), &[7.03001367, 2.0, 0.0297475996]);
    check(mann_whitney(&values(&[1.0, 4.0]), &values(&[2.0, 3.0])), &[2.0, 1.0]);
}

/// Without ties, because R's ranks of tied weighted cases depend on the order of the rows.
#[test]
fn design_based_rank_tests() {
    let untied = |cases: &[Case]| {
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.sort_by(|&a, &b| cases[a].y.total_cmp(&cases[b].y));
        let bins: Vec<_> = order.iter().map(|&row| (cases[row].y, cases[row].tally)).collect();
        let mut cases = cases.to_vec();
        order.iter().zip(mid_ranks(&bins)).for_each(|(&row, rank)| cases[row].y = rank);
        groups(&cases)
    };
    let two = untied(&weighted()[..21]);
    // svyranktest(I(y + 1:21 / 100) ~ g, s2)
    check(design_mann_whitney(&two[1], &two[0]), &[3.52426828, 19.0, 0.00226695219]);
    // with(svyranktest(I(y + 1:30 / 100) ~ g, s), c(parameter / 2, 2, ddf, p.value))
    check(design_kruskal_wallis(&untied(&weighted())), &[6.12540164, 2.0, 27.0, 0.00640406017]);
}

#[test]
fn spearman_correlations() {
    let pair = |cases: &[Case]| {
        PairMoments::of(ranked(cases).iter().map(|case| (case.x, case.y, case.tally)))
    };
    let classic = spearman(&pair(&unweighted())).unwrap();
    // cor.test(d$x, d$y, method = "spearman", exact = FALSE)$p.value
    check(classic.test.p_value, &[2.50432672e-06]);
    // r <- cor(d$x, d$y, method = "spearman")
    // tanh(atanh(r) + c(0, -1, 1) * qnorm(0.975) * sqrt((1 + r^2 / 2) / 27))
    check(classic.r, &[0.743528371, 0.487041155, 0.881949187]);
    // mid <- function(v) sapply(v, function(at) sum(d$w[v < at]) + sum(d$w[v == at]) / 2)
    // The test of weighted_pearson_correlation, on mid(d$x) and mid(d$y)
    check(design_spearman(&pair(&weighted())).unwrap().test.p_value, &[1.08499704e-04]);
}
