//! A SQLite connection that runs on the calling thread, for the two statements of every call.
//!
//! Finding a token and adding an audit row take microseconds, and handing them to a pool's thread
//! takes several times as long. Waiting for a lock and flushing the log are still handed over. Only
//! the first row after another connection's flush waits for the disk here, as it starts the log anew.

use std::{path::Path, sync::Arc, time::Duration};

use rusqlite::{
    Connection, ErrorCode, OpenFlags, Params, Row,
    config::DbConfig,
    params_from_iter,
    types::{ToSqlOutput, ValueRef},
};
use sea_orm::{DbErr, RuntimeErr, Statement, Value};
use tokio::{sync::Mutex, task::spawn_blocking, time::timeout};

use super::sqlite::{PRAGMAS, WRITE_PATIENCE};
use crate::{Error, Result};

/// SQLite by itself flushes its log at 1,000 pages, and an audit row writes three.
const WRITES_BETWEEN_FLUSHES: u32 = 333;

/// Its commits survive a crash of the process at once, and a power cut from the next flush on.
/// Waiting for the disk would take longer than the call that is being recorded.
pub(crate) struct Direct(Arc<Mutex<Option<Open>>>);

struct Open {
    connection: Connection,
    unflushed_writes: u32,
}

impl Direct {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(WRITE_PATIENCE)?;
        let own = [("synchronous", "normal"), ("wal_autocheckpoint", "0")];
        for (pragma, value) in PRAGMAS.into_iter().chain(own) {
            connection.pragma_update(None, pragma, value)?;
        }
        // Otherwise SQLite plans a query anew for each value that is bound to it.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.busy_timeout(Duration::ZERO)?;
        Ok(Self(Arc::new(Mutex::new(Some(Open { connection, unflushed_writes: 0 })))))
    }

    /// The rows of a query, unless it would have to wait.
    pub(crate) fn try_read<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Option<Result<Vec<T>>> {
        let held = self.0.try_lock().ok()?;
        let query = held.as_ref()?.connection.prepare_cached(sql);
        unless_busy(query.and_then(|mut query| query.query_map(values, read)?.collect()))
    }

    /// Commits one statement.
    pub(crate) async fn write(&self, statement: Statement) -> Result<()> {
        let mut held =
            timeout(WRITE_PATIENCE, self.0.clone().lock_owned()).await.map_err(failed)?;
        if let Some(done) = held.as_mut().and_then(|open| open.try_write(&statement)) {
            return done;
        }
        let wait = move || held.as_mut().ok_or_else(|| failed("it is closed"))?.wait(&statement);
        spawn_blocking(wait).await.map_err(failed)?
    }

    pub(super) async fn close(&self) -> Result<()> {
        let open = self.0.lock().await.take();
        open.map_or(Ok(()), |open| open.connection.close().map_err(|(_, cause)| cause.into()))
    }
}

impl Open {
    fn try_write(&mut self, statement: &Statement) -> Option<Result<()>> {
        self.unflushed_writes += 1;
        if self.unflushed_writes > WRITES_BETWEEN_FLUSHES {
            return None;
        }
        unless_busy(self.execute(statement))
    }

    /// The flush comes first, since the write after it starts the log anew and waits for the disk.
    fn wait(&mut self, statement: &Statement) -> Result<()> {
        if self.unflushed_writes > WRITES_BETWEEN_FLUSHES {
            self.unflushed_writes = 0;
            self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
        }
        self.connection.busy_timeout(WRITE_PATIENCE)?;
        let written = self.execute(statement);
        Ok(self.connection.busy_timeout(Duration::ZERO).and(written)?)
    }

    fn execute(&self, statement: &Statement) -> rusqlite::Result<()> {
        let values = statement.values.iter().flat_map(|values| &values.0).map(Bound);
        self.connection.prepare_cached(&statement.sql)?.execute(params_from_iter(values)).map(drop)
    }
}

struct Bound<'a>(&'a Value);

impl rusqlite::ToSql for Bound<'_> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self.0 {
            Value::BigInt(number) => number.to_sql(),
            Value::String(text) => Ok(ToSqlOutput::Borrowed(ValueRef::from(text.as_deref()))),
            _ => Err(rusqlite::Error::ToSqlConversionFailure("neither number nor text".into())),
        }
    }
}

fn unless_busy<T>(outcome: rusqlite::Result<T>) -> Option<Result<T>> {
    match outcome {
        Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => None,
        outcome => Some(outcome.map_err(Error::from)),
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Database(DbErr::Exec(RuntimeErr::Internal(cause.to_string())))
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        failed(cause)
    }
}

#[cfg(test)]
mod tests {
    use sea_orm::DbBackend;
    use tempfile::TempDir;

    use super::*;

    fn open() -> (TempDir, Connection, Direct) {
        let folder = TempDir::new().unwrap();
        let other = Connection::open(folder.path().join("db")).unwrap();
        other.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE calls (tool TEXT)").unwrap();
        let direct = Direct::open(&folder.path().join("db")).unwrap();
        (folder, other, direct)
    }

    fn call() -> Statement {
        let sql = "INSERT INTO calls VALUES (?)";
        Statement::from_sql_and_values(DbBackend::Sqlite, sql, ["get_nps".into()])
    }

    fn calls(direct: &Direct) -> Option<u32> {
        let rows = direct.try_read("SELECT count(*) FROM calls", [], |row| row.get(0));
        rows.map(|rows| rows.unwrap()[0])
    }

    /// The test's runtime has one thread, so the lock could not be given up if the write kept it.
    #[tokio::test]
    async fn a_write_waits_for_a_lock_without_holding_its_thread() {
        let (_folder, other, direct) = open();
        other.execute_batch("BEGIN IMMEDIATE; INSERT INTO calls VALUES ('import')").unwrap();
        let finish_import = async {
            assert_eq!(calls(&direct), None);
            other.execute_batch("COMMIT").unwrap();
        };
        let (written, ()) = tokio::join!(biased; direct.write(call()), finish_import);
        written.unwrap();
        assert_eq!(calls(&direct), Some(2));
    }

    #[tokio::test]
    async fn the_log_does_not_grow_with_the_calls() {
        let (folder, _other, direct) = open();
        for _ in 0..5 * WRITES_BETWEEN_FLUSHES {
            direct.write(call()).await.unwrap();
        }
        assert_eq!(calls(&direct), Some(5 * WRITES_BETWEEN_FLUSHES));
        let pages = folder.path().join("db-wal").metadata().unwrap().len() / 4096;
        assert!(pages < u64::from(2 * WRITES_BETWEEN_FLUSHES), "{pages}");
    }
}
