//! Runs a batch of searches across Bevy's compute pool until a deadline.

use core::sync::atomic::{AtomicU32, Ordering};
use core::time::Duration;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use bevy::log::info_span;
use bevy::platform::time::Instant;
use bevy::tasks::ComputeTaskPool;
use tilepath::{Atlas, Search};

use super::job::{Answer, Job};
use crate::request::deadline::SLICE;

/// A job with the search that has begun on it.
pub(super) type Running = (Job, Search);

/// The searches of one round, shared by the threads that work on them.
#[derive(Default)]
pub(super) struct Batch {
    /// Unfinished searches, the one that has waited longest first.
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

/// When a round's searches stop.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub deadline: Instant,
    /// When unfinished searches give way to fresh ones, so that a long one blocks no short ones.
    pub long_deadline: Instant,
    /// The time to keep in hand for each answer.
    pub delivery: Duration,
}

impl Batch {
    pub fn run(&mut self, atlas: &Atlas, threads: usize, limits: Limits) {
        let helpers = threads.min(self.running.len() + self.fresh.len());
        let helpers = helpers.saturating_sub(1);
        self.is_turn_of_fresh ^= true;
        let round = Round {
            answered: AtomicU32::new(self.answers.len() as u32),
            batch: Mutex::new(self),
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
        self.running.extend(self.paused.drain(..));
    }

    fn next(&mut self, long_first: bool) -> Option<(Running, bool)> {
        let can_start = !self.fresh.is_empty() && !self.spare.is_empty();
        if (long_first || !can_start)
            && let Some(running) = self.running.pop_front()
        {
            return Some((running, can_start));
        }
        if !can_start {
            return None;
        }
        let (job, mut search) = (self.fresh.pop_front()?, self.spare.pop()?);
        search.start(job.request.clone());
        Some(((job, search), false))
    }
}

struct Round<'a> {
    batch: Mutex<&'a mut Batch>,
    answered: AtomicU32,
    atlas: &'a Atlas,
    limits: Limits,
}

impl Round<'_> {
    /// One thread's share. The calling thread does one slice even if it is late, so that no
    /// budget is too small to make progress.
    fn work(&self, mut owes_a_slice: bool) {
        let _span = info_span!("tilepath searches").entered();
        let batch = || self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        while core::mem::take(&mut owes_a_slice) || !self.is_past(self.limits.deadline) {
            let long_first = !self.is_past(self.limits.long_deadline)
                || (self.is_past(self.limits.deadline) && !batch().is_turn_of_fresh);
            let Some(((job, mut search), gives_way)) = batch().next(long_first) else {
                return;
            };
            let limits = self.limits;
            let deadline = if gives_way {
                limits.long_deadline
            } else {
                limits.deadline
            };
            let answer = loop {
                let answer = job.run(&mut search, self.atlas, &mut { SLICE });
                if answer.is_some() || self.is_past(deadline) {
                    break answer;
                }
            };
            let mut batch = batch();
            if let Some(answer) = answer {
                self.answered.fetch_add(1, Ordering::Relaxed);
                batch.answers.push(answer);
                batch.spare.push(search);
            } else {
                batch.paused.push((job, search));
            }
        }
    }

    fn is_past(&self, deadline: Instant) -> bool {
        let owed = self.limits.delivery * self.answered.load(Ordering::Relaxed);
        Instant::now() + owed >= deadline
    }
}
