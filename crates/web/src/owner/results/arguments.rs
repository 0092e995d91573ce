//! The form of an analysis. The kind of each argument decides its control, so that a new analysis
//! needs nothing here.

use domain::Question;
use serde_json::{Value, json};
use service::{
    Analysis, Error,
    arguments::{Argument, ArgumentKind, QuestionSet, in_words},
    operations::ListSurveys,
    report::NextStep,
    wire::Object,
};

use super::{filter::PERIODS, targets};
use crate::{
    fields::{Fields, number_in},
    owner::{condition::label_of, person::Owner, survey::Survey},
    page::{encoded, or_blank},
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
    /// A list to choose from, with the label of its empty first entry.
    One(Choices, &'static str),
    Several(Choices),
    Number,
    Text,
}

/// The value and the label of each choice.
type Choices = Vec<(String, String)>;

/// The arguments in a form that was sent, except for the filter.
pub(super) fn read(analysis: Analysis, query: &Fields, survey: &Survey) -> Object {
    let mut arguments = Object::new();
    for argument in analysis.arguments() {
        let name = argument.name.as_str();
        let value = match &argument.kind {
            ArgumentKind::Filter => continue,
            ArgumentKind::Targets => targets::read(name, query, survey),
            ArgumentKind::Answers | ArgumentKind::Groups => {
                // Answers that were ticked for another question do not carry over.
                let code = question_argument(analysis, argument).and_then(|name| query.get(name));
                let offered = answer_choices(code, survey);
                query.all(name).filter(|&sent| offered.iter().any(|(own, _)| own == sent)).collect()
            }
            ArgumentKind::Number => number_at(query, name),
            ArgumentKind::Flag | ArgumentKind::Weighting => flag_at(query, name),
            ArgumentKind::Question(_)
            | ArgumentKind::Split
            | ArgumentKind::Grid
            | ArgumentKind::Survey
            | ArgumentKind::Constant(_)
            | ArgumentKind::Text => match argument.is_list {
                true => query.all(name).collect(),
                false => json!(query.get(name)),
            },
        };
        if !value.is_null() && value != json!([]) {
            arguments.insert(name.to_owned(), value);
        }
    }
    arguments
}

/// The fields that [`read`] turns into the arguments of `step`, each after an ampersand.
pub(super) fn query_of(step: &NextStep) -> String {
    let mut query = String::new();
    for argument in step.analysis.arguments() {
        if argument.kind != ArgumentKind::Filter {
            for value in texts(step.arguments.get(&argument.name)) {
                query += &format!("&{}={}", argument.name, encoded(&value));
            }
        }
    }
    query
}

/// A number that cannot be read stays text, so that its control shows it again.
pub(super) fn number_at(query: &Fields, name: &str) -> Value {
    let typed = query.raw(name);
    number_in(typed, name).map_or_else(|_| json!(typed), |number| json!(number))
}

/// Anything but true or false stays text, so that the analysis refuses it.
fn flag_at(query: &Fields, name: &str) -> Value {
    let Some(typed) = query.get(name) else { return Value::Null };
    typed.parse().map_or_else(|_| json!(typed), Value::Bool)
}

/// The controls, set to `arguments`. The filter has controls of its own.
pub(super) async fn controls(
    analysis: Analysis,
    arguments: &Object,
    survey: &Survey,
    owner: &Owner,
) -> service::Result<Vec<Control>> {
    let mut controls = Vec::new();
    for argument in analysis.arguments() {
        let value = arguments.get(&argument.name);
        let among = |choices| input_among(choices, argument);
        let input = match &argument.kind {
            ArgumentKind::Filter => None,
            ArgumentKind::Weighting if survey.definition().weight.is_none() => None,
            ArgumentKind::Targets => {
                controls.extend(targets::controls(&argument.name, value, survey));
                None
            }
            ArgumentKind::Question(set) => among(question_choices(survey, |q| set.contains(q))),
            ArgumentKind::Split => among(split_choices(survey)),
            ArgumentKind::Answers | ArgumentKind::Groups => {
                let code = question_argument(analysis, argument)
                    .and_then(|name| arguments.get(name)?.as_str());
                among(answer_choices(code, survey))
            }
            ArgumentKind::Grid => among(grid_choices(survey)),
            ArgumentKind::Survey => among(other_surveys(survey, owner).await?),
            ArgumentKind::Constant(names) => {
                among(names.iter().map(|name| (name.clone(), in_words(name))).collect())
            }
            ArgumentKind::Flag | ArgumentKind::Weighting => {
                among(vec![("true".into(), "Yes".into()), ("false".into(), "No".into())])
            }
            ArgumentKind::Number => Some(Input::Number),
            ArgumentKind::Text => Some(Input::Text),
        };
        controls.extend(input.map(|input| Control {
            name: argument.name.clone(),
            label: argument.label.clone(),
            hint: argument.description.clone(),
            is_required: argument.is_required,
            input,
            values: texts(value),
        }));
    }
    Ok(controls)
}

/// An optional argument with nothing to choose from gets no input.
fn input_among(choices: Choices, argument: &Argument) -> Option<Input> {
    if choices.is_empty() && !argument.is_required {
        return None;
    }
    let blank = match argument.kind {
        _ if argument.is_required => "Choose…",
        ArgumentKind::Split => "Nothing",
        ArgumentKind::Survey => "This survey",
        _ => "Automatic",
    };
    Some(if argument.is_list { Input::Several(choices) } else { Input::One(choices, blank) })
}

impl Control {
    pub(super) fn is_missing(&self) -> bool {
        self.is_required && self.values.is_empty()
    }

    /// Whether it holds a number. A suggested question is a useful default, but a suggested number,
    /// such as a target, is only an example.
    pub(super) fn holds_figure(&self) -> bool {
        matches!(self.input, Input::Number) && !self.values.is_empty()
    }

    /// Why the number that was typed cannot be read.
    pub(super) fn fault(&self) -> Option<Error> {
        let typed = self.values.first().filter(|_| matches!(self.input, Input::Number))?;
        number_in(typed, &self.label).err()
    }

    /// What to say while it is missing.
    pub(super) fn prompt(&self) -> Error {
        Error::argument(
            &self.name,
            match &self.input {
                Input::One(all, _) | Input::Several(all) if all.is_empty() => {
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

/// A value as the texts of form fields.
pub(super) fn texts(value: Option<&Value>) -> Vec<String> {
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

/// For an argument that takes answers or groups, the name of the one that holds their question.
fn question_argument(analysis: Analysis, argument: &Argument) -> Option<&'static str> {
    Some(&analysis.argument(&argument.kind.depends_on()?)?.name)
}

pub(super) fn question_with_code<'a>(code: &str, survey: &'a Survey) -> Option<&'a Question> {
    survey.questionnaire.questions().get(survey.questionnaire.find_code(code)?)
}

fn answer_choices(code: Option<&str>, survey: &Survey) -> Choices {
    let Some(question) = code.and_then(|code| question_with_code(code, survey)) else {
        return Choices::new();
    };
    let answers = question.choices().iter().filter(|choice| !choice.missing);
    answers.map(|choice| (choice.label.clone(), choice.label.clone())).collect()
}

pub(super) fn question_choices(survey: &Survey, suits: impl Fn(&Question) -> bool) -> Choices {
    let questions = survey.questionnaire.questions().iter().filter(|question| suits(question));
    questions.map(|question| (question.code.clone(), label_of(question))).collect()
}

fn split_choices(survey: &Survey) -> Choices {
    let mut choices = question_choices(survey, |question| QuestionSet::Closed.contains(question));
    choices.extend(PERIODS.map(|(code, label)| (code.to_owned(), label.to_owned())));
    choices
}

fn grid_choices(survey: &Survey) -> Choices {
    let questions = survey.questionnaire.questions().iter();
    let mut grids: Vec<_> = questions.filter_map(|question| question.group.clone()).collect();
    grids.dedup();
    grids.into_iter().map(|grid| (grid.clone(), grid)).collect()
}

async fn other_surveys(survey: &Survey, owner: &Owner) -> service::Result<Choices> {
    let workspace = Some(survey.status.survey.workspace.clone());
    let list = owner.run(ListSurveys { workspace, ..ListSurveys::default() }).await?;
    let others = list.surveys.into_iter().filter(|other| other.id != survey.status.survey.id);
    Ok(others.map(|other| (other.id, other.title)).collect())
}
