//! A survey that collects its own responses, from its draft to its erasure.

mod anonymity;
mod download;
mod draft;
mod edit;
mod form;
mod held;
mod intake;
mod life;
mod privacy;
mod release;
mod resume;
mod rows;
mod sealing;
mod status;
mod submission;
mod submit;

pub(super) use self::anonymity::{as_stored, check_importable, check_promise};
pub use self::{
    download::{ExportFormat, ExportResponses, ExportedFile},
    draft::CreateDraft,
    edit::{ChangeSettings, EditSurvey},
    form::{Asked, Entry, FormPage, FormView, Move, Stage, Step, read_number, write_number},
    life::{CloseSurvey, EraseSurvey, Erased, PublishSurvey},
    privacy::{GetPrivacy, PreviewPrivacy, PrivacyOptions},
    release::{ReleaseResults, Released},
    rows::{EraseResponse, ListResponses, Paging, ResponseList, ResponseRecord},
    status::{FORM_PATH, GetStatus, SurveyStatus, ViewSurvey},
    submission::{Given, Submission},
    submit::{Batch, Receipt, SubmitBatch, SubmitResponse, UpdateResponse},
};
pub(crate) use self::{
    draft::{free_id, new_link, packed_draft},
    form::FORM_POLICIES,
    release::ReleaseMonthly,
    submission::question_with,
};
use super::managing;
use crate::{Code, Error};

/// Refuses what the survey's state does not allow.
fn conflict(message: impl std::fmt::Display) -> Error {
    Error::new(Code::Conflict, message)
}
