//! Turns a Qualtrics condition into rules, or says why it cannot be evaluated from the answers.

use domain::{Literal, OptionDefinition, QuestionDefinition, RuleDefinition};
use serde_json::Value;

use super::{QsfColumn, entries, routing::ColumnMap, text};
use crate::{platform::EntryMode, spelling::tidy};

/// Rules that must all hold, or else a description of the logic that cannot be evaluated.
pub(super) type RulesOrUnknown = Result<Vec<RuleDefinition>, String>;

/// Reads conditions, which may refer only to the questions before the index `visible`.
pub(super) struct Conditions<'a> {
    pub(super) places: &'a ColumnMap<'a>,
    pub(super) questions: &'a [QuestionDefinition],
    pub(super) visible: usize,
}

impl Conditions<'_> {
    /// Reads display or branch logic, which is made of sets of conditions. "And" binds tighter than
    /// "or", both within a set and between sets.
    pub(super) fn logic(&self, logic: &Value) -> RulesOrUnknown {
        let numbered = |value| {
            entries(value).filter(|(key, _)| key.parse::<usize>().is_ok()).map(|(_, item)| item)
        };
        let sets = numbered(logic).map(|set| {
            let conditions = numbered(set).map(|condition| {
                Ok((condition["Conjuction"] == "Or", vec![self.condition(condition)?]))
            });
            let is_or = set["Type"] != "AndIf" && set["0"]["Conjuction"] != "And";
            Ok((is_or, combine(conditions)?))
        });
        combine(sets)
    }

    /// One condition of display, branch or skip logic.
    pub(super) fn condition(&self, condition: &Value) -> Result<RuleDefinition, String> {
        let field = |names: [&str; 2]| {
            names.into_iter().find_map(|name| condition[name].as_str()).unwrap_or_default()
        };
        let unknown = || describe_unknown(condition);
        let locator = field(["LeftOperand", "Locator"]).strip_prefix("q://").ok_or_else(unknown)?;
        let operand = text(&condition["RightOperand"]) + &text(&condition["Value"]);
        self.rule(locator, field(["Operator", "Condition"]), &operand).ok_or_else(unknown)
    }

    fn rule(&self, locator: &str, operator: &str, operand: &str) -> Option<RuleDefinition> {
        let path: Vec<&str> = locator.split('/').collect();
        let [id, subject, parts @ ..] = path.as_slice() else { return None };
        let (index, option) = self.locate(id, parts, *subject == "SelectableChoice")?;
        let question = self.questions.get(index).filter(|_| index < self.visible)?;
        let mut rule =
            RuleDefinition { question: Some(question.code.clone()), ..RuleDefinition::default() };
        let is_numeric = question.kind.is_numeric();
        let number = operand
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|_| is_numeric && subject.starts_with("Choice"));
        match (*subject, operator, number) {
            ("SelectableChoice", "Selected" | "NotSelected", _) => {
                rule.any_of = Some(vec![option?])
            }
            (_, "Empty" | "NotEmpty", _) => rule.answered = Some(operator == "NotEmpty"),
            (_, "EqualTo" | "NotEqualTo", Some(_)) => {
                rule.min = number;
                rule.max = number;
            }
            (_, "GreaterThanOrEqual", Some(_)) => rule.min = number,
            (_, "LessThanOrEqual", Some(_)) => rule.max = number,
            (_, "GreaterThan", Some(number)) => rule.min = Some(number.next_up()),
            (_, "LessThan", Some(number)) => rule.max = Some(number.next_down()),
            _ => return None,
        }
        // These use `not` rather than `none_of`, since they also hold for someone who did not
        // answer.
        let is_negated = matches!(operator, "NotSelected" | "NotEqualTo");
        Some(if is_negated {
            RuleDefinition { not: Some(vec![rule]), ..RuleDefinition::default() }
        } else {
            rule
        })
    }

    /// The question that a locator points at, and the option in it.
    fn locate(
        &self,
        id: &str,
        parts: &[&str],
        is_choice: bool,
    ) -> Option<(usize, Option<Literal>)> {
        let places = self.places;
        let columns = places.columns.get(id.split('#').next()?)?.iter();
        let mut columns = columns
            .filter(|place| place.address.question == id && !(is_choice && place.address.is_text));
        let place = columns.find(|place| {
            parts.starts_with(&place.address.parts.iter().map(String::as_str).collect::<Vec<_>>())
        })?;
        let heading = &places.export.headings[place.column];
        let cell = match (heading.entry, parts.get(place.address.parts.len())) {
            (EntryMode::Tick, _) => Some(heading.name.clone()),
            (_, Some(choice)) if is_choice => {
                let described = QsfColumn {
                    question: places.qsf.questions.get(id)?,
                    address: place.address,
                    holds_codes: places.holds_codes,
                };
                let list = if place.address.parts.is_empty() { "Choices" } else { "Answers" };
                Some(if heading.entry == EntryMode::Nps {
                    described.display(list, choice)
                } else {
                    described.cell(list, choice)
                })
            }
            _ => None,
        };
        Some((
            place.question,
            cell.and_then(|cell| option_for(&self.questions[place.question], &cell)),
        ))
    }
}

/// Names the kind of a condition that cannot be evaluated from the answers.
fn describe_unknown(condition: &Value) -> String {
    match condition["LogicType"].as_str() {
        Some("DeviceType") => "a condition on the device".to_owned(),
        Some("GeoIP") => "a condition on the location".to_owned(),
        Some("EmbeddedField") => "a condition on embedded data".to_owned(),
        Some("Quota") => "a quota".to_owned(),
        None | Some("Question") => "a condition that the exported answers do not settle".to_owned(),
        Some(other) => format!("a condition of type {}", domain::names::quoted(&tidy(other))),
    }
}

/// The name by which a rule finds the option that `cell` stands for.
fn option_for(question: &QuestionDefinition, cell: &str) -> Option<Literal> {
    let value = question.cells.get(cell).map_or(cell, |value| &value.0);
    let listed = question.options.iter().filter_map(|option| match option {
        OptionDefinition::Full { value: Some(value), label: Some(label), .. } => {
            Some((value.0.as_str(), label.as_str()))
        }
        _ => None,
    });
    let is_shadowed = listed.clone().any(|(other, label)| label == value && other != value);
    let is_point =
        |point: f64| (question.min.unwrap_or(0.0)..=question.max.unwrap_or(10.0)).contains(&point);
    match listed.clone().find(|(own, _)| *own == value) {
        Some((_, label)) if is_shadowed => Some(label.into()),
        Some(_) => Some(value.into()),
        None => {
            (question.kind.is_rating() && value.parse().is_ok_and(is_point)).then(|| value.into())
        }
    }
}

/// Combines lists of rules. Each list's flag says whether "or" comes before it, rather than "and".
fn combine(
    terms: impl Iterator<Item = Result<(bool, Vec<RuleDefinition>), String>>,
) -> RulesOrUnknown {
    let mut alternatives: Vec<Vec<RuleDefinition>> = Vec::new();
    for term in terms {
        match (term?, alternatives.last_mut()) {
            ((false, rules), Some(last)) => last.extend(rules),
            ((_, rules), _) => alternatives.push(rules),
        }
    }
    Ok(match alternatives.len() {
        0 | 1 => alternatives.pop().unwrap_or_default(),
        _ => vec![RuleDefinition { any: Some(alternatives), ..RuleDefinition::default() }],
    })
}
