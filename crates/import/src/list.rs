//! Any hand-kept table, read as a survey's table is.

use crate::{
    Allowance, ImportError, platform,
    table::{Cells, Table},
};

/// Headers and rows of trimmed text. The text is as the file has it: untrusted.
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

    /// As [`List::read`], in so much memory.
    pub fn read_within(bytes: &[u8], memory: Allowance) -> Result<Self, ImportError> {
        let table = Table::read(bytes, memory, None)?;
        // Each row is a vector with room to grow, and each cell a string of its own.
        let left = table.memory.less(table.rows(), 128 + 64 * table.columns.len())?;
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
