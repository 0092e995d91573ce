//! What a respondent can do: see a page of one survey's form, and send it.

mod pages;
mod view;

use domain::Sheet;
use serde_json::{Value, json};
use store::ResponseKey;

use self::pages::Pages;
pub use self::view::{Asked, Entry, FormPage, FormView, Move, Stage, Step};
use super::held::{Found, Held};
use crate::{Context, Effect, Operation, Policy, Respondent, Result, access::digest};

const SEE: Policy = Policy { name: "see_form", scopes: &[], effect: Effect::Read };
const SEND: Policy = Policy { name: "answer_form", scopes: &[], effect: Effect::Change };
/// All that a respondent may run.
pub(crate) const FORM_POLICIES: [Policy; 2] = [SEE, SEND];

impl Respondent {
    /// The page that starts with the question `at` if they have been there, or else where they
    /// stand. Nothing is stored, so a link preview is no respondent.
    pub async fn see(&self, at: Option<String>) -> Result<FormView> {
        self.caller.run(See { visit: self.visit(), at }).await
    }

    /// Starts their response, unless they have one.
    pub async fn start(&self) -> Result<FormView> {
        self.admit_start()?;
        self.caller.run(Save { visit: self.visit(), step: None }).await
    }

    /// Saves a page, and gives the next. A page with a fault comes back as it was filled in.
    pub async fn send(&self, step: Step) -> Result<FormView> {
        self.caller.run(Save { visit: self.visit(), step: Some(step) }).await
    }

    fn visit(&self) -> Visit {
        let key = digest(&format!("form:{}", self.secret()));
        Visit { survey: self.survey.clone(), link: self.link.clone(), key }
    }
}

struct Visit {
    survey: String,
    link: String,
    /// The hash of the secret that only the respondent's browser has.
    key: String,
}

impl Visit {
    /// The response that can be continued, or else why there is none.
    async fn sheet(&self, survey: &Found, context: &Context) -> Result<Result<Sheet, Stage>> {
        survey.hide_time_of(context);
        // The draft that this link was the preview of may just have been published.
        if !survey.head.state.is_collecting() || survey.head.link.as_ref() != Some(&self.link) {
            return Ok(Err(Stage::Closed));
        }
        let mut keys =
            context.account()?.response_keys(survey.head.version, vec![self.key.clone()]).await?;
        let Some(id) = keys.pop().and_then(|key| key.response) else {
            return Ok(Err(Stage::Welcome));
        };
        Ok(match survey.sheet(&id, context).await? {
            Some(sheet) if sheet.left_at.is_some() => Ok(sheet),
            Some(sheet) => Err(Pages::of(&sheet, survey.questionnaire()).stage(None)),
            None => Err(Stage::Completed),
        })
    }
}

struct See {
    visit: Visit,
    at: Option<String>,
}

impl Operation for See {
    type Output = FormView;
    const POLICY: Policy = SEE;

    fn arguments(&self) -> Value {
        json!({ "survey": self.visit.survey })
    }

    async fn run(self, context: &Context) -> Result<FormView> {
        let Self { visit, at } = &self;
        let see = |survey: Found| async move {
            let questionnaire = survey.questionnaire();
            let stage = match visit.sheet(&survey, context).await? {
                Ok(sheet) => {
                    let at = at.as_ref().and_then(|code| questionnaire.find_code(code));
                    Pages::of(&sheet, questionnaire).stage(at)
                }
                Err(stage) => stage,
            };
            Ok(FormView::of(&survey, stage))
        };
        Found::reading(context, &visit.survey, see).await
    }
}

struct Save {
    visit: Visit,
    /// None to start.
    step: Option<Step>,
}

impl Operation for Save {
    type Output = FormView;
    const POLICY: Policy = SEND;

    fn arguments(&self) -> Value {
        json!({ "survey": self.visit.survey })
    }

    async fn run(self, context: &Context) -> Result<FormView> {
        let mut held = Held::survey(context, &self.visit.survey).await?;
        let survey = held.survey.clone();
        let questionnaire = survey.questionnaire();
        let stage = match (self.visit.sheet(&survey, context).await?, self.step) {
            (Err(Stage::Welcome), None) => {
                let sheet = stamped(first_sheet(&survey)?, &survey);
                let key = ResponseKey {
                    hash: self.visit.key,
                    response: Some(sheet.id.clone()),
                    fingerprint: None,
                };
                held.change.add_keys(&[key]).await?;
                held.add(std::slice::from_ref(&sheet), context).await?;
                Pages::of(&sheet, questionnaire).stage(None)
            }
            (Err(stage), _) => stage,
            (Ok(sheet), None) => Pages::of(&sheet, questionnaire).stage(None),
            (Ok(sheet), Some(step)) => match Pages::of(&sheet, questionnaire).after(&step) {
                Ok((sheet, next)) => {
                    let sheet = stamped(sheet, &survey);
                    held.update(&sheet).await?;
                    Pages::of(&sheet, questionnaire).stage(next)
                }
                Err(stage) => stage,
            },
        };
        Ok(FormView::of(&survey, stage))
    }
}

fn first_sheet(survey: &Found) -> Result<Sheet> {
    let started_at = (!survey.is_anonymous()).then(|| survey.present());
    let sheet = Sheet { started_at, ..survey.new_sheet(None)? };
    Ok(Sheet { left_at: sheet.route(survey.questionnaire()).questions.first().copied(), ..sheet })
}

/// Notes when a response was finished, where times are kept.
fn stamped(sheet: Sheet, survey: &Found) -> Sheet {
    let is_timed = sheet.left_at.is_none() && sheet.started_at.is_some();
    Sheet { submitted_at: is_timed.then(|| survey.present()), ..sheet }
}
