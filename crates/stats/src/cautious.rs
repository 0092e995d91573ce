//! A t-test for scans, whose far tail can be trusted.
//!
//! A correction for many comparisons looks at p-values near 0.001, where Welch's and the
//! design-based test find far too much: a small group that happens to answer alike, or to lack a
//! rare answer, seems to be measured exactly.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::distributions::{SERIES_DF, Studentized};
use crate::moments::filled_groups;
use crate::outcome::{finite, spread};
use crate::{Degenerate, Moments, SIGNIFICANCE_LEVEL, TestResult};

/// Tests two means with the larger of two standard errors: from each group's own spread, and from
/// the spread of both groups as one. Degrees of freedom are Satterthwaite's, at the effective sizes.
///
/// Its p-value is never under that of [`design_t`](crate::design_t), and nears it as groups of
/// like spread grow.
pub fn cautious_t(first: &Moments, second: &Moments) -> Result<TestResult, Degenerate> {
    cautious(first, second)?.test()
}

/// About the smallest difference that [`cautious_t`] would show four times in five, as the only
/// real one among so many `tests`.
pub fn cautious_detectable_difference(
    first: &Moments,
    second: &Moments,
    tests: usize,
) -> Result<f64, Degenerate> {
    let Studentized { variance, df, .. } = cautious(first, second)?;
    let t = StudentsT::new(0.0, 1.0, df.min(SERIES_DF)).map_err(|_| Degenerate::TooFewCases)?;
    let critical = t.inverse_cdf(1.0 - SIGNIFICANCE_LEVEL / 2.0 / tests.max(1) as f64);
    finite((critical + t.inverse_cdf(0.8)) * variance.sqrt())
}

fn cautious(first: &Moments, second: &Moments) -> Result<Studentized, Degenerate> {
    filled_groups(&[*first, *second])?;
    let sizes = [first, second].map(|group| group.tally.effective_n());
    let as_one = (*first + *second).variance().ok_or(Degenerate::TooFewCases)?;
    let own = [first.variance_of_mean()?, second.variance_of_mean()?];
    let shared = sizes.map(|size| as_one / size);
    let parts = if own[0] + own[1] > shared[0] + shared[1] { own } else { shared };
    let variance = spread(parts[0] + parts[1])?;
    let term = |group: usize| (parts[group] / variance).powi(2) / (sizes[group] - 1.0).max(1.0);
    Ok(Studentized { value: first.mean - second.mean, variance, df: 1.0 / (term(0) + term(1)) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Tally, welch_t};

    fn share(hits: u64, n: u64) -> Moments {
        Moments::of_share(Tally::unweighted(hits), Tally::unweighted(n))
    }

    #[test]
    fn a_small_group_without_a_rare_answer_is_no_finding() {
        let (group, rest) = (share(0, 10), share(50, 1000));
        assert!(welch_t(&group, &rest).unwrap().p_value < 1e-9);
        // 0.05 / sqrt(50 * 960 / (1010 * 1009) * (1 / 10 + 1 / 1000))
        let test = cautious_t(&group, &rest).unwrap();
        assert!((test.statistic.unwrap() + 0.724_93).abs() < 1e-4, "{test:?}");
    }

    #[test]
    fn more_tests_need_a_larger_difference() {
        // (qt(1 - 0.025 / tests, 198) + qt(0.8, 198)) * sqrt(0.25 * 100 / 99 / 50)
        for (tests, expected) in [(1, 0.2001), (20, 0.2776)] {
            let found = cautious_detectable_difference(&share(50, 100), &share(50, 100), tests);
            assert!((found.unwrap() - expected).abs() < 1e-3, "{found:?}");
        }
    }
}
