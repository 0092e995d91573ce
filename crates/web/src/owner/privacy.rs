//! How a survey's respondents are protected: K, what is background, and in which order it matters.

use askama::Template;
use axum::{Router, routing::get};
use domain::{Breakdown, Definition, Kind, Question, SurveyState};
use serde_json::json;
use service::{
    Error,
    operations::{ChangeSettings, SurveySettings},
};

use super::{
    person::{Owner, Posted},
    revision,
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
    is_saved: bool,
    problem: Option<&'a Error>,
}

impl PrivacyPage<'_> {
    /// The questions that can be background, each with its place in the order of importance.
    fn markable(&self) -> impl Iterator<Item = (&Question, String)> {
        let questionnaire = &self.survey.questionnaire;
        let rank = |index| {
            questionnaire
                .background_order()
                .iter()
                .position(|&other| other == Breakdown::Question(index))
        };
        let all = questionnaire.questions().iter().enumerate();
        all.filter(|(_, question)| !matches!(question.kind, Kind::Nps | Kind::Text)).map(
            move |(index, question)| {
                (question, rank(index).map(|rank| (rank + 1).to_string()).unwrap_or_default())
            },
        )
    }

    /// The order matters only where the survey is anonymous, or may yet become so.
    fn has_order(&self) -> bool {
        self.survey.status.anonymous == Some(true) || self.survey.is(SurveyState::Draft)
    }
}

async fn show_settings(owner: Owner, id: SurveyId, query: Fields) -> Outcome {
    let (survey, is_saved) = (Survey::open(&owner, id).await?, query.get("saved").is_some());
    Ok(show(&PrivacyPage { owner, survey, is_saved, problem: None }))
}

async fn change_settings(id: SurveyId, Posted(owner, fields): Posted) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    let change = async {
        revision::check(&fields, &revision_of(&survey))?;
        owner.run(ChangeSettings { survey: survey.id(), settings: settings_in(&fields)? }).await
    };
    Ok(match change.await {
        Ok(_) => survey.go_to("privacy?saved=yes"),
        Err(error) => {
            let problem = Some(&error);
            show_with(problem, &PrivacyPage { owner, survey, is_saved: false, problem })
        }
    })
}

/// A question that is added counts too, since an older form would take away its mark.
fn revision_of(survey: &Survey) -> String {
    let Definition { min_group, background_order, .. } = survey.definition();
    let background = survey.questionnaire.questions().iter().filter(|q| q.is_background);
    let background: Vec<_> = background.map(|question| &question.code).collect();
    revision::of(&json!([min_group, background, background_order]))
}

fn settings_in(fields: &Fields) -> service::Result<SurveySettings> {
    let background: Vec<String> = fields.all("background").map(str::to_owned).collect();
    let mut ranked = Vec::new();
    for code in &background {
        ranked.extend(
            fields.whole_number::<u32>(&format!("rank.{code}"))?.map(|rank| (rank, code.clone())),
        );
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(SurveySettings {
        min_group: fields.whole_number("min_group")?,
        background_order: Some(ranked.into_iter().map(|(_, code)| code).collect()),
        background: Some(background),
    })
}
