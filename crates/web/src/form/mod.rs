//! The respondent form. Each page is posted, saved, and followed by a redirect, so that reloading
//! and the browser's own Back button are safe.

mod screen;

use std::collections::HashMap;

use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use cookie::{Cookie, SameSite, time::Duration};
use service::{
    Code, Error, Respondent,
    operations::{Entry, FORM_PATH, FormView, Move, Stage, Step},
};

use self::screen::{Problem, Screen};
use crate::{
    Site,
    fields::{Fields, cookie_in},
    page::{encoded, show},
};

const COOKIE: &str = "peil_response";
const COOKIE_LIFE: Duration = Duration::days(90);
/// The prefixes of control names. The question's code follows.
const OPTIONS: &str = "o:";
const TEXT: &str = "t:";

pub(crate) fn routes() -> Router<Site> {
    Router::new().route(&format!("{FORM_PATH}{{link}}"), get(see).post(send))
}

async fn see(
    State(site): State<Site>,
    Path(link): Path<String>,
    headers: HeaderMap,
    query: Fields,
) -> Result<Response, Problem> {
    let respondent = site.service.respondent(&link, cookie_in(&headers, COOKIE).as_deref()).await?;
    let view = respondent.see(query.get("at").map(str::to_owned)).await?;
    Ok((remember(&respondent, &link, &site, &headers), show(&Screen::of(&view))).into_response())
}

async fn send(
    State(site): State<Site>,
    Path(link): Path<String>,
    headers: HeaderMap,
    fields: Fields,
) -> Result<Response, Problem> {
    // A browser does not send the cookie with another site's form, so such a form cannot answer on
    // anyone's behalf.
    let Some(secret) = cookie_in(&headers, COOKIE) else {
        let message = "This survey needs a cookie to know where you are in it. Allow that, and open the link again.";
        return Err(Error::new(Code::Forbidden, message).into());
    };
    let is_new = fields.get("go") == Some("again");
    let respondent = site.service.respondent(&link, (!is_new).then_some(&secret)).await?;
    let view = match fields.get("go") {
        Some("start") => respondent.start().await?,
        Some("again") => respondent.see(None).await?,
        Some("back") => respondent.send(step(&fields, Move::Back)).await?,
        Some("clear") => respondent.send(step(&fields, Move::Clear)).await?,
        _ => respondent.send(step(&fields, Move::Next)).await?,
    };
    let screen = Screen::of(&view);
    if view.is_page_dropped {
        return Ok((StatusCode::CONFLICT, show(&screen)).into_response());
    }
    if screen.has_fault() {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, show(&screen)).into_response());
    }
    Ok((remember(&respondent, &link, &site, &headers), Redirect::to(&address(&link, &view)))
        .into_response())
}

fn step(fields: &Fields, to: Move) -> Step {
    let mut entries: HashMap<String, Entry> = HashMap::new();
    for (name, value) in fields.pairs() {
        if let Some(code) = name.strip_prefix(OPTIONS).map(decoded) {
            entries.entry(code).or_default().options.push(value.to_owned());
        } else if let Some(code) = name.strip_prefix(TEXT).map(decoded) {
            entries.entry(code).or_default().text = value.replace("\r\n", "\n");
        }
    }
    Step { at: fields.raw("at").to_owned(), entries, to }
}

/// Codes are encoded in names, as browsers would alter a line break in one.
fn decoded(code: &str) -> String {
    percent_encoding::percent_decode_str(code).decode_utf8_lossy().into_owned()
}

fn address(link: &str, view: &FormView) -> String {
    let first = if let Stage::Page(page) = &view.stage { page.asked.first() } else { None };
    match first.map(|asked| &view.questionnaire.questions()[asked.question].code) {
        Some(code) => format!("{FORM_PATH}{link}?at={}", encoded(code)),
        None => format!("{FORM_PATH}{link}"),
    }
}

/// The cookie's path is this one form, so it cannot link a person's answers to two surveys.
fn remember(
    respondent: &Respondent,
    link: &str,
    site: &Site,
    headers: &HeaderMap,
) -> [(header::HeaderName, String); 1] {
    let cookie = Cookie::build((COOKIE, respondent.secret()))
        .path(format!("{FORM_PATH}{link}"))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(site.url(headers).is_secure())
        .max_age(COOKIE_LIFE);
    [(header::SET_COOKIE, cookie.to_string())]
}
