//! Decides whether 1,250 is a thousand and more, or one and a quarter.

use domain::DecimalMark;

use super::{Entry, Heading};
use crate::{
    Format,
    spelling::{
        is_placeholder,
        numbers::{self, Grouping, is_ambiguous},
    },
    table::Table,
};

/// How many distinct cells of each column are searched for the file's habit.
const SAMPLE: usize = 64;

/// What is known about the way in which a file writes numbers.
pub(crate) struct Notation {
    /// What the owner says.
    pub(crate) stated: Option<DecimalMark>,
    /// What its columns of numbers show, if they agree.
    shown: Option<Grouping>,
    /// The mark that does not go with its separator, and so may be either.
    doubtful: char,
}

impl Notation {
    pub(super) fn of(table: &Table, headings: &[Heading]) -> Self {
        // Codes that are joined by commas look like decimals.
        let columns = table.columns.iter().zip(headings);
        let mut shown = columns.filter(|(_, heading)| heading.entry != Entry::Coded).filter_map(
            |(cells, _)| {
                let sample = cells.values().take(SAMPLE).filter(|cell| !is_placeholder(cell));
                let is_numeric = sample.clone().all(|cell| numbers::parse(cell).is_some());
                is_numeric.then(|| Grouping::shown_by(sample)).flatten()
            },
        );
        let first = shown.next().filter(|&first| shown.all(|other| other == first));
        // In a binary file the numbers are ours to write, whatever its text cells do.
        let is_binary = table.format == Format::Spss || table.is_workbook;
        Self {
            stated: None,
            shown: first.filter(|&shown| !is_binary || shown == Grouping::Comma),
            doubtful: if table.delimiter == Some(b';') { '.' } else { ',' },
        }
    }

    /// The column's own cells come first, then the owner's word, the other columns and the separator.
    pub(crate) fn grouping<'a>(
        &self,
        cells: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<Grouping> {
        let stated = self.stated.map(|mark| match mark {
            DecimalMark::Point => Grouping::Comma,
            DecimalMark::Comma => Grouping::Point,
        });
        let is_doubtful = |cell: &str| cell.contains(self.doubtful) && is_ambiguous(cell);
        (Grouping::shown_by(cells.clone()).or(stated).or(self.shown))
            .or_else(|| (!cells.clone().any(is_doubtful)).then_some(Grouping::Neither))
    }
}
