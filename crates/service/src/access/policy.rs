//! What an operation declares about itself.

use store::Role;

use super::Scope;

/// What an operation declares about itself. It drives the gate, the tool list and its hints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    /// Its name in the audit trail: a verb, then a noun.
    pub name: &'static str,
    /// Who may run it.
    pub needs: Permission,
    /// What it does to the world.
    pub effect: Effect,
}

/// Who may run an operation. The account's owners and the server's operator may run any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// A token with one of these scopes, or a person whose role includes one. It runs only in the
    /// workspaces where that holds.
    AnyScope(&'static [Scope]),
    /// A person on the pages, in the workspaces where they have at least this role. No token.
    Role(Role),
    /// Any person on the pages, for what is their own, such as their tokens. No token.
    SignedIn,
    /// The holder of a form's link.
    Respondent,
    /// Nobody else.
    Owner,
}

/// What an operation does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, apart from its audit row.
    Read,
    /// It adds something, and alters nothing that exists.
    Create,
    /// It alters or removes something.
    Change,
}

impl Policy {
    /// The policy of an operation that takes the scope `manage`.
    pub(crate) const fn managing(name: &'static str, effect: Effect) -> Self {
        Self { name, needs: Permission::AnyScope(&[Scope::Manage]), effect }
    }

    /// A token needs one of these. If there are none, no token can run the operation.
    pub fn scopes(&self) -> &'static [Scope] {
        match self.needs {
            Permission::AnyScope(scopes) => scopes,
            Permission::Role(_)
            | Permission::SignedIn
            | Permission::Respondent
            | Permission::Owner => &[],
        }
    }
}
