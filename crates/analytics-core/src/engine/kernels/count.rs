//! Filters and unweighted counts on bitmaps: AND, then count the ones.

use std::ops::Range;

use domain::RowSet;
use fearless_simd::dispatch;

use super::{
    BLOCK_WORDS, Block, STEPS_PER_READ, SimdLevel, in_runs, map_in_parallel, prefetch_next_block,
    threads::run_length,
};

pub(super) const COUNTS_IN_REGISTERS: usize = 4;

/// For each set, how many of its members are in `mask`.
pub(in crate::engine) fn count_each(level: SimdLevel, mask: &RowSet, sets: &[&RowSet]) -> Vec<u64> {
    count_pairs(level, mask, &[mask], sets)
}

/// The table of how many members of `mask` are in each set of `down` and each set of `across`,
/// row by row.
pub(in crate::engine) fn count_pairs(
    level: SimdLevel,
    mask: &RowSet,
    down: &[&RowSet],
    across: &[&RowSet],
) -> Vec<u64> {
    let pairs = down.len() * across.len();
    let cost = pairs + STEPS_PER_READ * (down.len() + across.len());
    let parts = in_runs(mask.words().len(), cost, |words| {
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
    let (mut narrowed, mut others) = (Block([0; _]), Vec::with_capacity(across.len()));
    for (start, mask) in (run.start..).step_by(BLOCK_WORDS).zip(mask[run].chunks(BLOCK_WORDS)) {
        others.clear();
        others.extend(across.iter().map(|set| &set.words()[start..]));
        for (set, counts) in down.iter().zip(counts.chunks_mut(across.len().max(1))) {
            let (narrowed, mut any) = (&mut narrowed.0[..mask.len()], 0);
            for ((narrowed, mask), word) in narrowed.iter_mut().zip(mask).zip(&set.words()[start..])
            {
                *narrowed = mask & word;
                any |= *narrowed;
            }
            prefetch_next_block(set, start);
            if any != 0 {
                add_shared(narrowed, &others, counts);
            }
        }
    }
}

/// Adds to `counts[i]` the number of bits that are set in both `words` and `others[i]`.
#[inline(always)]
pub(super) fn add_shared(words: &[u64], others: &[&[u64]], counts: &mut [u64]) {
    let ((full, rest), (counts, last_counts)) =
        (others.as_chunks::<COUNTS_IN_REGISTERS>(), counts[..others.len()].as_chunks_mut());
    for (others, counts) in full.iter().zip(counts) {
        add_shared_at_once(words, *others, counts);
    }
    for (other, count) in rest.iter().zip(last_counts) {
        add_shared_at_once(words, [other], std::array::from_mut(count));
    }
}

/// Each word is loaded once for all of `others`.
#[inline(always)]
fn add_shared_at_once<const N: usize>(
    words: &[u64],
    mut others: [&[u64]; N],
    counts: &mut [u64; N],
) {
    for other in &mut others {
        *other = &other[..words.len()];
    }
    let mut sums = *counts;
    for (place, word) in words.iter().enumerate() {
        for (sum, other) in sums.iter_mut().zip(&others) {
            *sum += u64::from((word & other[place]).count_ones());
        }
    }
    *counts = sums;
}

/// The members of `mask` that are in any of `sets`, in one pass.
pub(in crate::engine) fn in_any(level: SimdLevel, mask: &RowSet, sets: &[&RowSet]) -> RowSet {
    let (words, cost) = (mask.words(), STEPS_PER_READ * (sets.len() + 2));
    let length = run_length(words.len(), cost);
    RowSet::written(mask.rows(), |narrowed| {
        map_in_parallel(
            narrowed.chunks_mut(length).enumerate(),
            words.len() * cost,
            |(run, narrowed)| {
                dispatch!(level, _ => {
                    for (start, block) in (run * length..).step_by(BLOCK_WORDS).zip(narrowed.chunks_mut(BLOCK_WORDS)) {
                        add_any(&words[start..], sets, start, block);
                    }
                });
            },
        );
    })
}

/// Writes one block of [`in_any`] into `block`, which is zeroed. `mask` begins at word `start`.
#[inline(always)]
pub(super) fn add_any(mask: &[u64], sets: &[&RowSet], start: usize, block: &mut [u64]) {
    for sets in sets.chunks(3) {
        // A short chunk repeats a set, which does not change the union.
        let words = |set: usize| &sets[set].words()[start..];
        let (a, b, c) = (words(0), words(sets.len() / 2), words(sets.len() - 1));
        for ((any, mask), ((a, b), c)) in block.iter_mut().zip(mask).zip(a.iter().zip(b).zip(c)) {
            *any |= (a | b | c) & mask;
        }
    }
}
