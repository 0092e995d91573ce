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
    DatabaseConnection,
    sqlx::{
        self, ConnectOptions, Connection,
        sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
    },
};

use super::{Pools, Scrubber, is_migrated, scrub::LOCK_TIMEOUT};
use crate::{Error, Result};

const READERS: u32 = 8;
/// How long a write waits for another, such as a large import.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
const PRAGMAS: [(&str, &str); 3] = [
    // The write-ahead log is cut back after a large import.
    ("journal_size_limit", "16777216"),
    // What is deleted is overwritten.
    ("secure_delete", "on"),
    // On macOS, an ordinary flush does not survive a power cut.
    ("fullfsync", "on"),
];
/// The pause between attempts to take a lock for which SQLite does not wait by itself.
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
    let file = file.busy_timeout(WRITE_TIMEOUT).disable_statement_logging();

    // Setting the journal mode writes to the file, so first refuse a file from a newer release.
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
        // Waiting for the disk would take longer than the call that is being recorded. An audit row
        // always survives a crash of the process, and survives a power cut after the next flush.
        auditor: pool(1, flushing(SqliteSynchronous::Normal)),
        scrubber: Some(Scrubber::new(pool(
            1,
            flushing(SqliteSynchronous::Full).busy_timeout(LOCK_TIMEOUT),
        ))),
    })
}

fn pool(connections: u32, file: File) -> DatabaseConnection {
    let pool = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
    pool.connect_lazy_with(file).into()
}

/// The first connection to a new file sets its journal mode. SQLite does not wait if another
/// process is doing the same, so this retries.
async fn choose_journal(file: &File) -> sqlx::Result<()> {
    let began = Instant::now();
    loop {
        match file.connect().await {
            Err(sqlx::Error::Database(fault))
                if fault.code().as_deref() == Some(BUSY) && began.elapsed() < WRITE_TIMEOUT =>
            {
                tokio::time::sleep(PAUSE).await;
            }
            connection => return connection?.close().await,
        }
    }
}

/// Creates an empty file that only its owner can read. SQLite gives its logs the same mode.
fn create_private(path: &Path) -> io::Result<()> {
    let mut folder = DirBuilder::new();
    let mut file = OpenOptions::new();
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
