//! Weights a sample to population targets. An owner stores the weights; an analysis only tries them.

mod cells;
mod owner;
mod targets;
mod trial;

pub use owner::{Raking, RakingReport, Weights};
pub(crate) use targets::Margin;
pub use targets::{Target, TargetShare};
