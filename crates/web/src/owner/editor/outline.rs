//! The questions in their order, with their branching in words.

use askama::Template;
use domain::{
    Definition, Destination, Jump, Question, SurveyState,
    names::{fold, shorten},
};
use service::Error;

use super::{question::name_of, save};
use crate::{
    fields::Fields,
    owner::{
        person::{Owner, Posted},
        revision,
        survey::{Survey, SurveyId},
    },
    page::{Outcome, show, show_with},
};

/// The outline only hints at a question's options, in about two lines.
const OPTIONS_CHARS: usize = 200;

#[derive(Template)]
#[template(path = "owner/editor/outline.html")]
struct OutlinePage<'a> {
    owner: Owner,
    survey: Survey,
    problem: Option<&'a Error>,
}

impl OutlinePage<'_> {
    fn branching_of(&self, question: &Question) -> Vec<String> {
        let questionnaire = &self.survey.questionnaire;
        let jump = |Jump { when, to }: &Jump| {
            let to = match *to {
                Destination::Question(index) => {
                    format!("Go to {}", questionnaire.questions()[index].code)
                }
                Destination::End => "Go to the end".to_owned(),
                Destination::ScreenOut => "Screen out".to_owned(),
            };
            match when.describe(questionnaire) {
                always if always == "always" => to,
                when => format!("{to} if {when}"),
            }
        };
        let shown = question
            .show_if
            .iter()
            .map(|rule| format!("Asked if {}", rule.describe(questionnaire)));
        shown.chain(question.jumps.iter().map(jump)).collect()
    }
}

fn options_of(question: &Question) -> String {
    let labels: Vec<_> = question.choices().iter().map(|choice| choice.label.as_str()).collect();
    shorten(&labels.join(" · "), OPTIONS_CHARS)
}

pub(super) async fn show_outline(owner: Owner, id: SurveyId) -> Outcome {
    Ok(show(&OutlinePage { survey: Survey::open(&owner, id).await?, owner, problem: None }))
}

/// Moves or removes a question, or sets the survey's title and time zone.
pub(super) async fn rearrange(id: SurveyId, Posted(owner, fields): Posted) -> Outcome {
    let survey = Survey::open(&owner, id).await?;
    Ok(match async { save(rearranged(&survey, &fields)?, &survey, &owner).await }.await {
        Ok(done) => done,
        Err(error) => {
            show_with(Some(&error), &OutlinePage { owner, survey, problem: Some(&error) })
        }
    })
}

fn title_revision(survey: &Survey) -> String {
    revision::of(&serde_json::json!([survey.definition().title, survey.definition().timezone]))
}

fn rearranged(survey: &Survey, fields: &Fields) -> service::Result<Definition> {
    let mut definition = survey.definition().clone();
    let position = |action| fields.get(action).map(|code| survey.find(code)).transpose();
    let last = definition.questions.len() - 1;
    if let Some(index) = position("up")? {
        definition.questions.swap(index, index.saturating_sub(1));
    } else if let Some(index) = position("down")? {
        definition.questions.swap(index, last.min(index + 1));
    } else if let Some(index) = position("remove")? {
        let removed = fold(&definition.questions.remove(index).code);
        definition.background_order.retain(|code| fold(code) != removed);
    } else if let Some(title) = fields.get("title") {
        revision::check(fields, &title_revision(survey))?;
        title.clone_into(&mut definition.title);
        definition.timezone = fields.get("timezone").map(str::to_owned);
    }
    Ok(definition)
}
