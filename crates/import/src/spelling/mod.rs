//! How people and programs spell numbers, dates and stock answers.

pub(crate) fn is_non_answer(cell: &str) -> bool {
    cell == "NA"
}
