//! Runs work that computes or blocks, off the async runtime's threads and only so much at once.

use std::{num::NonZero, thread};

use tokio::sync::Semaphore;

use crate::{Error, Result};

/// Up to this many answers, any analysis takes milliseconds.
const SMALL_SURVEY_ANSWERS: usize = 2_000_000;

/// Work queues only behind work of its own size, so a heavy call never stalls small ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lane {
    Small,
    Large,
    /// Reading a whole file, which takes every core and much memory.
    Import,
    /// Hashing a password, which any stranger can ask for.
    Password,
}

impl Lane {
    /// The lane for work on a survey of this size.
    pub(crate) fn of(outline: &domain::Outline) -> Self {
        let answers = outline.rows.saturating_mul(outline.questionnaire.questions().len());
        if answers <= SMALL_SURVEY_ANSWERS { Self::Small } else { Self::Large }
    }
}

pub(crate) struct Compute {
    small: Semaphore,
    large: Semaphore,
    import: Semaphore,
    password: Semaphore,
}

impl Compute {
    pub(crate) fn new() -> Self {
        let cores = thread::available_parallelism().map_or(2, NonZero::get).max(2);
        Self {
            small: Semaphore::new(2 * cores),
            large: Semaphore::new(cores),
            import: Semaphore::new(2),
            password: Semaphore::new(1),
        }
    }

    /// Waits for a turn in `lane` and runs `work`. A panic in it becomes an error.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turns = match lane {
            Lane::Small => &self.small,
            Lane::Large => &self.large,
            Lane::Import => &self.import,
            Lane::Password => &self.password,
        };
        let _turn = turns.acquire().await.map_err(Error::internal)?;
        tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;

    #[tokio::test]
    async fn small_work_runs_while_the_other_lanes_are_full() {
        let compute = Compute::new();
        compute.large.forget_permits(usize::MAX);
        compute.import.forget_permits(usize::MAX);
        assert_eq!(compute.run(Lane::Small, || Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_panic_becomes_an_error_and_gives_its_turn_back() {
        let compute = Compute::new();
        let outcome: Result<()> = compute.run(Lane::Import, || panic!("on purpose")).await;
        assert_eq!(outcome.unwrap_err().code(), Code::Internal);
        assert_eq!(compute.import.available_permits(), 2);
    }
}
