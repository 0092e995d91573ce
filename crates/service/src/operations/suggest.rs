//! A starting point for someone who opens an analysis without having asked anything yet.

use analytics_core::{Analysis, wire::Object};
use serde_json::{Value, json};

use crate::{Context, Effect, Operation, Policy, Result, Scope, compute::Lane};

/// Gives arguments that suit a survey, less `survey`. There are none where it lacks the questions.
#[derive(Clone, Debug)]
pub struct SuggestArguments {
    /// The survey's id.
    pub survey: String,
    /// The analysis that they are for.
    pub analysis: Analysis,
}

impl Operation for SuggestArguments {
    type Output = Object;
    const POLICY: Policy =
        Policy { name: "suggest_arguments", scopes: &[Scope::Results], effect: Effect::Read };

    fn arguments(&self) -> Value {
        json!({ "survey": self.survey, "analysis": self.analysis.name() })
    }

    async fn run(self, context: &Context) -> Result<Object> {
        let survey = context.library().open(&self.survey, "survey", context.compute()).await?;
        let (snapshot, lane) = (survey.snapshot.clone(), Lane::of(survey.snapshot.outline()));
        let example =
            context.compute().run(lane, move || Ok(self.analysis.example(&snapshot))).await?;
        Ok(example.as_ref().and_then(Value::as_object).cloned().unwrap_or_default())
    }
}
