//! Serves the queue for as long as the frame's time lasts.

use core::time::Duration;

use bevy::ecs::system::SystemState;
use bevy::log::info_span;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use tilepath::Search;

use super::intake::{Intake, Taken};
use super::workers::{Batch, Limits};
use crate::budget::Allowance;
use crate::map::NavAtlas;
use crate::request::deadline::{after, run_until};
use crate::request::ledger::Ledger;
use crate::request::queue::{PathClock, Queue, requeue};

/// How many searches may stay unfinished beyond one for each thread.
const LONG_SEARCHES: usize = 4;

/// The fewest and the most requests that are readied at a time, for each thread.
const BATCH_SIZES: (usize, usize) = (8, 256);

/// Indexes that are being built get one part in this many of a busy frame's time.
const INDEX_SHARE: u32 = 2;

/// Rounds after which a frame ends even with time left, since observers can order without end.
const MOST_ROUNDS: usize = 1024;

#[derive(Default)]
pub(super) struct TimedServer {
    batch: Batch,
    batch_size: usize,
    /// A running average of what delivering one answer takes, the game's observers included.
    delivery: Duration,
    /// Regions or indexes were left unfinished in the last frame.
    has_upkeep: bool,
}

impl TimedServer {
    pub fn serve(&mut self, world: &mut World, intake: &mut SystemState<Intake>, threads: usize) {
        let (began, time) = (Instant::now(), world.resource::<Allowance>().time_left());
        let deadline = after(began, time);
        self.keep_wanted(world, intake);
        // A request that an observer gives in reply to an answer waits for the next frame.
        let mut due = world.resource::<Queue>().len();
        if due > 0 || !self.batch.running.is_empty() {
            // Without regions, a search for an unreachable goal floods the map.
            refresh_regions(world, after(began, time / 4));
            let scratch = (threads + LONG_SEARCHES).saturating_sub(self.batch.running.len());
            self.batch.spare.resize_with(scratch, Search::default);
        }
        // Indexes speed up the searches, so they get a share even when the queue is never empty.
        let last_start = if self.has_upkeep {
            keeping(INDEX_SHARE, deadline)
        } else {
            deadline
        };
        let long_deadline = keeping(2, last_start);
        for _ in 0..MOST_ROUNDS {
            if self.batch.running.is_empty() && due == 0 {
                break;
            }
            let limits = Limits {
                long_deadline,
                last_start,
                deadline,
                delivery: self.delivery,
            };
            let progressed = self.round(world, intake, threads, limits, &mut due);
            if !progressed || Instant::now() + self.delivery >= last_start {
                break;
            }
        }
        self.has_upkeep = !(refresh_regions(world, deadline) && build_indexes(world, deadline));
        let mut allowance = world.resource_mut::<Allowance>();
        let charged = time.saturating_sub(allowance.time_left());
        allowance.spend_time(began.elapsed().saturating_sub(charged));
    }

    pub fn running(&self) -> usize {
        self.batch.running.len()
    }

    pub fn release_scratch(&mut self) {
        self.batch.spare = Vec::new();
    }

    /// Returns the unfinished searches' requests to the queue.
    pub fn give_back(&mut self, world: &mut World) {
        for running in self.batch.running.drain(..) {
            requeue(world, running.job.entity);
        }
    }

    /// Drops the unfinished searches that nobody waits for, and readies the others' views.
    fn keep_wanted(&mut self, world: &mut World, intake: &mut SystemState<Intake>) {
        for running in core::mem::take(&mut self.batch.running) {
            let job = &running.job;
            let has_view = |mut intake: Intake| intake.has_view_for(job);
            if job.is_wanted(world) && intake.get_mut(world).is_ok_and(has_view) {
                self.batch.running.push_back(running);
            } else {
                requeue(world, job.entity);
                self.batch.spare.push(running.search);
            }
        }
    }

    /// Readies a batch, searches it and delivers the answers. Returns whether more can be done.
    fn round(
        &mut self,
        world: &mut World,
        intake: &mut SystemState<Intake>,
        threads: usize,
        limits: Limits,
        due: &mut usize,
    ) -> bool {
        let (fewest, most) = BATCH_SIZES;
        let size = self.batch_size.clamp(fewest * threads, most * threads);
        let has_views = self.take(world, intake, size.min(*due), limits, due);
        Ledger::with_atlas(world, |ledger, atlas| {
            self.batch.run(atlas, ledger, threads, limits)
        });
        let answered = self.batch.answers.len();
        let unstarted = self.batch.fresh.len();
        if unstarted > 0 {
            self.batch_size = size - unstarted / 2;
        } else if answered >= size {
            self.batch_size = size + size / 2;
        }
        *due += unstarted;
        // They give their turns back, or the turn that is kept for fairness might never be reached.
        let begun = &mut world
            .resource_mut::<PathClock>()
            .into_inner()
            .searches_begun;
        *begun = begun.saturating_sub(unstarted as u64);
        for job in self.batch.fresh.drain(..) {
            requeue(world, job.entity);
        }
        self.deliver(world);
        has_views && (answered > 0 || !self.batch.running.is_empty())
    }

    /// Returns false if it stopped for want of a view.
    fn take(
        &mut self,
        world: &mut World,
        intake: &mut SystemState<Intake>,
        count: usize,
        limits: Limits,
        due: &mut usize,
    ) -> bool {
        let _span = info_span!("tilepath intake").entered();
        let Ok(mut intake) = intake.get_mut(world) else {
            return false;
        };
        intake.limit_time(limits.deadline.saturating_duration_since(Instant::now()));
        for _ in 0..count {
            match intake.take() {
                Some(Taken::Search(job)) => self.batch.fresh.push_back(job),
                Some(Taken::Delivery(answer)) => self.batch.answers.push(answer),
                Some(Taken::View) => return false,
                None => {
                    *due = 0;
                    break;
                }
            }
            *due -= 1;
            let owed = limits.delivery * self.batch.answers.len() as u32;
            if Instant::now() + owed >= limits.last_start {
                break;
            }
        }
        true
    }

    fn deliver(&mut self, world: &mut World) {
        let _span = info_span!("tilepath delivery").entered();
        let (began, count) = (Instant::now(), self.batch.answers.len() as u32);
        for answer in self.batch.answers.drain(..) {
            answer.deliver(world);
        }
        if let Some(each) = began.elapsed().checked_div(count) {
            self.delivery = (3 * self.delivery + each) / 4;
        }
    }
}

/// The moment at which one part in `parts` of the time until `deadline` is left.
fn keeping(parts: u32, deadline: Instant) -> Instant {
    deadline - deadline.saturating_duration_since(Instant::now()) / parts
}

fn refresh_regions(world: &mut World, deadline: Instant) -> bool {
    let _span = info_span!("tilepath regions").entered();
    let mut atlas = world.resource_mut::<NavAtlas>();
    run_until(deadline, |work| atlas.refresh_regions(work))
}

fn build_indexes(world: &mut World, deadline: Instant) -> bool {
    let _span = info_span!("tilepath indexes").entered();
    let mut atlas = world.resource_mut::<NavAtlas>();
    run_until(deadline, |work| atlas.build_indexes(work))
}
