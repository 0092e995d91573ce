//! A survey's responses on their way into chunks. All of this computes, and saves nothing.

use std::ops::Range;

use domain::{Column, Dataset, Field, Outline, SurveyState, meter};
use rayon::prelude::*;
use sea_orm::ActiveValue::Set;

use crate::{
    Error, Result, StoredColumns, Tail,
    chunk::{self, Place},
    columns::{key_of, names_of},
    row_group::{self, MAX_GROUP_BYTES, RowGroup, total_rows},
    tables,
};

/// A group is laid out, compressed and sealed, each into a buffer of its own.
const PACKING_COPIES: usize = 3;

/// A data set, or a change to a stored one, that is ready to be saved.
pub struct PackedSurvey {
    pub(crate) title: String,
    pub(crate) state: SurveyState,
    pub(crate) link: Option<String>,
    pub(crate) rows: usize,
    pub(crate) outline: String,
    pub(crate) row_groups: String,
    pub(crate) chunks: Vec<tables::chunk::ActiveModel>,
    pub(crate) replaces: Replaces,
}

/// Which stored chunks go when a [`PackedSurvey`] is saved.
pub(crate) enum Replaces {
    Everything,
    Groups { keys: Vec<usize>, rows_before: usize },
    Column { key: String },
}

/// Adds responses at the end of a survey, a page at a time. It holds only the last row group.
pub struct Appender {
    outline: Outline,
    groups: Vec<RowGroup>,
    last: Dataset,
}

/// The row groups of a survey while some are being replaced.
struct Packer {
    groups: Vec<RowGroup>,
    rows_before: usize,
    replaced: Vec<usize>,
    chunks: Vec<tables::chunk::ActiveModel>,
}

impl PackedSurvey {
    /// Compresses every column, on all cores.
    pub fn new(dataset: &Dataset) -> Result<Self> {
        let mut packer = Packer::new(Vec::new());
        packer.replace(0, dataset);
        Ok(Self { replaces: Replaces::Everything, ..packer.finish(dataset.outline())? })
    }
}

impl StoredColumns {
    /// Packs the row group that holds the response with this id, without it. This blocks.
    pub fn without(&self, id: &str) -> Result<Option<PackedSurvey>> {
        let mut packer = Packer::new(self.groups.clone());
        for &group in &self.groups {
            let erased = self.rows_with_id(id, group)?;
            if !erased.is_empty() {
                let is_kept = |row: &usize| erased.binary_search(row).is_err();
                let kept: Vec<_> = (0..group.rows).filter(is_kept).collect();
                let outline = Outline { rows: kept.len(), ..self.outline().clone() };
                let column = |field| Ok::<_, Error>(self.read_groups(field, &[group])?.take(&kept));
                packer.replace(group.key, &Dataset::from_fn(outline, column)?);
            }
        }
        (!packer.replaced.is_empty()).then(|| packer.finish(self.outline())).transpose()
    }

    /// Packs a column to add or replace, with the outline that goes with it. The others stay.
    pub fn with_column(
        &self,
        outline: &Outline,
        field: Field,
        column: &Column,
    ) -> Result<PackedSurvey> {
        let (mut packer, mut start) = (Packer::new(self.groups.clone()), 0);
        for &group in &self.groups {
            let part = column.take(&Vec::from_iter(start..start + group.rows));
            packer.chunks.push(packed_chunk(outline, field, group, &part, 0..group.rows));
            start += group.rows;
        }
        let replaces = Replaces::Column { key: key_of(outline, field) };
        Ok(PackedSurvey { replaces, ..packer.finish(outline)? })
    }

    /// Reads the last row group, to add to it. This blocks.
    pub fn appender(&self) -> Result<Appender> {
        let last = self.read_dataset(&self.groups[self.groups.len().saturating_sub(1)..])?;
        Ok(Appender { outline: self.outline().clone(), groups: self.groups.clone(), last })
    }
}

impl Appender {
    /// The change that adds `page`. It must be saved before the next one.
    pub fn append(mut self, page: Tail) -> Result<(Self, PackedSurvey)> {
        let end = self.last.extended(&page.sheets(&self.outline.questionnaire)?)?;
        let last_key = self.groups.last().map_or(0, |group| group.key);
        let mut packer = Packer::new(self.groups);
        packer.replace(last_key, &end);
        self.groups = packer.groups.clone();
        let (rows, last_rows) =
            (end.outline().rows, self.groups.last().map_or(0, |last| last.rows));
        self.last = if last_rows == rows {
            end
        } else {
            end.take(&Vec::from_iter(rows - last_rows..rows))?
        };
        let packed = packer.finish(&self.outline)?;
        Ok((self, packed))
    }
}

impl Packer {
    fn new(groups: Vec<RowGroup>) -> Self {
        Self { rows_before: total_rows(&groups), groups, replaced: Vec::new(), chunks: Vec::new() }
    }

    /// Puts `dataset` in the place of the group with this key. It becomes several groups if it is
    /// too large for one. Only the last group may gain rows, so their keys stay below the next one's.
    fn replace(&mut self, key: usize, dataset: &Dataset) {
        self.groups.retain(|group| group.key != key);
        self.replaced.push(key);
        // A survey without responses keeps one empty group, so that a lack of chunks is damage.
        if dataset.outline().rows == 0 && !self.groups.is_empty() {
            return;
        }
        let (outline, columns) = (dataset.outline(), Vec::from_iter(dataset.columns()));
        let _buffers =
            meter::Scratch::new(PACKING_COPIES * dataset.heap_bytes().min(MAX_GROUP_BYTES));
        for rows in row_group::divide(dataset) {
            let group = RowGroup { key: key + rows.start, rows: rows.len() };
            let pack = |&(field, column)| packed_chunk(outline, field, group, column, rows.clone());
            let chunks: Vec<_> = columns.par_iter().map(pack).collect();
            meter::charge(chunks.iter().map(|chunk| chunk.data.as_ref().len()).sum());
            self.chunks.extend(chunks);
            self.groups.push(group);
        }
        self.groups.sort_by_key(|group| group.key);
    }

    fn finish(self, outline: &Outline) -> Result<PackedSurvey> {
        let rows = total_rows(&self.groups);
        let is_masked = outline.masking.is_some();
        Ok(PackedSurvey {
            title: outline.questionnaire.title().to_owned(),
            state: if is_masked { SurveyState::Sealed } else { SurveyState::Closed },
            link: None,
            rows,
            outline: outline_json(&Outline { rows, ..outline.clone() })?,
            row_groups: serde_json::json!(self.groups).to_string(),
            chunks: self.chunks,
            replaces: Replaces::Groups { keys: self.replaced, rows_before: self.rows_before },
        })
    }
}

/// The chunk of `field` in `group`, which holds these `rows` of `column`.
fn packed_chunk(
    outline: &Outline,
    field: Field,
    group: RowGroup,
    column: &Column,
    rows: Range<usize>,
) -> tables::chunk::ActiveModel {
    let (key, names) = (key_of(outline, field), names_of(outline, field));
    let place = Place { key: &key, first_row: group.key, names: &names };
    tables::chunk::ActiveModel {
        data: Set(chunk::encode(column, rows, &place)),
        field: Set(key),
        first_row: Set(group.key as i64),
        ..Default::default()
    }
}

pub(crate) fn outline_json(outline: &Outline) -> Result<String> {
    serde_json::to_string(outline).map_err(|cause| Error::damaged("outline", cause))
}
