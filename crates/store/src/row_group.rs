//! How a survey's rows are divided. Each row group is stored as one chunk per column.

use std::ops::Range;

use domain::{Column, Dataset};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, chunk};

/// The unpacked size at which a group ends. It bounds what one erasure or append rewrites.
pub(crate) const MAX_GROUP_BYTES: usize = 16 << 20;
/// Sets of rows are packed by whole words, so a data set is divided at multiples of this.
const ROWS_PER_WORD: usize = 64;

/// Some consecutive rows of a survey.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RowGroup {
    /// The `first_row` of its chunks. It orders the groups and never changes, so after an erasure
    /// it can be more than the number of rows before the group.
    pub(crate) key: usize,
    pub(crate) rows: usize,
}

/// Parses a survey's stored list of row groups. Format 1 has no list, because all its groups except
/// the last are full.
pub(crate) fn parse(list: Option<&str>, rows: usize) -> Result<Vec<RowGroup>> {
    let Some(list) = list else {
        let group = |key| RowGroup { key, rows: chunk::ROWS.min(rows - key) };
        return Ok((0..rows.max(1)).step_by(chunk::ROWS).map(group).collect());
    };
    let damaged = |cause: &str| Error::damaged("list of row groups", cause);
    let groups: Vec<RowGroup> =
        serde_json::from_str(list).map_err(|_| damaged("it is malformed"))?;
    let is_sound = !groups.is_empty()
        && groups.iter().all(|group| group.rows <= chunk::ROWS)
        && total_rows(&groups) == rows;
    if is_sound { Ok(groups) } else { Err(damaged("it does not add up to the responses")) }
}

pub(crate) fn total_rows(groups: &[RowGroup]) -> usize {
    groups.iter().map(|group| group.rows).sum()
}

/// The rows of each group into which `dataset` is to be packed. Without rows it is one empty group.
pub(crate) fn divide(dataset: &Dataset) -> Vec<Range<usize>> {
    let outline = dataset.outline();
    let row_bytes = outline.total_row_bytes();
    let texts: Vec<_> = dataset.columns().filter_map(|(_, column)| Column::texts(column)).collect();
    let mut groups = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for first in (0..outline.rows).step_by(ROWS_PER_WORD) {
        if bytes >= MAX_GROUP_BYTES || first - start == chunk::ROWS {
            groups.push(start..first);
            (start, bytes) = (first, 0);
        }
        let rows = first..outline.rows.min(first + ROWS_PER_WORD);
        let text_bytes: usize = texts.iter().map(|texts| texts.bytes_in(rows.clone())).sum();
        bytes += rows.len() * row_bytes + text_bytes;
    }
    groups.push(start..outline.rows);
    groups
}
