//! Work that outlasts a frame. It runs on Bevy's async pool, and on the frame's thread in spare time.

mod task;
mod workers;

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;

pub(crate) use self::task::{Sliced, Task, lock};
pub(crate) use self::workers::UPKEEP_SHARE;
use self::workers::{Kind, Workers};

/// Held weakly, so that whoever drops a task cancels it.
type WeakTask = Weak<Task<dyn Sliced>>;

/// The workers, and the tasks other than searches.
#[derive(Resource, Default)]
pub(crate) struct Background {
    workers: Workers,
    /// Views, regions, flow fields and landmarks, each with whether requests may be waiting for it.
    upkeep: VecDeque<(WeakTask, bool)>,
    /// The most threads that work at once, the frame's included, if the game has set it.
    thread_limit: Option<usize>,
}

impl Background {
    pub fn new(thread_limit: Option<usize>) -> Self {
        Self {
            thread_limit,
            ..default()
        }
    }

    pub fn add_upkeep<J: Sliced + 'static>(&mut self, task: &Arc<Task<J>>, is_awaited: bool) {
        self.upkeep
            .push_back((Arc::<Task<J>>::downgrade(task) as WeakTask, is_awaited));
    }

    /// Does a slice of the next upkeep that no worker has, and says whether there was any.
    pub fn help_upkeep(&mut self) -> bool {
        (0..self.upkeep.len()).any(|_| {
            self.upkeep.rotate_left(1);
            let task = self.upkeep.back().and_then(|(task, _)| task.upgrade());
            task.is_some_and(|task| task.help())
        })
    }

    pub fn has_awaited_upkeep(&self) -> bool {
        let awaited = self.upkeep.iter().filter(|(_, is_awaited)| *is_awaited);
        awaited
            .filter_map(|(task, _)| task.upgrade())
            .any(|task| !task.is_done())
    }

    /// How many workers may run.
    pub fn threads(&self) -> usize {
        let limit = self
            .thread_limit
            .map_or(usize::MAX, |all| all.saturating_sub(1));
        Workers::available().min(limit)
    }

    /// Drops something large, on the pool if there are threads.
    pub fn discard(&self, garbage: impl Send + 'static) {
        if let Some(pool) = AsyncComputeTaskPool::try_get().filter(|_| self.threads() > 0) {
            pool.spawn(async move { drop(garbage) }).detach();
        }
    }

    /// Gives the upkeep and these searches to at most `threads` workers, for the time between frames.
    pub fn hand_over(
        &mut self,
        searches: impl Iterator<Item = Arc<Task<dyn Sliced>>>,
        threads: usize,
    ) {
        self.upkeep
            .retain(|(task, _)| task.upgrade().is_some_and(|task| !task.is_done()));
        if threads > 0 {
            let upkeep = self.upkeep.iter().filter_map(|(task, _)| task.upgrade());
            let upkeep = upkeep.map(|task| (Kind::Upkeep, task));
            self.workers.add(
                upkeep.chain(searches.map(|task| (Kind::Search, task))),
                threads,
            );
        }
    }
}

/// So many searches take turns, and the others wait. That bounds the memory of a burst.
pub(crate) const SEARCHES_AT_ONCE: usize = 8;
