//! A hand-kept table on disk.

use std::{path::PathBuf, sync::Arc};

use domain::untrusted::clean;
use import::List;

use super::{files::check_exists, watched::Watched};
use crate::Result;

pub(crate) struct WatchedList {
    path: PathBuf,
    list: Watched<List>,
}

impl WatchedList {
    pub(crate) fn new(path: PathBuf) -> Result<Self> {
        check_exists(&path).map(|()| Self { path, list: Watched::default() })
    }

    /// The table as it is now, with its text cleaned. This blocks.
    pub(crate) fn current(&self) -> Result<Arc<List>> {
        self.list.current(&[&self.path], |files, _| {
            let mut list = List::read(&files[0].bytes).map_err(|cause| files[0].refusal(&cause))?;
            for text in list.rows.iter_mut().flatten().chain(&mut list.headers) {
                *text = clean(text).trim().to_owned();
            }
            Ok(list)
        })
    }
}
