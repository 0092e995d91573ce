//! Who may get mail: contact lists for invitations, and allowed domains for reports.

use std::path::Path;

use askama::Template;
use axum::{
    Router,
    extract::{DefaultBodyLimit, Multipart},
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use service::{
    Error, NamedFile, Operation,
    operations::{
        AllowDomain, ContactList, ListContactLists, ListDomains, RemoveContactList, SaveContactList,
    },
};

use super::{
    person::{Owner, Posted},
    upload::Upload,
};
use crate::{
    Site,
    page::{Outcome, show_with},
};

const PATH: &str = "/recipients";

pub(super) fn routes() -> Router<Site> {
    let limit = DefaultBodyLimit::max(SaveContactList::FILE_BYTES);
    Router::new()
        .route(PATH, get(async |owner| show_recipients(owner, None).await))
        .route("/recipients/lists", post(save_list).layer(limit))
        .route("/recipients/lists/remove", post(remove_list))
        .route("/recipients/domains", post(allow_domain))
}

#[derive(Template)]
#[template(path = "owner/recipients.html")]
struct RecipientsPage<'a> {
    owner: Owner,
    lists: Vec<ContactList>,
    /// Those in which this person may send invitations.
    workspaces: Vec<String>,
    /// Only an owner of the account sees them.
    domains: Option<Vec<String>>,
    problem: Option<&'a Error>,
}

async fn show_recipients(owner: Owner, problem: Option<&Error>) -> Outcome {
    let caller = &owner.person.caller;
    let mut workspaces = owner.workspaces().await?;
    workspaces.retain(|name| caller.may_in(&SaveContactList::POLICY, name));
    let domains = match caller.may(&ListDomains::POLICY) {
        true => Some(owner.run(ListDomains).await?),
        false => None,
    };
    let lists = match caller.may(&ListContactLists::POLICY) {
        true => owner.run(ListContactLists).await?,
        false => Vec::new(),
    };
    Ok(show_with(problem, &RecipientsPage { owner, lists, workspaces, domains, problem }))
}

async fn save_list(mut owner: Owner, form: Multipart) -> Outcome {
    let Upload { file, fields, .. } = Upload::posted(&mut owner, form).await?;
    let save = async {
        let file =
            file.ok_or_else(|| Error::argument("file", "Choose the file with the addresses."))?;
        let stem = || NamedFile::stem_of(Path::new(&file.name));
        let name = fields.get("name").map_or_else(stem, str::to_owned);
        let workspace = fields.raw("workspace").to_owned();
        let column = fields.get("column").map(str::to_owned);
        owner.run(SaveContactList { workspace, name, file, column }).await.map(drop)
    };
    let outcome = save.await;
    conclude(owner, outcome).await
}

async fn remove_list(Posted(owner, fields): Posted) -> Outcome {
    let [workspace, name] = ["workspace", "name"].map(|name| fields.raw(name).to_owned());
    let outcome = owner.run(RemoveContactList { workspace, name }).await;
    conclude(owner, outcome).await
}

async fn allow_domain(Posted(owner, fields): Posted) -> Outcome {
    let domain = fields.raw("domain").to_owned();
    let is_allowed = fields.get("remove").is_none();
    let outcome = owner.run(AllowDomain { domain, is_allowed }).await;
    conclude(owner, outcome).await
}

async fn conclude(owner: Owner, outcome: service::Result<()>) -> Outcome {
    match outcome {
        Ok(()) => Ok(Redirect::to(PATH).into_response()),
        Err(error) => show_recipients(owner, Some(&error)).await,
    }
}
