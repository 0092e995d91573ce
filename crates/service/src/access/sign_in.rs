//! How a person becomes a caller: with a password, or once with a link to choose one.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use store::{Account, Invitee, Pass, User};

use super::{Actor, Password, Secret, email_address};
use crate::{
    Caller, Channel, Code, Context, Effect, Error, Operation, Policy, Result, Service,
    audit::Attempt, compute::Lane, operations::DEFAULT_NAME,
};

/// How long a one-time link works.
pub(crate) const LINK_LIFE: SignedDuration = SignedDuration::from_hours(72);
/// One address gets this many attempts within [`ATTEMPT_LIFE`], on all servers together.
const ATTEMPTS: usize = 10;
const ATTEMPT_LIFE: SignedDuration = SignedDuration::from_mins(15);

/// A person who is signed in.
#[derive(Clone)]
pub struct SignedIn {
    /// Their way through the gate.
    pub caller: Caller,
    /// Their address.
    pub email: String,
    /// What their forms must carry. It follows from their secret, which other sites cannot read.
    pub csrf_token: String,
    hash: String,
}

/// Whom a one-time link is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Welcome {
    /// Whoever sets up a server that has no users.
    FirstOwner,
    /// The user with this address.
    User(String),
}

impl Service {
    /// Recognises a person by the secret in their cookie, as the database has it now.
    pub async fn signed_in(&self, secret: &str) -> Result<Option<SignedIn>> {
        let hash = Secret(secret.to_owned()).hash();
        let Some((user, account)) = self.store.signed_in(&hash).await? else { return Ok(None) };
        let csrf_token = Secret(format!("csrf {secret}")).hash();
        let caller = self.caller(account, actor(&user), Channel::Page);
        Ok(Some(SignedIn { caller, email: user.email, csrf_token, hash }))
    }

    /// Checks a password, and gives the secret for a cookie. A refusal does not tell whether the
    /// address is known.
    pub async fn sign_in(&self, email: &str, password: Password) -> Result<String> {
        let email = email_address(email)?;
        let found = self.store.user(&email).await?;
        let attempt = attempt("sign_in", found.as_ref().map(|(user, _)| user));
        let outcome = self.check_password(&email, found.as_ref(), password).await;
        self.conclude(attempt, found.as_ref().map(|(_, account)| account), outcome).await
    }

    /// The secret of a new link for the first owner, as long as there is no user at all.
    pub async fn first_owner_link(&self) -> Result<Option<String>> {
        let (secret, pass) = Secret::pass(LINK_LIFE)?;
        Ok(self.store.invite_first_owner(pass).await?.then_some(secret))
    }

    /// Whom a link is for. Looking does not use it up.
    pub async fn welcome(&self, link: &str) -> Result<Welcome> {
        Ok(match self.invitee(link).await? {
            Invitee::FirstOwner => Welcome::FirstOwner,
            Invitee::User(user, _) => Welcome::User(user.email),
        })
    }

    /// Uses up a link to set a password, and gives the secret for a cookie. Only the first owner
    /// chooses `email`.
    pub async fn accept_welcome(
        &self,
        link: &str,
        email: &str,
        password: Password,
    ) -> Result<String> {
        let (email, account) = match self.invitee(link).await? {
            Invitee::FirstOwner => {
                (email_address(email)?, self.store.account_or_new(DEFAULT_NAME).await?)
            }
            Invitee::User(user, account) => (user.email, account),
        };
        let hashed = self.shared.compute.run(Lane::Password, move || password.hash()).await?;
        let user = account.redeem_link(&Secret(link.to_owned()).hash(), &email, hashed).await?;
        let user = user.ok_or_else(spent_link)?;
        let attempt = attempt("set_password", Some(&user));
        self.conclude(attempt, Some(&account), begin_sign_in(&user, &account).await).await
    }

    async fn invitee(&self, link: &str) -> Result<Invitee> {
        self.store.invitee(&Secret(link.to_owned()).hash()).await?.ok_or_else(spent_link)
    }

    async fn check_password(
        &self,
        email: &str,
        found: Option<&(User, Account)>,
        password: Password,
    ) -> Result<String> {
        let now = Timestamp::now();
        if let Some(free) = self.store.count_attempt(email, now + ATTEMPT_LIFE, ATTEMPTS).await? {
            let minutes = free.duration_since(now).as_mins().unsigned_abs() + 1;
            let message = format!("There were too many attempts. Try again in {minutes} min.");
            let wait = Duration::from_mins(minutes);
            return Err(Error::new(Code::RateLimited, message).with_retry_after(wait));
        }
        let hash = found.and_then(|(user, _)| user.password_hash.clone());
        let check = move || Ok(password.matches(hash.as_deref()));
        match (self.shared.compute.run(Lane::Password, check).await?, found) {
            (true, Some((user, account))) => begin_sign_in(user, account).await,
            _ => Err(wrong_password()),
        }
    }

    /// Refusals share the strangers' room in the trail, as anyone can cause them.
    async fn conclude(
        &self,
        attempt: Attempt,
        account: Option<&Account>,
        outcome: Result<String>,
    ) -> Result<String> {
        let code = outcome.as_ref().err().map(Error::code);
        if code.is_none() || self.shared.rate.audits_stranger() {
            self.shared.trail.record(account, attempt, code).await?;
        }
        outcome
    }
}

impl SignedIn {
    /// How long a sign-in lasts.
    pub const LIFE: SignedDuration = SignedDuration::from_hours(14 * 24);

    /// Whether a form carried [`SignedIn::csrf_token`]. Hashes are compared, so that the time this
    /// takes says nothing about the token.
    pub fn vouches_for(&self, token: &str) -> bool {
        Secret(token.to_owned()).hash() == Secret(self.csrf_token.clone()).hash()
    }

    /// Ends this sign-in on every server.
    pub async fn sign_out(self) -> Result<()> {
        self.caller.run(SignOut { hash: self.hash }).await
    }
}

struct SignOut {
    hash: String,
}

impl Operation for SignOut {
    type Output = ();
    const IS_PERSONAL: bool = true;
    const POLICY: Policy = Policy { name: "sign_out", scopes: &[], effect: Effect::Change };

    fn arguments(&self) -> Value {
        json!({})
    }

    async fn run(self, context: &Context) -> Result<()> {
        Ok(context.account()?.sign_out(&self.hash).await?)
    }
}

impl Secret {
    /// A new secret for a link or a cookie, and what is stored of it.
    pub(crate) fn pass(life: SignedDuration) -> Result<(String, Pass)> {
        let secret = Self::new()?;
        let pass = Pass { hash: secret.hash(), expires_at: Timestamp::now() + life };
        Ok((secret.0, pass))
    }
}

async fn begin_sign_in(user: &User, account: &Account) -> Result<String> {
    let (secret, pass) = Secret::pass(SignedIn::LIFE)?;
    account.sign_in(user, pass).await?.then_some(secret).ok_or_else(wrong_password)
}

fn actor(user: &User) -> Actor {
    Actor::User(user.clone().into())
}

/// An unknown address is not kept, as people type passwords into the wrong field.
fn attempt(name: &str, user: Option<&User>) -> Attempt {
    let actor = user.map_or_else(|| "unknown".to_owned(), |user| actor(user).to_string());
    Attempt::begin(actor, Channel::Page, name, &json!({}))
}

fn wrong_password() -> Error {
    Error::new(Code::Unauthenticated, "The e-mail address or the password is wrong.")
}

fn spent_link() -> Error {
    let advice = "Sign in, or ask whoever runs this server for a new link.";
    Error::new(Code::NotFound, format!("This link has been used or has expired. {advice}"))
}
