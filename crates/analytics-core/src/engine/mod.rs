//! Columns, filters, weights and the two levels of access.
//!
//! Analyses see only what is exported here. They get a [`Sample`] and ask it for tallies and
//! moments, which have passed the threshold rule. Nothing that holds a row, or an unchecked count,
//! is visible outside this module.

mod association;
mod axis;
mod bands;
mod comments;
mod conduct;
mod contingency;
mod counted;
mod dictionary;
mod filter;
mod funnel;
mod hits;
mod items;
mod kernels;
mod masked;
mod masking;
mod measure;
mod memo;
mod metric;
mod partition;
mod periods;
mod phrases;
mod quotes;
mod raking;
mod rest;
mod sample;
mod scores;
mod selection;
mod shares;
mod snapshot;
mod split;
mod standing;
mod subject;
mod threshold;

pub(crate) use comments::{UNTRUSTED_NOTICE, Writers};
pub(crate) use conduct::Carelessness;
pub(crate) use contingency::{Contingency, TableTest};
pub(crate) use funnel::{Funnel, Step};
pub(crate) use hits::Hits;
pub use masked::OwnGroup;
pub use masking::{BreakdownPreview, GroupPreview, MaskingPreview, QuestionPreview};
pub(crate) use measure::{Measure, nps_score};
pub(crate) use metric::{Level, Metric};
pub(crate) use phrases::{CommonPhrase, Contrast};
pub(crate) use quotes::{MOST_QUOTES, QUOTE_CHARS, Quotes};
pub(crate) use raking::Margin;
pub use raking::{Raking, RakingReport, Target, TargetShare, Weights};
pub(crate) use rest::Versus;
pub use sample::{Sample, Scope};
pub(crate) use shares::{Share, Shares, SharesByGroup};
pub use snapshot::Snapshot;
pub(crate) use split::{Group, Groups, Split};
pub(crate) use subject::{Kinds, Subject};
