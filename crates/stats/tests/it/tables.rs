use stats::*;

use crate::support::*;

/// Groups by the values of `category`.
fn table(cases: &[Case], category: impl Fn(&Case) -> f64 + Copy) -> Vec<Vec<Tally>> {
    let row =
        |group: &[Case]| histogram(group, category).into_iter().map(|(_, tally)| tally).collect();
    cases.chunk_by(|a, b| a.group == b.group).map(row).collect()
}

#[test]
fn chi_square_leaves_out_empty_rows_and_columns() {
    let table = counts(&[[30, 0, 12, 8], [0, 0, 0, 0], [18, 0, 25, 14]]);
    // x <- rbind(c(30, 12, 8), c(18, 25, 14))
    // chisq.test(x)
    check(chi_square(&table), &[8.78357968, 2.0, 0.0123785537]);
    // sqrt(chisq.test(x)$statistic / sum(x))
    check(cramers_v(&table), &[0.286512704]);
    assert!(!is_sparse(&table));
}

#[test]
fn a_table_is_sparse_when_over_a_fifth_of_its_cells_expect_under_five() {
    assert!(!is_sparse(&counts(&[[5, 5], [5, 5]])));
    assert!(is_sparse(&counts(&[[5, 5], [5, 4]])));
    assert!(!is_sparse(&counts(&[[9, 9, 9, 9, 1], [9, 9, 9, 9, 1]])));
    assert!(is_sparse(&counts(&[[9, 9, 9, 1], [9, 9, 9, 1]])));
}

#[test]
fn rao_scott_on_full_tables() {
    // svychisq(~g + x, s)
    check(
        rao_scott(&table(&weighted(), |case| case.x)),
        &[0.304148433, 7.29794355, 211.640363, 0.955597666],
    );
    // svychisq(~g + high, update(s2, high = x > 3))
    check(
        rao_scott(&table(&weighted()[..21], |case| f64::from(case.x > 3.0))),
        &[0.291608734, 1.0, 20.0, 0.595153933],
    );
}

#[test]
fn rao_scott_with_empty_cells() {
    // svychisq(~g + y, s2)
    check(
        rao_scott(&table(&weighted()[..21], |case| case.y)),
        &[1.00440366, 7.27419942, 145.483988, 0.432022264],
    );
    // svychisq(~g + band, update(s, band = y %/% 2))
    check(
        rao_scott(&table(&weighted(), |case| (case.y / 2.0).floor())),
        &[0.90082279, 9.04991677, 262.447586, 0.525461214],
    );
}

#[test]
fn rao_scott_keeps_its_level_on_tables_too_sparse_for_r() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut is_significant = |rows: usize, columns: usize, n: usize| {
        let mut table = vec![vec![Tally::default(); columns]; rows];
        for _ in 0..n {
            let row = random.usize(..rows);
            let weight = (0.3 + 2.0 * random.f64()) * (1 + row % 2) as f64;
            table[row][random.usize(..columns)] += Tally::one(weight);
        }
        rao_scott(&table).unwrap().is_significant()
    };
    let false_findings = (0..400).filter(|_| is_significant(40, 8, 500)).count();
    assert!((6..=32).contains(&false_findings), "{false_findings} of 400");
}

#[test]
fn rao_scott_is_chi_square_on_a_huge_table_with_equal_weights() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut row =
        |_| (0..12).map(|_| Tally::unweighted(random.u64(970..=1030) * 3).scaled(0.2)).collect();
    let table: Vec<Vec<_>> = (0..400).map(&mut row).collect();
    let (found, classic) = (rao_scott(&table).unwrap(), chi_square(&table).unwrap());
    check_within(
        1e-3,
        vec![found.df.unwrap(), found.p_value],
        &[classic.df.unwrap(), classic.p_value],
    );
}

#[test]
fn goodness_of_fit_to_given_shares() {
    let observed = |cases: &[Case]| groups(cases).iter().map(Moments::tally).collect::<Vec<_>>();
    let shares = [50.0, 30.0, 20.0];
    // p <- c(0.5, 0.3, 0.2)
    // chisq.test(table(d$g), p = p)
    check(goodness_of_fit(&observed(&unweighted()), &shares), &[4.9, 2.0, 0.0862935865]);
    // seen <- tapply(d$w, d$g, sum); root <- diag(3) - outer(sqrt(p), sqrt(p))
    // effects <- root %*% diag(tapply(d$w^2, d$g, sum) / seen / mean(d$w) * 30 / 29) %*% root
    // f <- chisq.test(seen / mean(d$w), p = p)$statistic / sum(diag(effects))
    // df <- sum(diag(effects))^2 / sum(effects^2); c(f, df, df * 29, 1 - pf(f, df, df * 29))
    check(
        design_goodness_of_fit(&observed(&weighted()), &shares),
        &[2.00191434, 1.99947619, 57.9848096, 0.144316541],
    );
}
