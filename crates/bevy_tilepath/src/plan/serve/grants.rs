//! Shares a lockstep tick's work among the tasks under way, the same on every machine.

use tilepath::Work;

use super::running::RunningWork;
use crate::background::{SEARCHES_AT_ONCE, UPKEEP_SHARE};
use crate::budget::SLICE;

/// The background is granted this many times a tick's work, but no more than the most.
/// That is what a tick can cost on top where there are no threads.
const BACKGROUND_FACTOR: u64 = 4;
const MOST_BACKGROUND_WORK: u64 = 36_000;

impl RunningWork {
    /// Counts the work that the background has had time for since the last tick.
    pub fn grant_background_work(&mut self, Work(a_tick): Work) {
        // Less than a slice is not worth a thread.
        let factor = if a_tick < SLICE.0 {
            1
        } else {
            BACKGROUND_FACTOR
        };
        let mut left = a_tick.saturating_mul(factor).min(MOST_BACKGROUND_WORK);
        let for_searches = left / (1 + UPKEEP_SHARE);
        if self.index_job.is_some() {
            left -= self.grant_searches(for_searches);
        }
        if let Some(job) = &mut self.index_job {
            left -= job.grant(left);
        }
        self.grant_searches(left);
    }

    /// Shares `work` among the first searches that need some, and returns how much they took.
    pub fn grant_searches(&mut self, work: u64) -> u64 {
        let mut left = work;
        loop {
            let searches = self.searches.iter_mut().map(|search| &mut search.progress);
            let unfinished = searches.filter(|progress| !progress.is_done(true));
            let mut first: Vec<_> = unfinished.take(SEARCHES_AT_ONCE).collect();
            if left == 0 || first.is_empty() {
                return work - left;
            }
            let share = left.div_ceil(first.len() as u64);
            for progress in &mut first {
                left -= progress.grant(share.min(left));
            }
        }
    }
}
