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
use crate::request::queue::{PathClock, Queue, requeue};
use crate::request::views::prepare_view;

/// How many searches may stay unfinished beyond one for each thread.
const LONG_SEARCHES: usize = 4;

/// The fewest and the most requests that are readied at a time, for each thread.
const BATCH_SIZES: (usize, usize) = (8, 256);

/// Rounds after which a frame ends even with time left, since observers can order without end.
const MOST_ROUNDS: usize = 1024;

#[derive(Default)]
pub(super) struct TimedServer {
    batch: Batch,
    batch_size: usize,
    /// A running average of what delivering one answer takes, the game's observers included.
    delivery: Duration,
}

impl TimedServer {
    pub fn serve(&mut self, world: &mut World, intake: &mut SystemState<Intake>, threads: usize) {
        let (began, time) = (Instant::now(), world.resource::<Allowance>().time_left());
        let deadline = after(began, time);
        let share = |parts| after(Instant::now(), time / parts).min(deadline);
        self.keep_wanted(world);
        let is_idle = |batch: &Batch, world: &World| {
            batch.running.is_empty() && world.resource::<Queue>().is_empty()
        };
        if !is_idle(&self.batch, world) {
            // Upkeep speeds up the searches, so it gets a share even when the queue is never empty.
            keep_up(world, share(4), share(8));
            let scratch = (threads + LONG_SEARCHES).saturating_sub(self.batch.running.len());
            self.batch.spare.resize_with(scratch, Search::default);
        }
        let long_deadline = share(2);
        // A request that an observer gives in reply to an answer waits for the next frame.
        let mut due = world.resource::<Queue>().len();
        for _ in 0..MOST_ROUNDS {
            if self.batch.running.is_empty() && due == 0 {
                break;
            }
            let limits = Limits {
                deadline,
                long_deadline,
                delivery: self.delivery,
            };
            let progressed = self.round(world, intake, threads, limits, &mut due);
            if !progressed || Instant::now() + self.delivery >= deadline {
                break;
            }
        }
        if Instant::now() < deadline || is_idle(&self.batch, world) {
            keep_up(world, deadline, deadline);
        }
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
        for (job, _) in self.batch.running.drain(..) {
            requeue(world, job.entity);
        }
    }

    /// Drops the unfinished searches that nobody waits for, and readies the others' views.
    fn keep_wanted(&mut self, world: &mut World) {
        for (job, search) in core::mem::take(&mut self.batch.running) {
            let (map, profile) = (job.question.start.map, &job.question.profile);
            let is_wanted = job.is_wanted(world);
            let is_ready = is_wanted
                && world.resource_scope(|world, mut atlas: Mut<NavAtlas>| {
                    prepare_view(&mut atlas, &mut world.resource_mut(), map, profile) == Ok(true)
                });
            if is_ready {
                self.batch.running.push_back((job, search));
            } else {
                self.batch.spare.push(search);
                requeue(world, job.entity);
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
        self.batch
            .run(world.resource::<NavAtlas>(), threads, limits);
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
            if Instant::now() + owed >= limits.deadline {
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

fn keep_up(world: &mut World, regions_until: Instant, indexes_until: Instant) {
    let _span = info_span!("tilepath upkeep").entered();
    let mut atlas = world.resource_mut::<NavAtlas>();
    if run_until(regions_until, |work| atlas.refresh_regions(work)) {
        run_until(indexes_until, |work| atlas.build_indexes(work));
    }
}
