//! Filters and unweighted counts on bitmaps: AND, then count the ones.

use domain::RowSet;
use fearless_simd::dispatch;

use super::Level;

/// A block of each set stays in the first-level cache while it meets all the others.
const BLOCK_WORDS: usize = 256;

/// For each set, how many of its members are in `mask`.
pub(in crate::engine) fn count_each(level: Level, mask: &RowSet, sets: &[&RowSet]) -> Vec<u64> {
    count_pairs(level, mask, &[mask], sets)
}

/// For each of `down` and then each of `across`, how many members of `mask` are in both.
pub(in crate::engine) fn count_pairs(
    level: Level,
    mask: &RowSet,
    down: &[&RowSet],
    across: &[&RowSet],
) -> Vec<u64> {
    let mut counts = vec![0; down.len() * across.len()];
    if !counts.is_empty() {
        dispatch!(level, _ => add_pairs(mask.words(), down, across, &mut counts));
    }
    counts
}

#[inline(always)]
fn add_pairs(mask: &[u64], down: &[&RowSet], across: &[&RowSet], counts: &mut [u64]) {
    let mut narrowed = [0; BLOCK_WORDS];
    for (block, mask) in mask.chunks(BLOCK_WORDS).enumerate() {
        let words = block * BLOCK_WORDS..block * BLOCK_WORDS + mask.len();
        for (set, counts) in down.iter().zip(counts.chunks_mut(across.len())) {
            for ((narrowed, mask), word) in
                narrowed.iter_mut().zip(mask).zip(&set.words()[words.clone()])
            {
                *narrowed = mask & word;
            }
            for (other, count) in across.iter().zip(counts) {
                let mut sum = 0;
                for (a, b) in narrowed.iter().zip(&other.words()[words.clone()]) {
                    sum += u64::from((a & b).count_ones());
                }
                *count += sum;
            }
        }
    }
}

/// The members of `mask` that are in any of `sets`, in one pass.
pub(in crate::engine) fn in_any(level: Level, mask: &RowSet, sets: &[&RowSet]) -> RowSet {
    RowSet::from_words(dispatch!(level, _ => narrow(mask.words(), sets)), mask.rows())
}

#[inline(always)]
fn narrow(mask: &[u64], sets: &[&RowSet]) -> Vec<u64> {
    let mut words = Vec::with_capacity(mask.len());
    for mask in mask.chunks(BLOCK_WORDS) {
        let mut any = [0; BLOCK_WORDS];
        for set in sets {
            for (any, word) in any.iter_mut().zip(&set.words()[words.len()..]) {
                *any |= word;
            }
        }
        words.extend(any.iter().zip(mask).map(|(any, mask)| any & mask));
    }
    words
}
