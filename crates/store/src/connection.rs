//! Opening the database, and starting transactions on it.

mod postgres;
mod scrub;
mod sqlite;

use std::{path::Path, sync::Arc};

use migrations::{Migrator, MigratorTrait};
use sea_orm::{
    ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbBackend, DbErr,
    SqliteTransactionMode, TransactionOptions, TransactionTrait,
};

use self::scrub::Scrubber;
use crate::{Error, Result};

/// An open database. Clones share their connections.
#[derive(Clone)]
pub struct Store(Arc<Pools>);

/// The pools are separate so that a writer can also read, and so that neither reads nor writes
/// delay the audit trail.
struct Pools {
    readers: DatabaseConnection,
    /// Its commits are on disk when they return.
    writer: DatabaseConnection,
    auditor: DatabaseConnection,
    /// Only SQLite has one.
    scrubber: Option<Scrubber>,
}

impl Store {
    /// Opens the database at `url`, or else the one in the user's data folder. It is created and
    /// migrated as needed.
    pub async fn open(url: Option<&str>) -> Result<Self> {
        match url.filter(|url| postgres::is_meant_by(url)) {
            Some(url) => Self::migrated(postgres::open(url).await?).await,
            None => Self::migrated(sqlite::open(sqlite::file_at(url)?).await?).await,
        }
    }

    /// Like [`Store::open`], but fails if the file does not exist, so that a mistyped path does not
    /// create an empty database.
    pub async fn open_existing(url: Option<&str>) -> Result<Self> {
        if !url.is_some_and(postgres::is_meant_by) {
            let path = sqlite::file_at(url)?.get_filename().to_owned();
            if !path.exists() {
                return Err(Error::NoSuchFile(path));
            }
        }
        Self::open(url).await
    }

    pub(crate) async fn open_file(path: &Path) -> Result<Self> {
        Self::migrated(sqlite::open(sqlite::File::new().filename(path)).await?).await
    }

    /// Checks that the database answers, and that no newer release has migrated it since.
    pub async fn ping(&self) -> Result<()> {
        is_migrated(self.readers()).await.map(drop)
    }

    /// Waits for running queries and closes every connection. SQLite then leaves a single file.
    pub async fn close(&self) -> Result<()> {
        if let Some(scrubber) = &self.0.scrubber {
            scrubber.close().await?;
        }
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

    /// Starts a durable transaction outside any account. Only one of these runs at a time, across
    /// all servers.
    pub(crate) async fn begin(&self) -> Result<DatabaseTransaction> {
        let transaction = self.begin_without_global_lock().await?;
        if self.is_postgres() {
            transaction.execute_unprepared(postgres::TAKE_GLOBAL_LOCK).await?;
        }
        Ok(transaction)
    }

    /// Starts a durable transaction whose caller takes the locks that it needs. On SQLite it takes
    /// the write lock at once, because SQLite does not wait for that lock after a transaction has
    /// read.
    pub(crate) async fn begin_without_global_lock(&self) -> Result<DatabaseTransaction> {
        let options = TransactionOptions {
            sqlite_transaction_mode: Some(SqliteTransactionMode::Immediate),
            ..TransactionOptions::default()
        };
        Ok(self.0.writer.begin_with_options(options).await?)
    }

    /// Starts a transaction that reads one consistent snapshot and does not block writers.
    pub(crate) async fn begin_reading(&self) -> Result<DatabaseTransaction> {
        let transaction = self.readers().begin().await?;
        if self.is_postgres() {
            transaction.execute_unprepared(postgres::USE_SNAPSHOT).await?;
        }
        Ok(transaction)
    }

    /// Wipes deleted data from the files. SQLite overwrites it in the database, but keeps it in the
    /// write-ahead log until that is emptied. A client cannot wipe PostgreSQL's files.
    pub(crate) async fn scrub(&self) -> Result<()> {
        if let Some(scrubber) = &self.0.scrubber {
            scrubber.empty_log().await?;
        }
        Ok(())
    }

    fn is_postgres(&self) -> bool {
        self.readers().get_database_backend() == DbBackend::Postgres
    }

    async fn migrated(pools: Pools) -> Result<Self> {
        let store = Self(Arc::new(pools));
        if !is_migrated(store.readers()).await? {
            // The migrator checks again under the lock, so several processes can start at once.
            let transaction = store.begin().await?;
            Migrator::up(&transaction, None).await?;
            transaction.commit().await?;
        }
        Ok(store)
    }
}

/// Whether every migration has been applied. This writes nothing.
async fn is_migrated(database: &DatabaseConnection) -> Result<bool> {
    match Migrator::get_pending_migrations_read_only(database).await {
        Ok(pending) => Ok(pending.is_empty()),
        // This is how the migrator reports an applied migration that it does not know.
        Err(DbErr::Custom(_)) => Err(Error::NewerRelease),
        Err(error) => Err(error.into()),
    }
}
