//! The part of an account that a handle can see.

use std::collections::BTreeSet;

use sea_orm::{ColumnTrait, Condition, EntityTrait, QueryFilter, QuerySelect, QueryTrait, Select};
use serde::{Deserialize, Serialize};

use crate::{
    Account,
    tables::{survey, workspace},
};

/// Some workspaces and surveys, by name. A survey must pass both sets, and an absent set passes
/// all, also those that come later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// Only what is in these.
    pub workspaces: Option<BTreeSet<String>>,
    /// Only these, and nothing that belongs to a workspace as a whole.
    pub surveys: Option<BTreeSet<String>>,
}

impl Reach {
    /// Whether it holds a survey in a workspace or, without a survey, the whole workspace.
    pub fn holds(&self, workspace: &str, survey: Option<&str>) -> bool {
        self.workspaces.iter().all(|names| names.contains(workspace))
            && self.surveys.iter().all(|names| survey.is_some_and(|name| names.contains(name)))
    }

    /// What both hold.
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

impl Account {
    /// See [`Reach::holds`].
    pub fn reaches(&self, workspace: &str, survey: Option<&str>) -> bool {
        self.reach().holds(workspace, survey)
    }

    /// The surveys within reach. Every query about a survey or its chunks starts here.
    pub(crate) fn own_surveys(&self) -> Select<survey::Entity> {
        let own = survey::Entity::find().filter(survey::Column::AccountId.eq(self.id()));
        let workspaces = self.reach().workspaces.as_ref().map(|_| {
            let keys = self.own_workspaces().column(workspace::Column::Id);
            survey::Column::WorkspaceId.in_subquery(keys.into_query())
        });
        own.filter(self.named_surveys().add_option(workspaces)).select_only()
    }

    /// The workspaces that [`Reach::workspaces`] passes.
    pub(crate) fn own_workspaces(&self) -> Select<workspace::Entity> {
        let names = self.reach().workspaces.as_ref();
        workspace::Entity::find()
            .filter(workspace::Column::AccountId.eq(self.id()))
            .apply_if(names, |query, names| query.filter(workspace::Column::Name.is_in(names)))
            .select_only()
    }

    /// Holds for the surveys that [`Reach::surveys`] passes.
    pub(crate) fn named_surveys(&self) -> Condition {
        let names = self.reach().surveys.as_ref();
        Condition::all().add_option(names.map(|names| survey::Column::Name.is_in(names)))
    }
}
