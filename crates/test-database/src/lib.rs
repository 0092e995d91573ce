//! An empty database for one test.
//!
//! It is a SQLite file, unless `PEIL_TEST_POSTGRES` names a PostgreSQL server on which databases may
//! be created, as in `postgres://peil@127.0.0.1:5433`. `cargo xtask postgres` starts one.

#![expect(clippy::expect_used, reason = "a test cannot go on without its database")]

use std::{env, path::Path, thread};

use sea_orm::{ConnectionTrait, Database, DbErr};
use tempfile::TempDir;

/// A database that is removed when this is dropped.
pub struct TestDatabase {
    url: String,
    folder: TempDir,
    server: Option<String>,
}

impl TestDatabase {
    /// A PostgreSQL database if `PEIL_TEST_POSTGRES` is set, and otherwise a SQLite one.
    pub fn chosen() -> Self {
        let Ok(server) = env::var("PEIL_TEST_POSTGRES") else { return Self::sqlite() };
        let mut database = Self::sqlite();
        let name = database.name();
        execute(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"))
            .expect("PEIL_TEST_POSTGRES names a server that creates databases");
        database.url = format!("{server}/{name}");
        database.server = Some(server);
        database
    }

    /// A SQLite database whose file and folder do not exist yet.
    pub fn sqlite() -> Self {
        let folder = TempDir::with_prefix("peil_").expect("there is a temporary folder");
        let url = format!("sqlite://{}/data/peil.db", folder.path().display());
        Self { url, folder, server: None }
    }

    /// The value for `PEIL_DATABASE_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A folder for the test's own files. SQLite's are in its subfolder `data`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether it is a SQLite database, whose files the test can read.
    pub fn is_sqlite(&self) -> bool {
        self.server.is_none()
    }

    /// Runs SQL directly on the database, bypassing Peil.
    pub fn tamper(&self, sql: &str) {
        execute(&self.url, sql).expect(sql);
    }

    /// The PostgreSQL database is named after the temporary folder, which is unique while it
    /// exists.
    fn name(&self) -> String {
        self.folder.path().file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        let Some(server) = &self.server else { return };
        let sql = format!("DROP DATABASE {} WITH (FORCE)", self.name());
        if let Err(cause) = execute(&format!("{server}/postgres"), &sql) {
            eprintln!("{sql}: {cause}");
        }
    }
}

/// Runs on a thread of its own, so that tests with and without a runtime can call it.
fn execute(url: &str, sql: &str) -> Result<(), DbErr> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.expect("a runtime starts").block_on(async {
            let database = Database::connect(url).await?;
            database.execute_unprepared(sql).await?;
            database.close().await
        })
    };
    thread::scope(|scope| scope.spawn(run).join().expect("the statement does not panic"))
}
