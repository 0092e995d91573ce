//! Refuses what a caller who is limited to one group may not ask.

use domain::names::quoted;

use super::Sample;
use crate::{Error, ErrorCode, Result, engine::OwnGroup};

impl Sample<'_> {
    /// Refuses a filter or a split to a limited caller, unless it lies within their own group.
    pub(super) fn ensure_within_own_group(&self) -> Result<()> {
        match self.snapshot.own_group.as_deref().filter(|_| !self.filter.is_own_group) {
            Some(group) => {
                Err(self.limited(group, "You get whole-survey figures without filters or splits")?)
            }
            None => Ok(()),
        }
    }

    /// Refuses comments to a limited caller, who is likely to recognise their authors.
    pub(super) fn ensure_unlimited(&self) -> Result<()> {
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
