//! A saved finding must not outlive the rules that it was released under, or an erased response:
//! its difference from a fresh one would be that person's answers.

use domain::{Question, Questionnaire};
use store::{Rewrite, Rewritten, SavedText};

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
        let is_stricter = after.min_group() > before.min_group()
            || after.questions().iter().any(|new| new.is_background && was_opinion(new));
        is_stricter.then_some(Self(survey))
    }
}

impl Rewrite for Withdrawal<'_> {
    fn cause(&self) -> String {
        format!("A finding in it was withdrawn {WHEN_WITHDRAWN}. It can be proposed again.")
    }

    fn rewritten(&self, text: SavedText<'_>) -> Rewritten {
        let edited = match text {
            SavedText::Report(json) => {
                SavedReport::from_stored(json).map(|report| self.applied_to_report(report))
            }
            SavedText::Plan(json) => Plan::from_stored(json).map(|plan| self.applied_to_plan(plan)),
        };
        // The findings in a body that cannot be read cannot be taken out, so all of it goes.
        edited.unwrap_or(Rewritten::Deleted)
    }
}

impl Withdrawal<'_> {
    fn applied_to_report(&self, mut report: SavedReport) -> Rewritten {
        match report.withdraw(self.0) {
            true => Rewritten::Replaced(report.into_stored()),
            false => Rewritten::Unchanged,
        }
    }

    fn applied_to_plan(&self, mut plan: Plan) -> Rewritten {
        let is_changed = match &mut plan {
            Plan::Report(report) | Plan::ReportMail(ReportMail { report, .. }) => {
                report.withdraw(self.0)
            }
            Plan::Draft(_) | Plan::Segment(_) | Plan::Invitation(_) => false,
        };
        if is_changed { Rewritten::Replaced(plan.into_stored()) } else { Rewritten::Unchanged }
    }
}
