//! Serves the queue for a fixed amount of work a tick, one search at a time.
//!
//! What happens here depends only on the maps and the saved components. A search that is cut off
//! is saved as its question and its work done, from which a loaded game replays it.

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use tilepath::{Search, Work};

use super::intake::{Intake, Taken};
use super::job::{Answer, Job};
use crate::budget::Allowance;
use crate::map::NavAtlas;
use crate::request::queue::{Queue, requeue};
use crate::request::state::{RequestState, SearchProgress};
use crate::request::version::MapsVersion;

/// The work charged for taking and delivering a request.
const HANDLING: u64 = 16;

#[derive(Default)]
pub(super) struct CountedServer {
    search: Search,
    /// The request, and its edition, that `search` was cut off on.
    paused: Option<(Entity, u64)>,
}

impl CountedServer {
    pub fn serve(&mut self, world: &mut World, intake: &mut SystemState<Intake>) {
        let _span = info_span!("tilepath searches").entered();
        let allowed = world.resource::<Allowance>().work_left();
        let mut left = allowed.map_or(0, |work| work.0).max(1);
        // A request that an observer gives in reply to an answer cannot prolong the tick.
        let mut answers = Vec::new();
        while left > 0 && !world.resource::<Queue>().is_empty() {
            let taken = intake
                .get_mut(world)
                .ok()
                .and_then(|mut intake| intake.take());
            let answer = match taken {
                Some(Taken::Search(job)) => self.search(world, &job, &mut left),
                Some(Taken::Delivery(answer)) => {
                    let steps = answer.outcome.as_ref().map_or(0, |path| path.step_count());
                    left = left.saturating_sub(steps as u64);
                    Some(answer)
                }
                Some(Taken::View) | None => None,
            };
            let Some(answer) = answer else { break };
            left = left.saturating_sub(HANDLING);
            answers.push(answer);
        }
        for answer in answers {
            answer.deliver(world);
        }
    }

    pub fn release_scratch(&mut self) {
        *self = Self::default();
    }

    fn search(&mut self, world: &mut World, job: &Job, left: &mut u64) -> Option<Answer> {
        let maps_version = world.resource::<MapsVersion>().get();
        let ticket = world.get::<RequestState>(job.entity)?.ticket.as_ref()?;
        let (replay, restarts) = match ticket.progress {
            Some(saved) if saved.maps_version == maps_version => (saved.work_done, saved.restarts),
            Some(overtaken) => (Work(0), overtaken.restarts + 1),
            None => (Work(0), 0),
        };
        let mut atlas = world.resource_mut::<NavAtlas>();
        atlas.refresh_regions(&mut Work::unlimited());
        let is_intact = self.paused.take() == Some((job.entity, job.edition))
            && self.search.work_done() == replay
            && !self.search.is_overtaken(&atlas);
        let mut answer = None;
        if !is_intact {
            self.search.start(job.request.clone());
            if replay.0 > 0 {
                answer = job.run(&mut self.search, &atlas, &mut { replay });
            }
        }
        // Each restart doubles the slice, so that a stream of edits cannot starve the search.
        let slice = left.saturating_mul(2u64.saturating_pow(restarts));
        let answer = answer.or_else(|| job.run(&mut self.search, &atlas, &mut Work(slice)));
        let work_done = self.search.work_done();
        *left = left.saturating_sub(work_done.0.saturating_sub(replay.0));
        if answer.is_none() {
            self.paused = Some((job.entity, job.edition));
            let mut state = world.get_mut::<RequestState>(job.entity)?;
            state.question = Some(job.question.clone());
            state.ticket.as_mut()?.progress = Some(SearchProgress {
                work_done,
                restarts,
                maps_version,
            });
            requeue(world, job.entity);
        }
        answer
    }
}
