//! What callers can ask for besides a [`Tool`](crate::Tool). Each runs through
//! [`Caller::run`](crate::Caller::run).

mod catalog;
mod collect;
mod import;
mod suggest;
mod surveys;
mod tokens;
mod trail;
mod users;
mod weight;

pub use self::{
    catalog::{ListSurveys, ListWorkspaces, SurveyList, WorkspaceList},
    collect::*,
    import::{ImportOptions, ImportOutcome, ImportSurvey},
    suggest::SuggestArguments,
    surveys::{AddSurvey, GetDefinition, GetSurvey},
    tokens::{CreateToken, ListTokens, RevokeToken, TokenCreated},
    trail::ReadTrail,
    users::{AddUser, LinkUser, ListUsers, RemoveUser, ResetUser, SetRole},
    weight::{RakeOptions, RakeSurvey, RemoveWeight},
};
pub use store::{Subject, Token, User};

/// The name of the account and of the workspace that are used when none is given.
pub const DEFAULT_NAME: &str = "default";
