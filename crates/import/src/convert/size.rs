//! Estimates the memory that converted answers will take, before any is allocated.

use domain::{Kind, Questionnaire};

use super::Binding;
use crate::{
    ImportError,
    platform::{ColumnRole, PlatformExport},
};

/// A number, a date and the offset of a text each take this much per row.
const WIDE_VALUE_BYTES: usize = 8;

/// Checks that the answers to these questions fit in the memory that the table has left.
pub(crate) fn check_memory(
    export: &PlatformExport,
    questionnaire: &Questionnaire,
    binding: &Binding,
) -> Result<(), ImportError> {
    let text_bytes_of = |column: usize| export.cells(column).text_bytes();
    let id_bytes = export.column_for(ColumnRole::Id).map_or(0, text_bytes_of);
    let mut left = export.table.memory.less_columns(id_bytes)?;
    for (index, question) in questionnaire.questions().iter().enumerate() {
        let options = question.choices().len();
        let row_bytes = match question.kind() {
            Kind::Single | Kind::Scale | Kind::Nps => 1 + usize::from(options > u8::MAX.into()),
            Kind::Multi => options.div_ceil(8),
            Kind::Ranking => options,
            Kind::Number | Kind::Date => WIDE_VALUE_BYTES + options / 8,
            Kind::Text => WIDE_VALUE_BYTES,
        };
        left = left.less_columns(export.table.rows().saturating_mul(row_bytes))?;
        if question.kind().is_open_text() {
            left = left.less_columns(binding.of(index).iter().copied().map(text_bytes_of).sum())?;
        }
    }
    Ok(())
}
