//! Making, listing and revoking tokens. No token can do any of this.

use jiff::Timestamp;
use serde_json::{Value, json};
use store::{NewToken, Token};

use crate::{
    Code, Context, Effect, Error, Operation, Policy, Result, Scope, access::Secret,
    library::check_name,
};

/// Makes a token for the caller's account.
#[derive(Clone, Debug, Default)]
pub struct CreateToken {
    /// What it is for, to tell it from others.
    pub name: Option<String>,
    /// What it may do. Without any, it gets [`Scope::Results`].
    pub scopes: Vec<Scope>,
    /// When it stops working.
    pub expires_at: Option<Timestamp>,
}

/// A new token. Its secret is never shown again.
pub struct TokenCreated {
    /// What its holder sends.
    pub secret: String,
    /// What is stored.
    pub token: Token,
}

impl Operation for CreateToken {
    type Output = TokenCreated;

    fn policy(&self) -> Policy {
        Policy { name: "create_token", scopes: &[], effect: Effect::Create }
    }

    fn arguments(&self) -> Value {
        json!({ "name": self.name, "scopes": self.scopes, "expires_at": self.expires_at })
    }

    async fn run(self, context: &Context) -> Result<TokenCreated> {
        let Self { name, mut scopes, expires_at } = self;
        name.iter().try_for_each(|name| check_name("name", name))?;
        if scopes.is_empty() {
            scopes.push(Scope::Results);
        }
        scopes.sort();
        scopes.dedup();
        let (secret, name) = (Secret::new()?, name.unwrap_or_default());
        let scopes = scopes.iter().map(Scope::to_string).collect();
        let new = NewToken { name, hash: secret.hash(), scopes, expires_at };
        Ok(TokenCreated { token: context.account()?.add_token(new).await?, secret: secret.0 })
    }
}

/// Lists the tokens of the caller's account, oldest first.
#[derive(Clone, Copy, Debug)]
pub struct ListTokens;

impl Operation for ListTokens {
    type Output = Vec<Token>;

    fn policy(&self) -> Policy {
        Policy { name: "list_tokens", scopes: &[], effect: Effect::Read }
    }

    fn arguments(&self) -> Value {
        json!({})
    }

    async fn run(self, context: &Context) -> Result<Vec<Token>> {
        Ok(context.account()?.tokens().await?)
    }
}

/// Revokes a token, from its next request on.
#[derive(Clone, Copy, Debug)]
pub struct RevokeToken {
    /// See [`Token::id`].
    pub id: i64,
}

impl Operation for RevokeToken {
    type Output = ();

    fn policy(&self) -> Policy {
        Policy { name: "revoke_token", scopes: &[], effect: Effect::Change }
    }

    fn arguments(&self) -> Value {
        json!({ "id": self.id })
    }

    async fn run(self, context: &Context) -> Result<()> {
        if context.account()?.revoke_token(self.id).await? {
            return Ok(());
        }
        Err(Error::new(Code::NotFound, format!("This account has no token {}.", self.id)))
    }
}
