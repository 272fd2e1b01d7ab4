//! The order in which pending requests are served.

use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::state::RequestState;

/// One search in this many goes to the longest wait, whatever its priority.
const FAIR_SHARE: u64 = 8;

/// Above every priority: a lockstep search that has begun is finished first.
const BEGUN: i16 = i16::MAX;

/// The counters on which the queue's order depends.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tilepath"]
pub(crate) struct PathClock {
    /// Runs of the plugin's schedule.
    pub(super) tick: u64,
    pub(super) elapsed: Duration,
    pub(super) last_serial: u64,
    pub(super) searches_begun: u64,
}

impl PathClock {
    pub fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }
}

/// When a request joined the queue, then its serial.
type Turn = (u64, u64, Entity);

/// An index of the requests' tickets, which can be rebuilt from them.
#[derive(Resource, Default)]
pub(super) struct Queue {
    lanes: BTreeMap<i16, BTreeSet<Turn>>,
    places: EntityHashMap<(i16, Turn)>,
}

impl Queue {
    /// Puts the entity where its ticket says, or nowhere if it has none.
    pub fn update(&mut self, entity: Entity, state: &RequestState) {
        self.put(entity, place_of(entity, state));
    }

    fn put(&mut self, entity: Entity, place: Option<(i16, Turn)>) {
        self.remove(entity);
        if let Some((lane, turn)) = place {
            self.lanes.entry(lane).or_default().insert(turn);
            self.places.insert(entity, (lane, turn));
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some((lane, turn)) = self.places.remove(&entity)
            && let Some(turns) = self.lanes.get_mut(&lane)
        {
            turns.remove(&turn);
            if turns.is_empty() {
                self.lanes.remove(&lane);
            }
        }
    }

    /// Takes the request to serve after `begun` others.
    pub fn pop(&mut self, begun: u64) -> Option<Entity> {
        let (&lane, most_urgent) = self.lanes.last_key_value()?;
        let is_fair_turn = lane != BEGUN && begun % FAIR_SHARE == FAIR_SHARE - 1;
        let &(.., entity) = if is_fair_turn {
            self.lanes.values().filter_map(BTreeSet::first).min()?
        } else {
            most_urgent.first()?
        };
        self.remove(entity);
        Some(entity)
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn shrink(&mut self) {
        self.places.shrink_to_fit();
    }
}

/// [`Queue::update`], for callers that hold the world.
pub(super) fn requeue(world: &mut World, entity: Entity) {
    let place = world.get(entity).and_then(|state| place_of(entity, state));
    world.resource_mut::<Queue>().put(entity, place);
}

fn place_of(entity: Entity, state: &RequestState) -> Option<(i16, Turn)> {
    let (ticket, order) = (state.ticket.as_ref()?, state.order.as_ref()?);
    let lane = ticket.progress.map_or(order.priority.into(), |_| BEGUN);
    Some((lane, (ticket.since, state.serial, entity)))
}
