//! A survey that collects its own responses, from its draft to its erasure.

mod anonymity;
mod draft;
mod edit;
mod held;
mod life;
mod status;

pub(super) use self::anonymity::{as_stored, check_importable};
pub use self::{
    draft::CreateDraft,
    edit::{ChangeSettings, EditSurvey, SurveySettings},
    life::{CloseSurvey, EraseSurvey, Erased, PublishSurvey},
    status::{FORM_PATH, GetStatus, SurveyStatus},
};
use crate::{Code, Effect, Error, Policy, Scope};

const fn managing(name: &'static str, effect: Effect) -> Policy {
    Policy { name, scopes: &[Scope::Manage], effect }
}

/// Refuses what the survey's state does not allow.
fn conflict(message: impl std::fmt::Display) -> Error {
    Error::new(Code::Conflict, message)
}
