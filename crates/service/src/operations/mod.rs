//! What callers can ask for besides a [`Tool`](crate::Tool). Each runs through
//! [`Caller::run`](crate::Caller::run).

mod catalog;
mod import;
mod surveys;
mod tokens;

pub use self::{
    catalog::{ListSurveys, ListWorkspaces, SurveyList, WorkspaceList},
    import::{ImportOptions, ImportOutcome, ImportSurvey},
    surveys::{AddSurvey, GetDefinition, GetSurvey},
    tokens::{CreateToken, ListTokens, RevokeToken, TokenCreated},
};
pub use store::Token;

/// The name of the account and of the workspace that are used when none is given.
pub const DEFAULT_NAME: &str = "default";
