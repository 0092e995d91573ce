//! Reads a table that is not a survey, such as a hand-kept spreadsheet.

use crate::{
    Allowance, ImportError, platform,
    table::{Cells, Table},
};

/// The memory that a row's vector takes, spare capacity included.
const BYTES_PER_ROW: usize = 128;
/// The memory that a cell's `String` takes, besides its text.
const BYTES_PER_CELL: usize = 64;

/// Headers and rows of trimmed text. The text comes straight from the file, so it is untrusted.
///
/// ```
/// let list = import::List::read(b"My cellar\n\nName;Price\nHill Top;9,00\n")?;
/// assert_eq!(list.headers, ["Name", "Price"]);
/// assert_eq!(list.rows, [["Hill Top", "9,00"]]);
/// # Ok::<(), import::ImportError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// A name for each column. No two are the same, and none is empty.
    pub headers: Vec<String>,
    /// Each row has a cell for each header.
    pub rows: Vec<Vec<String>>,
}

impl List {
    /// Reads CSV, TSV, XLSX or SPSS.
    pub fn read(bytes: &[u8]) -> Result<Self, ImportError> {
        Self::read_within(bytes, Allowance::default())
    }

    /// Like [`List::read`], but fails if the list does not fit in `memory`.
    pub fn read_within(bytes: &[u8], memory: Allowance) -> Result<Self, ImportError> {
        let table = Table::read(bytes, platform::recognise, memory, None)?;
        let row_bytes = BYTES_PER_ROW + BYTES_PER_CELL * table.columns.len();
        let left = table.memory.less(table.rows(), row_bytes)?;
        left.less(table.columns.iter().map(Cells::text_bytes).sum(), 1)?;
        let mut list = Self { headers: Vec::new(), rows: vec![Vec::new(); table.rows()] };
        let names = platform::unique_names(table.header[0].iter().cloned());
        for ((name, written), cells) in names.into_iter().zip(&table.header[0]).zip(&table.columns)
        {
            if !written.is_empty() || cells.values().next().is_some() {
                list.headers.push(name);
                list.rows
                    .iter_mut()
                    .zip(cells.iter())
                    .for_each(|(row, cell)| row.push(cell.into()));
            }
        }
        Ok(list)
    }
}
