//! The loops that touch every response. Each is written once, and compiled for every level of
//! vector instructions, of which the processor's best is chosen at run time.

mod count;
mod products;
mod weigh;

use fearless_simd::{mask8x64, prelude::*, u8x64};

pub(super) use count::{count_each, count_pairs, in_any};
pub(super) use products::{Variable, cross_products};
pub(super) use weigh::weigh;

/// The vector instructions that a snapshot computes with.
pub(super) type Level = fearless_simd::Level;

/// Splits the words of a row set into runs, to be worked on by threads and merged in order. The
/// runs depend on the size alone, so that sums come out the same on every machine.
fn in_runs<T: Send>(words: usize, work: impl Fn(std::ops::Range<usize>) -> T + Sync) -> Vec<T> {
    use rayon::prelude::*;

    /// Less work than this does not pay for waking a thread.
    const LEAST_WORDS: usize = 2_048;
    const MOST_RUNS: usize = 16;

    let length = words.div_ceil(MOST_RUNS).max(LEAST_WORDS).next_multiple_of(BLOCK_ROWS / 64);
    if words <= length {
        return vec![work(0..words)];
    }
    let runs = (0..words.div_ceil(length)).into_par_iter();
    runs.map(|run| work(run * length..words.min((run + 1) * length))).collect()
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
