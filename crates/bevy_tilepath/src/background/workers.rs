//! Futures on Bevy's async pool that take turns at the tasks until none is left.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use bevy::log::info_span;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::tasks::futures_lite::future::yield_now;

use super::task::{Sliced, Task, lock};
use super::{SEARCHES_AT_ONCE, WeakTask};

/// The work after which a worker moves on, and lets the pool's other futures run: a millisecond or two.
const TURN: u64 = 8192;

/// While both wait, upkeep gets this many times the searches' work, since it makes them faster.
pub(crate) const UPKEEP_SHARE: u64 = 3;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Search,
    Upkeep,
}

#[derive(Default)]
pub(super) struct Workers(Arc<Mutex<Lists>>);

/// The tasks that no worker has at the moment.
#[derive(Default)]
struct Lists {
    searches: VecDeque<WeakTask>,
    upkeep: VecDeque<WeakTask>,
    /// The work by which upkeep is ahead of its share.
    upkeep_lead: u64,
    workers: usize,
}

impl Workers {
    /// The pool's threads. Without `multi_threaded`, a spawned future would run inside the call.
    pub fn available() -> usize {
        let is_threaded = bevy::tasks::cfg::multi_threaded!() && cfg!(not(target_family = "wasm"));
        let pool = AsyncComputeTaskPool::try_get().filter(|_| is_threaded);
        pool.map_or(0, |pool| pool.thread_num())
    }

    /// Lists the tasks that are new to the workers, and starts workers for them.
    pub fn add(&self, tasks: impl Iterator<Item = (Kind, Arc<Task<dyn Sliced>>)>, threads: usize) {
        let mut lists = lock(&self.0);
        for (kind, task) in tasks {
            if !task.is_done() && !task.is_handed_over.swap(true, Ordering::Relaxed) {
                lists.of(kind).push_back(Arc::downgrade(&task));
            }
        }
        let waiting = lists.searches.len() + lists.upkeep.len();
        let wanted = waiting.min(threads.saturating_sub(lists.workers));
        lists.workers += wanted;
        drop(lists);
        for pool in (0..wanted).filter_map(|_| AsyncComputeTaskPool::try_get()) {
            pool.spawn(work(self.0.clone())).detach();
        }
    }
}

impl Lists {
    fn of(&mut self, kind: Kind) -> &mut VecDeque<WeakTask> {
        match kind {
            Kind::Search => &mut self.searches,
            Kind::Upkeep => &mut self.upkeep,
        }
    }

    /// `None` tells the worker to end.
    fn next(&mut self) -> Option<(Kind, WeakTask)> {
        let is_upkeep_due = self.upkeep_lead == 0 || self.searches.is_empty();
        let kind = if is_upkeep_due && !self.upkeep.is_empty() {
            Kind::Upkeep
        } else {
            Kind::Search
        };
        let task = self.of(kind).pop_front();
        self.workers -= usize::from(task.is_none());
        Some((kind, task?))
    }

    fn end_turn(&mut self, kind: Kind, unfinished: Option<WeakTask>, work: u64) {
        let position;
        (self.upkeep_lead, position) = match kind {
            Kind::Search => (
                self.upkeep_lead.saturating_sub(UPKEEP_SHARE * work),
                self.searches.len().min(SEARCHES_AT_ONCE - 1),
            ),
            Kind::Upkeep => (work, self.upkeep.len()),
        };
        if let Some(task) = unfinished {
            self.of(kind).insert(position, task);
        }
    }
}

async fn work(lists: Arc<Mutex<Lists>>) {
    let mut since_yield = 0;
    loop {
        let Some((kind, task)) = lock(&lists).next() else {
            return;
        };
        let (work, is_over) = take_turn(&task);
        lock(&lists).end_turn(kind, (!is_over).then_some(task), work);
        since_yield += work;
        if since_yield >= TURN {
            since_yield = 0;
            yield_now().await;
        }
    }
}

/// Returns the work, and whether the task is done or cancelled.
fn take_turn(task: &WeakTask) -> (u64, bool) {
    let _span = info_span!("tilepath worker").entered();
    let Some(task) = task.upgrade() else {
        return (0, true);
    };
    task.is_claimed.store(true, Ordering::Relaxed);
    let mut work = 0;
    while work < TURN && !task.is_done() {
        work += task.slice();
    }
    task.is_claimed.store(false, Ordering::Relaxed);
    (work, task.is_done())
}
