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

/// The counters on which the queue's order depends. Save it with the requests.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct PathClock {
    /// Runs of the plugin's schedule.
    pub(super) tick: u64,
    pub(super) elapsed: Duration,
    pub(super) last_serial: u64,
    pub(super) searches_begun: u64,
}

/// When a request joined the queue, then its serial. The entity only tells clones apart.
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
        self.remove(entity);
        let (Some(ticket), Some(order)) = (&state.ticket, &state.order) else {
            return;
        };
        let lane = ticket.progress.map_or(order.priority.into(), |_| BEGUN);
        let turn = (ticket.since, state.serial, entity);
        self.lanes.entry(lane).or_default().insert(turn);
        self.places.insert(entity, (lane, turn));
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
