//! What the operator does to a whole installation: backups, moving it, and pruning its trail.

use std::{path::Path, time::Duration};

use jiff::Timestamp;
pub use store::Copied;
use store::Store;

use crate::{Code, Error, Result, Service};

/// Copies the database at `from`, as it is at one moment, into the empty one at `to`.
pub async fn copy_database(from: &str, to: &str) -> Result<Vec<Copied>> {
    let copy = async |source: &Store| {
        let target = Store::open(Some(to)).await?;
        let copied = source.copy_to(&target).await;
        target.close().await.and(copied)
    };
    with_source(Some(from), copy).await.map_err(|cause| cannot("copy", &cause))
}

/// Copies the database at `url`, or else the default one, into a new SQLite file.
pub async fn back_up(url: Option<&str>, path: &Path) -> Result<Vec<Copied>> {
    let copied = with_source(url, async |source| source.back_up(path).await).await;
    copied.map_err(|cause| cannot("back up", &cause))
}

impl Service {
    /// Removes the calls that are older than `age` from the audit trail, and says how many.
    pub async fn prune_trail(&self, age: Duration) -> Result<u64> {
        let cutoff = Timestamp::now().checked_sub(age).unwrap_or(Timestamp::MIN);
        Ok(self.store.prune_trail(cutoff).await?)
    }
}

async fn with_source<T>(
    url: Option<&str>,
    work: impl AsyncFnOnce(&Store) -> store::Result<T>,
) -> store::Result<T> {
    let source = Store::open_existing(url).await?;
    let outcome = work(&source).await;
    source.close().await.and(outcome)
}

/// Whoever runs Peil may see the whole cause, unlike a caller.
pub(crate) fn cannot(verb: &str, cause: &store::Error) -> Error {
    Error::new(Code::Unavailable, format_args!("Cannot {verb}: {cause}."))
}
