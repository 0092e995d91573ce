//! An order of the responses that depends on nothing but their masked content.

use std::hash::{DefaultHasher, Hash, Hasher};

use domain::{Answer, Column};

/// The rows of all blocks, each block sorted by a digest of what its members answered.
pub(super) fn canonical<'a>(
    mut blocks: Vec<Vec<usize>>,
    columns: impl Iterator<Item = &'a Column> + Clone,
) -> Vec<usize> {
    let digest = |&row: &usize| {
        let mut hasher = DefaultHasher::new();
        for column in columns.clone() {
            match column.answer(row) {
                Answer::Blank => usize::MAX.hash(&mut hasher),
                Answer::Choice(choice) => choice.hash(&mut hasher),
                Answer::Ticks(list) | Answer::Ranks(list) => list.hash(&mut hasher),
                Answer::Number(number) => number.to_bits().hash(&mut hasher),
                Answer::Date(date) => date.hash(&mut hasher),
                Answer::Text(text) => text.hash(&mut hasher),
            }
        }
        hasher.finish()
    };
    blocks.iter_mut().for_each(|block| block.sort_by_cached_key(digest));
    blocks.concat()
}
