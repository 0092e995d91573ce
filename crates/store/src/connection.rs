//! Opening the database. All that is particular to SQLite is in this file.

use std::{
    fs::{DirBuilder, OpenOptions},
    io,
    path::Path,
    sync::Arc,
    time::Duration,
};

use etcetera::BaseStrategy;
use migrations::{Migrator, MigratorTrait};
use sea_orm::{
    ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbErr, SqliteTransactionMode,
    TransactionOptions, TransactionTrait,
    sqlx::{
        ConnectOptions,
        sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
    },
};

use crate::{Error, Result};

const READERS: u32 = 8;
/// How long a write waits for another, such as a large import.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);
/// The write-ahead log is cut back to this many bytes after a large import.
const LOG_BYTES_KEPT: &str = "16777216";

/// An open database. Clones share their connections.
#[derive(Clone)]
pub struct Store(Arc<Pools>);

struct Pools {
    readers: DatabaseConnection,
    /// Its commits are on disk when they return.
    writer: DatabaseConnection,
    /// Its commits survive a crash of the process at once, and a power cut from the next flush on.
    /// Waiting for the disk would take longer than the call that is being recorded.
    auditor: DatabaseConnection,
}

impl Store {
    /// Opens the database at `url`, or else the one in the user's data folder. It is created and
    /// migrated as needed.
    pub async fn open(url: Option<&str>) -> Result<Self> {
        let store = Self(Arc::new(sqlite_pools(url)?));
        store.migrate().await?;
        Ok(store)
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        Ok(self.readers().ping().await?)
    }

    /// Waits for running queries and closes every connection, which leaves one tidy file.
    pub async fn close(&self) -> Result<()> {
        for pool in [&self.0.readers, &self.0.auditor, &self.0.writer] {
            pool.close_by_ref().await?;
        }
        Ok(())
    }

    pub(crate) fn readers(&self) -> &DatabaseConnection {
        &self.0.readers
    }

    pub(crate) fn auditor(&self) -> &DatabaseConnection {
        &self.0.auditor
    }

    /// Starts a durable transaction. It takes the write lock at once, as SQLite does not wait for
    /// one that a transaction asks for after it has read.
    pub(crate) async fn begin(&self) -> Result<DatabaseTransaction> {
        let options = TransactionOptions {
            sqlite_transaction_mode: Some(SqliteTransactionMode::Immediate),
            ..TransactionOptions::default()
        };
        Ok(self.0.writer.begin_with_options(options).await?)
    }

    /// What is deleted is overwritten in the database, but stays in its log until that is emptied.
    pub(crate) async fn scrub(&self) -> Result<()> {
        self.0.writer.execute_unprepared("PRAGMA wal_checkpoint(TRUNCATE)").await?;
        Ok(())
    }

    async fn migrate(&self) -> Result<()> {
        match Migrator::get_pending_migrations_read_only(self.readers()).await {
            Ok(pending) if pending.is_empty() => Ok(()),
            Ok(_) => {
                // The migrator looks again under the lock, so processes may start together.
                let transaction = self.begin().await?;
                Migrator::up(&transaction, None).await?;
                Ok(transaction.commit().await?)
            }
            // This is how the migrator reports an applied migration that it does not know.
            Err(DbErr::Custom(_)) => Err(Error::NewerRelease),
            Err(error) => Err(error.into()),
        }
    }
}

fn sqlite_pools(url: Option<&str>) -> Result<Pools> {
    let file = match url {
        Some(url) if url.starts_with("sqlite:") && !url.contains(":memory:") => {
            url.parse().map_err(|_| Error::UnsupportedUrl)?
        }
        Some(_) => return Err(Error::UnsupportedUrl),
        None => {
            let folders = etcetera::choose_base_strategy().map_err(|_| Error::NoDataFolder)?;
            SqliteConnectOptions::new().filename(folders.data_dir().join("peil").join("peil.db"))
        }
    };
    let path = file.get_filename();
    create_private(path).map_err(|cause| Error::CannotCreate { path: path.to_owned(), cause })?;
    let options = file
        .journal_mode(SqliteJournalMode::Wal)
        .busy_timeout(WRITE_PATIENCE)
        .pragma("journal_size_limit", LOG_BYTES_KEPT)
        .pragma("secure_delete", "on")
        .disable_statement_logging();
    let pool = |connections, synchronous| {
        let pool = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
        DatabaseConnection::from(pool.connect_lazy_with(options.clone().synchronous(synchronous)))
    };
    Ok(Pools {
        readers: pool(READERS, SqliteSynchronous::Normal),
        writer: pool(1, SqliteSynchronous::Full),
        auditor: pool(1, SqliteSynchronous::Normal),
    })
}

/// Creates an empty file that only its owner can read. SQLite gives its logs the same mode.
fn create_private(path: &Path) -> io::Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    if let Some(parent) = path.parent() {
        folder.recursive(true).create(parent)?;
    }
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
