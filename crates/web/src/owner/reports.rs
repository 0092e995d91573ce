//! The reports that agents have saved.

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use service::operations::{GetReport, ListReports, REPORT_PATH, ReportList, SavedReport};

use super::person::Owner;
use crate::{
    Site,
    fields::Fields,
    page::{Outcome, show},
};

pub(super) fn routes() -> Router<Site> {
    Router::new()
        .route("/reports", get(list_reports))
        .route(&format!("{REPORT_PATH}{{id}}"), get(show_report))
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
    report: SavedReport,
}

async fn list_reports(owner: Owner, query: Fields) -> Outcome {
    let page = ListReports { cursor: query.get("cursor").map(str::to_owned), survey: None };
    let list = owner.run(page.for_person()).await?;
    Ok(show(&ReportsPage { owner, list }))
}

async fn show_report(Path(report): Path<String>, owner: Owner) -> Outcome {
    let report = owner.run(GetReport { report }).await?;
    Ok(show(&ReportPage { owner, report }))
}
