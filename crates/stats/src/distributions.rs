//! Turns a statistic into its p-value or interval.
//!
//! Tails are computed directly instead of as `1 - cdf`, so that tiny p-values keep their precision.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::{beta::checked_beta_reg, erf::erfc, gamma::checked_gamma_ur};

use crate::outcome::{finite, positive, spread};
use crate::{Degenerate, Estimate, TestResult};

/// The normal quantile of a 95% interval, `qnorm(0.975)`.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// Above this many degrees of freedom, the t quantile comes from a series. The quantile in statrs
/// drifts, and is wrong at millions of degrees of freedom.
pub(crate) const SERIES_DF: f64 = 200.0;

/// Above this many denominator degrees of freedom, the chi-square limit of F is more accurate than
/// computing F directly, because of rounding.
const LIMIT_DF: f64 = 1e9;

/// An estimate whose error follows a t distribution.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Studentized {
    pub(crate) value: f64,
    pub(crate) variance: f64,
    pub(crate) df: f64,
}

impl Studentized {
    /// Tests the estimate against zero.
    pub(crate) fn test(self) -> Result<TestResult, Degenerate> {
        let t = self.value / spread(self.variance)?.sqrt();
        let squared = f_test(t * t, 1.0, self.df)?;
        Ok(TestResult { statistic: Some(t), df: Some(self.df), df2: None, ..squared })
    }

    pub(crate) fn interval(self) -> Result<Estimate, Degenerate> {
        let margin = t_95(self.df)? * self.variance.sqrt();
        let value = self.value;
        Ok(Estimate { value, low: finite(value - margin)?, high: finite(value + margin)? })
    }
}

pub(crate) fn f_test(f: f64, df: f64, df2: f64) -> Result<TestResult, Degenerate> {
    let (f, df, df2) = (finite(f)?, positive(df)?, positive(df2)?);
    let p_value = if df2 > LIMIT_DF {
        chi_square_test(f * df, df)?.p_value
    } else {
        checked_beta_reg(df2 / 2.0, df / 2.0, df2 / (df2 + df * f))
            .map_err(|_| Degenerate::OutOfRange)?
    };
    Ok(TestResult {
        statistic: Some(f),
        df: Some(df),
        df2: Some(df2),
        ..TestResult::of_p_value(p_value)?
    })
}

pub(crate) fn chi_square_test(statistic: f64, df: f64) -> Result<TestResult, Degenerate> {
    let p_value = if finite(statistic)? > 0.0 {
        checked_gamma_ur(df / 2.0, statistic / 2.0).map_err(|_| Degenerate::OutOfRange)?
    } else {
        1.0
    };
    Ok(TestResult { statistic: Some(statistic), df: Some(df), ..TestResult::of_p_value(p_value)? })
}

/// Both tails of the standard normal beyond `z`.
pub(crate) fn normal_p_value(z: f64) -> f64 {
    erfc(z.abs() / SQRT_2)
}

/// The t quantile of a 95% interval, `qt(0.975, df)`.
pub(crate) fn t_95(df: f64) -> Result<f64, Degenerate> {
    if df <= SERIES_DF {
        let t = StudentsT::new(0.0, 1.0, df).map_err(|_| Degenerate::TooFewCases)?;
        return finite(t.inverse_cdf(0.975));
    }
    // The Cornish-Fisher expansion in 1 / df.
    let z2 = Z_95 * Z_95;
    let first = (z2 + 1.0) / 4.0;
    let second = ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0;
    let third = (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0;
    finite(Z_95 * (1.0 + (first + (second + third / df) / df) / df))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(found: f64, expected: f64, tolerance: f64) {
        assert!((found / expected - 1.0).abs() < tolerance, "{found} is not {expected}");
    }

    #[test]
    fn t_quantile_holds_at_any_df() {
        // qt(0.975, df)
        for (df, expected) in [
            (1.0, 12.7062047362),
            (1.3, 7.50052932556),
            (2.0, 4.30265272975),
            (9.5, 2.24413746149),
            (60.0, 2.00029782201),
            (200.0, 1.97189622363),
            (201.0, 1.97183650678),
            (5000.0, 1.96043855171),
            (4650504.0, 1.95996449465),
            (14454398.0, 1.95996414866),
        ] {
            check(t_95(df).unwrap(), expected, 1e-8);
        }
    }

    #[test]
    fn f_tail_holds_far_out_and_at_millions_of_df() {
        // pf(f, df, df2, lower.tail = FALSE)
        for (f, df, df2, expected) in [
            (0.01, 1.0, 10000000.0, 0.920344327451),
            (2.9, 1.0, 10000000.0, 0.0885795836552),
            (3.1, 1.0, 10000000.0, 0.0782923247089),
            (4.0, 1.0, 10000000.0, 0.0455002908918),
            (900.0, 1.0, 10000000.0, 1.00146136908e-197),
            (900.0, 1.0, 50.0, 1.2380022796e-33),
            (1.02, 249.0, 10000000.0, 0.400707994339),
            (1.001, 2739.0, 10000000.0, 0.481658141705),
            (1.5, 2739.0, 10000000.0, 1.3367639163e-58),
            (1.05, 2739.0, 27000000000.0, 0.0336744454974),
            (1.01, 20000.0, 500000000.0, 0.158656153421),
            (2.0, 3.3, 33000000.0, 0.105186037299),
        ] {
            check(f_test(f, df, df2).unwrap().p_value, expected, 1e-5);
        }
    }

    #[test]
    fn chi_square_tail_holds_far_out() {
        // pchisq(x, df, lower.tail = FALSE)
        for (x, df, expected) in [
            (0.001, 1.0, 0.97477287937),
            (1200.0, 3.0, 7.33167159155e-260),
            (2800.0, 2739.0, 0.204083203028),
            (5000.0, 2739.0, 1.26551967851e-135),
        ] {
            check(chi_square_test(x, df).unwrap().p_value, expected, 1e-8);
        }
    }
}
