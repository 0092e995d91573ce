//! How a survey's respondents are protected: K, each question's class, and the breakdowns.
//!
//! Every button but Save gives a preview, and the page then holds the settings that it shows.

use askama::Template;
use axum::{Router, routing::get};
use domain::{Breakdown, Class, Definition, SurveyState};
use serde_json::json;
use service::{
    Error, PrivacyReport,
    operations::{ChangeSettings, GetPrivacy, PreviewPrivacy, PrivacyOptions, SurveySettings},
};

use super::{
    person::{Owner, Posted},
    revision,
    submission::Form,
    survey::{Survey, SurveyId},
};
use crate::{
    Site,
    fields::Fields,
    page::{Outcome, show, show_with},
};

pub(super) fn routes() -> Router<Site> {
    Router::new().route("/surveys/{survey}/privacy", get(show_settings).post(change_settings))
}

#[derive(Template)]
#[template(path = "owner/privacy.html")]
struct PrivacyPage<'a> {
    owner: Owner,
    survey: Survey,
    privacy: PrivacyReport,
    is_saved: bool,
    /// Whether it shows other settings than the stored ones.
    is_preview: bool,
    problem: Option<&'a Error>,
}

impl PrivacyPage<'_> {
    fn has_month(&self) -> bool {
        self.privacy.breakdowns.iter().any(|by| by.question == Breakdown::MONTH_NAME)
    }

    /// After a refusal, the page selects what the user chose. In a preview it selects the resulting
    /// class, which Peil may have chosen.
    fn selected(
        &self,
        form: &Form<'_>,
        code: &str,
        option: &Class,
        actual: &Class,
    ) -> &'static str {
        match self.problem {
            Some(_) => form.selected(&class_field(code), class_name(option), option == actual),
            None if option == actual => " selected",
            None => "",
        }
    }

    /// As [`PrivacyPage::selected`], for the box that makes the month a breakdown.
    fn month_checked(&self, form: &Form<'_>) -> &'static str {
        match self.problem {
            Some(_) => form.checked("month", "yes", self.has_month()),
            None if self.has_month() => " checked",
            None => "",
        }
    }
}

pub(super) fn class_name(class: &Class) -> &'static str {
    match class {
        Class::Breakdown => "Breakdown",
        Class::Opinion => "Opinion",
        Class::Unlinked => "Unlinked",
    }
}

fn class_field(code: &str) -> String {
    format!("class.{code}")
}

/// The survey's classes and groups under its stored settings.
pub(super) async fn stored_privacy(
    owner: &Owner,
    survey: &Survey,
    closing: bool,
) -> service::Result<PrivacyReport> {
    owner.run(GetPrivacy { survey: survey.id(), options: PrivacyOptions { closing } }).await
}

async fn show_settings(owner: Owner, id: SurveyId, query: Fields) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    let privacy = stored_privacy(&owner, &survey, false).await?;
    let is_saved = query.get("saved").is_some();
    Ok(show(&PrivacyPage { owner, survey, privacy, is_saved, is_preview: false, problem: None }))
}

async fn change_settings(id: SurveyId, Posted(owner, fields): Posted) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    let stored = stored_privacy(&owner, &survey, false).await?;
    let change = async {
        revision::check(&fields, &revision_of(&survey))?;
        let survey = survey.id();
        let settings = settings_in(&fields, &stored)?;
        if fields.raw("action") == "save" {
            return owner.run(ChangeSettings { survey, settings }).await.map(|_| None);
        }
        let options = PrivacyOptions::default();
        owner.run(PreviewPrivacy { survey, settings, options }).await.map(Some)
    };
    let (privacy, is_preview, problem) = match change.await {
        Ok(None) => return Ok(survey.go_to("privacy?saved=yes")),
        Ok(Some(preview)) => {
            let is_preview = preview != stored;
            (preview, is_preview, None)
        }
        Err(error) => (stored, false, Some(error)),
    };
    let problem = problem.as_ref();
    Ok(show_with(
        problem,
        &PrivacyPage { owner, survey, privacy, is_saved: false, is_preview, problem },
    ))
}

/// Adding a question changes the revision too, because an older form has no class for it.
fn revision_of(survey: &Survey) -> String {
    let Definition { min_group, background_order, release_monthly, questions, .. } =
        survey.definition();
    let marks: Vec<_> =
        questions.iter().map(|question| (&question.code, question.background)).collect();
    revision::of(&json!([min_group, marks, background_order, release_monthly]))
}

/// Only the settings that differ from the stored ones, so that saving K does not also freeze the
/// breakdowns that Peil chose.
fn settings_in(fields: &Fields, stored: &PrivacyReport) -> service::Result<SurveySettings> {
    let changed_to = |class: Class| -> Vec<String> {
        let others = stored.questions.iter().filter(|question| question.class != class);
        let codes = others.map(|question| question.question.clone());
        codes.filter(|code| fields.raw(&class_field(code)) == class_name(&class)).collect()
    };
    let mut settings = SurveySettings {
        min_group: fields.whole_number("min_group")?,
        release_monthly: Some(fields.has("release_monthly")),
        ..SurveySettings::default()
    };
    if stored.fixed {
        return Ok(settings);
    }
    (settings.opinions, settings.unlinked) =
        (changed_to(Class::Opinion), changed_to(Class::Unlinked));
    let order = order_in(fields, stored);
    let is_same = order.iter().eq(stored.breakdowns.iter().map(|by| &by.question));
    if fields.raw("action") == "choose" {
        settings.unlinked.clear();
        settings.breakdowns = Some(Vec::new());
    } else if !is_same || !settings.unlinked.is_empty() {
        settings.breakdowns = Some(order);
    }
    Ok(settings)
}

/// The breakdowns as the page listed them, then those that were just chosen, after any move.
fn order_in(fields: &Fields, stored: &PrivacyReport) -> Vec<String> {
    let is_breakdown = |code: &&str| match *code {
        Breakdown::MONTH_NAME => fields.has("month"),
        code => fields.raw(&class_field(code)) == class_name(&Class::Breakdown),
    };
    let questions = stored.questions.iter().map(|question| question.question.as_str());
    let candidates = fields.all("order").chain([Breakdown::MONTH_NAME]).chain(questions);
    let mut order: Vec<String> = Vec::new();
    for code in candidates.filter(is_breakdown) {
        if !order.iter().any(|listed| listed == code) {
            order.push(code.to_owned());
        }
    }
    let place_of = |button| order.iter().position(|code| code == fields.raw(button));
    let upper = place_of("down").or_else(|| place_of("up")?.checked_sub(1));
    if let Some(upper) = upper.filter(|upper| upper + 1 < order.len()) {
        order.swap(upper, upper + 1);
    }
    order
}
