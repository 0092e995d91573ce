//! Shares work between threads, where there is enough of it.

use std::{
    cell::Cell,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::yield_now,
};

use super::BLOCK_WORDS;

/// Work is measured in steps of one AND and one count on a word that is in the cache. Fewer than
/// this many, about a tenth of a millisecond, do not pay for waking a thread.
const THREAD_WORTHY_STEPS: usize = 1_500_000;
/// Reading a word from memory takes about this many steps.
pub(in crate::engine) const READING: usize = 4;
const PATIENT_TURNS: usize = 200;

/// `work` on each of `items`, in their order. It takes about `steps` in all.
///
/// The calling thread starts at once and others join it, whereas a parallel iterator would have it
/// sleep while they wake.
pub(in crate::engine) fn side_by_side<I: Send, T: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    steps: usize,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    domain::meter::checkpoint();
    let threads = items.len().min(1 + steps / THREAD_WORTHY_STEPS);
    if threads <= 1 || Sharing::is_on() {
        return items.map(work).collect();
    }
    let mut results: Vec<Option<T>> = (0..items.len()).map(|_| None).collect();
    let queue = Mutex::new(items.zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let working = AtomicUsize::new(threads.min(rayon::current_num_threads()));
    let drain = || {
        let _sharing = Sharing::start();
        std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
        working.fetch_sub(1, Relaxed);
    };
    rayon::in_place_scope(|scope| {
        (1..working.load(Relaxed)).for_each(|_| scope.spawn(|_| drain()));
        drain();
        // The others are about to finish, and being woken by them would take longer.
        (0..PATIENT_TURNS).take_while(|_| working.load(Relaxed) > 0).for_each(|_| yield_now());
    });
    drop(queue);
    results.into_iter().flatten().collect()
}

/// Marks a thread whose work is shared out already, so that no part of it is shared again.
struct Sharing;

thread_local!(static IS_SHARING: Cell<bool> = const { Cell::new(false) });

impl Sharing {
    fn start() -> Self {
        IS_SHARING.set(true);
        Self
    }

    fn is_on() -> bool {
        IS_SHARING.get()
    }
}

impl Drop for Sharing {
    fn drop(&mut self) {
        IS_SHARING.set(false);
    }
}

/// Splits the words of a row set into runs, whose results are to be merged in order. `cost` is the
/// steps for one word.
pub(super) fn in_runs<T: Send>(
    words: usize,
    cost: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let length = run_length(words, cost);
    let runs = (0..words.max(1)).step_by(length).map(|start| start..words.min(start + length));
    side_by_side(runs, words.saturating_mul(cost), work)
}

/// It depends on the size of the work alone, so that sums come out the same on every machine.
pub(super) fn run_length(words: usize, cost: usize) -> usize {
    const SHARED_RUNS: usize = 16;

    let runs = if words.saturating_mul(cost) < THREAD_WORTHY_STEPS { 1 } else { SHARED_RUNS };
    words.div_ceil(runs).max(1).next_multiple_of(BLOCK_WORDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cover_every_word_once_and_in_order() {
        for words in [0, 1, 255, 256, 257, 15_625, 156_250] {
            for cost in [0, 1, 100, usize::MAX] {
                let covered = in_runs(words, cost, |run| run).into_iter().flatten();
                assert!(covered.eq(0..words), "{words} words at {cost}");
            }
        }
    }
}
