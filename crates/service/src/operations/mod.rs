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

pub(crate) use self::catalog::whole_workspace;
pub use self::{
    catalog::{ListSurveys, ListWorkspaces, SurveyList, WorkspaceList},
    collect::*,
    import::{ImportOptions, ImportOutcome, ImportSurvey},
    suggest::SuggestArguments,
    surveys::{AddSurvey, GetDefinition, GetSurvey},
    tokens::{AddScope, CreateToken, ListTokens, RevokeToken, TokenCreated},
    trail::ReadTrail,
    users::{AddUser, LinkUser, ListUsers, RemoveUser, ResetUser, SetRole},
    weight::{RakeOptions, RakeSurvey, RemoveWeight},
};
use crate::{Effect, Policy, Scope};
pub use crate::{
    actions::{
        APPROVAL_PATH, ApprovalEntry, ApprovalStatus, DecideApproval, GetApproval, GetReport,
        ListApprovals, ListReports, MailCounts, PermitTool, Preview, REPORT_PATH, ReadRecord,
        ReportEntry, ReportList, ReportSection, ReportView, Review, ReviewApproval, SavedReport,
        ShareReport, ToolRecord, UNSUBSCRIBE_PATH,
    },
    mail::{AllowDomain, ListContactLists, ListDomains, RemoveContactList, SaveContactList},
    privacy::SurveySettings,
};
pub use store::{Approval, ContactList, Delivery, DeliveryState, Subject, Token, User};

/// The name of the account and of the workspace that are used when none is given.
pub const DEFAULT_NAME: &str = "default";

const fn managing(name: &'static str, effect: Effect) -> Policy {
    Policy { name, scopes: &[Scope::Manage], effect }
}
