//! Conversions between Bevy's names for things and the core's.

use bevy::prelude::*;
use bevy_ecs_tilemap::tiles::TilePos;
use tilepath::{Cell, LinkId, MapId, Place};

pub(crate) fn map_id(map: Entity) -> MapId {
    MapId(map.to_bits())
}

pub(crate) fn link_id(link: Entity) -> LinkId {
    LinkId(link.to_bits())
}

pub(crate) fn map_entity(map: MapId) -> Entity {
    Entity::try_from_bits(map.0).unwrap_or(Entity::PLACEHOLDER)
}

pub(crate) fn link_entity(link: LinkId) -> Entity {
    Entity::try_from_bits(link.0).unwrap_or(Entity::PLACEHOLDER)
}

#[inline]
pub(crate) fn cell(tile: TilePos) -> Cell {
    Cell::new(tile.x, tile.y)
}

#[inline]
pub(crate) fn tile(cell: Cell) -> TilePos {
    TilePos::new(cell.x, cell.y)
}

pub(crate) fn place(map: Entity, tile: TilePos) -> Place {
    Place::new(map_id(map), cell(tile))
}

/// The name that a map has after a load.
pub(crate) fn mapped_id(id: MapId, mapper: &mut impl EntityMapper) -> MapId {
    map_id(mapper.get_mapped(map_entity(id)))
}
