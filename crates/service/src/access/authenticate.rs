//! The ways to become a caller of a service on a database.

use domain::names::quoted;
use jiff::Timestamp;
use serde_json::json;
use store::{Account, Token};

use super::{Actor, Secret};
use crate::{
    Caller, Channel, Code, Error, Result, Scope, Service,
    audit::Attempt,
    library::{Library, check_name},
};

impl Service {
    /// Recognises the holder of a token from a request's `Authorization` header, as the database
    /// has it now. A refusal is audited with its cause, and tells the caller only that it is one.
    pub async fn authenticate(&self, header: Option<&[u8]>, channel: Channel) -> Result<Caller> {
        // The audience of an OAuth token is the MCP endpoint, and nothing else.
        let verifier = self.verifier.as_deref().filter(|_| channel == Channel::Mcp);
        let found = match (header.and_then(bearer_secret), verifier) {
            (Some(secret), Some(verifier)) if !secret.is_own() => {
                return self.delegate(verifier, secret).await;
            }
            (Some(secret), _) => self.store.token(&secret.hash()).await?,
            (None, _) => None,
        };
        let Some((token, account)) = found else {
            let cause = if header.is_some() { "unknown token" } else { "no token" };
            return Err(self.turn_away(None, (cause, unauthenticated()), channel).await);
        };
        match (lapse_of(&token), Actor::from(token)) {
            (None, actor) => Ok(self.caller(account, actor, channel)),
            (Some(cause), actor) => Err(self
                .turn_away(Some((&actor, &account)), (cause, unauthenticated()), channel)
                .await),
        }
    }

    /// The server's operator, acting in an account that exists.
    pub async fn operator(&self, account: &str) -> Result<Caller> {
        Ok(self.caller(self.account(account).await?, Actor::Operator, Channel::Command))
    }

    /// The server's operator, acting in an account that is created on first use.
    pub async fn operator_creating(&self, account: &str) -> Result<Caller> {
        check_name("account", account)?;
        let account = self.store.account_or_new(account).await?;
        Ok(self.caller(account, Actor::Operator, Channel::Command))
    }

    pub(crate) async fn account(&self, name: &str) -> Result<Account> {
        self.store.account(name).await?.ok_or_else(|| {
            let message = "An import or a new token creates one.";
            Error::new(Code::NotFound, format!("There is no account {}. {message}", quoted(name)))
        })
    }

    pub(super) fn caller(&self, account: Account, actor: Actor, channel: Channel) -> Caller {
        let library = Library::of(&account, &actor, self.cache.clone());
        Caller::new(self.shared.clone(), library, actor, channel)
    }

    /// Audits a refusal with its cause, and gives it back.
    pub(super) async fn turn_away(
        &self,
        holder: Option<(&Actor, &Account)>,
        (cause, refusal): (&str, Error),
        channel: Channel,
    ) -> Error {
        let (actor, is_audited) = match holder {
            Some((actor, _)) => (actor.to_string(), self.shared.rate.admit(actor).is_ok()),
            None => ("unknown".to_owned(), self.shared.rate.audits_stranger()),
        };
        if !is_audited {
            return refusal;
        }
        let attempt = Attempt::begin(actor, channel, "authenticate", &json!({ "cause": cause }));
        let account = holder.map(|(_, account)| account);
        self.shared
            .trail
            .record(account, attempt, Some(refusal.code()))
            .await
            .err()
            .unwrap_or(refusal)
    }
}

impl From<Token> for Actor {
    fn from(Token { id, scopes, limits, user, .. }: Token) -> Self {
        let mut scopes = Scope::among(&scopes);
        // Any other scope would be a way round the group.
        scopes.retain(|&scope| limits.group.is_none() || scope == Scope::Results);
        Self::Token { id, scopes, limits, user }
    }
}

pub(super) fn unauthenticated() -> Error {
    let message = "Send a valid token as \"Authorization: Bearer TOKEN\". \
        This one is absent, unknown, expired or revoked.";
    Error::new(Code::Unauthenticated, message)
}

fn bearer_secret(header: &[u8]) -> Option<Secret> {
    let (scheme, secret) = str::from_utf8(header).ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| Secret(secret.trim().to_owned()))
}

pub(super) fn lapse_of(token: &Token) -> Option<&'static str> {
    if token.revoked_at.is_some() {
        return Some("revoked token");
    }
    token.expires_at.filter(|&end| end <= Timestamp::now()).map(|_| "expired token")
}
