//! The data behind the form's templates.

use askama::Template;
use axum::response::{IntoResponse, Response};
use domain::{AnswerFormat, Choice, Kind, Question};
use service::{
    Error,
    operations::{Asked, FormPage, FormView, Stage},
};

use super::{OPTIONS, TEXT};
use crate::page::{encoded, show_with};

/// A question with more options than this gets a drop-down list.
const MAX_BUTTONS: usize = 21;
/// The points of a scale stand in a row unless a label is longer than this.
const ROW_LABEL_CHARS: usize = 4;
/// Each place of a ranking lists every option, so a long one offers only its first places.
const MAX_PLACES: usize = 30;

#[derive(Template)]
#[template(path = "form/screen.html")]
pub(super) struct Screen<'a> {
    view: &'a FormView,
    controls: Vec<Control<'a>>,
}

/// The controls of one question.
struct Control<'a> {
    question: &'a Question,
    asked: &'a Asked,
    /// Its wording, without the part that it shares with the other rows of its grid.
    label: &'a str,
}

enum Widget {
    /// One radio button per line.
    Radios,
    /// The points of a scale side by side.
    Row,
    Checkboxes,
    List,
    Ranking,
    Number,
    Date,
    Text,
}

/// Says why there is no form. Unlike an owner, a respondent has no start page to go to.
#[derive(Template)]
#[template(path = "form/problem.html")]
pub(super) struct Problem(Error);

impl<'a> Screen<'a> {
    pub(super) fn of(view: &'a FormView) -> Self {
        let asked = if let Stage::Page(page) = &view.stage { page.asked.as_slice() } else { &[] };
        let control = |asked: &'a Asked| {
            let question = &view.questionnaire.questions()[asked.question];
            Control { question, asked, label: row_label(question).unwrap_or(&question.text) }
        };
        Self { view, controls: asked.iter().map(control).collect() }
    }

    pub(super) fn has_fault(&self) -> bool {
        self.controls.iter().any(|control| control.asked.fault.is_some())
    }

    fn title(&self) -> &str {
        Some(self.view.questionnaire.title())
            .filter(|title| !title.trim().is_empty())
            .unwrap_or("Survey")
    }

    fn anonymous(&self) -> Option<bool> {
        self.view.questionnaire.definition().anonymous
    }

    /// The name of the grid that the page shows.
    fn grid(&self) -> Option<&str> {
        self.controls.first()?.question.group.as_deref().filter(|group| !group.trim().is_empty())
    }

    /// Whether the page has radio buttons, which a respondent cannot unselect without a Clear
    /// button.
    fn needs_clearing(&self) -> bool {
        self.controls.iter().any(|control| matches!(control.widget(), Widget::Radios | Widget::Row))
    }

    /// Whether this is the last page, whatever is answered on it.
    fn is_last(&self, page: &FormPage) -> bool {
        let last = page.asked.last().map_or(0, |asked| asked.question);
        last + 1 == self.view.questionnaire.questions().len()
    }
}

/// For a row of a grid, the part of its text that follows the grid's name and a separator.
fn row_label(question: &Question) -> Option<&str> {
    let rest = question.text.strip_prefix(question.group.as_deref()?)?;
    let label = rest.trim_start().strip_prefix(['-', '–', ':'])?.trim();
    (!label.is_empty()).then_some(label)
}

impl Control<'_> {
    fn widget(&self) -> Widget {
        let points = self.points();
        let is_short = |choice: &&Choice| choice.label.chars().count() <= ROW_LABEL_CHARS;
        let inner = points.get(1..points.len().saturating_sub(1)).unwrap_or_default();
        match self.question.kind() {
            Kind::Single | Kind::Scale if self.question.choices().len() > MAX_BUTTONS => {
                Widget::List
            }
            Kind::Scale if inner.is_empty() || !inner.iter().all(is_short) => Widget::Radios,
            Kind::Scale | Kind::Nps => Widget::Row,
            Kind::Single => Widget::Radios,
            Kind::Multi => Widget::Checkboxes,
            Kind::Ranking => Widget::Ranking,
            Kind::Number => Widget::Number,
            Kind::Date => Widget::Date,
            Kind::Text => Widget::Text,
        }
    }

    fn id(&self) -> String {
        format!("q{}", self.asked.question)
    }

    fn options_name(&self) -> String {
        format!("{OPTIONS}{}", encoded(&self.question.code))
    }

    fn text_name(&self) -> String {
        format!("{TEXT}{}", encoded(&self.question.code))
    }

    fn points(&self) -> Vec<&Choice> {
        self.question.choices().iter().filter(|choice| choice.score.is_some()).collect()
    }

    /// The options that are not points of a scale, such as "don't know".
    fn others(&self) -> impl Iterator<Item = &Choice> {
        self.question.choices().iter().filter(|choice| choice.score.is_none())
    }

    /// What the two ends of a scale mean, where their numbers do not say.
    fn ends(&self) -> Option<[String; 2]> {
        let points = self.points();
        let meaning = |point: &Choice, on_nps: &str| {
            if point.label != point.value {
                format!("{} = {}", point.value, point.label)
            } else if self.question.kind().is_nps() {
                format!("{} = {on_nps}", point.value)
            } else {
                String::new()
            }
        };
        let ends = [
            meaning(points.first()?, "Not at all likely"),
            meaning(points.last()?, "Extremely likely"),
        ];
        ends.iter().any(|end| !end.is_empty()).then_some(ends)
    }

    /// The caption of a point in a row. A long label does not fit, so the value is shown instead.
    fn short<'c>(&self, point: &'c Choice) -> &'c str {
        if point.label.chars().count() <= ROW_LABEL_CHARS { &point.label } else { &point.value }
    }

    fn hint(&self) -> Option<String> {
        match self.question.format {
            AnswerFormat::Multi(_) => Some("Tick all that apply.".to_owned()),
            AnswerFormat::Ranking(_) => {
                Some("Put the options in order, starting with your first choice.".to_owned())
            }
            AnswerFormat::Number { min, max, .. } => match (min, max) {
                (Some(min), Some(max)) => Some(format!("From {min} to {max}.")),
                (Some(min), None) => Some(format!("{min} or more.")),
                (None, Some(max)) => Some(format!("{max} or less.")),
                (None, None) => None,
            },
            AnswerFormat::Single(_)
            | AnswerFormat::Scale(_)
            | AnswerFormat::Nps(_)
            | AnswerFormat::Date
            | AnswerFormat::Text => None,
        }
    }

    /// The decimal keypad of some phones has no minus sign.
    fn keyboard(&self) -> &'static str {
        if self.question.min().is_some_and(|min| min >= 0.0) { "decimal" } else { "text" }
    }

    fn has(&self, choice: &Choice) -> bool {
        self.asked.entry.options.contains(&choice.value)
    }

    /// Each place of a ranking, from 1, with the value of the option in it.
    fn places(&self) -> impl Iterator<Item = (usize, &str)> {
        let ranked =
            self.asked.entry.options.iter().map(String::as_str).chain(std::iter::repeat(""));
        (1..=self.question.choices().len().min(MAX_PLACES)).zip(ranked)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        show_with(Some(&self.0), &self)
    }
}
