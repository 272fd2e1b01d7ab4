//! The order in which pending requests are served.

use core::cmp::Reverse;
use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use crate::path::RequestState;

/// One search in this many goes to the longest wait, whatever its priority.
const FAIR_SHARE: u64 = 8;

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

/// A priority, and how often the searches have been tried.
type Lane = (i8, u8);

/// Which requests to take from the queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pick {
    /// One that has been tried exactly so often.
    Tried(u8),
    /// One that has been tried at all.
    Long,
    Any,
}

/// An index of the requests' tickets, which can be rebuilt from them.
#[derive(Resource, Default)]
pub(super) struct Queue {
    lanes: BTreeMap<Lane, BTreeSet<Turn>>,
    places: EntityHashMap<(Lane, Turn)>,
    /// While the queue is being served, the requests that will join it afterwards. Observers could
    /// otherwise answer each result with an order, without end.
    latecomers: Option<Vec<Entity>>,
}

impl Queue {
    /// Puts the entity where its ticket says, or nowhere if it has none.
    pub fn update(&mut self, entity: Entity, state: &RequestState) {
        self.put(entity, place_of(entity, state));
    }

    fn put(&mut self, entity: Entity, place: Option<(Lane, Turn)>) {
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

    /// Takes the request to serve after `begun` others of its kind.
    pub fn pop(&mut self, pick: Pick, begun: u64) -> Option<Entity> {
        let is_fair_turn = begun % FAIR_SHARE == FAIR_SHARE - 1;
        let (_, &(.., entity)) = self.firsts(pick).min_by_key(|&(priority, turn)| {
            (Reverse(if is_fair_turn { 0 } else { priority }), turn)
        })?;
        self.remove(entity);
        Some(entity)
    }

    pub fn has(&self, pick: Pick) -> bool {
        self.firsts(pick).next().is_some()
    }

    /// Whether the most urgent request has joined on this tick and is untried.
    pub fn is_led_by_newcomer(&self, tick: u64) -> bool {
        let first = |pick| {
            self.firsts(pick)
                .min_by_key(|&(priority, turn)| (Reverse(priority), turn))
        };
        first(Pick::Tried(0)).is_some_and(|it| it.1.0 == tick && Some(it) == first(Pick::Any))
    }

    /// The tick since which a request has been waiting longest.
    pub fn oldest(&self) -> Option<u64> {
        self.firsts(Pick::Any).map(|(_, turn)| turn.0).min()
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn shrink(&mut self) {
        self.places.shrink_to_fit();
    }

    /// The first of each lane, with its priority.
    fn firsts(&self, pick: Pick) -> impl Iterator<Item = (i8, &Turn)> {
        let lanes = self.lanes.iter();
        let is_picked = move |tries| match pick {
            Pick::Tried(count) => tries == count,
            Pick::Long => tries > 0,
            Pick::Any => true,
        };
        lanes
            .filter(move |&(&(_, tries), _)| is_picked(tries))
            .filter_map(|(&(priority, _), turns)| Some((priority, turns.first()?)))
    }
}

/// Runs `serve`, during which [`requeue`] waits.
pub(super) fn while_closed(world: &mut World, serve: impl FnOnce(&mut World)) {
    world.resource_mut::<Queue>().latecomers = Some(Vec::new());
    serve(world);
    let latecomers = world.resource_mut::<Queue>().latecomers.take();
    for entity in latecomers.into_iter().flatten() {
        requeue(world, entity);
    }
}

/// [`Queue::update`], for callers that hold the world.
pub(super) fn requeue(world: &mut World, entity: Entity) {
    match &mut world.resource_mut::<Queue>().into_inner().latecomers {
        Some(latecomers) => latecomers.push(entity),
        None => requeue_now(world, entity),
    }
}

/// As [`requeue`], even while the queue is being served.
pub(super) fn requeue_now(world: &mut World, entity: Entity) {
    let place = world.get(entity).and_then(|state| place_of(entity, state));
    world.resource_mut::<Queue>().put(entity, place);
}

fn place_of(entity: Entity, state: &RequestState) -> Option<(Lane, Turn)> {
    let (ticket, order) = (state.ticket.as_ref()?, state.order.as_ref()?);
    Some((
        (order.priority, ticket.tries),
        (ticket.since, state.serial, entity),
    ))
}
