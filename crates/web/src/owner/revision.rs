//! Prevents a form in an old tab from undoing changes that were saved after it was opened.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;
use service::{Code, Error};

use crate::fields::Fields;

/// A fingerprint of the stored values that a form replaces, for its hidden field `revision`.
pub(super) fn of(replaced: &Value) -> String {
    let mut hasher = DefaultHasher::new();
    replaced.to_string().hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// Refuses a form that was opened on another revision than the `current` one.
pub(super) fn check(fields: &Fields, current: &str) -> service::Result<()> {
    if fields.get("revision").is_none_or(|seen| seen == current) {
        return Ok(());
    }
    let message = "Nothing was saved, because this was changed in another tab or by someone else \
        after you opened it. What you typed is still below. Open the survey in a new tab, and make \
        your change there.";
    Err(Error::new(Code::Conflict, message))
}
