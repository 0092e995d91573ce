//! Connections to a PostgreSQL database, which any number of servers can share.

use std::{io, time::Duration};

use sea_orm::{
    DatabaseConnection,
    sqlx::{
        self, ConnectOptions, Connection, Executor,
        postgres::{PgConnectOptions, PgPoolOptions},
    },
};

use super::Pools;
use crate::{Error, Result};

/// Waits for a lock that lasts until the transaction ends. Its key spells "peil" in ASCII.
pub(super) const TAKE_GLOBAL_LOCK: &str = "SELECT pg_advisory_xact_lock(1885694316)";
pub(super) const USE_SNAPSHOT: &str = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";

/// A write locks its account's row and then reads, so each statement must see the latest commit,
/// whatever the database's default is. The timeouts keep a frozen server from holding that lock
/// forever.
const SESSION: &str = "SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '60s';
    SET idle_in_transaction_session_timeout = '10min'";

const READERS: u32 = 8;
const WRITERS: u32 = 8;
const AUDITORS: u32 = 4;
/// How long a call waits for a connection, and so for a database that is down.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Writers queue behind whole transactions.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// A connection that has been idle longer is pinged before use, as the database may have restarted.
const MAX_IDLE_WITHOUT_PING: Duration = Duration::from_millis(500);

pub(super) fn is_meant_by(url: &str) -> bool {
    url.starts_with("postgres://") || url.starts_with("postgresql://")
}

pub(super) async fn open(url: &str) -> Result<Pools> {
    // The URL may hold a password, so no error repeats it.
    let server: PgConnectOptions = url.parse().map_err(|_| Error::UnsupportedUrl)?;
    // A default PgBouncer refuses `extra_float_digits`. It only concerns numbers sent as text.
    let server =
        server.extra_float_digits(None).application_name("peil").disable_statement_logging();
    // Connect once without a pool, because a pool would keep retrying and then report only a
    // timeout.
    let encoding = tokio::time::timeout(CONNECT_TIMEOUT, encoding_of(&server)).await;
    let encoding =
        encoding.unwrap_or_else(|_| Err(io::Error::from(io::ErrorKind::TimedOut).into()));
    match encoding.map_err(Error::CannotConnect)? {
        encoding if encoding == "UTF8" => Ok(Pools {
            readers: pool(READERS, CONNECT_TIMEOUT, &server),
            writer: pool(WRITERS, WRITE_TIMEOUT, &server),
            auditor: pool(AUDITORS, CONNECT_TIMEOUT, &server),
            scrubber: None,
        }),
        other => Err(Error::Encoding(other)),
    }
}

async fn encoding_of(server: &PgConnectOptions) -> sqlx::Result<String> {
    let mut connection = server.connect().await?;
    let encoding = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut connection).await?;
    connection.close().await.map(|()| encoding)
}

fn pool(connections: u32, timeout: Duration, server: &PgConnectOptions) -> DatabaseConnection {
    PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(timeout)
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(SESSION).await.map(drop) })
        })
        .test_before_acquire(false)
        .before_acquire(|connection, history| {
            Box::pin(async move {
                Ok(history.idle_for < MAX_IDLE_WITHOUT_PING || connection.ping().await.is_ok())
            })
        })
        .connect_lazy_with(server.clone())
        .into()
}
