//! What a respondent can do: see a page of one survey's form, and send it.

mod number;
mod pages;
mod view;

use domain::Sheet;
use serde_json::{Value, json};
use store::ResponseKey;

use self::pages::Pages;
pub use self::{
    number::{read_number, write_number},
    view::{Asked, Entry, FormPage, FormView, Move, Stage, Step},
};
use super::{
    held::{Found, Held},
    resume::StoredResponse,
};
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

/// What a survey holds for a visitor.
enum Standing {
    Closed,
    /// They have no response. If an import has replaced the one that they had, this is its id.
    New {
        replaced: Option<String>,
    },
    Started(StoredResponse),
    /// Their response was anonymous, and is now part of a masked batch.
    Masked,
    /// Their response was released before they had finished it.
    CutShort,
}

impl Visit {
    async fn standing(&self, survey: &Found, context: &Context) -> Result<Standing> {
        survey.hide_time_of(context);
        // The draft that this link was the preview of may just have been published.
        if !survey.head.state.is_collecting() || survey.head.link.as_ref() != Some(&self.link) {
            return Ok(Standing::Closed);
        }
        let mut keys =
            context.account()?.response_keys(survey.head.version, vec![self.key.clone()]).await?;
        let Some(key) = keys.pop() else { return Ok(Standing::New { replaced: None }) };
        let Some(id) = key.response else { return Ok(Standing::Masked) };
        Ok(match survey.response(&id, context).await? {
            None => Standing::New { replaced: Some(id) },
            Some(stored) if stored.is_final && stored.sheet.left_at.is_some() => Standing::CutShort,
            Some(stored) => Standing::Started(stored),
        })
    }
}

impl Standing {
    /// The page with the question `at` if they have been there, or else where they stand.
    fn view(&self, survey: &Found, at: Option<usize>) -> FormView {
        let stage = match self {
            Self::Closed => Stage::Closed,
            Self::New { .. } => Stage::Welcome,
            Self::Masked => Stage::Completed,
            Self::CutShort => Stage::CutShort,
            Self::Started(stored) => Pages::of(&stored.sheet, survey.questionnaire()).stage(at),
        };
        FormView::of(survey, stage)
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
            let at = at.as_ref().and_then(|code| survey.questionnaire().find_code(code));
            Ok(visit.standing(&survey, context).await?.view(&survey, at))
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
        let held = Held::survey(context, &self.visit.survey).await?;
        match (self.visit.standing(&held.survey, context).await?, self.step) {
            (Standing::New { replaced }, None) => {
                start(held, self.visit.key, replaced, context).await
            }
            (Standing::Started(stored), Some(step)) => save(held, &stored, &step, context).await,
            (standing, step) => Ok(FormView {
                is_page_dropped: step.is_some(),
                ..standing.view(&held.survey, None)
            }),
        }
    }
}

async fn start(
    mut held: Held,
    key: String,
    replaced: Option<String>,
    context: &Context,
) -> Result<FormView> {
    let survey = held.survey.clone();
    let sheet = stamped(first_sheet(&survey)?, &survey);
    if let Some(id) = replaced {
        held.change.remove_keys(Some(&id)).await?;
    }
    let key = ResponseKey { hash: key, response: Some(sheet.id.clone()), fingerprint: None };
    held.change.add_keys(&[key]).await?;
    held.add(std::slice::from_ref(&sheet), context).await?;
    Ok(FormView::of(&survey, Pages::of(&sheet, survey.questionnaire()).stage(None)))
}

async fn save(
    held: Held,
    stored: &StoredResponse,
    step: &Step,
    context: &Context,
) -> Result<FormView> {
    let survey = held.survey.clone();
    let pages = Pages::of(&stored.sheet, survey.questionnaire());
    // The response was finished or took another branch, as it can in a second tab.
    let Some(page) = pages.page_of(step) else {
        let view = FormView::of(&survey, pages.stage(None));
        return Ok(FormView { is_page_dropped: !pages.holds(step), ..view });
    };
    let stage = match pages.after(page, step) {
        Ok((sheet, next)) => {
            let sheet = stamped(sheet, &survey);
            held.replace(stored, &sheet, context).await?;
            Pages::of(&sheet, survey.questionnaire()).stage(next)
        }
        Err(with_faults) => with_faults,
    };
    Ok(FormView::of(&survey, stage))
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
