//! A new survey, made from a definition.

use domain::{
    Column, Dataset, DatasetError, Definition, Field, Outline, Questionnaire,
    names::{fold, quoted},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use store::PackedSurvey;

use super::{GetStatus, SurveyStatus, conflict, managing};
use crate::{
    Context, Effect, Operation, Policy, Result, access::random_hex, compute::Lane,
    library::check_name,
};

/// What is kept of every collected response besides its answers.
pub(super) const COLLECTED: [Field; 4] =
    [Field::Id, Field::StartedAt, Field::SubmittedAt, Field::Exit];
const SLUG_CHARS: usize = 40;

/// Creates a draft, whose preview takes test responses.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateDraft {
    /// Its id, which must be free. By default one is made from the title.
    #[serde(default, rename = "id", skip_serializing_if = "Option::is_none")]
    pub survey: Option<String>,
    /// Its workspace, which is created on first use; `default` by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// Its questions and settings.
    pub definition: Definition,
}

impl Operation for CreateDraft {
    type Output = SurveyStatus;
    const POLICY: Policy = managing("create_draft", Effect::Create);

    fn arguments(&self) -> Value {
        json!({ "survey": self.survey, "workspace": self.workspace, "title": self.definition.title })
    }

    async fn run(self, context: &Context) -> Result<SurveyStatus> {
        let Self { survey, workspace, definition } = self;
        let workspace = workspace.unwrap_or(context.stored()?.default_workspace());
        check_name("workspace", &workspace)?;
        let survey = match survey {
            Some(id) => check_name("id", &id).map(|()| id)?,
            None => free_id(&definition.title, context).await?,
        };
        let packed = packed_draft(definition, context).await?;
        match context.account()?.create_draft(&survey, &workspace, packed, new_link()?).await {
            Err(store::Error::Superseded) => {
                Err(conflict(format!("There is a survey {} already.", quoted(&survey))).at("id"))
            }
            outcome => {
                outcome?;
                GetStatus { survey }.run(context).await
            }
        }
    }
}

pub(crate) async fn packed_draft(
    definition: Definition,
    context: &Context,
) -> Result<PackedSurvey> {
    let pack = move || Ok(PackedSurvey::new(&unanswered(definition)?)?);
    context.compute().run(Lane::Small, pack).await
}

/// A survey that nobody has answered, so that it has no weights and no question came late.
pub(super) fn unanswered(mut definition: Definition) -> Result<Dataset> {
    definition.weight = None;
    definition.questions.iter_mut().for_each(|question| question.added_at = None);
    without_responses(&definition.try_into()?)
}

/// The columns of a survey that collects responses, with no rows.
pub(super) fn without_responses(questionnaire: &Questionnaire) -> Result<Dataset> {
    let empty = Dataset::from_rows(questionnaire.clone(), [[""; 0]; 0])?;
    let outline = Outline { extras: COLLECTED.to_vec(), ..empty.outline().clone() };
    let blank = |field| Ok::<_, DatasetError>(Column::blank(questionnaire, field, 0));
    Ok(Dataset::from_fn(outline, blank)?)
}

/// The secret part of a form's address: 128 bits.
pub(crate) fn new_link() -> Result<String> {
    random_hex::<16>()
}

/// An id that no survey has, made from a title.
pub(crate) async fn free_id(title: &str, context: &Context) -> Result<String> {
    let title: String = fold(title).chars().take(SLUG_CHARS).collect();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug =
        Some(words.collect::<Vec<_>>().join("-")).filter(|slug| check_name("id", slug).is_ok());
    let slug = slug.unwrap_or_else(|| "survey".to_owned());
    match context.account()?.is_taken(&slug).await? {
        false => Ok(slug),
        true => Ok(format!("{slug}-{}", random_hex::<3>()?)),
    }
}
