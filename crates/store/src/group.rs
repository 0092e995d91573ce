//! The breakdown group that a token or a role can be limited to.

use std::{fmt, str::FromStr};

use domain::{names::fold, untrusted::clean};
use serde::{Deserialize, Serialize};

/// Long enough for any question's code and any option's label that a person would type.
const MAX_NAME_CHARS: usize = 200;

/// The people who gave one answer to a breakdown question, such as a manager's own team. It is
/// matched by name, so it applies in every survey that has that question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// The question's code.
    pub question: String,
    /// One of its options.
    pub answer: String,
}

impl Group {
    /// Returns `None` unless both names are short and have no hidden characters.
    pub fn new(question: &str, answer: &str) -> Option<Self> {
        let name = |typed: &str| {
            let name = typed.trim();
            let is_valid =
                (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && clean(name) == name;
            is_valid.then(|| name.to_owned())
        };
        Some(Self { question: name(question)?, answer: name(answer)? })
    }

    /// Whether both name the same people, whatever their letter case and spacing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        fold(&self.question) == fold(&other.question) && fold(&self.answer) == fold(&other.answer)
    }
}

impl FromStr for Group {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let group = text.split_once('=').and_then(|(question, answer)| Self::new(question, answer));
        group.ok_or("give a question's code and one of its options, as in team=Sales")
    }
}

/// As in `team=Sales`.
impl fmt::Display for Group {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.question, self.answer)
    }
}
