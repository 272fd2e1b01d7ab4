//! Between a follower's stance on a map and world space.

use bevy::prelude::*;

use super::pace::lattice;
use crate::map::MapGeometry;
use crate::request::{MapTile, Stance};

/// An offset smaller than this, in tiles, is rounding.
const CENTERED: f32 = 1e-3;

pub(super) fn position_of(stance: Stance, geometry: &MapGeometry, size: u8) -> Vec2 {
    geometry.footprint_center(stance.at.tile, size)
        + geometry.lattice_to_world().transform_vector2(stance.offset)
}

pub(super) fn stance_at(
    position: Vec2,
    map: Entity,
    geometry: &MapGeometry,
    size: u8,
) -> Option<Stance> {
    let tile = geometry.footprint_at(position, size)?;
    let to_lattice = geometry.lattice_to_world().matrix2.inverse();
    let offset = to_lattice * (position - geometry.footprint_center(tile, size));
    Some(Stance {
        at: MapTile::new(map, tile),
        offset: Some(offset)
            .filter(|offset| offset.length() >= CENTERED)
            .unwrap_or_default(),
    })
}

/// From one stance to another on the same map, in lattice coordinates.
pub(super) fn across(from: Stance, to: Stance, geometry: &MapGeometry) -> Vec2 {
    lattice(geometry, to.at.tile) - lattice(geometry, from.at.tile) + (to.offset - from.offset)
}

/// The end of the next stride on the straight line to a waypoint, which is cut into equal
/// strides of at most one tile.
pub(super) fn stride_toward(
    from: Stance,
    waypoint: MapTile,
    geometry: &MapGeometry,
    size: u8,
) -> Option<Stance> {
    let end = Stance::centered(waypoint);
    let line = across(from, end, geometry);
    let strides = (line.abs().max_element() - CENTERED).ceil();
    if strides <= 1.0 {
        return Some(end);
    }
    let stride = geometry
        .lattice_to_world()
        .transform_vector2(line / strides);
    let position = position_of(from, geometry, size) + stride;
    stance_at(position, waypoint.map, geometry, size)
}
