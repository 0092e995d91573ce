//! The form of an analysis, made from its input schema.
//!
//! An argument's name tells whether it takes a question, an answer or a survey, and so gets a list
//! to choose from. Any other is typed as its schema says, so that a new analysis needs nothing here.

use domain::Question;
use serde_json::{Value, json};
use service::{Analysis, Error, operations::ListSurveys, wire::Object};

use super::filter::PERIODS;
use crate::{
    fields::{Fields, number_in},
    owner::{condition::label_of, person::Owner, survey::Survey},
    page::or_blank,
};

/// The control for one argument.
pub(super) struct Control {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) hint: String,
    pub(super) is_required: bool,
    pub(super) input: Input,
    /// What is chosen or typed.
    pub(super) values: Vec<String>,
}

pub(super) enum Input {
    One(Choices),
    Several(Choices),
    Number,
    Text,
}

/// The value and the label of each.
type Choices = Vec<(String, String)>;

/// The one argument that is a table: for some questions, a percentage an option.
const TARGETS: &str = "targets";

pub(super) fn takes(analysis: Analysis, name: &str) -> bool {
    properties(analysis).any(|(own, _)| own == name)
}

fn properties(analysis: Analysis) -> impl Iterator<Item = (&'static String, &'static Value)> {
    analysis.input_schema().get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// The arguments in a form that was sent, all but the filter.
pub(super) fn read(analysis: Analysis, query: &Fields, survey: &Survey) -> Object {
    let mut arguments = Object::new();
    for (name, schema) in properties(analysis).filter(|(name, _)| *name != "filter") {
        let value = match schema["type"].as_str() {
            _ if name == TARGETS => targets_in(query, survey),
            Some("string") => json!(query.get(name)),
            Some("array") if schema["items"]["type"] == "string" => {
                // Answers that were ticked for another question do not carry over.
                let offered = answers_for(name, &arguments, survey);
                let is_offered = |value: &&str| {
                    offered.as_ref().is_none_or(|all| all.iter().any(|(own, _)| own == value))
                };
                query.all(name).filter(is_offered).collect()
            }
            Some("number" | "integer") => number_at(query, name),
            _ => query
                .get(name)
                .map_or(Value::Null, |typed| typed.parse().unwrap_or_else(|_| json!(typed))),
        };
        if !value.is_null() && value != json!([]) {
            arguments.insert(name.clone(), value);
        }
    }
    arguments
}

/// A number that cannot be read stays text, so that its control shows it again.
fn number_at(query: &Fields, name: &str) -> Value {
    let typed = query.raw(name);
    number_in(typed, name).map_or_else(|_| json!(typed), |number| json!(number))
}

/// The controls, set to `arguments`.
pub(super) async fn controls(
    analysis: Analysis,
    arguments: &Object,
    survey: &Survey,
    owner: &Owner,
) -> service::Result<Vec<Control>> {
    let required = analysis.input_schema().get("required").and_then(Value::as_array);
    let mut controls = Vec::new();
    for (name, schema) in properties(analysis) {
        let choices = match name.as_str() {
            "filter" => continue,
            "weighted" if survey.definition().weight.is_none() => continue,
            TARGETS => {
                controls.extend(target_controls(arguments.get(TARGETS), survey));
                continue;
            }
            "earlier_survey" => Some(other_surveys(survey, owner).await?),
            _ => constants(schema)
                .or_else(|| answers_for(name, arguments, survey))
                .or_else(|| questions_for(analysis, name, schema, survey)),
        };
        let is_required = required.is_some_and(|names| names.contains(&json!(name)));
        let (input, hint) = match (choices, schema["type"].as_str()) {
            (Some(choices), _) if choices.is_empty() && !is_required => continue,
            (Some(choices), Some("array")) => {
                (Input::Several(choices), schema["description"].as_str())
            }
            (Some(choices), _) => (Input::One(choices), None),
            (None, Some("number" | "integer")) => (Input::Number, schema["description"].as_str()),
            (None, _) => (Input::Text, schema["description"].as_str()),
        };
        let (hint, values) =
            (hint.unwrap_or_default().replace("any_of", "answers"), texts(arguments.get(name)));
        controls.push(Control {
            name: name.clone(),
            label: label_for(name),
            hint,
            is_required,
            input,
            values,
        });
    }
    Ok(controls)
}

impl Control {
    pub(super) fn is_lacking(&self) -> bool {
        self.is_required && self.values.is_empty()
    }

    /// A suggested question is a fair start, but a suggested target or population is made up.
    pub(super) fn holds_figure(&self) -> bool {
        matches!(self.input, Input::Number) && !self.values.is_empty()
    }

    /// Why the number that was typed cannot be read.
    pub(super) fn fault(&self) -> Option<Error> {
        let typed = self.values.first().filter(|_| matches!(self.input, Input::Number))?;
        number_in(typed, &self.label).err()
    }

    /// What to say while it is lacking.
    pub(super) fn request(&self) -> Error {
        Error::argument(
            &self.name,
            match &self.input {
                Input::One(all) | Input::Several(all) if all.is_empty() => {
                    "This survey has no question that suits this analysis.".to_owned()
                }
                _ => format!("Fill in “{}” to see a result.", self.label),
            },
        )
    }

    pub(super) fn in_words(&self) -> Option<String> {
        (!self.values.is_empty()).then(|| format!("{}: {}", self.label, self.values.join(", ")))
    }
}

fn label_for(name: &str) -> String {
    match name {
        "any_of" => "Answers".to_owned(),
        "group" => "Grid".to_owned(),
        "by" => "Period".to_owned(),
        _ => in_words(name),
    }
}

/// A name in snake case, as a label.
pub(super) fn in_words(name: &str) -> String {
    let (mut letters, space) = (name.chars(), |letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.map(space)).collect()
}

fn texts(value: Option<&Value>) -> Vec<String> {
    match value {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => vec![text.clone()],
        Some(Value::Number(number)) => vec![or_blank(number.as_f64())],
        Some(Value::Array(items)) if items.iter().all(Value::is_string) => {
            items.iter().flat_map(|item| texts(Some(item))).collect()
        }
        Some(other) => vec![other.to_string()],
    }
}

fn constants(schema: &Value) -> Option<Choices> {
    if schema["type"] == "boolean" {
        return Some([("true", "Yes"), ("false", "No")].map(|(a, b)| (a.into(), b.into())).into());
    }
    let names = schema["enum"].as_array()?.iter().filter_map(Value::as_str);
    Some(names.map(|name| (name.to_owned(), in_words(name))).collect())
}

/// For an argument that takes answers to the question in another argument, those answers.
fn answers_for(name: &str, arguments: &Object, survey: &Survey) -> Option<Choices> {
    let other = match name {
        "any_of" => "question",
        "groups" => "split_by",
        _ => return None,
    };
    let question = arguments.get(other).and_then(|code| question_at(code, survey));
    let choices =
        question.into_iter().flat_map(|question| question.choices()).filter(|c| !c.missing);
    Some(choices.map(|choice| (choice.label.clone(), choice.label.clone())).collect())
}

fn question_at<'a>(code: &Value, survey: &'a Survey) -> Option<&'a Question> {
    survey.questionnaire.questions().get(survey.questionnaire.find_code(code.as_str()?)?)
}

/// For an argument that takes questions or a grid, those that suit it.
fn questions_for(
    analysis: Analysis,
    name: &str,
    schema: &Value,
    survey: &Survey,
) -> Option<Choices> {
    let all = survey.questionnaire.questions().iter();
    let suits: fn(&Question) -> bool = match name {
        "group" => {
            let mut grids: Vec<_> = all.filter_map(|question| question.group.clone()).collect();
            grids.dedup();
            return Some(grids.into_iter().map(|grid| (grid.clone(), grid)).collect());
        }
        "question" if analysis.reads_verbatims() => |question| question.kind().is_open_text(),
        "question" if analysis == Analysis::GetNps => |question| question.kind().is_nps(),
        "question" | "split_by" => |question| !question.kind().is_open_text(),
        "target" if schema["type"] != "string" => return None,
        "target" | "with" | "score" | "drivers" | "questions" | "reverse" => {
            |question| question.is_rating() || question.kind().is_open_number()
        }
        _ => return None,
    };
    let periods = PERIODS
        .iter()
        .filter(|_| name == "split_by")
        .map(|&(code, label)| (code.into(), label.into()));
    Some(
        all.filter(|question| suits(question))
            .map(|q| (q.code.clone(), label_of(q)))
            .chain(periods)
            .collect(),
    )
}

async fn other_surveys(survey: &Survey, owner: &Owner) -> service::Result<Choices> {
    let workspace = Some(survey.status.survey.workspace.clone());
    let list = owner.run(ListSurveys { workspace, ..ListSurveys::default() }).await?;
    let others = list.surveys.into_iter().filter(|other| other.id != survey.status.survey.id);
    Ok(others.map(|other| (other.id, other.title)).collect())
}

fn share_field(question: &Question, label: &str) -> String {
    format!("{TARGETS}.{}.{label}", question.code)
}

fn targets_in(query: &Fields, survey: &Survey) -> Value {
    let mut targets = Vec::new();
    for question in query.all(TARGETS).filter_map(|code| question_at(&json!(code), survey)) {
        let mut shares = Vec::new();
        for label in question.choices().iter().map(|choice| &choice.label) {
            let pct = number_at(query, &share_field(question, label));
            shares.extend((!pct.is_null()).then(|| json!({ "label": label, "pct": pct })));
        }
        targets.push(json!({ "question": question.code, "shares": shares }));
    }
    Value::Array(targets)
}

/// The questions to tick, and for those that are ticked a percentage an option.
fn target_controls(targets: Option<&Value>, survey: &Survey) -> Vec<Control> {
    let targets = targets.and_then(Value::as_array).into_iter().flatten();
    let chosen: Vec<_> = targets
        .filter_map(|t| Some((question_at(&t["question"], survey)?, &t["shares"])))
        .collect();
    let singles = survey.questionnaire.questions().iter().filter(|q| q.kind().is_single_choice());
    let mut controls = vec![Control {
        name: TARGETS.to_owned(),
        label: "Known in the population".to_owned(),
        hint: "Tick a question, show the result, and fill in its percentages.".to_owned(),
        is_required: true,
        input: Input::Several(singles.map(|q| (q.code.clone(), label_of(q))).collect()),
        values: chosen.iter().map(|(question, _)| question.code.clone()).collect(),
    }];
    for (question, shares) in chosen {
        let share_of =
            |label: &str| shares.as_array()?.iter().find(|share| share["label"] == label);
        controls.extend(question.choices().iter().filter(|choice| !choice.missing).map(|choice| {
            Control {
                name: share_field(question, &choice.label),
                label: format!("{}, {} (%)", question.code, choice.label),
                hint: String::new(),
                is_required: false,
                input: Input::Number,
                values: texts(share_of(&choice.label).map(|share| &share["pct"])),
            }
        }));
    }
    controls
}
