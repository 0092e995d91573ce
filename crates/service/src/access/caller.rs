//! Someone who has been recognised.

use std::{fmt, sync::Arc};

use store::{Limits, Member};

use crate::{Scope, compute::Permit, library::Library, service::Shared, share::Share};

/// A recognised caller, bound to one account or to local files.
///
/// A server recognises its caller anew on every request, so that a revoked token stops at once.
#[derive(Clone)]
pub struct Caller {
    pub(crate) shared: Arc<Shared>,
    pub(crate) library: Library,
    pub(crate) actor: Actor,
    pub(crate) channel: Channel,
    pub(crate) share: Arc<Share>,
    /// The permit that the body of their request holds.
    pub(crate) room: Option<Arc<Permit>>,
}

/// The interface that a call came through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// MCP, over HTTP or stdio.
    Mcp,
    /// The REST API.
    Rest,
    /// The command line.
    Command,
    /// The pages.
    Page,
}

/// Who acts.
#[derive(Clone, Debug)]
pub(crate) enum Actor {
    /// Whoever runs Peil, and so can open its database or files directly.
    Operator,
    /// The holder of a token.
    Token { id: i64, scopes: Vec<Scope>, limits: Limits, user: Option<Member> },
    /// A client to which a user has lent some of their rights through OAuth.
    Delegate { user: Member, scopes: Vec<Scope> },
    /// A person who is signed in to the pages.
    User(Member),
    /// Someone who holds the link to a form.
    Respondent,
}

impl Caller {
    pub(crate) fn new(
        shared: Arc<Shared>,
        library: Library,
        actor: Actor,
        channel: Channel,
    ) -> Self {
        let share = shared.shares.of(library.account().map(store::Account::id), &shared.compute);
        Self { shared, library, actor, channel, share, room: None }
    }
}

impl Channel {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mcp => "mcp",
            Self::Rest => "rest",
            Self::Command => "command",
            Self::Page => "page",
        }
    }
}

/// As the audit trail names them.
impl fmt::Display for Actor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operator => formatter.write_str("operator"),
            Self::Respondent => formatter.write_str("respondent"),
            Self::Token { id, .. } => write!(formatter, "token:{id}"),
            Self::Delegate { user, .. } => write!(formatter, "oauth:{}", user.email),
            Self::User(user) => write!(formatter, "user:{}", user.email),
        }
    }
}
