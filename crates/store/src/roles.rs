//! What each user is in each workspace.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use domain::names::fold;
use serde::{Deserialize, Serialize};

/// A user's standing. Each role may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Reads results.
    Viewer,
    /// Also reads quotes, and makes drafts, segments and reports.
    Analyst,
    /// Also runs surveys, and sends e-mail.
    Editor,
    /// Also looks after the account: its users, everyone's tokens and the audit trail.
    Owner,
}

/// All roles of one user. They are kept in the user's own row, as every call reads all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roles {
    /// The least that they are in any workspace, also one that comes later.
    pub everywhere: Option<Role>,
    /// Where they are more than that.
    pub by_workspace: BTreeMap<String, Role>,
}

/// A user, as far as their rights go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// See [`User::id`](crate::User::id).
    pub id: i64,
    /// Their address.
    pub email: String,
    /// What they are where.
    pub roles: Roles,
}

impl Role {
    /// Every role, from least to most.
    pub const ALL: [Self; 4] = [Self::Viewer, Self::Analyst, Self::Editor, Self::Owner];
}

impl Roles {
    /// Those of an owner.
    pub const OWNER: Self = Self { everywhere: Some(Role::Owner), by_workspace: BTreeMap::new() };

    /// Whether they look after the account.
    pub fn is_owner(&self) -> bool {
        self.everywhere == Some(Role::Owner)
    }

    /// The workspaces in which they are at least `role`, unless that is every one.
    pub fn workspaces_as(&self, role: Role) -> Option<BTreeSet<String>> {
        let enough = self.by_workspace.iter().filter(|(_, held)| **held >= role);
        (self.everywhere < Some(role)).then(|| enough.map(|(name, _)| name.clone()).collect())
    }

    /// Gives a role or none in one workspace, or else in all, in the place of every other role.
    pub fn set(&mut self, workspace: Option<String>, role: Option<Role>) {
        match (workspace, role.filter(|&role| Some(role) > self.everywhere)) {
            (None, _) => *self = Self { everywhere: role, by_workspace: BTreeMap::new() },
            (Some(name), Some(role)) => self.by_workspace.extend([(name, role)]),
            (Some(name), None) => self.by_workspace.retain(|known, _| *known != name),
        }
    }

    /// What cannot be read gives no rights.
    pub(crate) fn read(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.map(|role| role.to_string()).join(", ");
        serde_json::from_value(fold(name).into()).map_err(|_| format!("the roles are {names}"))
    }
}

/// As in `viewer everywhere, editor in support`.
impl fmt::Display for Roles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wide = self.everywhere.iter().map(|role| format!("{role} everywhere"));
        let local = self.by_workspace.iter().map(|(name, role)| format!("{role} in {name}"));
        let all: Vec<_> = wide.chain(local).collect();
        formatter.write_str(&if all.is_empty() { "no role".to_owned() } else { all.join(", ") })
    }
}
