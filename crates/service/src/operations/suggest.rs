//! A starting point for someone who opens an analysis without having asked anything yet.

use analytics_core::{Analysis, Snapshot, wire::Object};
use serde_json::{Value, json};

use crate::{Context, Effect, Group, Operation, Policy, Result, Scope, access::Level};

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
        let survey = context.open(&self.survey, "survey").await?;
        let lane = survey.lane();
        let suggest = move || {
            let snapshot = survey.read()?;
            let example = self.analysis.example(&snapshot);
            Ok(match survey.level() {
                Level::Group(group) => {
                    example.map(|example| for_group(self.analysis, example, group, &snapshot))
                }
                Level::Masked | Level::Detail => example,
            })
        };
        let example = context.compute().run(lane, suggest).await?;
        Ok(example.as_ref().and_then(Value::as_object).cloned().unwrap_or_default())
    }
}

/// Someone who is limited to a group starts from its figures, or else from the whole survey's.
fn for_group(analysis: Analysis, example: Value, group: &Group, survey: &Snapshot) -> Value {
    let mut unsplit = example.clone();
    if let Value::Object(fields) = &mut unsplit {
        fields.shift_remove("split_by");
    }
    let filtered = |arguments: &Value| {
        let mut arguments = arguments.clone();
        arguments["filter"] = json!([{ "question": group.question, "any_of": [group.answer] }]);
        arguments
    };
    let mut candidates = [filtered(&unsplit), filtered(&example), unsplit].into_iter();
    candidates.find(|arguments| analysis.run(arguments, survey, None).is_ok()).unwrap_or(example)
}
