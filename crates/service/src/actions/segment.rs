//! `create_segment`, and the `segment` argument of analyses.
//!
//! The engine never hears of segments. A call's segment becomes part of its filter, so the
//! small-group rules judge it like conditions that were written out.

use analytics_core::{
    Scope,
    report::{Cell, Table},
};
use domain::{
    Condition, Literal,
    names::{fold, nearest, quoted, quoted_list, shorten},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use store::{ActionEffect, Recipients, Segment, SurveyHead};

use super::{
    Action, line,
    plan::{Place, Plan, Prepared, Proposable, named_survey},
    stored,
};
use crate::{Analysis, Code, Context, Error, Result, Tool};

const MOST_A_SURVEY: usize = 100;
/// A note on segments fits in the room that a full page of questions leaves.
const NOTE_BYTES: usize = 700;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CreateSegment {
    survey: String,
    /// What analyses will pass as `segment`, such as "Unhappy managers".
    #[schemars(length(max = 60))]
    name: String,
    /// The people for whom every condition holds.
    #[schemars(length(min = 1, max = 10))]
    filter: Vec<Condition>,
}

/// A filter with a name.
#[derive(Clone, Debug)]
pub(crate) struct SavedFilter {
    pub(super) name: String,
    pub(super) filter: Vec<Condition>,
}

impl Proposable for CreateSegment {
    const ACTION: Action = Action::CreateSegment;

    async fn prepare(self, context: &Context) -> Result<Prepared> {
        let survey = named_survey(&self.survey, context).await?;
        let segment = SavedFilter { name: line("name", &self.name)?, filter: self.filter };
        segment.check_name(&survey, context).await?;
        segment.check_filter(&survey, context).await?;
        Ok(Prepared {
            intent: format!(
                "Save the segment {} of the survey {}.",
                quoted(&segment.name),
                quoted(&survey.name)
            ),
            place: Place::Survey(survey),
            plan: Plan::Segment(segment),
            recipients: Recipients::default(),
        })
    }
}

impl SavedFilter {
    /// The segment of a survey that a call names.
    pub(crate) async fn find(named: &Value, survey: &str, context: &Context) -> Result<Self> {
        let name = named.as_str().map_or_else(|| named.to_string(), str::to_owned);
        let all = of_survey(survey, context).await?;
        if let Some(found) = all.iter().find(|segment| fold(&segment.name) == fold(&name)) {
            return Ok(Self { name: found.name.clone(), filter: stored(&found.filter)? });
        }
        let message = format!("This survey has no segment {}. Use filter instead.", quoted(&name));
        let near = nearest(&name, all.iter().map(|segment| segment.name.as_str()), 5);
        Err(Error::argument("segment", message).with_nearest(near))
    }

    /// Adds its conditions after a call's own, whose places in an error thus stay right.
    pub(crate) fn narrow(&self, arguments: &mut Value) {
        let Value::Object(fields) = arguments else { return };
        let filter = fields.entry("filter").or_insert(Value::Null);
        match filter {
            Value::Null => *filter = json!(self.filter),
            Value::Array(own) => own.extend(self.filter.iter().map(|condition| json!(condition))),
            // The analysis refuses any other filter.
            _ => {}
        }
    }

    /// Says whom a finding is about.
    pub(crate) fn note(&self) -> String {
        let conditions = self.filter.iter().map(wording).collect::<Vec<_>>().join(" and ");
        format!("Only the segment {}: {}.", quoted(&self.name), shorten(&conditions, 300))
    }

    pub(super) fn table(&self) -> Table {
        let rows = self.filter.iter().map(|condition| vec![Cell::Text(wording(condition))]);
        Table::new(["people for whom all of these hold"], rows)
    }

    pub(super) async fn deed(self, survey: &SurveyHead, context: &Context) -> Result<ActionEffect> {
        self.check_name(survey, context).await?;
        self.check_filter(survey, context).await?;
        Ok(ActionEffect::Segment(Segment {
            name: self.name,
            filter: json!(self.filter).to_string(),
        }))
    }

    async fn check_name(&self, survey: &SurveyHead, context: &Context) -> Result<()> {
        let all = of_survey(&survey.name, context).await?;
        let problem = if all.iter().any(|segment| fold(&segment.name) == fold(&self.name)) {
            format!("This survey has a segment {} already.", quoted(&self.name))
        } else if all.len() >= MOST_A_SURVEY {
            format!("A survey can have {MOST_A_SURVEY} segments.")
        } else {
            return Ok(());
        };
        Err(Error::new(Code::Conflict, problem).at("name"))
    }

    /// A refusal names options and tells that a group is small, so this is for those who may ask.
    async fn check_filter(&self, survey: &SurveyHead, context: &Context) -> Result<()> {
        let may_ask =
            |&analysis: &Analysis| context.may_on(&Tool::Analysis(analysis).policy(), survey);
        if !Analysis::ALL.iter().any(may_ask) {
            let message = "A segment is tried on the results, so it takes the scope results too.";
            return Err(Error::new(Code::Forbidden, message));
        }
        let opened = context.open(&survey.name, "survey").await?;
        let scope = Scope { filter: self.filter.clone(), weighted: None };
        context.compute().run(opened.lane(), move || Ok(opened.read()?.check(&scope)?)).await
    }
}

/// Names the segments of a survey, if it has any.
pub(crate) async fn listing(survey: &str, context: &Context) -> Result<Option<String>> {
    let all = of_survey(survey, context).await?;
    let mut bytes = 0;
    let has_room = |name: &&String| {
        bytes += name.len() + 6;
        bytes <= NOTE_BYTES
    };
    let names: Vec<_> =
        all.iter().rev().map(|segment| &segment.name).take_while(has_room).collect();
    let more = match all.len() - names.len() {
        0 => String::new(),
        count => format!(" and {count} older ones"),
    };
    let note = format!("Saved filters, to pass as segment: {}{more}.", quoted_list(names));
    Ok((!all.is_empty()).then_some(note))
}

/// Local files have none.
async fn of_survey(survey: &str, context: &Context) -> Result<Vec<Segment>> {
    let Some(account) = context.library().account() else { return Ok(Vec::new()) };
    Ok(account.segments(survey).await?)
}

/// A condition as a clause.
pub(super) fn wording(condition: &Condition) -> String {
    let list = |labels: &[Literal]| quoted_list(labels.iter().map(|Literal(label)| label));
    let test = match (&condition.any_of, &condition.none_of, condition.min, condition.max) {
        (Some(labels), ..) if labels.len() == 1 => list(labels),
        (Some(labels), ..) => format!("one of {}", list(labels)),
        (_, Some(labels), ..) if labels.len() == 1 => format!("not {}", list(labels)),
        (_, Some(labels), ..) => format!("none of {}", list(labels)),
        (.., Some(min), Some(max)) => format!("{min} to {max}"),
        (.., Some(min), None) => format!("at least {min}"),
        (.., None, Some(max)) => format!("at most {max}"),
        (.., None, None) => match (&condition.from, &condition.to) {
            (Some(from), Some(to)) => format!("{} to {}", quoted(from), quoted(to)),
            (Some(from), None) => format!("{} or later", quoted(from)),
            (None, Some(to)) => format!("{} or earlier", quoted(to)),
            (None, None) => "answered".to_owned(),
        },
    };
    format!("{} is {test}", condition.question)
}
