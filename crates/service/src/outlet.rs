//! How a server faces the world beyond its callers.

use crate::{Relay, Tool};

/// Where links lead, and whether agents may act and send mail.
#[derive(Clone, Debug, Default)]
pub struct Outlet {
    /// The scheme and host that people reach the pages by. Without them, a link is a path.
    pub site_url: String,
    /// Whether MCP and REST only read. No tool acts, nothing is approved and no mail is sent.
    pub read_only: bool,
    /// Where mail goes. Without one, no tool sends any.
    pub relay: Option<Relay>,
}

impl Outlet {
    pub(crate) fn link(&self, path: &str, id: &str) -> String {
        format!("{}{path}{id}", self.site_url)
    }

    pub(crate) fn relay(&self) -> Option<&Relay> {
        self.relay.as_ref().filter(|_| !self.read_only)
    }

    /// Whether one of [`Tool::ACTING`] exists on this server.
    pub(crate) fn offers(&self, tool: Tool) -> bool {
        match tool {
            Tool::Action(action) if action.sends_mail() => self.relay().is_some(),
            _ => !self.read_only,
        }
    }
}
