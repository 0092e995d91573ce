//! Turns at what is scarce, and the threads for work that computes or blocks.
//!
//! A call first takes one of its account's turns, and only then queues for one of the server's. So
//! however many calls an account makes, few of them are ever ahead of another account's.

use std::{num::NonZero, sync::Arc, thread};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result};

/// Up to this many answers, any analysis takes milliseconds.
const SMALL_SURVEY_ANSWERS: usize = 2_000_000;

/// Work queues only behind work of its own kind, so a heavy call never stalls small ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lane {
    Small,
    Large,
    /// Reading a whole file, which takes every core and much memory.
    Import,
    /// Hashing a password, which any stranger can ask for.
    Password,
    /// A call that writes, and so may hold a database connection while it waits for a lock.
    Write,
    /// Holding a long JSON body, which takes many times its size once it is parsed.
    LongBody,
    /// Holding a file that was uploaded, or is to be downloaded.
    Upload,
}

impl Lane {
    const ALL: [Self; 7] = [
        Self::Small,
        Self::Large,
        Self::Import,
        Self::Password,
        Self::Write,
        Self::LongBody,
        Self::Upload,
    ];

    /// The lane for work on a survey of this size.
    pub(crate) fn of(outline: &domain::Outline) -> Self {
        let answers = outline.rows.saturating_mul(outline.questionnaire.questions().len());
        if answers <= SMALL_SURVEY_ANSWERS { Self::Small } else { Self::Large }
    }

    /// How many turns one account has, and how many the server. Where a turn can last long, an
    /// account cannot have them all.
    fn turns(self, cores: usize) -> (usize, usize) {
        match self {
            Self::Small => (2 * cores, 2 * cores),
            Self::Large => (cores, cores),
            Self::Import | Self::Upload => (1, 2),
            Self::Password => (1, 1),
            Self::Write => (4, Semaphore::MAX_PERMITS),
            Self::LongBody => (2, 4),
        }
    }
}

/// One account's way to the server's turns.
pub(crate) struct Compute {
    own: Turns,
    all: Turns,
    cores: usize,
}

type Turns = [Arc<Semaphore>; Lane::ALL.len()];

/// It is given back when this is dropped.
pub(crate) struct Turn {
    _held: [OwnedSemaphorePermit; 2],
}

impl Compute {
    /// The server's turns, for work outside any account.
    pub(crate) fn new() -> Self {
        let cores = thread::available_parallelism().map_or(2, NonZero::get).max(2);
        let all = Lane::ALL.map(|lane| Arc::new(Semaphore::new(lane.turns(cores).1)));
        Self::sharing(all, cores)
    }

    /// The same server's turns, for one more account.
    pub(crate) fn for_account(&self) -> Self {
        Self::sharing(self.all.clone(), self.cores)
    }

    /// Waits for a turn in `lane` and runs `work`. A panic in it becomes an error.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.turn(lane).await?;
        // A thread cannot be stopped, so it keeps its turn even when its call is out of time.
        let work = move || {
            let _turn = turn;
            work()
        };
        tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
    }

    pub(crate) async fn turn(&self, lane: Lane) -> Result<Turn> {
        let own = self.own[lane as usize].clone().acquire_owned().await.map_err(Error::internal)?;
        let all = self.all[lane as usize].clone().acquire_owned().await.map_err(Error::internal)?;
        Ok(Turn { _held: [own, all] })
    }

    fn sharing(all: Turns, cores: usize) -> Self {
        let own = Lane::ALL.map(|lane| Arc::new(Semaphore::new(lane.turns(cores).0)));
        Self { own, all, cores }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Code;

    #[tokio::test]
    async fn small_work_runs_while_the_other_lanes_are_full() {
        let compute = Compute::new();
        for lane in Lane::ALL.into_iter().filter(|&lane| lane != Lane::Small) {
            compute.all[lane as usize].forget_permits(usize::MAX);
        }
        assert_eq!(compute.run(Lane::Small, || Ok(7)).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_panic_becomes_an_error_and_gives_its_turn_back() {
        let compute = Compute::new();
        let outcome: Result<()> = compute.run(Lane::Import, || panic!("on purpose")).await;
        assert_eq!(outcome.unwrap_err().code(), Code::Internal);
        assert_eq!(compute.all[Lane::Import as usize].available_permits(), 2);
    }

    #[tokio::test]
    async fn a_long_queue_of_one_account_is_not_ahead_of_another() {
        let server = Compute::new();
        let (busy, quiet) = (Arc::new(server.for_account()), Arc::new(server.for_account()));
        let served = Arc::new(Mutex::new(Vec::new()));
        let calls = [vec![(busy, "busy"); 20 * server.cores], vec![(quiet, "quiet")]].concat();
        let start = |(account, name): (Arc<Compute>, &'static str)| {
            let served = served.clone();
            tokio::spawn(async move {
                let _turn = account.turn(Lane::Large).await.unwrap();
                served.lock().unwrap().push(name);
                tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            })
        };
        for call in calls.into_iter().map(start).collect::<Vec<_>>() {
            call.await.unwrap();
        }
        let place = served.lock().unwrap().iter().position(|&name| name == "quiet").unwrap();
        assert!(place <= 2 * server.cores, "{place}");
    }
}
