//! The editor's side of the masked level: its settings, and what they let a viewer read.

mod classes;
mod report;
mod settings;

pub(crate) use self::classes::{Classes, possible_breakdowns};
pub use self::{
    report::{BreakdownGroups, PrivacyReport, QuestionClass, ReadableGroup},
    settings::SurveySettings,
};
