//! Filters and unweighted counts on bitmaps: AND, then count the ones.

use std::ops::Range;

use domain::RowSet;
use fearless_simd::dispatch;

use super::{Level, in_runs};

/// A block of each set stays in the first-level cache while it meets all the others.
pub(super) const BLOCK_WORDS: usize = 256;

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
    let pairs = down.len() * across.len();
    let parts = in_runs(mask.words().len(), pairs, |words| {
        let mut counts = vec![0; pairs];
        dispatch!(level, _ => add_pairs(mask.words(), words, down, across, &mut counts));
        counts
    });
    (0..pairs).map(|pair| parts.iter().map(|counts| counts[pair]).sum()).collect()
}

#[inline(always)]
fn add_pairs(
    mask: &[u64],
    run: Range<usize>,
    down: &[&RowSet],
    across: &[&RowSet],
    counts: &mut [u64],
) {
    let mut narrowed = [0; BLOCK_WORDS];
    for (start, mask) in (run.start..).step_by(BLOCK_WORDS).zip(mask[run].chunks(BLOCK_WORDS)) {
        let words = start..start + mask.len();
        for (set, counts) in down.iter().zip(counts.chunks_mut(across.len().max(1))) {
            let mut any = 0;
            for ((narrowed, mask), word) in
                narrowed.iter_mut().zip(mask).zip(&set.words()[words.clone()])
            {
                *narrowed = mask & word;
                any |= *narrowed;
            }
            if any == 0 {
                continue;
            }
            for (other, count) in across.iter().zip(counts) {
                *count += shared(&other.words()[words.clone()], &narrowed);
            }
        }
    }
}

/// The ones that two runs of words have in common.
#[inline(always)]
pub(super) fn shared(a: &[u64], b: &[u64]) -> u64 {
    let mut sum = 0;
    for (a, b) in a.iter().zip(b) {
        sum += u64::from((a & b).count_ones());
    }
    sum
}

/// The members of `mask` that are in any of `sets`, in one pass.
pub(in crate::engine) fn in_any(level: Level, mask: &RowSet, sets: &[&RowSet]) -> RowSet {
    RowSet::from_words(dispatch!(level, _ => narrow(mask.words(), sets)), mask.rows())
}

#[inline(always)]
fn narrow(mask: &[u64], sets: &[&RowSet]) -> Vec<u64> {
    let (mut words, mut block) = (Vec::with_capacity(mask.len()), [0; BLOCK_WORDS]);
    for mask in mask.chunks(BLOCK_WORDS) {
        gather_any(mask, sets, words.len(), &mut block);
        words.extend_from_slice(&block[..mask.len()]);
    }
    words
}

/// One block of [`in_any`]: `mask` holds the words from `start` on.
#[inline(always)]
pub(super) fn gather_any(
    mask: &[u64],
    sets: &[&RowSet],
    start: usize,
    block: &mut [u64; BLOCK_WORDS],
) {
    block.fill(0);
    for set in sets {
        for ((any, word), mask) in block.iter_mut().zip(&set.words()[start..]).zip(mask) {
            *any |= word & mask;
        }
    }
}
