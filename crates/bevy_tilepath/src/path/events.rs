//! What happened to a request or a unit.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::TilePos;

use super::error::PathError;
use super::location::MapTile;

/// The entity has a new path in its [`PathResult`](crate::PathResult).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathFound {
    /// The entity with the request.
    pub entity: Entity,
}

/// The entity's request failed.
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFailed {
    /// The entity with the request.
    pub entity: Entity,
    /// Why.
    pub error: PathError,
}

/// The path was blocked, or the unit was moved off it. The request is pending again.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathInvalidated {
    /// The entity with the request.
    pub entity: Entity,
}

/// The unit has completed a step onto a tile.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileEntered {
    /// The unit.
    pub entity: Entity,
    /// The map that the tile is on.
    pub map: Entity,
    /// The tile.
    pub tile: TilePos,
}

/// The unit stands at the entrance of a [`NavLink`](crate::NavLink) that it is about to take.
/// Pausing its follower holds it there while the game plays an animation.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkReached {
    /// The unit.
    pub entity: Entity,
    /// The link.
    pub link: Entity,
    /// Where the unit stands.
    pub from: MapTile,
    /// Where it comes out.
    pub to: MapTile,
}

/// The unit has reached the end of its path. After the last goal, the request and the result
/// stay in place.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// The unit.
    pub entity: Entity,
    /// Whether the path stopped short of the goal, or an [`Occupant`](crate::Occupant) found the
    /// end of its path taken and stopped nearby.
    pub partial: bool,
    /// The goal's index among the request's queued goals.
    pub goal_index: usize,
    /// Whether no goal follows. Never true on a patrol.
    pub last: bool,
}

/// Whether anything observes [`TileEntered`], which is too frequent to trigger for nobody.
#[derive(Resource, Default)]
pub(crate) struct Observed {
    pub tile_entered: bool,
}

impl Observed {
    pub(crate) fn refresh(world: &mut World) {
        let key = world.event_key::<TileEntered>();
        let observers = key.and_then(|key| world.observers().try_get_observers(key));
        let tile_entered = observers.is_some_and(|observers| {
            !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
        });
        world.resource_mut::<Self>().tile_entered = tile_entered;
    }
}

impl TileEntered {
    pub(crate) fn new(entity: Entity, MapTile { map, tile }: MapTile) -> Self {
        Self { entity, map, tile }
    }
}
