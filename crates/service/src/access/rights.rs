//! What a caller may do, and where: the part that their scopes, limits and roles have in common.

use std::collections::BTreeSet;

use store::{Grant, Member, Role, Roles};

use super::Actor;
use crate::{Caller, Code, Error, Policy, Result, Scope, operations::FORM_POLICIES};

impl Caller {
    /// Whether the gate would let this caller through to an operation, in any workspace.
    pub fn may(&self, policy: &Policy) -> bool {
        self.actor.reach_for(policy).is_ok()
    }

    /// Whether they may run it on the whole of this workspace.
    pub fn may_in(&self, policy: &Policy, workspace: &str) -> bool {
        self.actor.reach_for(policy).is_ok_and(|reach| reach.holds(workspace, None))
    }

    /// Whether they look after the account: its users, everyone's tokens and the audit trail.
    pub fn is_owner(&self) -> bool {
        self.actor.is_owner()
    }

    /// Whether they came with an OAuth token.
    pub fn is_delegate(&self) -> bool {
        matches!(self.actor, Actor::Delegate { .. })
    }

    /// The scope that an OAuth token lacks for an operation, if its user could grant it.
    pub fn scope_to_ask_for(&self, policy: &Policy) -> Option<Scope> {
        let Actor::Delegate { user, .. } = &self.actor else { return None };
        let would_help = !self.may(policy) && Actor::User(user.clone()).reach_for(policy).is_ok();
        policy.scopes.first().copied().filter(|_| would_help)
    }
}

impl Actor {
    /// Where they may run an operation. If that is nowhere, the error says what is lacking.
    pub(crate) fn reach_for(&self, policy: &Policy) -> Result<Grant> {
        let name = policy.name;
        let refuse = |message: String| Err(Error::new(Code::Forbidden, message));
        if self.is_owner() || (matches!(self, Self::Respondent) && FORM_POLICIES.contains(policy)) {
            return Ok(Grant::default());
        }
        if policy.scopes.is_empty() {
            return match self.scopes() {
                Some(_) => refuse(format!("No token can run {name}.")),
                None => refuse(format!("Only an owner of the account can run {name}.")),
            };
        }
        let held = policy
            .scopes
            .iter()
            .filter(|scope| self.scopes().is_none_or(|all| all.contains(scope)));
        let Some(role) = held.map(|scope| scope.role()).min() else {
            let scopes: Vec<_> = policy.scopes.iter().map(Scope::to_string).collect();
            return refuse(format!("{name} needs a token with the scope {}.", scopes.join(" or ")));
        };
        if self.tools().is_some_and(|tools| !tools.contains(name)) {
            return refuse(format!("This token is limited to other tools than {name}."));
        }
        let reach = self.reach_as(role);
        if reach.workspaces.as_ref().is_some_and(BTreeSet::is_empty) {
            return refuse(format!("{name} needs at least the role {role} in a workspace."));
        }
        Ok(reach)
    }

    /// All that they can know to exist.
    pub(crate) fn sight(&self) -> Grant {
        let roles = self.scopes().into_iter().flatten().map(|scope| scope.role());
        self.reach_as(roles.min().unwrap_or(Role::Viewer))
    }

    /// The person who is signed in. Whoever only acts for one is not.
    pub(crate) fn person(&self) -> Option<&Member> {
        if let Self::User(user) = self { Some(user) } else { None }
    }

    fn is_owner(&self) -> bool {
        matches!(self, Self::Operator) || self.person().is_some_and(|user| user.roles.is_owner())
    }

    fn reach_as(&self, role: Role) -> Grant {
        let workspaces = self.roles().and_then(|roles| roles.workspaces_as(role));
        let by_role = Grant { workspaces, surveys: None };
        match self {
            Self::Token { limits, .. } => by_role.and(&limits.grant),
            _ => by_role,
        }
    }

    /// The roles that bound them, if any do.
    pub(super) fn roles(&self) -> Option<&Roles> {
        match self {
            Self::Token { user, .. } => user.as_ref().map(|user| &user.roles),
            Self::Delegate { user, .. } | Self::User(user) => Some(&user.roles),
            Self::Operator | Self::Respondent => None,
        }
    }

    /// The scopes that bound them, if any do.
    pub(super) fn scopes(&self) -> Option<&[Scope]> {
        match self {
            Self::Token { scopes, .. } | Self::Delegate { scopes, .. } => Some(scopes),
            Self::Respondent => Some(&[]),
            Self::Operator | Self::User(_) => None,
        }
    }

    fn tools(&self) -> Option<&BTreeSet<String>> {
        if let Self::Token { limits, .. } = self { limits.tools.as_ref() } else { None }
    }
}
