//! The gate that every call to Peil passes through, with a database or local files behind it.
//!
//! A [`Service`] recognises a [`Caller`], and nothing else can make one. [`Caller::run`] is the
//! gate: it checks an [`Operation`]'s scope and the caller's rate, runs it on the caller's own
//! account, commits the audit row, and only then answers. This crate knows no MCP and no HTTP.

mod access;
mod actions;
mod audit;
mod compute;
mod error;
mod export;
mod gate;
mod library;
mod mail;
mod memory;
mod metrics;
pub mod operations;
mod outlet;
mod paging;
mod privacy;
mod service;
mod share;
mod tools;
mod upkeep;

pub use analytics_core::{Analysis, Answer, Raking, RakingReport, report, wire};
pub use domain::{Class, DateOrder, DecimalMark, Definition, SurveyState, names, untrusted};
pub use import::{Omission, decode};

pub use access::{
    Admission, Caller, Channel, ClaimedForm, FormArrival, Identity, Password, Respondent, Scope,
    SignedIn, Welcome,
};
pub use actions::{Action, Status};
pub use audit::AuditLine;
pub use error::{Code, Error, Result};
pub use export::{Export, NamedFile};
pub use gate::{Context, Effect, Operation, Policy};
pub use library::{LocalFiles, SurveyEntry, WorkspaceEntry};
pub use mail::{Courier, Relay};
pub use oauth::{Issuer, is_protected};
pub use outlet::Outlet;
pub use privacy::{BreakdownGroups, PrivacyReport, QuestionClass, ReadableGroup};
pub use service::{Service, Settings};
pub use share::Body;
pub use store::{Grant, Group, Limits, Role, Roles};
pub use tools::{REQUEST_BYTES, Reply, Tool};
pub use upkeep::{Copied, back_up, copy_database};
