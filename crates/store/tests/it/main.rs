//! The store on a real database file.

#![cfg(test)]

mod access;
mod surveys;

use sea_orm::{ConnectionTrait, Database};
use store::Store;
use tempfile::TempDir;

struct Site {
    store: Store,
    folder: TempDir,
}

impl Site {
    async fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { store: Store::open(Some(&url_in(&folder))).await.unwrap(), folder }
    }

    /// Changes the database behind the store's back.
    async fn tamper(&self, sql: &str) {
        let database = Database::connect(url_in(&self.folder)).await.unwrap();
        database.execute_unprepared(sql).await.unwrap();
    }
}

fn url_in(folder: &TempDir) -> String {
    format!("sqlite://{}/data/peil.db", folder.path().display())
}

#[cfg(unix)]
#[tokio::test]
async fn the_database_and_its_logs_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new().await;
    let files: Vec<_> = site.folder.path().join("data").read_dir().unwrap().collect();
    assert_eq!(files.len(), 3);
    for file in files {
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let site = Site::new().await;
    site.tamper("INSERT INTO seaql_migrations VALUES ('m9999_future', 0)").await;
    let reopened = Store::open(Some(&url_in(&site.folder))).await;
    assert!(matches!(reopened, Err(store::Error::NewerRelease)));
}
