//! Adding, listing, resetting and removing the people who sign in. No token can do any of this.

use domain::names::quoted;
use serde_json::{Value, json};
use store::User;

use crate::{
    Code, Context, Effect, Error, Operation, Policy, Result,
    access::{LINK_LIFE, Secret, email_address},
};

/// Adds a user to the caller's account.
#[derive(Clone, Debug)]
pub struct AddUser {
    /// The address that they sign in with.
    pub email: String,
}

impl Operation for AddUser {
    /// The secret of the one-time link by which they choose a password.
    type Output = String;

    fn policy(&self) -> Policy {
        Policy { name: "add_user", scopes: &[], effect: Effect::Create }
    }

    fn arguments(&self) -> Value {
        json!({ "email": self.email })
    }

    async fn run(self, context: &Context) -> Result<String> {
        let (email, (secret, link)) = (email_address(&self.email)?, Secret::pass(LINK_LIFE)?);
        let added = context.account()?.add_user(&email, link).await?;
        let taken = || Error::new(Code::Conflict, format!("{} is already a user.", quoted(&email)));
        added.map(|_| secret).ok_or_else(taken)
    }
}

/// Lists the users of the caller's account, by address.
#[derive(Clone, Copy, Debug)]
pub struct ListUsers;

impl Operation for ListUsers {
    type Output = Vec<User>;

    fn policy(&self) -> Policy {
        Policy { name: "list_users", scopes: &[], effect: Effect::Read }
    }

    fn arguments(&self) -> Value {
        json!({})
    }

    async fn run(self, context: &Context) -> Result<Vec<User>> {
        Ok(context.account()?.users().await?)
    }
}

/// Takes away a user's password, and signs them out everywhere.
#[derive(Clone, Debug)]
pub struct ResetUser {
    /// Their address.
    pub email: String,
}

impl Operation for ResetUser {
    /// The secret of the one-time link by which they choose a new password.
    type Output = String;

    fn policy(&self) -> Policy {
        Policy { name: "reset_user", scopes: &[], effect: Effect::Change }
    }

    fn arguments(&self) -> Value {
        json!({ "email": self.email })
    }

    async fn run(self, context: &Context) -> Result<String> {
        let (email, (secret, link)) = (email_address(&self.email)?, Secret::pass(LINK_LIFE)?);
        let is_known = context.account()?.reset_user(&email, link).await?;
        is_known.then_some(secret).ok_or_else(|| no_such_user(&email))
    }
}

/// Removes a user, from their next request on.
#[derive(Clone, Debug)]
pub struct RemoveUser {
    /// Their address.
    pub email: String,
}

impl Operation for RemoveUser {
    type Output = ();

    fn policy(&self) -> Policy {
        Policy { name: "remove_user", scopes: &[], effect: Effect::Change }
    }

    fn arguments(&self) -> Value {
        json!({ "email": self.email })
    }

    async fn run(self, context: &Context) -> Result<()> {
        let email = email_address(&self.email)?;
        let was_known = context.account()?.remove_user(&email).await?;
        was_known.then_some(()).ok_or_else(|| no_such_user(&email))
    }
}

fn no_such_user(email: &str) -> Error {
    Error::new(Code::NotFound, format!("This account has no user {}.", quoted(email)))
}
