//! Connections to a SQLite file.

use std::{
    fs::{DirBuilder, OpenOptions},
    io,
    path::Path,
    time::{Duration, Instant},
};

use etcetera::BaseStrategy;
pub(super) use sea_orm::sqlx::sqlite::SqliteConnectOptions as File;
use sea_orm::{
    ConnectionTrait, DatabaseConnection, DbBackend, Statement,
    sqlx::{
        self, ConnectOptions, Connection,
        sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
    },
};

use super::{Direct, Pools, is_migrated};
use crate::{Error, Result};

const READERS: u32 = 8;
/// How long a write waits for another, such as a large import.
pub(super) const WRITE_PATIENCE: Duration = Duration::from_secs(30);
/// The write-ahead log is cut back after a large import, and what is deleted is overwritten.
pub(super) const PRAGMAS: [(&str, &str); 2] =
    [("journal_size_limit", "16777216"), ("secure_delete", "on")];
/// Between tries at a lock for which SQLite does not wait by itself.
const PAUSE: Duration = Duration::from_millis(10);
/// SQLite's code for a lock that someone else holds.
const BUSY: &str = "5";

/// The file that `url` names, or else the one in the user's data folder.
pub(super) fn file_at(url: Option<&str>) -> Result<File> {
    match url {
        Some(url) if url.starts_with("sqlite:") && !url.contains(":memory:") => {
            url.parse().map_err(|_| Error::UnsupportedUrl)
        }
        Some(_) => Err(Error::UnsupportedUrl),
        None => {
            let folders = etcetera::choose_base_strategy().map_err(|_| Error::NoDataFolder)?;
            Ok(File::new().filename(folders.data_dir().join("peil").join("peil.db")))
        }
    }
}

pub(super) async fn open(file: File) -> Result<Pools> {
    let path = file.get_filename();
    create_private(path).map_err(|cause| Error::CannotCreate { path: path.to_owned(), cause })?;
    let file = file.busy_timeout(WRITE_PATIENCE).disable_statement_logging();

    // Choosing the journal writes to the file, so a newer release's is refused before that.
    let untouched = pool(1, file.clone());
    let verdict = is_migrated(&untouched).await;
    untouched.close().await?;
    verdict?;

    let file = PRAGMAS.into_iter().fold(file, |file, (pragma, value)| file.pragma(pragma, value));
    let file = file.journal_mode(SqliteJournalMode::Wal);
    choose_journal(&file).await.map_err(Error::CannotConnect)?;
    let flushing = |when| file.clone().synchronous(when);
    Ok(Pools {
        readers: pool(READERS, flushing(SqliteSynchronous::Normal)),
        writer: pool(1, flushing(SqliteSynchronous::Full)),
        auditor: pool(1, flushing(SqliteSynchronous::Normal)),
        direct: Some(Direct::open(file.get_filename())?),
    })
}

/// SQLite waits for readers and writers, but gives up at once if the log is being flushed.
pub(super) async fn empty_log(writer: &DatabaseConnection) -> Result<()> {
    let began = Instant::now();
    while began.elapsed() < WRITE_PATIENCE {
        let empty = Statement::from_string(DbBackend::Sqlite, "PRAGMA wal_checkpoint(TRUNCATE)");
        match writer.query_one_raw(empty).await? {
            Some(row) if row.try_get("", "busy")? => tokio::time::sleep(PAUSE).await,
            _ => return Ok(()),
        }
    }
    tracing::warn!("a long read keeps erased data in the write-ahead log until that is reused");
    Ok(())
}

fn pool(connections: u32, file: File) -> DatabaseConnection {
    let pool = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
    pool.connect_lazy_with(file).into()
}

/// The first connection to a new file changes its journal, and for that SQLite does not wait for
/// another process that is doing the same.
async fn choose_journal(file: &File) -> sqlx::Result<()> {
    let began = Instant::now();
    loop {
        match file.connect().await {
            Err(sqlx::Error::Database(fault))
                if fault.code().as_deref() == Some(BUSY) && began.elapsed() < WRITE_PATIENCE =>
            {
                tokio::time::sleep(PAUSE).await;
            }
            connection => return connection?.close().await,
        }
    }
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
