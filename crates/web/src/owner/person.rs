//! Recognises the person behind a request by their cookie, and their forms by a token.

use askama::filters::Safe;
use axum::{
    extract::{FromRequest, FromRequestParts, Request},
    http::{Method, header, request::Parts},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use cookie::{Cookie, SameSite, time::Duration};
use service::{Admission, Code, Operation, SignedIn, operations::ListWorkspaces};

use crate::{
    PublicUrl, Site,
    fields::{Fields, cookie_in},
    page::{Failure, Outcome, encoded},
};

const COOKIE: &str = "peil_sign_in";
pub(super) const BROWSER_COOKIE: &str = "peil_browser";
const CSRF_FIELD: &str = "csrf";

/// Each part of the navigation: its path and its name.
const SECTIONS: &[(&str, &str)] = &[
    ("/surveys", "Surveys"),
    ("/reports", "Reports"),
    ("/approvals", "Approvals"),
    ("/recipients", "Recipients"),
    ("/tokens", "Tokens"),
    ("/users", "Users"),
    ("/audit", "Audit trail"),
];
/// The parts that only an owner of the account is shown.
const FOR_OWNERS: &[&str] = &["/users", "/audit"];

/// A signed-in person. Anyone else is sent to sign in, and from there back.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) person: SignedIn,
    /// Where they reached this server.
    pub(crate) site_url: PublicUrl,
    path: String,
}

/// A form that a signed-in person sent from one of these pages.
pub(crate) struct Posted(pub(crate) Owner, pub(crate) Fields);

impl Owner {
    /// Runs an operation through the gate.
    pub(crate) async fn run<O: Operation>(&self, operation: O) -> service::Result<O::Output> {
        self.person.caller.run(operation).await
    }

    /// The names of the workspaces in which they have a role.
    pub(crate) async fn workspaces(&self) -> service::Result<Vec<String>> {
        let (mut names, mut next) = (Vec::new(), Some(ListWorkspaces::default()));
        while let Some(list) = next.filter(|_| self.person.caller.may(&ListWorkspaces::POLICY)) {
            let page = self.run(list).await?;
            names.extend(page.workspaces.into_iter().map(|workspace| workspace.name));
            next = page.next_cursor.map(|cursor| ListWorkspaces { cursor: Some(cursor) });
        }
        Ok(names)
    }

    /// The hidden field that every form which is posted must hold.
    pub(crate) fn csrf(&self) -> Safe<String> {
        let token = &self.person.csrf_token;
        Safe(format!(r#"<input type="hidden" name="{CSRF_FIELD}" value="{token}">"#))
    }

    pub(crate) fn check_csrf(&self, fields: &Fields) -> Outcome<()> {
        let message = "This form is from an earlier sign-in or another site. Reload the page.";
        let is_own = self.person.vouches_for(fields.raw(CSRF_FIELD));
        is_own.then_some(()).ok_or_else(|| Failure::new(Code::Forbidden, message))
    }

    /// On a survey's pages, the segment of the path that follows its id.
    pub(crate) fn tab(&self) -> &str {
        self.path.split('/').nth(3).unwrap_or_default()
    }

    /// The navigation: each path and name, and whether this page is in that part.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        let is_open = |path| self.person.caller.is_owner() || !FOR_OWNERS.contains(path);
        SECTIONS
            .iter()
            .filter(move |(path, _)| is_open(path))
            .map(|&(path, name)| (path, name, self.path.starts_with(path)))
    }
}

impl FromRequestParts<Site> for Owner {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let found = match cookie_in(&parts.headers, COOKIE) {
            Some(secret) => site.service.signed_in(&secret).await,
            None => Ok(None),
        };
        let Some(person) = found.map_err(|error| Failure::from(error).into_response())? else {
            let back = parts.uri.path_and_query().filter(|_| parts.method == Method::GET);
            let query = back.map(|back| format!("?next={}", encoded(back.as_str())));
            return Err(
                Redirect::to(&format!("/sign-in{}", query.unwrap_or_default())).into_response()
            );
        };
        Ok(Self { person, site_url: site.url(&parts.headers), path: parts.uri.path().to_owned() })
    }
}

impl FromRequest<Site> for Posted {
    type Rejection = Response;

    async fn from_request(request: Request, site: &Site) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let owner = Owner::from_request_parts(&mut parts, site).await?;
        let fields = Fields::from_request(Request::from_parts(parts, body), site).await;
        let checked = fields.and_then(|fields| owner.check_csrf(&fields).map(|()| fields));
        Ok(Self(owner, checked.map_err(IntoResponse::into_response)?))
    }
}

/// Sends the browser to `path`, signed in or else signed out. Its mark outlives a sign-in.
pub(super) fn redirect_with_cookie(
    path: &str,
    admission: Option<Admission>,
    url: &PublicUrl,
) -> Response {
    let cookies = match admission {
        Some(Admission { secret, browser_mark }) => vec![
            (COOKIE, secret, Duration::seconds(SignedIn::LIFE.as_secs())),
            (BROWSER_COOKIE, browser_mark, Duration::days(365)),
        ],
        None => vec![(COOKIE, String::new(), Duration::ZERO)],
    };
    let headers = cookies.into_iter().map(|(name, value, life)| {
        // Lax, so that a link from a chat or a mail finds its reader signed in.
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(url.is_secure())
            .max_age(life);
        (header::SET_COOKIE, cookie.to_string())
    });
    (AppendHeaders(headers), Redirect::to(path)).into_response()
}
