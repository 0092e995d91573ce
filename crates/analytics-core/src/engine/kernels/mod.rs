//! The loops that touch every response. Each is written once, and compiled for every level of
//! vector instructions, of which the processor's best is chosen at run time.

mod count;
mod products;
mod weigh;

pub(super) use count::{count_each, count_pairs};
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

    let length = words.div_ceil(MOST_RUNS).max(LEAST_WORDS);
    if words <= length {
        return vec![work(0..words)];
    }
    let runs = (0..words.div_ceil(length)).into_par_iter();
    runs.map(|run| work(run * length..words.min((run + 1) * length))).collect()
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
