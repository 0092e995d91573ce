//! Tests, intervals, regression and raking on tallies and moments.
//!
//! Nothing here sees a row of data. Callers reduce their cases to a [`Tally`], [`Moments`] or
//! [`PairMoments`], and every method works from those. A table is `&[Vec<Tally>]`, groups by
//! categories. A histogram is `&[(f64, Tally)]` in ascending order.
//!
//! Tests are two-sided and intervals are 95%. Data that a method cannot handle gives `None` or a
//! [`Degenerate`] error, never NaN, an infinity or a panic.

mod moments;
mod outcome;
mod pair_moments;
mod tally;

pub use moments::{MomentSums, Moments};
pub use outcome::{Degenerate, Estimate, SIGNIFICANCE_LEVEL, TestResult};
pub use pair_moments::PairMoments;
pub use tally::Tally;
