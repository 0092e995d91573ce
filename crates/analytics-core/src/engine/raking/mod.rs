//! Weighting a sample to population targets: for real by its owner, or on trial by an analysis.

mod cells;
mod owner;
mod targets;
mod trial;

pub use owner::{Raking, RakingReport, Weights};
pub(crate) use targets::Margin;
pub use targets::{Target, TargetShare};
