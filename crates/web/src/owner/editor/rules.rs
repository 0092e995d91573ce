//! The controls for a rule: conditions joined by "and" and "or", where "and" binds first.

use askama::Template;
use domain::{Questionnaire, RuleDefinition};
use service::Error;

use crate::{
    fields::Fields,
    owner::condition::{Draft, Subject},
};

#[derive(Clone, Default)]
pub(super) struct Rule {
    /// The conditions. The flag is true if "or" joins a condition to those before it.
    conditions: Vec<(bool, Draft)>,
    /// The JSON of a rule that is nested too deeply for the controls. It is kept unchanged.
    nested: Option<String>,
}

#[derive(Template)]
#[template(path = "owner/editor/rule.html")]
pub(super) struct Controls<'a> {
    prefix: String,
    rule: &'a Rule,
    subjects: &'a [Subject],
}

impl Rule {
    pub(super) fn of(rules: &[RuleDefinition], questionnaire: &Questionnaire) -> Self {
        let alternatives = match rules {
            [RuleDefinition { any: Some(lists), .. }] => lists.iter().map(Vec::as_slice).collect(),
            _ => vec![rules],
        };
        let is_flat = rules.is_empty()
            || !(alternatives.is_empty() || alternatives.iter().any(|all| all.is_empty()));
        let each = alternatives.iter().flat_map(|all| all.iter().enumerate());
        let conditions =
            each.map(|(index, rule)| Some((index == 0, Draft::of(rule, questionnaire)?)));
        match conditions.collect::<Option<Vec<_>>>().filter(|_| is_flat) {
            Some(conditions) => Self { conditions, nested: None },
            None => {
                Self { conditions: Vec::new(), nested: Some(serde_json::json!(rules).to_string()) }
            }
        }
    }

    pub(super) fn read(fields: &Fields, prefix: &str, subjects: &[Subject]) -> Self {
        let mut rule = Self {
            nested: fields.get(&format!("{prefix}.nested")).map(str::to_owned),
            ..Self::default()
        };
        let mut starts_anew = false;
        for own in fields.rows(prefix, "question") {
            let draft = Draft::read(fields, &own, subjects);
            starts_anew |= fields.raw(&format!("{own}.join")) == "or";
            if !draft.question.is_empty() {
                rule.conditions.push((std::mem::take(&mut starts_anew), draft));
            }
        }
        rule
    }

    /// The rules that must all hold.
    pub(super) fn written(&self) -> service::Result<Vec<RuleDefinition>> {
        if let Some(json) = &self.nested {
            return serde_json::from_str(json).map_err(|cause| Error::argument("rule", cause));
        }
        let mut alternatives: Vec<Vec<RuleDefinition>> = Vec::new();
        for (starts_anew, draft) in &self.conditions {
            draft.range()?;
            let unfinished =
                || format!("Finish the condition on {}, or remove it.", draft.question);
            let rule = draft.rule().ok_or_else(|| Error::argument("rule", unfinished()))?;
            match alternatives.last_mut().filter(|_| !starts_anew) {
                Some(all) => all.push(rule),
                None => alternatives.push(vec![rule]),
            }
        }
        Ok(match alternatives.len() {
            0 | 1 => alternatives.concat(),
            _ => vec![RuleDefinition { any: Some(alternatives), ..RuleDefinition::default() }],
        })
    }

    pub(super) fn controls<'a>(&'a self, prefix: String, subjects: &'a [Subject]) -> Controls<'a> {
        Controls { prefix, rule: self, subjects }
    }
}

impl Controls<'_> {
    fn row(&self, index: usize) -> String {
        format!("{}.{index}", self.prefix)
    }
}
