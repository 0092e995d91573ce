//! A saved finding must not outlive the rules that it was released under, or an erased response:
//! its difference from a fresh one would be that person's answers.

use domain::{Question, Questionnaire};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use store::{Rewrite, SavedText};

use super::{Plan, SavedReport, findings::WHEN_WITHDRAWN, report_mail::ReportMail};

/// Takes the findings on the survey with this id out of every report, whether saved, proposed or
/// waiting to be mailed.
pub(crate) struct Withdrawal<'a>(pub(crate) &'a str);

impl<'a> Withdrawal<'a> {
    /// There is one if `after` withholds something that `before` gave.
    pub(crate) fn if_stricter(
        survey: &'a str,
        before: &Questionnaire,
        after: &Questionnaire,
    ) -> Option<Self> {
        let was_opinion = |question: &Question| {
            before.find_code(&question.code).is_some_and(|at| !before.questions()[at].is_background)
        };
        let quotes_by = &before.definition().quotes_by;
        let is_stricter = after.min_group() > before.min_group()
            || (quotes_by.is_some() && *quotes_by != after.definition().quotes_by)
            || after.questions().iter().any(|new| new.is_background && was_opinion(new));
        is_stricter.then_some(Self(survey))
    }
}

impl Rewrite for Withdrawal<'_> {
    fn mark_elsewhere(&self) -> &str {
        r#""earlier_survey":""#
    }

    fn cause(&self) -> String {
        format!("A finding in it was withdrawn {WHEN_WITHDRAWN}. It can be proposed again.")
    }

    fn rewritten(&self, text: SavedText<'_>) -> Option<String> {
        let in_plan = |plan: &mut Plan| match plan {
            Plan::Report(report) | Plan::ReportMail(ReportMail { report, .. }) => {
                report.withdraw(self.0)
            }
            Plan::Draft(_) | Plan::Segment(_) | Plan::Invitation(_) => false,
        };
        match text {
            SavedText::Report(json) => {
                edited(json, |report: &mut SavedReport| report.withdraw(self.0))
            }
            SavedText::Plan(json) => edited(json, in_plan),
        }
    }
}

/// The new JSON, if `edit` says that it changed something.
fn edited<T: Serialize + DeserializeOwned>(
    json: &str,
    edit: impl Fn(&mut T) -> bool,
) -> Option<String> {
    let mut value = super::stored(json).ok()?;
    edit(&mut value).then(|| json!(value).to_string())
}
