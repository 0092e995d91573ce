//! The names that callers give to things, and by which they refer to them.

use domain::{Questionnaire, names::quoted, untrusted::clean};

use crate::{Error, Result};

/// The name of the account and of the workspace that are used when none is given.
pub const DEFAULT_NAME: &str = "default";
const MAX_NAME_CHARS: usize = 100;

/// Checks the name of something new, which will appear in addresses, lists and messages.
pub(crate) fn check_name(field: &str, name: &str) -> Result<()> {
    let is_valid = (1..=MAX_NAME_CHARS).contains(&name.chars().count())
        && name.trim() == name
        && clean(name) == name
        && !name.contains('/')
        && !matches!(name, "." | "..");
    let rule = "visible characters, without a slash or a space at either end";
    let message =
        || format!("{} is not a valid name. Give 1 to {MAX_NAME_CHARS} {rule}.", quoted(name));
    if is_valid { Ok(()) } else { Err(Error::argument(field, message())) }
}

/// The index of the question with this code, which was given at `field`.
pub(crate) fn question_with(
    questionnaire: &Questionnaire,
    code: &str,
    field: &str,
) -> Result<usize> {
    questionnaire.find_code(code).ok_or_else(|| {
        Error::argument(field, format!("No question has the code {}.", quoted(code)))
            .with_nearest(questionnaire.nearest_codes(code))
    })
}
