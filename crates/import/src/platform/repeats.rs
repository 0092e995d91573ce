//! Rows that have the same response id.

use domain::RowSet;
use foldhash::HashMap;

use super::{ColumnRole, PlatformExport, plain};
use crate::{Format, spelling::is_placeholder, table::Cells};

/// How many repeated ids are checked for belonging to different people.
const SAMPLE_REPEATS: usize = 20;
/// A later row that changes more answers than this, and over a third, is another person's.
const MAX_CORRECTED_ANSWERS: usize = 5;

impl PlatformExport {
    /// Of the rows that share a response id, the last is kept.
    pub(super) fn remove_repeats(&mut self) {
        let Some(column) = self.column_for(ColumnRole::Id) else { return };
        let repeats = repeated_rows(self.cells(column));
        // An owner may have overwritten every id with one word, such as "redacted".
        if self.cells(column).tally(2).len() == 1 && repeats.count() > 1 {
            self.headings[column].role = ColumnRole::Metadata;
            return;
        }
        // In a table made by hand, two people can get one number.
        let is_guessed = matches!(self.table.format, Format::Plain | Format::Spss | Format::Stata)
            && plain::reserved_role(&self.headings[column].name) != ColumnRole::Id;
        if is_guessed
            && repeats.iter().take(SAMPLE_REPEATS).any(|row| self.is_overwritten(column, row))
        {
            self.headings[column].role = ColumnRole::Identifier;
            return;
        }
        self.table.remove(&[("a later row has the same response id", repeats)]);
    }

    /// Whether the next row with the same id has other answers, and not just more.
    fn is_overwritten(&self, id: usize, row: usize) -> bool {
        let ids = self.cells(id);
        let own = ids.get(row);
        let Some(offset) = ids.iter().skip(row + 1).position(|other| other == own) else {
            return false;
        };
        let answers = self
            .headings
            .iter()
            .zip(&self.table.columns)
            .filter(|(heading, _)| heading.role == ColumnRole::Answer);
        let pairs = answers.map(|(_, cells)| (cells.get(row), cells.get(row + 1 + offset)));
        let pairs = Vec::from_iter(pairs.filter(|(old, new)| !old.is_empty() && !new.is_empty()));
        let changed = pairs.iter().filter(|(old, new)| old != new).count();
        changed > MAX_CORRECTED_ANSWERS.max(pairs.len() / 3)
    }
}

/// The rows whose text occurs again in a later row.
pub(super) fn repeated_rows(ids: &Cells) -> RowSet {
    let mut repeats = RowSet::none(ids.rows());
    if !ids.iter().is_sorted_by(|a, b| (a.len(), a) < (b.len(), b)) {
        let mut seen = HashMap::with_capacity_and_hasher(ids.rows(), Default::default());
        let filled = ids.iter().enumerate().filter(|(_, id)| !id.is_empty() && !is_placeholder(id));
        filled
            .filter_map(|(row, id)| seen.insert(id, row))
            .for_each(|earlier| repeats.insert(earlier));
    }
    repeats
}
