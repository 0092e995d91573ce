//! Reading a masked table. Its protection lies in the table itself; this module keeps results
//! right, by refusing what the table can no longer tell.

mod coverage;
mod link;
mod own_group;
mod pools;
mod withheld;

use domain::{Breakdown, Class, Masking};

pub use self::own_group::OwnGroup;
pub(super) use self::{
    link::{AllGates, Link, Operand, links},
    pools::{POOL_MEMBER, POOL_START, Pooling},
};
use super::Snapshot;
use crate::{Error, ErrorCode};

impl Snapshot {
    pub(crate) fn masking(&self) -> Option<&Masking> {
        self.outline().masking.as_ref()
    }

    /// The class of a question, in a masked table.
    pub(crate) fn class_of(&self, question: usize) -> Option<Class> {
        Some(self.masking()?.class_of(question))
    }

    pub(super) fn breakdowns(&self) -> Vec<Breakdown> {
        let Some(masking) = self.masking() else { return Vec::new() };
        let overwritten = masking.overwritten.keys().map(|&index| Breakdown::Question(index));
        masking.breakdowns.iter().copied().chain(overwritten).collect()
    }

    /// A refusal at the masked level. `setting` completes "an editor can".
    pub(super) fn needs_detail(&self, cause: impl std::fmt::Display, setting: &str) -> Error {
        let remedy = match (self.questionnaire().is_anonymous(), setting) {
            (true, _) => "This survey is anonymous, so nobody can see more".to_owned(),
            (false, "") => "A token with the scope detail can do this".to_owned(),
            (false, setting) => {
                format!("A token with the scope detail can do this, or an editor can {setting}")
            }
        };
        Error::new(ErrorCode::NeedsDetail, format_args!("{cause}. {remedy}"))
    }
}
