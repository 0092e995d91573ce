//! What each column of a table is.

use crate::{Format, table::Row};

pub(crate) fn recognise(_rows: &[&Row]) -> Option<(Format, usize)> {
    None
}

pub(crate) fn unique_names(names: impl Iterator<Item = String>) -> Vec<String> {
    names.collect()
}
