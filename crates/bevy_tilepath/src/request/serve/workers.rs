//! Runs a batch of searches across Bevy's compute pool until a deadline.

use core::sync::atomic::{AtomicU32, Ordering};
use core::time::Duration;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy::log::info_span;
use bevy::platform::time::Instant;
use bevy::tasks::ComputeTaskPool;
use tilepath::{Atlas, Search};

use super::job::{Answer, Job};
use crate::request::deadline::SLICE;
use crate::request::ledger::Ledger;

/// A search that has been cut off this often is a long one, which gives way to others. Until then
/// it is better finished, since an edit would make it start over.
const CUTS_OF_A_LONG_SEARCH: u32 = 2;

/// How many searches may go before the one that has waited longest, so that it does not starve.
const MOST_PASSES: u32 = 4;

/// A job with the search that has begun on it.
pub(super) struct Running {
    pub job: Job,
    pub search: Search,
    cuts: u32,
    /// How many searches have gone before it since its last slice.
    passes: u32,
}

/// The searches of one round, shared by the threads that work on them.
#[derive(Default)]
pub(super) struct Batch {
    /// Unfinished searches: those that are not yet long, then the one that has waited longest.
    pub running: VecDeque<Running>,
    pub fresh: VecDeque<Job>,
    /// Scratch space not in use. A fresh job needs one, which bounds the memory of a burst.
    pub spare: Vec<Search>,
    pub answers: Vec<Answer>,
    /// Searches that were cut off in this round.
    paused: Vec<Running>,
    /// Unfinished and fresh searches take turns at the one slice of a round that is out of time.
    is_turn_of_fresh: bool,
}

/// When a round's searches stop, earliest first.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// When long searches give way to fresh ones.
    pub long_deadline: Instant,
    /// When no further search is taken up.
    pub last_start: Instant,
    pub deadline: Instant,
    /// The time to keep in hand for each answer.
    pub delivery: Duration,
}

impl Batch {
    pub fn run(&mut self, atlas: &Atlas, ledger: &mut Ledger, threads: usize, limits: Limits) {
        let helpers = threads.min(self.running.len() + self.fresh.len());
        let helpers = helpers.saturating_sub(1);
        self.is_turn_of_fresh ^= true;
        let round = Round {
            answered: AtomicU32::new(self.answers.len() as u32),
            batch: Mutex::new(self),
            ledger: Mutex::new(ledger),
            atlas,
            limits,
        };
        match ComputeTaskPool::try_get().filter(|_| helpers > 0) {
            Some(pool) => drop(pool.scope(|scope| {
                for _ in 0..helpers {
                    scope.spawn(async { round.work(false) });
                }
                round.work(true);
            })),
            None => round.work(true),
        }
        for mut paused in self.paused.drain(..) {
            paused.passes = 0;
            match self.running.front_mut() {
                // One that is cut off again may lose its jumps to an edit, so it goes first.
                Some(first)
                    if paused.cuts < CUTS_OF_A_LONG_SEARCH && first.passes < MOST_PASSES =>
                {
                    first.passes += 1;
                    self.running.push_front(paused);
                }
                _ => self.running.push_back(paused),
            }
        }
    }

    /// The next search to work on, and whether fresh ones are waiting.
    fn next(&mut self, unfinished_first: bool) -> Option<(Running, bool)> {
        let can_start = !self.fresh.is_empty() && !self.spare.is_empty();
        if (unfinished_first || !can_start)
            && let Some(running) = self.running.pop_front()
        {
            return Some((running, can_start));
        }
        if !can_start {
            return None;
        }
        let (job, mut search) = (self.fresh.pop_front()?, self.spare.pop()?);
        search.start(job.request.clone());
        Some((
            Running {
                job,
                search,
                cuts: 0,
                passes: 0,
            },
            false,
        ))
    }
}

struct Round<'a> {
    batch: Mutex<&'a mut Batch>,
    ledger: Mutex<&'a mut Ledger>,
    answered: AtomicU32,
    atlas: &'a Atlas,
    limits: Limits,
}

impl Round<'_> {
    /// One thread's share. The calling thread does one slice even if it is late, so that no
    /// budget is too small to make progress.
    fn work(&self, mut owes_a_slice: bool) {
        let _span = info_span!("tilepath searches").entered();
        let limits = self.limits;
        while core::mem::take(&mut owes_a_slice) || !self.is_past(limits.last_start) {
            let unfinished_first = !self.is_past(limits.long_deadline)
                || (self.is_past(limits.last_start) && !lock(&self.batch).is_turn_of_fresh);
            let Some((running, others_wait)) = lock(&self.batch).next(unfinished_first) else {
                return;
            };
            let deadline = match (running.cuts >= CUTS_OF_A_LONG_SEARCH, others_wait) {
                (true, true) => limits.long_deadline,
                (true, false) => limits.last_start,
                (false, _) => limits.deadline,
            };
            self.search(running, deadline);
        }
    }

    fn search(&self, mut running: Running, deadline: Instant) {
        let Running {
            job, search, cuts, ..
        } = &mut running;
        let mut answer = loop {
            match job.run(search, self.atlas, &mut { SLICE }) {
                Some(answer) => break answer,
                None if !self.is_past(deadline) => {}
                None => {
                    *cuts = cuts.saturating_add(1);
                    return lock(&self.batch).paused.push(running);
                }
            }
        };
        // This is most of the cost of a delivery, and here other threads search meanwhile.
        if let Some(path) = answer.outcome.as_ref().ok().filter(|_| !job.replaces_path) {
            let mut ledger = lock(&self.ledger);
            ledger.unwatch(job.entity);
            ledger.watch(job.entity, path, self.atlas);
            answer.is_watched = true;
        }
        self.answered.fetch_add(1, Ordering::Relaxed);
        let mut batch = lock(&self.batch);
        batch.answers.push(answer);
        batch.spare.push(running.search);
    }

    fn is_past(&self, deadline: Instant) -> bool {
        let owed = self.limits.delivery * self.answered.load(Ordering::Relaxed);
        Instant::now() + owed >= deadline
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
