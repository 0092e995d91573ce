//! An erased response must not live on as a quote. Nothing says whose a quote is, so all of them go.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use store::{Change, SavedText};

use super::{Plan, SavedReport, report_mail::ReportMail};
use crate::Result;

/// Takes the quotes out of a survey's reports, whether saved, proposed or waiting to be mailed.
pub(crate) async fn remove_quotes(change: &mut Change) -> Result<()> {
    let in_plan = |plan: &mut Plan| match plan {
        Plan::Report(report) | Plan::ReportMail(ReportMail { report, .. }) => {
            report.remove_quotes()
        }
        Plan::Draft(_) | Plan::Segment(_) | Plan::Invitation(_) => false,
    };
    let rewrite = |text: SavedText<'_>| match text {
        SavedText::Report(json) => edited(json, SavedReport::remove_quotes),
        SavedText::Plan(json) => edited(json, in_plan),
    };
    Ok(change.rewrite_saved(rewrite).await?)
}

/// The new JSON, if `edit` says that it changed something.
fn edited<T: Serialize + DeserializeOwned>(
    json: &str,
    edit: impl Fn(&mut T) -> bool,
) -> Option<String> {
    let mut value = super::stored(json).ok()?;
    edit(&mut value).then(|| json!(value).to_string())
}
