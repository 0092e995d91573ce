//! The reports that agents have saved.

use askama::Template;
use axum::{
    Router,
    extract::Path,
    response::{IntoResponse, Redirect},
    routing::get,
};
use service::operations::{
    GetReport, ListReports, REPORT_PATH, ReportList, ReportView, SavedReport, ShareReport,
};

use super::person::{Owner, Posted};
use crate::{
    Site,
    fields::Fields,
    page::{Outcome, encoded, show},
};

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/reports", get(list_reports))
        .route(&format!("{REPORT_PATH}{{id}}"), get(show_report).post(share_report))
}

#[derive(Template)]
#[template(path = "owner/reports.html")]
struct ReportsPage {
    owner: Owner,
    list: ReportList,
}

#[derive(Template)]
#[template(path = "owner/report.html")]
struct ReportPage {
    owner: Owner,
    id: String,
    report: SavedReport,
    may_share: bool,
}

async fn list_reports(owner: Owner, query: Fields) -> Outcome {
    let page = ListReports { cursor: query.get("cursor").map(str::to_owned), survey: None };
    let list = owner.run(page.for_person()).await?;
    Ok(show(&ReportsPage { owner, list }))
}

async fn show_report(Path(id): Path<String>, owner: Owner) -> Outcome {
    let ReportView { report, may_share } = owner.run(GetReport { report: id.clone() }).await?;
    Ok(show(&ReportPage { owner, id, report, may_share }))
}

async fn share_report(Path(id): Path<String>, Posted(owner, fields): Posted) -> Outcome {
    owner.run(ShareReport { report: id.clone(), is_shared: fields.raw("do") == "share" }).await?;
    Ok(Redirect::to(&format!("{REPORT_PATH}{}", encoded(&id))).into_response())
}
