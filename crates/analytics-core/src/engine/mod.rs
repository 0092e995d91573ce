//! Columns, filters, weights and the small-group rules.
//!
//! Analyses see only what is exported here. They get a [`Sample`], which exists only for a
//! permitted filter, and ask it for tallies and moments, which come with small groups already
//! withheld. Nothing that holds a row, or an unchecked count, is visible outside this module.

mod association;
mod audience;
mod axis;
mod bands;
mod comments;
mod conduct;
mod contingency;
mod dictionary;
mod disclosure;
mod filter;
mod funnel;
mod grids;
mod hits;
mod items;
mod kernels;
mod masking;
mod measure;
mod memo;
mod metric;
mod nesting;
mod partition;
mod periods;
mod phrases;
mod privacy;
mod quotes;
mod raking;
mod rest;
mod sample;
mod scores;
mod shares;
mod snapshot;
mod split;
mod standing;
mod subject;

pub(crate) use comments::{UNTRUSTED_NOTICE, Writers};
pub(crate) use conduct::Carelessness;
pub(crate) use contingency::{Contingency, TableTest};
pub(crate) use funnel::{Funnel, Step};
pub(crate) use hits::Hits;
pub(crate) use measure::{Measure, nps_score};
pub(crate) use metric::{Level, Metric};
pub(crate) use phrases::{CommonPhrase, Contrast};
pub(crate) use quotes::{MOST_QUOTES, QUOTE_CHARS, Quotes};
pub(crate) use raking::Margin;
pub use raking::{Raking, RakingReport, Target, TargetShare, Weights};
pub(crate) use rest::Versus;
pub use sample::{Sample, Scope};
pub(crate) use shares::{Shares, SharesByGroup};
pub use snapshot::Snapshot;
pub(crate) use split::{Group, Groups, Split};
pub(crate) use subject::{Kinds, Subject};
