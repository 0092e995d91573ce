//! What can go wrong between Peil and its database.

use std::path::PathBuf;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the store could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("the database failed: {0}")]
    Database(#[from] sea_orm::DbErr),
    #[error("the database URL must name a file, as in sqlite://data/peil.db")]
    UnsupportedUrl,
    #[error("there is no home folder to keep the database in; set PEIL_DATABASE_URL")]
    NoDataFolder,
    #[error("cannot create the database {}: {cause}", .path.display())]
    CannotCreate { path: PathBuf, cause: std::io::Error },
    #[error("the database was written by a newer release of Peil; upgrade to open it")]
    NewerRelease,
    #[error("the survey was changed by someone else in the meantime")]
    Superseded,
    #[error("the operating system gives no random numbers: {0}")]
    NoRandomness(getrandom::Error),
    #[error("the stored {what} is damaged: {cause}")]
    Damaged { what: String, cause: String },
}

impl From<domain::DatasetError> for Error {
    fn from(misfit: domain::DatasetError) -> Self {
        Self::damaged("survey", misfit)
    }
}

impl Error {
    pub(crate) fn damaged(what: impl Into<String>, cause: impl ToString) -> Self {
        Self::Damaged { what: what.into(), cause: cause.to_string() }
    }
}
