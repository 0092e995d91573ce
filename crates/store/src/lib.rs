//! Surveys, tokens and the audit trail in a database.
//!
//! A [`Store`] finds accounts and tokens. Everything that an account owns is reached only through
//! its [`Account`] handle, which adds the account, and its [`Reach`] there, to every query. This
//! crate knows no protocol.

mod account;
mod actions;
mod audit;
mod change;
mod chunk;
mod columns;
mod connection;
mod copy;
mod error;
mod group;
mod health;
mod packing;
mod reach;
mod roles;
mod row_group;
mod sent_forms;
mod sheet;
mod sign_ins;
mod surveys;
mod tables;
mod tail;
mod tail_columns;
mod tokens;
mod users;

pub use account::{Account, Revision};
pub use actions::*;
pub use audit::{AuditEntry, AuditRecord};
pub use change::Change;
pub use columns::{FoldedResponse, StoredColumns};
pub use connection::Store;
pub use copy::Copied;
pub use error::{Error, Result};
pub use group::Group;
pub use packing::{Appender, PackedSurvey};
pub use reach::Reach;
pub use roles::{Member, Role, Roles};
pub use sent_forms::FormClaim;
pub use surveys::{SurveyHead, SurveyVersion, Workspace};
pub use tail::{Arrival, RESUMABLE_FOR, ResponseKey, Tail, TailPart};
pub use tail_columns::TailColumns;
pub use tokens::{Bearer, Limits, NewToken, Token};
pub use users::{Invitee, Pass, Subject, User};
