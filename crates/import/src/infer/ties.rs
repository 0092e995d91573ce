//! How often people give one value in two columns. They do in a grid, and not in a ranking.

use foldhash::HashSet;

use crate::{
    platform::PlatformExport,
    spelling::{is_non_answer, is_placeholder},
};

/// The share of responses that may have a tie where there should be none.
const MAX_RARE_PERCENT: usize = 5;
/// Counting stops after this many ties, if most responses so far have one.
const CONCLUSIVE_TIES: usize = 50;

#[derive(Default)]
pub(super) struct Ties<'a> {
    /// How many rows fill several of the columns.
    pub(super) compared: usize,
    /// How many of those have one value twice.
    pub(super) tied: usize,
    /// The answers that some row has twice.
    pub(super) values: HashSet<&'a str>,
}

impl<'a> Ties<'a> {
    pub(super) fn among(export: &'a PlatformExport, columns: &[usize]) -> Self {
        let cells = columns.iter().map(|&at| (&export.headings[at], export.cells(at).iter()));
        let mut cells = Vec::from_iter(cells);
        let mut ties = Self::default();
        let mut row = Vec::new();
        for _ in 0..export.table.rows() {
            row.clear();
            row.extend(cells.iter_mut().filter_map(|(heading, cells)| {
                cells.next().filter(|cell| !heading.is_blank(cell) && !is_placeholder(cell))
            }));
            row.sort_unstable();
            let twice = || row.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
            ties.compared += usize::from(row.len() > 1);
            ties.tied += usize::from(twice().next().is_some());
            ties.values.extend(twice());
            if ties.tied > CONCLUSIVE_TIES && ties.tied * 2 > ties.compared && ties.values.len() > 2
            {
                break;
            }
        }
        let first = &export.headings[columns[0]];
        ties.values.retain(|cell| {
            first.label_of(cell).is_none_or(|own| !own.is_missing && !is_non_answer(&own.text))
        });
        ties
    }

    pub(super) fn are_rare(&self) -> bool {
        self.tied * 100 <= self.compared * MAX_RARE_PERCENT
    }
}
