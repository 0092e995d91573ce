//! `peil user`: add, list, reset and remove the people who sign in to the pages.

use std::io::{Write, stderr, stdout};

use anyhow::Result;
use clap::{Args, Subcommand};
use service::{
    Service,
    operations::{self, AddUser, DEFAULT_NAME, ListUsers, RemoveUser, ResetUser},
    report::{Cell, Table},
};
use web::PublicUrl;

use crate::terminal;

#[derive(Args)]
pub(crate) struct User {
    #[command(subcommand)]
    action: Action,
    /// The account that the user belongs to
    #[arg(long, global = true, default_value = DEFAULT_NAME)]
    account: String,
    /// The address that people reach the server by, for the link
    #[arg(long, global = true, env = "PEIL_PUBLIC_URL", value_name = "URL")]
    #[arg(default_value = "http://127.0.0.1:8080")]
    public_url: PublicUrl,
}

#[derive(Subcommand)]
enum Action {
    /// Add a user, and print the one-time link by which they choose a password
    Add {
        /// The address that they sign in with
        email: String,
    },
    /// List the account's users
    List,
    /// Take away a user's password, sign them out, and print a link to choose a new one
    Reset {
        /// Their address
        email: String,
    },
    /// Remove a user, from their next request on
    Remove {
        /// Their address
        email: String,
    },
}

impl User {
    pub(super) async fn run(self, service: &Service) -> Result<()> {
        let operator = match self.action {
            Action::Add { .. } => service.operator_creating(&self.account).await?,
            _ => service.operator(&self.account).await?,
        };
        let link = |secret: String| {
            writeln!(stderr(), "Pass this link on. It works once, within three days.")
                .map(|()| self.public_url.welcome_link(&secret))
        };
        let text = match self.action {
            Action::Add { email } => link(operator.run(AddUser { email }).await?)?,
            Action::Reset { email } => link(operator.run(ResetUser { email }).await?)?,
            Action::List => {
                let rows = operator.run(ListUsers).await?.into_iter().map(row);
                terminal::table(&Table::new(["email", "added", "state"], rows))
            }
            Action::Remove { email } => {
                operator.run(RemoveUser { email }).await?;
                "The user is removed.".to_owned()
            }
        };
        Ok(writeln!(stdout(), "{text}")?)
    }
}

fn row(user: operations::User) -> Vec<Cell> {
    let state = if user.password_hash.is_some() { "active" } else { "no password yet" };
    [user.email, format!("{:.0}", user.created_at), state.to_owned()].map(Cell::Text).into()
}
