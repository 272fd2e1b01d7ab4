//! What the plugin remembers about a request.

use core::time::Duration;
use std::sync::Arc;

use bevy::ecs::entity::{ComponentCloneCtx, MapEntities, SourceComponent};
use bevy::prelude::*;

use super::location::MapTile;
use super::resolved::ResolvedRequest;
use super::spec::{RequestSpec, map_shared};
use crate::map::MapLoading;

/// The plugin's record of an entity's request: why it is pending, and which goal is current.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[component(map_entities, clone_behavior = Custom(clone_without_serial))]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default),
    reflect(Serialize, Deserialize)
)]
pub struct RequestState {
    /// The order that the rest describes.
    pub(crate) order: Option<Arc<RequestSpec>>,
    /// Counts entities in the order of their first request, from 1. It breaks ties in the queue.
    pub(crate) serial: u64,
    /// Grows whenever a search under way would answer an outdated request.
    #[cfg_attr(feature = "serde", serde(rename = "edition"))]
    pub(crate) generation: u64,
    pub(crate) ticket: Option<Ticket>,
    pub(crate) goal_index: usize,
    /// What the last answer was to.
    #[cfg_attr(feature = "serde", serde(rename = "question"))]
    pub(crate) resolved: Option<Arc<ResolvedRequest>>,
    pub(crate) home: Option<Entity>,
    /// The last waypoint that the unit reached on an earlier path.
    pub(crate) last_seen: Option<MapTile>,
    /// The tile under the unit when it was last found impossible to resolve.
    pub(crate) stood_on: Option<MapTile>,
    /// Its flow field was missing or broken when it was last answered.
    pub(crate) lacked_field: bool,
    /// The unit has left a start that the order named.
    pub(crate) underway: bool,
    /// When the last answer was given, and for which version of the maps.
    pub(crate) answered_at: Duration,
    pub(crate) answered_for: u64,
    /// A target has moved, or been hidden, since then.
    pub(crate) outdated: bool,
    pub(crate) arrived: bool,
}

/// A request's claim to be searched.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ticket {
    /// The tick on which it joined the queue.
    pub since: u64,
    pub waiting: Waiting,
    /// How often its search was tried, did not end, and found no room to go on.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tries: u8,
    /// How often edits have spoilt its path before it could be delivered.
    #[cfg_attr(feature = "serde", serde(default))]
    pub times_spoilt: u8,
}

/// What a pending request is waiting for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Waiting {
    /// Its share of the frame budget.
    Turn,
    /// A map that is not ready.
    MapLoading {
        /// The map.
        map: Entity,
        /// What the map is waiting for.
        reason: MapLoading,
    },
    /// Its flow field, which is being built or repaired.
    FlowField,
}

impl RequestState {
    /// What the next answer is waiting for, if one is due. A unit that is chasing, or whose
    /// request is retried, keeps its old result meanwhile.
    pub fn waiting(&self) -> Option<&Waiting> {
        self.ticket.as_ref().map(|ticket| &ticket.waiting)
    }

    /// The index of the current goal among the request's queued goals.
    pub fn goal_index(&self) -> usize {
        self.goal_index
    }

    /// Where the current goal's targets were when it was last answered.
    pub fn goal_tiles(&self) -> &[MapTile] {
        let resolved = self.resolved.as_ref();
        resolved.map_or(&[], |resolved| &resolved.targets.tiles)
    }

    /// The [`PathStats::maps_version`](crate::PathStats::maps_version) that its latest search saw.
    /// A path is the cheapest on that version.
    pub fn maps_version(&self) -> u64 {
        self.answered_for
    }

    /// The unit's place in an order that survives a save.
    pub(crate) fn serial(&self) -> u64 {
        self.serial
    }

    /// The map on which the request's bare tiles lie, once known.
    #[cfg(feature = "debug")]
    pub(crate) fn home(&self) -> Option<Entity> {
        self.home
    }

    /// Whether the unit walks out of a wall that is built on it.
    pub(crate) fn escapes_walls(&self) -> bool {
        self.order
            .as_ref()
            .is_none_or(|order| order.leads_out_of_walls(self.underway))
    }

    /// The flow field that supplies the current goal.
    pub(crate) fn field(&self) -> Option<Entity> {
        self.order.as_ref()?.goals.get(self.goal_index)?.field
    }

    /// Takes up another order, or none. A pending request keeps its place in the queue.
    pub(crate) fn replace_order(&mut self, order: Option<Arc<RequestSpec>>) {
        *self = Self {
            ticket: self.ticket.take().filter(|_| order.is_some()),
            order,
            serial: self.serial,
            generation: self.generation,
            last_seen: self.last_seen,
            ..default()
        };
        self.abandon_search();
    }

    pub(crate) fn abandon_search(&mut self) {
        self.generation += 1;
        // It has had its turn. A unit that changes its mind all the time would take them all.
        self.ticket.take_if(|ticket| ticket.tries > 0);
        if let Some(ticket) = &mut self.ticket {
            ticket.times_spoilt = 0;
        }
    }

    pub(crate) fn take_ticket(&mut self, tick: u64) {
        self.ticket.get_or_insert(Ticket {
            since: tick,
            waiting: Waiting::Turn,
            tries: 0,
            times_spoilt: 0,
        });
    }
}

impl MapEntities for RequestState {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        if let Some(order) = &mut self.order {
            map_shared(order, mapper);
        }
        if let Some(resolved) = &mut self.resolved {
            map_shared(resolved, mapper);
        }
        if let Some(Ticket {
            waiting: Waiting::MapLoading { map, .. },
            ..
        }) = &mut self.ticket
        {
            map.map_entities(mapper);
        }
        self.home.map_entities(mapper);
        self.last_seen.map_entities(mapper);
        self.stood_on.map_entities(mapper);
    }
}

/// A clone gets a place of its own in the order.
fn clone_without_serial(source: &SourceComponent, clone: &mut ComponentCloneCtx) {
    if let Some(state) = source.read::<RequestState>() {
        clone.write_target_component(RequestState {
            serial: 0,
            ..state.clone()
        });
    }
}

/// Queues an action for each entity, in an order that a save and a load do not change. That of a
/// query does change, and with it would the order of the events.
pub(crate) fn queue_in_serial_order<T: Send + 'static>(
    commands: &mut Commands,
    items: impl IntoIterator<Item = (Entity, T)>,
    act: fn(&mut World, Entity, T),
) {
    let mut items = Vec::from_iter(items);
    if !items.is_empty() {
        commands.queue(move |world: &mut World| {
            items.sort_by_cached_key(|&(entity, _)| world.get(entity).map(RequestState::serial));
            for (entity, item) in items {
                act(world, entity, item);
            }
        });
    }
}
