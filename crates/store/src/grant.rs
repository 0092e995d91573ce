//! The part of an account that a handle can see.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// The workspaces and surveys that a caller may access, by name. A survey must be in both sets. An
/// absent set allows everything, including what is created later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    /// If present, only these workspaces and the surveys in them.
    pub workspaces: Option<BTreeSet<String>>,
    /// If present, only these surveys, and nothing that belongs to a workspace as a whole.
    pub surveys: Option<BTreeSet<String>>,
}

impl Grant {
    /// Whether it covers this survey in this workspace, or the whole workspace if `survey` is
    /// `None`.
    pub fn holds(&self, workspace: &str, survey: Option<&str>) -> bool {
        self.workspaces.iter().all(|names| names.contains(workspace))
            && self.surveys.iter().all(|names| survey.is_some_and(|name| names.contains(name)))
    }

    /// The intersection of two grants.
    pub fn and(&self, other: &Self) -> Self {
        let common = |ours: &Option<BTreeSet<String>>, theirs: &Option<_>| match (ours, theirs) {
            (Some(ours), Some(theirs)) => Some(ours & theirs),
            (only, None) | (None, only) => only.clone(),
        };
        Self {
            workspaces: common(&self.workspaces, &other.workspaces),
            surveys: common(&self.surveys, &other.surveys),
        }
    }
}
