//! Refuses a file before it takes more memory than there is.
//!
//! A small file can stand for a great deal: a workbook unpacks, a short row is padded, and a shared
//! text is repeated. So each step is charged before it runs. The rates are rounded up from the peak
//! memory of imports that went on to store their survey.

use domain::{Kind, Questionnaire};

use crate::{
    ImportError,
    convert::Binding,
    platform::{Export, Role},
};

const A_FILE_BYTE: usize = 5;
const A_DEFINITION_BYTE: usize = 40;
const A_ROW: usize = 16;
const A_CELL: usize = 4;
const A_DISTINCT_TEXT: usize = 40;
/// A column is built, packed, and handed to a database.
const A_COLUMN_BYTE: usize = 3;

/// The memory that one piece of work may still take. The default has no limit.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    limit: usize,
    taken: usize,
}

impl Allowance {
    /// So many bytes in all.
    pub fn of(limit: usize) -> Self {
        Self { limit, taken: 0 }
    }

    /// The size past which no file is read.
    pub fn largest_file(self) -> usize {
        self.limit / A_FILE_BYTE
    }

    /// What is left after `count` things of `bytes` each.
    ///
    /// # Errors
    ///
    /// When they do not fit.
    pub fn less(self, count: usize, bytes: usize) -> Result<Self, ImportError> {
        let taken = self.taken.saturating_add(count.saturating_mul(bytes));
        match taken > self.limit {
            true => Err(ImportError::Memory { limit_mib: self.limit >> 20 }),
            false => Ok(Self { taken, ..self }),
        }
    }

    /// As [`Allowance::less`], for columns of so many bytes and their copies.
    ///
    /// # Errors
    ///
    /// When they do not fit.
    pub fn less_columns(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, A_COLUMN_BYTE)
    }

    pub(crate) fn less_file(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, A_FILE_BYTE)
    }

    pub(crate) fn less_definition(self, bytes: usize) -> Result<Self, ImportError> {
        self.less(bytes, A_DEFINITION_BYTE)
    }

    pub(crate) fn less_table(self, rows: usize, width: usize) -> Result<Self, ImportError> {
        self.less(rows, A_ROW + A_CELL * width)
    }

    pub(crate) fn less_distinct_texts(self, count: usize) -> Result<Self, ImportError> {
        self.less(count, A_DISTINCT_TEXT)
    }

    /// Checks that the table can become answers to these questions.
    pub(crate) fn check_answers(
        self,
        export: &Export,
        questionnaire: &Questionnaire,
        binding: &Binding,
    ) -> Result<(), ImportError> {
        let text_of = |column: usize| export.cells(column).text_bytes();
        let mut left = self.less_columns(export.column_for(Role::Id).map_or(0, text_of))?;
        for (index, question) in questionnaire.questions().iter().enumerate() {
            let options = question.choices.len();
            let (row_bytes, texts) = match question.kind {
                Kind::Single | Kind::Scale | Kind::Nps => (1 + usize::from(options > 255), 0),
                Kind::Multi => (options.div_ceil(8), 0),
                Kind::Ranking => (options, 0),
                Kind::Number | Kind::Date => (8 + options / 8, 0),
                Kind::Text => (8, binding.of(index).iter().copied().map(text_of).sum()),
            };
            left = left.less_columns(export.table.rows().saturating_mul(row_bytes))?;
            left = left.less_columns(texts)?;
        }
        Ok(())
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self::of(usize::MAX)
    }
}
