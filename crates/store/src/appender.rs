//! Folds pages of a survey's tail into its last row group.

use domain::{Dataset, Outline};

use crate::{PackedSurvey, Result, StoredColumns, Tail, packing::Packer, row_group::RowGroup};

/// Adds responses at the end of a survey, a page at a time. It holds only the last row group.
pub struct Appender {
    outline: Outline,
    groups: Vec<RowGroup>,
    last: Dataset,
}

impl StoredColumns {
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
        let rows = end.outline().rows;
        let last_rows = self.groups.last().map_or(0, |last| last.rows);
        self.last = if last_rows == rows {
            end
        } else {
            end.take(&Vec::from_iter(rows - last_rows..rows))?
        };
        let packed = packer.finish(&self.outline)?;
        Ok((self, packed))
    }
}
