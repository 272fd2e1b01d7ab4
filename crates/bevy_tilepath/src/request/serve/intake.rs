//! Takes requests off the queue and readies them for a search.

use core::time::Duration;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::job::{Answer, Job};
use crate::budget::Allowance;
use crate::map::NavAtlas;
use crate::request::ask::{Asker, Scene};
use crate::request::cursor::PathCursor;
use crate::request::error::PathError;
use crate::request::flow::FlowFields;
use crate::request::footing::{Footing, Steered};
use crate::request::ledger::Ledger;
use crate::request::locate::Locator;
use crate::request::queue::{PathClock, Queue};
use crate::request::state::{RequestState, Waiting};
use crate::request::version::MapsVersion;
use crate::request::views::{insist_on_view, prepare_view};

#[derive(SystemParam)]
pub(super) struct Intake<'w, 's> {
    requests: Query<
        'w,
        's,
        (
            &'static mut RequestState,
            Option<&'static PathCursor>,
            (Has<Steered>, Has<Footing>),
        ),
    >,
    locator: Locator<'w, 's>,
    fields: Res<'w, FlowFields>,
    version: Res<'w, MapsVersion>,
    atlas: ResMut<'w, NavAtlas>,
    allowance: ResMut<'w, Allowance>,
    queue: ResMut<'w, Queue>,
    ledger: ResMut<'w, Ledger>,
    clock: ResMut<'w, PathClock>,
    /// The generations of the maps and of the flow fields that the parked requests last saw.
    parked_at: Local<'s, (u64, u64)>,
}

/// What the next request needs.
pub(super) enum Taken {
    Search(Job),
    /// No search: it failed, or was read from a flow field.
    Delivery(Answer),
    /// Its view of the map, for which no time is left. It is back in the queue.
    View,
}

impl Intake<'_, '_> {
    /// Queues the parked requests again, if what they wait for may have come.
    pub fn unpark(&mut self) {
        let now = (self.locator.maps.generation(), self.fields.generation);
        if core::mem::replace(&mut *self.parked_at, now) == now {
            return;
        }
        for entity in self.ledger.parked.drain() {
            if let Ok((state, ..)) = self.requests.get(entity) {
                self.queue.update(entity, state);
            }
        }
    }

    /// Leaves a view that has to be compiled no more time than the searches have.
    pub fn limit_time(&mut self, time_left: Duration) {
        let excess = self.allowance.time_left().saturating_sub(time_left);
        self.allowance.spend_time(excess);
    }

    /// Readies the view of a search that is under way, which a change to its map may have dropped.
    pub fn has_view_for(&mut self, job: &Job) -> bool {
        let (map, profile) = (job.question.start.map, &job.question.profile);
        prepare_view(&mut self.atlas, &mut self.allowance, map, profile) == Ok(true)
    }

    /// The next request that is not waiting for a map or a flow field.
    pub fn take(&mut self) -> Option<Taken> {
        loop {
            let entity = self.queue.pop(self.clock.searches_begun)?;
            if let Some(taken) = self.read(entity) {
                return Some(taken);
            }
        }
    }

    fn read(&mut self, entity: Entity) -> Option<Taken> {
        let (mut state, cursor, (in_crowd, follows)) = self.requests.get_mut(entity).ok()?;
        let order = state.order.clone().filter(|_| state.ticket.is_some())?;
        let (edition, goal, field) = (state.edition, state.goal_index, state.field());
        let resumes = state
            .ticket
            .as_ref()?
            .progress
            .is_some_and(|progress| progress.maps_version == self.version.get());
        let shunned = self.locator.shunned_by(entity);
        let question = match state.question.clone().filter(|_| resumes) {
            Some(question) => Ok(question),
            None => {
                let scene = Scene {
                    locator: &self.locator,
                    atlas: &self.atlas,
                    fields: &self.fields,
                };
                let asked = scene.ask(&order, asker(entity, &state, cursor));
                asked.map(|question| Arc::new(question.avoiding(shunned)))
            }
        };
        let costs = field.and_then(|field| self.fields.current(field));
        let waiting = match &question {
            Err(PathError::MapLoading { map, reason }) => Waiting::MapLoading {
                map: *map,
                reason: *reason,
            },
            Ok(_) if field.is_some() && costs.is_none() => Waiting::FlowField,
            _ => Waiting::Turn,
        };
        let ticket = state.ticket.as_mut()?;
        ticket.waiting = waiting;
        if ticket.waiting != Waiting::Turn {
            self.ledger.parked.insert(entity);
            return None;
        }
        let job = question.clone().and_then(|question| {
            let request = question.to_core(&order, goal)?;
            let (map, profile) = (question.start.map, &question.profile);
            let ready = insist_on_view(&mut self.atlas, &mut self.allowance, map, profile)?;
            Ok(ready.then_some(Job {
                entity,
                edition,
                question,
                request,
                smoothed: order.smoothed && !(in_crowd && follows),
                is_detour: !shunned.is_empty(),
                replaces_path: cursor.is_some(),
            }))
        });
        state.answered_for = self.version.get();
        state.lacked_field = field.is_some_and(|field| self.fields.aim(field).is_err());
        if question.is_err() {
            state.stood_on = self
                .locator
                .tile_under(entity, state.home, order.profile.size());
        }
        self.clock.searches_begun += u64::from(!resumes);
        Some(match job {
            Ok(Some(job)) => {
                // The field knows nothing of marks and limits, nor of the way out of a wall.
                let plain = job.question.marks.is_empty() && order.max_cost.is_none();
                let start = job.question.start.place();
                let costs = costs.filter(|_| plain);
                match costs.and_then(|costs| costs.path_from(&self.atlas, start).ok()) {
                    Some(route) => Taken::Delivery(job.answer(Ok(route), &self.atlas)),
                    None => Taken::Search(job),
                }
            }
            Ok(None) => {
                self.queue.update(entity, &state);
                Taken::View
            }
            Err(error) => Taken::Delivery(Answer {
                entity,
                edition,
                question: question.ok(),
                outcome: Err(error),
                is_void: false,
                is_watched: false,
            }),
        })
    }
}

fn asker(entity: Entity, state: &RequestState, cursor: Option<&PathCursor>) -> Asker {
    let reached = cursor.and_then(PathCursor::last_waypoint);
    Asker {
        unit: Some(entity),
        goal_index: state.goal_index,
        home: state.home,
        last_seen: reached.map(|step| step.map_tile()).or(state.last_seen),
        underway: state.underway || cursor.is_some_and(|cursor| cursor.reached() > 0),
    }
}
