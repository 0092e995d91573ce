//! Routing rules: who is shown a question, and where they go after it.

use crate::{
    Condition, DefinitionError, JumpDefinition, Question, Questionnaire, RuleDefinition, Test,
    limits,
    names::{fold, quoted, quoted_list},
};

/// A statement about a person's earlier answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The answer to the question with this index passes the test.
    Answer(usize, Test),
    /// Every rule holds.
    All(Vec<Rule>),
    /// At least one rule holds.
    Any(Vec<Rule>),
    /// The rule does not hold.
    Not(Box<Rule>),
}

/// A jump past later questions.
#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    /// Who takes it.
    pub when: Rule,
    /// Where it leads.
    pub to: Destination,
}

/// Where a jump leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// To the later question with this index.
    Question(usize),
    /// To the end, as a completion.
    End,
    /// Out of the survey, as neither a completion nor a drop-out.
    ScreenOut,
}

/// Checks the rules of one question, which may look at the first `visible` questions.
pub(crate) struct RuleChecker<'a> {
    pub(crate) questionnaire: &'a Questionnaire,
    pub(crate) visible: usize,
}

impl RuleChecker<'_> {
    pub(crate) fn jump(&self, written: &JumpDefinition) -> Result<Jump, DefinitionError> {
        let to = match (fold(&written.to).as_str(), self.find(&written.to, "to")) {
            ("end", _) => Destination::End,
            ("screen_out", _) => Destination::ScreenOut,
            (_, Ok(index)) if index >= self.visible => Destination::Question(index),
            (_, Ok(_)) => {
                let problem = format!(
                    "{} is not a later question; a jump can only go forward",
                    quoted(&written.to)
                );
                return Err(DefinitionError::new("to", problem));
            }
            (_, Err(error)) => return Err(error),
        };
        Ok(Jump { when: self.all(&written.when, 0).map_err(|error| error.within("if"))?, to })
    }

    pub(crate) fn all(
        &self,
        written: &[RuleDefinition],
        depth: usize,
    ) -> Result<Rule, DefinitionError> {
        if depth > limits::RULE_DEPTH {
            let problem = format!("rules nest more than {} deep", limits::RULE_DEPTH);
            return Err(DefinitionError::new("", problem));
        }
        each(written, |rule| self.rule(rule, depth)).map(Rule::All)
    }

    fn rule(&self, written: &RuleDefinition, depth: usize) -> Result<Rule, DefinitionError> {
        let RuleDefinition { question, any_of, none_of, min, max, answered, any, not } = written;
        let has_test = any_of.is_some() || none_of.is_some() || min.or(*max).is_some();
        match (question, answered, any, not) {
            (Some(code), None, None, None) => {
                let index = self.find_earlier(code)?;
                let (any_of, none_of) = (any_of.clone(), none_of.clone());
                let (question, min, max) = (code.clone(), *min, *max);
                Condition { question, any_of, none_of, min, max, ..Condition::default() }
                    .bind(&self.questionnaire.questions()[index])
                    .map(|test| Rule::Answer(index, test))
                    .map_err(|error| DefinitionError::new(error.field(), &error))
            }
            (Some(code), Some(answered), None, None) if !has_test => {
                let rule = Rule::Answer(self.find_earlier(code)?, Test::ANSWERED);
                Ok(if *answered { rule } else { Rule::Not(Box::new(rule)) })
            }
            (None, None, Some(lists), None) if !has_test => {
                let rules = each(lists, |list| self.all(list, depth + 1));
                rules.map(Rule::Any).map_err(|error| error.within("any"))
            }
            (None, None, None, Some(list)) if !has_test => {
                let rule = self.all(list, depth + 1).map_err(|error| error.within("not"))?;
                Ok(Rule::Not(Box::new(rule)))
            }
            _ => {
                Err(DefinitionError::new("", "a rule is a question with one test, or any, or not"))
            }
        }
    }

    fn find_earlier(&self, code: &str) -> Result<usize, DefinitionError> {
        let index = self.find(code, "question")?;
        if index < self.visible {
            return Ok(index);
        }
        let problem = format!("{} has not been asked at this point", quoted(code));
        Err(DefinitionError::new("question", problem))
    }

    fn find(&self, code: &str, place: &str) -> Result<usize, DefinitionError> {
        self.questionnaire.find_code(code).ok_or_else(|| {
            let nearest = quoted_list(self.questionnaire.nearest_codes(code));
            let problem =
                format!("no question has the code {}; the nearest are {nearest}", quoted(code));
            DefinitionError::new(place, problem)
        })
    }
}

/// Checks each element of a list, and places a fault at its index.
pub(crate) fn each<T, U>(
    list: &[T],
    check: impl Fn(&T) -> Result<U, DefinitionError>,
) -> Result<Vec<U>, DefinitionError> {
    let check =
        |(index, item)| check(item).map_err(|error| error.within(format_args!("[{index}]")));
    list.iter().enumerate().map(check).collect()
}

impl Rule {
    /// Every test that it makes, with the index of the question tested.
    pub fn tests(&self) -> Vec<(usize, &Test)> {
        match self {
            Self::Answer(index, test) => vec![(*index, test)],
            Self::All(rules) | Self::Any(rules) => rules.iter().flat_map(Self::tests).collect(),
            Self::Not(rule) => rule.tests(),
        }
    }

    /// The rule in words, such as `role is Manager or Director`.
    pub fn describe(&self, questionnaire: &Questionnaire) -> String {
        let join = |rules: &[Rule], word: &str| {
            let parts = rules.iter().map(|rule| match rule {
                Self::All(inner) | Self::Any(inner) if inner.len() > 1 && rules.len() > 1 => {
                    format!("({})", rule.describe(questionnaire))
                }
                _ => rule.describe(questionnaire),
            });
            parts.collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Answer(index, test) => describe_test(&questionnaire.questions()[*index], test),
            Self::All(rules) if rules.is_empty() => "always".to_owned(),
            Self::Any(rules) if rules.is_empty() => "never".to_owned(),
            Self::All(rules) => join(rules, " and "),
            Self::Any(rules) => join(rules, " or "),
            Self::Not(rule) => format!("not ({})", rule.describe(questionnaire)),
        }
    }
}

fn describe_test(question: &Question, test: &Test) -> String {
    let code = &question.code;
    if *test == Test::ANSWERED {
        return format!("{code} is answered");
    }
    let labels = test.selector.choices.iter().map(|&choice| question.choices[choice].label.clone());
    let ranges = test.selector.ranges.iter().map(|range| match (*range.start(), *range.end()) {
        (f64::NEG_INFINITY, max) => format!("at most {max}"),
        (min, f64::INFINITY) => format!("at least {min}"),
        (min, max) if min == max => min.to_string(),
        (min, max) => format!("{min} to {max}"),
    });
    let mut answers: Vec<String> = labels.chain(ranges).collect();
    let is_run = test.selector.choices.is_sorted_by(|a, b| a + 1 == *b);
    if let (true, [first, _, .., last]) = (question.is_rating() && is_run, answers.as_slice()) {
        answers = vec![format!("{first} to {last}")];
    }
    format!("{code} is {}{}", if test.negated { "not " } else { "" }, answers.join(" or "))
}
