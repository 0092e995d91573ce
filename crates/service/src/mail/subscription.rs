//! Unsubscribing. The secret in the link is all that a recipient needs, and all that they can use.

use serde_json::json;
use store::Subscription;

use crate::{Channel, Code, Error, Result, Service, gate::Attempt, naming::check_name};

impl Service {
    /// Whether the holder of a link has unsubscribed. Looking changes nothing, since mail filters
    /// open links too.
    pub async fn has_unsubscribed(&self, secret: &str) -> Result<bool> {
        Ok(self.subscription(secret).await?.has_ended)
    }

    /// Stops all invitations from one account to the holder of a link, also those that are queued.
    pub async fn unsubscribe(&self, secret: &str) -> Result<()> {
        let subscription = self.subscription(secret).await?;
        if subscription.has_ended {
            return Ok(());
        }
        let attempt =
            Attempt::begin("recipient".to_owned(), Channel::Page, "unsubscribe", &json!({}));
        subscription.end().await?;
        self.shared.trail.record(Some(&subscription.account), attempt, None).await
    }

    async fn subscription(&self, secret: &str) -> Result<Subscription> {
        let unknown = || Error::new(Code::NotFound, "This link is not complete. Copy all of it.");
        check_name("link", secret).map_err(|_| unknown())?;
        self.store.subscription(secret).await?.ok_or_else(unknown)
    }
}
