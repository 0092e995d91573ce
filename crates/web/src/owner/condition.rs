//! The controls for one condition. Filters on results and rules of branching are both made of these.

use askama::Template;
use domain::{Choice, Kind, Literal, Question, RuleDefinition, TICK_SEPARATOR, names::shorten};

use crate::{
    fields::{Fields, number_in},
    page::or_blank,
};

/// A longer label would make a drop-down list wider than the page.
const LABEL_CHARS: usize = 90;

/// What a condition can be about.
#[derive(Clone)]
pub(super) struct Subject {
    pub(super) code: String,
    pub(super) label: String,
    /// Each answer's name in a condition, and its label. Where there are none, answers are typed.
    pub(super) answers: Vec<(String, String)>,
    pub(super) tests: Vec<Test>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Test {
    #[default]
    AnyOf,
    NoneOf,
    Between,
    Answered,
    Unanswered,
}

/// A condition as far as it has been filled in.
#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) question: String,
    test: Test,
    values: Vec<String>,
    /// The ends of a range, as they were typed.
    min: String,
    max: String,
}

/// The controls of a draft, in fields whose names start with `prefix`.
#[derive(Template)]
#[template(path = "owner/condition.html")]
pub(super) struct Controls<'a> {
    /// What the page calls a condition.
    noun: &'static str,
    prefix: String,
    draft: &'a Draft,
    subjects: &'a [Subject],
    subject: Option<&'a Subject>,
}

impl Subject {
    /// A question with the tests of its answers. An open question or a date has none.
    pub(super) fn of(question: &Question) -> Self {
        let tests: &[Test] = match question.kind() {
            Kind::Single | Kind::Multi | Kind::Ranking => &[Test::AnyOf, Test::NoneOf],
            Kind::Scale | Kind::Nps | Kind::Number => &[Test::Between, Test::AnyOf, Test::NoneOf],
            Kind::Date | Kind::Text => &[],
        };
        let choices = question.choices().iter().filter(|_| !question.kind().is_open_number());
        Self {
            code: question.code.clone(),
            label: label_of(question),
            answers: choices
                .map(|choice| (name_of(choice, question), choice.label.clone()))
                .collect(),
            tests: tests.to_vec(),
        }
    }
}

/// The name of a choice in a condition. This is its value, which survives rewording. If the value
/// is also another choice's label, as on a reversed numeric scale, its own label is used.
fn name_of(choice: &Choice, question: &Question) -> String {
    let found = question.find_choice(&choice.value).and_then(|at| question.choices().get(at));
    if found == Some(choice) { &choice.value } else { &choice.label }.clone()
}

/// A question in a list to choose from. Results name it by its code, so that goes first.
pub(super) fn label_of(question: &Question) -> String {
    match question.text == question.code {
        true => shorten(&question.code, LABEL_CHARS),
        false => shorten(&format!("{}: {}", question.code, question.text), LABEL_CHARS),
    }
}

impl Test {
    fn words(self) -> &'static str {
        match self {
            Self::AnyOf => "is one of",
            Self::NoneOf => "is none of",
            Self::Between => "is in the range",
            Self::Answered => "was answered",
            Self::Unanswered => "was not answered",
        }
    }
}

impl Draft {
    /// What the controls under `prefix` hold. Choosing another question starts it afresh.
    pub(super) fn read(fields: &Fields, prefix: &str, subjects: &[Subject]) -> Self {
        let name = |part: &str| format!("{prefix}.{part}");
        let question = fields.raw(&name("question")).to_owned();
        let tests = subjects.iter().find(|s| s.code == question).map_or(&[][..], |s| &s.tests);
        let is_same = fields.raw(&name("was")) == question;
        let chosen = tests.iter().find(|test| is_same && test.words() == fields.raw(&name("test")));
        let fresh = Self {
            question,
            test: chosen.or(tests.first()).copied().unwrap_or_default(),
            ..Self::default()
        };
        if !is_same {
            return fresh;
        }
        let typed = fields.raw(&name("typed")).split(TICK_SEPARATOR).map(str::trim);
        let values = fields.all(&name("value")).map(str::to_owned).collect::<Vec<_>>();
        Self {
            values: values
                .into_iter()
                .chain(typed.filter(|v| !v.is_empty()).map(str::to_owned))
                .collect(),
            min: fields.raw(&name("min")).to_owned(),
            max: fields.raw(&name("max")).to_owned(),
            ..fresh
        }
    }

    /// The ends of its range, if it tests one.
    pub(super) fn range(&self) -> service::Result<(Option<f64>, Option<f64>)> {
        if self.test != Test::Between {
            return Ok((None, None));
        }
        let label = format!("The condition on {}", self.question);
        Ok((number_in(&self.min, &label)?, number_in(&self.max, &label)?))
    }

    /// Converts a rule that tests one question to the values that the controls show.
    pub(super) fn of(rule: &RuleDefinition, questionnaire: &domain::Questionnaire) -> Option<Self> {
        let written = rule.question.as_ref()?;
        let question =
            questionnaire.find_code(written).and_then(|at| questionnaire.questions().get(at));
        let value_of = |Literal(name): &Literal| {
            let known = question.and_then(|question| {
                Some(name_of(question.choices().get(question.find_choice(name)?)?, question))
            });
            known.unwrap_or_else(|| name.clone())
        };
        let test = match (rule.answered, &rule.any_of, &rule.none_of) {
            (Some(true), ..) => Test::Answered,
            (Some(false), ..) => Test::Unanswered,
            (_, Some(_), _) => Test::AnyOf,
            (_, _, Some(_)) => Test::NoneOf,
            _ => Test::Between,
        };
        Some(Self {
            question: question.map_or(written, |question| &question.code).clone(),
            test,
            values: rule.any_of.iter().chain(&rule.none_of).flatten().map(value_of).collect(),
            min: or_blank(rule.min),
            max: or_blank(rule.max),
        })
    }

    /// The rule, if the draft is complete.
    pub(super) fn rule(&self) -> Option<RuleDefinition> {
        let mut rule = RuleDefinition::default();
        let values =
            || (!self.values.is_empty()).then(|| self.values.iter().map(Literal::from).collect());
        match self.test {
            Test::AnyOf => rule.any_of = Some(values()?),
            Test::NoneOf => rule.none_of = Some(values()?),
            Test::Between => {
                (rule.min, rule.max) = self.range().ok().filter(|range| *range != (None, None))?
            }
            Test::Answered | Test::Unanswered => rule.answered = Some(self.test == Test::Answered),
        }
        Some(RuleDefinition { question: Some(self.question.clone()), ..rule })
    }

    pub(super) fn controls<'a>(&'a self, prefix: String, subjects: &'a [Subject]) -> Controls<'a> {
        let subject = subjects.iter().find(|subject| subject.code == self.question);
        Controls { noun: "condition", prefix, draft: self, subjects, subject }
    }
}

impl Controls<'_> {
    pub(super) fn called(self, noun: &'static str) -> Self {
        Self { noun, ..self }
    }

    /// The condition for a reader, once it is complete.
    pub(super) fn in_words(&self) -> Option<String> {
        let RuleDefinition { min, max, .. } = self.draft.rule()?;
        let Draft { question, test, .. } = self.draft;
        let ticked = self.ticks().into_iter().filter(|tick| tick.2).map(|tick| tick.1.to_owned());
        let bounds = [min.map(|min| format!("from {min}")), max.map(|max| format!("up to {max}"))];
        let what: Vec<_> = match test {
            Test::Between => bounds.into_iter().flatten().collect(),
            _ => ticked.collect(),
        };
        Some(format!("{question} {} {}", test.words(), what.join(", ")))
    }

    /// Each answer that can be ticked: its value, its label and whether it is ticked. A ticked
    /// answer is listed even if the question no longer has it, so that it is not dropped silently.
    fn ticks(&self) -> Vec<(&str, &str, bool)> {
        let known = self.subject.map_or(&[][..], |subject| &subject.answers);
        let ticked = &self.draft.values;
        let listed =
            known.iter().map(|(value, label)| (&**value, &**label, ticked.contains(value)));
        let others = ticked.iter().filter(|value| known.iter().all(|(other, _)| other != *value));
        listed.chain(others.map(|value| (&**value, &**value, true))).collect()
    }
}
