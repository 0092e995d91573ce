//! A caller who is limited to one breakdown group, such as a manager to their own team.

use domain::{
    Class, Condition, Literal,
    names::{fold, quoted},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error, ErrorCode, Result,
    engine::{Sample, Snapshot, axis::AxisKey},
};

/// One group of a breakdown, which is all that a caller may see besides whole-survey figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnGroup {
    /// The code or the text of a breakdown question.
    pub question: String,
    /// One of its options.
    pub answer: String,
}

impl Snapshot {
    /// The masked survey as a caller sees it who is limited to `group`. They can filter on that
    /// group, or on its pool, and get whole-survey figures without splits. They get no quotes.
    ///
    /// # Errors
    ///
    /// As [`Snapshot::masked`].
    pub fn limited_to(&self, group: OwnGroup) -> Result<Self> {
        // Even where K is 1, groups and classes come from masking.
        let mut survey = self.masked_whatever_k()?;
        survey.own_group = Some(group.into());
        Ok(survey)
    }

    /// The condition that selects the caller's group or its pool, if this survey has that group.
    pub(crate) fn own_condition(&self) -> Result<Option<Condition>> {
        let Some(OwnGroup { question, answer }) = self.own_group.as_deref() else {
            return Ok(None);
        };
        let &[index] = self.questionnaire().find(question) else { return Ok(None) };
        if self.class_of(index) != Some(Class::Breakdown) {
            return Ok(None);
        }
        let question = &self.questionnaire().questions()[index];
        let label = question.find_choice(answer).map_or(answer, |c| &question.choices[c].label);
        for part in self.split_on(AxisKey::Question(index), Self::groups)?.parts {
            let categories = &part.axis.categories;
            let found = categories.iter().position(|category| fold(&category.label) == fold(label));
            if let Some((found, pooling)) = found.zip(part.axis.pooling.as_ref()) {
                let group = pooling.group_of.get(found).copied().unwrap_or(found);
                return Ok(Some(Condition::any_of(&question.code, [&categories[group].label])));
            }
        }
        Ok(None)
    }

    /// Where `condition` names the caller's own group, the condition that selects it.
    pub(in crate::engine) fn as_own_condition(
        &self,
        condition: &Condition,
    ) -> Result<Option<Condition>> {
        let (Some(group), Some(own)) = (&self.own_group, self.own_condition()?) else {
            return Ok(None);
        };
        let questionnaire = self.questionnaire();
        let index = questionnaire.find(&own.question);
        let question = &questionnaire.questions()[index[0]];
        let is_own = |Literal(name): &Literal| {
            let choice = question.find_named_choice(name);
            (choice.is_some() && choice == question.find_choice(&group.answer))
                || fold(name) == fold(&group.answer)
                || own.any_of.iter().flatten().any(|Literal(label)| fold(label) == fold(name))
        };
        let names_own = questionnaire.find(&condition.question) == index
            && matches!(condition.any_of.as_deref(), Some([only]) if is_own(only));
        Ok(names_own.then_some(own))
    }
}

impl Sample<'_> {
    /// Refuses a filter or a split to a limited caller, unless it lies within their own group.
    pub(in crate::engine) fn ensure_within_own_group(&self) -> Result<()> {
        match self.snapshot.own_group.as_deref().filter(|_| !self.filter.is_own_group) {
            Some(group) => {
                Err(self.limited(group, "You get whole-survey figures without filters or splits")?)
            }
            None => Ok(()),
        }
    }

    /// Refuses comments to a limited caller, who is likely to recognise their authors.
    pub(in crate::engine) fn ensure_unlimited(&self) -> Result<()> {
        match self.snapshot.own_group.as_deref() {
            Some(group) => Err(self.limited(group, "You get no comments")?),
            None => Ok(()),
        }
    }

    fn limited(&self, group: &OwnGroup, limit: &str) -> Result<Error> {
        let OwnGroup { question, answer } = group;
        let (question, answer) = (quoted(question), quoted(answer));
        let own_figures = match self.snapshot.own_condition()? {
            Some(_) => {
                format!("For your group's figures, filter on {question} with any_of [{answer}]")
            }
            None => "This survey has no such breakdown group".to_owned(),
        };
        let message = format!(
            "Your access is limited to the group {answer} of {question}. {limit}. {own_figures}. \
             An owner of the account can lift the limit"
        );
        Ok(Error::new(ErrorCode::NeedsDetail, message))
    }
}
