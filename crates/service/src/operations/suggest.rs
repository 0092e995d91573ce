//! A starting point for someone who opens an analysis without having asked anything yet.

use std::iter;

use analytics_core::{Analysis, Snapshot, wire::Object};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::{Context, Effect, Group, Operation, Permission, Policy, Result, Scope, access::Level};

/// Each try runs the analysis, so their number bounds how long a page takes to open.
const MAX_RATINGS_TRIED: usize = 6;

/// Gives arguments that suit a survey, less `survey`. There are none where it lacks the questions.
#[derive(Clone, Debug)]
pub struct SuggestArguments {
    /// The survey's id.
    pub survey: String,
    /// The analysis that they are for.
    pub analysis: Analysis,
}

#[async_trait]
impl Operation for SuggestArguments {
    type Output = Object;
    const POLICY: Policy = Policy {
        name: "suggest_arguments",
        needs: Permission::AnyScope(&[Scope::Results]),
        effect: Effect::Read,
    };

    fn arguments(&self) -> Value {
        json!({ "survey": self.survey, "analysis": self.analysis.name() })
    }

    async fn run(self, context: &Context) -> Result<Object> {
        let survey = context.open(&self.survey, "survey").await?;
        let lane = survey.lane();
        let suggest = move || {
            let snapshot = survey.read()?;
            let example = self.analysis.example(&snapshot);
            Ok(example.map(|example| fitted(self.analysis, example, survey.level(), &snapshot)))
        };
        let example = context.compute().run(lane, suggest).await?;
        Ok(example.as_ref().and_then(Value::as_object).cloned().unwrap_or_default())
    }
}

/// The first variation of `example` that works at this level. Without one, the example's refusal
/// says why.
fn fitted(analysis: Analysis, example: Value, level: &Level, survey: &Snapshot) -> Value {
    let examples = iter::once(example.clone()).chain(on_other_ratings(&example, survey));
    let candidates: Vec<_> = match level {
        Level::Detail => return example,
        Level::Masked => examples.collect(),
        Level::Group(group) => examples.flat_map(|example| for_group(example, group)).collect(),
    };
    let works = |arguments: &Value| analysis.run(arguments, survey, None).is_ok();
    candidates.into_iter().find(works).unwrap_or(example)
}

/// The same call on other ratings, since the masked level cannot cross every question.
fn on_other_ratings(example: &Value, survey: &Snapshot) -> Vec<Value> {
    let questions = survey.outline().questionnaire.questions().iter();
    let ratings = questions.filter(|question| question.is_rating() && question.show_if.is_none());
    let codes: Vec<_> = ratings.map(|question| &question.code).take(MAX_RATINGS_TRIED).collect();
    let starting_at = |first: usize| {
        let mut arguments = example.clone();
        for (field, code) in ["question", "with"].into_iter().zip(&codes[first..]) {
            if let Some(named) = arguments.get_mut(field) {
                *named = json!(code);
            }
        }
        arguments
    };
    (0..codes.len()).map(starting_at).filter(|arguments| arguments != example).collect()
}

/// Someone who is limited to a group starts from its figures, or else from the whole survey's.
fn for_group(example: Value, group: &Group) -> [Value; 3] {
    let mut unsplit = example.clone();
    if let Value::Object(fields) = &mut unsplit {
        fields.shift_remove("split_by");
    }
    let filtered = |mut arguments: Value| {
        arguments["filter"] = json!([{ "question": group.question, "any_of": [group.answer] }]);
        arguments
    };
    [filtered(unsplit.clone()), filtered(example), unsplit]
}
