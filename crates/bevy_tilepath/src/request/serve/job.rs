//! A request on its way from the queue, through a search, to its result.

use std::sync::Arc;

use bevy::prelude::*;
use tilepath::{Atlas, Path, Progress, Request, Search, Work};

use super::sweep::make_room;
use crate::request::error::PathError;
use crate::request::footing::Steered;
use crate::request::ledger::Ledger;
use crate::request::path::TilePath;
use crate::request::question::Question;
use crate::request::queue::{PathClock, requeue};
use crate::request::state::RequestState;
use crate::request::stats::PathStats;
use crate::request::transition::deliver;

pub(super) struct Job {
    pub entity: Entity,
    /// The request's edition when it was read.
    pub edition: u64,
    pub question: Arc<Question>,
    pub request: Request,
    pub smoothed: bool,
    /// A crowd unit's detour, which is dropped rather than reported if it fails.
    pub is_detour: bool,
    /// The entity has a path meanwhile, which it may turn out to keep.
    pub replaces_path: bool,
}

/// A job that is over.
pub(super) struct Answer {
    pub entity: Entity,
    pub edition: u64,
    pub question: Option<Arc<Question>>,
    pub outcome: Result<TilePath, PathError>,
    /// The request is to be tried again instead.
    pub is_void: bool,
    /// The ledger already watches the path.
    pub is_watched: bool,
}

impl Job {
    /// Searches on for `work`, and gives the answer if that was enough.
    pub fn run(&self, search: &mut Search, atlas: &Atlas, work: &mut Work) -> Option<Answer> {
        match search.run(atlas, work) {
            Progress::Done(found) => Some(self.answer(found, atlas)),
            Progress::Pending => None,
        }
    }

    pub fn answer(&self, found: Result<Path, tilepath::PathError>, atlas: &Atlas) -> Answer {
        let falls_short = !found.as_ref().is_ok_and(|route| !route.is_partial());
        let is_void = (self.is_detour && falls_short)
            || matches!(found, Err(tilepath::PathError::NotPrepared));
        let outcome = found.map_err(PathError::of_search).map(|mut route| {
            if self.smoothed {
                atlas.smooth(&mut route, &self.question.profile, &self.question.marks);
            }
            TilePath::new(route, self.question.clone())
        });
        Answer {
            entity: self.entity,
            edition: self.edition,
            question: Some(self.question.clone()),
            outcome,
            is_void,
            is_watched: false,
        }
    }

    pub fn is_wanted(&self, world: &World) -> bool {
        is_wanted(world, self.entity, self.edition)
    }
}

impl Answer {
    pub fn deliver(self, world: &mut World) {
        let entity = self.entity;
        let is_wanted = is_wanted(world, entity, self.edition);
        if self.is_watched && (self.is_void || !is_wanted) {
            world.resource_mut::<Ledger>().inbox.push(entity);
        }
        if !is_wanted {
            return;
        }
        if self.is_void {
            if let Some(mut steered) = world.get_mut::<Steered>(entity) {
                steered.avoid.clear();
            }
            let tick = world.resource::<PathClock>().tick;
            if let Some(mut state) = world.get_mut::<RequestState>(entity) {
                state.abandon_search();
                // It has had its turn. A unit that is blocked again and again would take them all.
                state.ticket = None;
                state.take_ticket(tick);
            }
            return requeue(world, entity);
        }
        // Views that nobody uses may be what fills the map.
        if self.outcome == Err(PathError::TooManyProfiles) && make_room(world) {
            return requeue(world, entity);
        }
        world.resource_mut::<PathStats>().count_answer();
        deliver(world, entity, self.question, self.outcome, self.is_watched);
    }
}

fn is_wanted(world: &World, entity: Entity, edition: u64) -> bool {
    let state = world.get::<RequestState>(entity);
    state.is_some_and(|state| state.edition == edition && state.ticket.is_some())
}
