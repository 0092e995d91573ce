//! Tests, intervals, regression and raking on tallies and moments.
