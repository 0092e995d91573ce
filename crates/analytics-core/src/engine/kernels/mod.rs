//! The loops that touch every response. Each is written once, and compiled for every level of
//! vector instructions, of which the processor's best is chosen at run time.

mod count;
mod planes;
mod products;
mod weigh;

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};
use rayon::prelude::*;

pub(super) use count::{count_each, count_pairs, in_any};
pub(super) use planes::rating_products;
pub(super) use products::{Variable, cross_products};
pub(super) use weigh::weigh;

/// The vector instructions that a snapshot computes with.
pub(super) type Level = fearless_simd::Level;

/// Less work than this, about a tenth of a millisecond, does not pay for waking a thread.
pub(super) const THREAD_WORTHY_STEPS: usize = 1_500_000;

/// Splits the words of a row set into runs, to be worked on by threads and merged in order. The
/// runs depend on the size alone, so that sums come out the same on every machine.
///
/// `cost` is the work for one word, in steps of one AND and one count.
fn in_runs<T: Send>(words: usize, cost: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    const MOST_RUNS: usize = 16;

    let runs = (2 * words.saturating_mul(cost) / THREAD_WORTHY_STEPS).clamp(1, MOST_RUNS);
    let length = words.div_ceil(runs).next_multiple_of(BLOCK_ROWS / 64);
    if words <= length {
        return vec![work(0..words)];
    }
    let runs = (0..words.div_ceil(length)).into_par_iter();
    runs.map(|run| work(run * length..words.min((run + 1) * length))).collect()
}

/// A square matrix, from its entries.
pub(super) fn square<T>(size: usize, entry: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
    (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
}

/// So many rows are worked on at a time. A place among them fits in a byte.
const BLOCK_ROWS: usize = 256;

/// Lists the members of one block without a branch a member, which would often be mispredicted.
struct Members([u8; BLOCK_ROWS + 64]);

impl Default for Members {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Members {
    #[inline(always)]
    fn of<S: Simd>(&mut self, simd: S, words: &[u64]) -> &[u8] {
        let mut places =
            u8x64::from_slice(simd, &std::array::from_fn::<u8, 64, _>(|place| place as u8));
        let mut count = 0;
        for &word in words {
            places
                .compress(mask8x64::from_bitmask(simd, word))
                .store_slice(&mut self.0[count..count + 64]);
            count += word.count_ones() as usize;
            places += 64;
        }
        &self.0[..count]
    }
}

/// The positions of the ones in a word, from the lowest.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(position)
    })
}
