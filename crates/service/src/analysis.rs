//! Runs an analysis of the registry on the surveys that its arguments name.

use analytics_core::{Analysis, Answer, wire::Object};
use domain::names::corrected_spelling;
use serde_json::{Value, json};

use crate::{
    Code, Context, Effect, Error, Permission, Policy, Result, Scope,
    library::{MAX_RESTARTS, Opened},
    segments::{self, SavedFilter},
};

/// Who may run an analysis.
pub(crate) fn policy_of(analysis: Analysis) -> Policy {
    let scopes = if analysis.reads_verbatims() { &[Scope::Verbatims] } else { &[Scope::Results] };
    Policy { name: analysis.name(), needs: Permission::AnyScope(scopes), effect: Effect::Read }
}

/// The analysis's own schema, led by `survey`. Where it has `filter`, it has `segment` too.
pub(crate) fn input_schema(analysis: Analysis) -> Object {
    let mut schema = analysis.input_schema().clone();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.shift_insert(0, "survey".to_owned(), json!({ "type": "string" }));
        if takes_filter(analysis) {
            properties.insert("segment".to_owned(), json!({ "type": "string" }));
        }
    }
    if let Value::Array(required) = schema.entry("required").or_insert(json!([])) {
        required.insert(0, json!("survey"));
    }
    schema
}

fn takes_filter(analysis: Analysis) -> bool {
    analysis.input_schema().get("properties").is_some_and(|fields| fields.get("filter").is_some())
}

pub(crate) async fn analyse(
    analysis: Analysis,
    mut arguments: Value,
    context: &Context,
) -> Result<Answer> {
    let named = arguments.as_object_mut().and_then(|fields| fields.shift_remove("survey"));
    let fields = arguments.as_object_mut().filter(|_| takes_filter(analysis));
    let segment = fields.and_then(|fields| fields.shift_remove("segment"));
    // Some clients fill in every field that they are offered.
    let segment = segment.filter(|name| !name.is_null() && name != "");
    let request = Request { analysis, arguments, segment, context };
    let found = match &named {
        Some(Value::String(name)) => request.open(name, "survey").await,
        Some(Value::Number(name)) => request.open(&name.to_string(), "survey").await,
        _ => Err(request.lack_of_survey().await),
    };
    match found {
        Ok(survey) => request.answer(survey).await,
        Err(error) => {
            let known = error.nearest().iter().map(String::as_str);
            let meant = match (named.as_ref().and_then(Value::as_str), error.nearest()) {
                (Some(name), _) => corrected_spelling(name, known),
                (None, [only]) => Some(only.as_str()),
                (None, _) => None,
            };
            let example = request.example_on(meant).await;
            Err(error.with_example(example))
        }
    }
}

/// A call, less its `survey` and with its `segment` apart.
struct Request<'a> {
    analysis: Analysis,
    arguments: Value,
    segment: Option<Value>,
    context: &'a Context,
}

impl Request<'_> {
    /// Columns are loaded when they are first used, which fails once an import has replaced them.
    /// What earlier calls loaded can also leave too little memory. The call then starts afresh.
    async fn answer(&self, mut survey: Opened) -> Result<Answer> {
        let mut restarts = 0..MAX_RESTARTS;
        loop {
            match self.attempt_with_segments(&survey).await {
                Err(error) if error.code() == Code::Unavailable && restarts.next().is_some() => {
                    self.context.library().unload(&survey);
                    survey = self.open(&survey.id, "survey").await?;
                }
                Err(error) => {
                    let example = error.example().map(|example| on_survey(&survey.id, example));
                    return Err(error.with_example(example));
                }
                reply => return reply,
            }
        }
    }

    async fn attempt_with_segments(&self, survey: &Opened) -> Result<Answer> {
        let mut arguments = self.arguments.clone();
        let note = match &self.segment {
            Some(name) => {
                let segment = SavedFilter::find(name, &survey.id, self.context).await?;
                segment.narrow(&mut arguments);
                Some(segment.note())
            }
            None if self.analysis == Analysis::DescribeSurvey => {
                segments::listing(&survey.id, self.context).await?
            }
            None => None,
        };
        Ok(note.into_iter().fold(self.attempt(survey, arguments).await?, Answer::with_note))
    }

    async fn attempt(&self, survey: &Opened, arguments: Value) -> Result<Answer> {
        let analysis = self.analysis;
        let earlier = match analysis.earlier_survey(&arguments) {
            Some(name) => Some(self.open(name, "earlier_survey").await?),
            None => None,
        };
        let lane = earlier.iter().map(Opened::lane).fold(survey.lane(), Ord::max);
        let survey = survey.clone();
        let compute = move || {
            let before = earlier.as_ref().map(Opened::read).transpose()?;
            Ok(analysis.run(&arguments, &survey.read()?, before.as_ref())?)
        };
        self.context.compute().run(lane, compute).await
    }

    async fn open(&self, name: &str, field: &str) -> Result<Opened> {
        self.context.open(name, field).await
    }

    async fn lack_of_survey(&self) -> Error {
        let known = self.open("", "survey").await.err();
        let message = "Give the survey's id, as a string; list_surveys gives every id.";
        Error::argument("survey", message).with_nearest(known.iter().flat_map(Error::nearest))
    }

    /// Arguments that have been seen to work on the survey that was meant.
    async fn example_on(&self, name: Option<&str>) -> Option<Value> {
        let survey = self.open(name?, "survey").await.ok()?;
        let mut own = on_survey(&survey.id, &self.arguments);
        self.segment.iter().for_each(|name| own["segment"] = name.clone());
        self.answer(survey).await.map_or_else(|error| error.example().cloned(), |_| Some(own))
    }
}

fn on_survey(id: &str, arguments: &Value) -> Value {
    let mut whole = arguments.as_object().cloned().unwrap_or_default();
    whole.shift_insert(0, "survey".to_owned(), json!(id));
    Value::Object(whole)
}
