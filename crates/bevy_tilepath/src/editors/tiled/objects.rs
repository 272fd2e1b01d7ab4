//! The cells that an object's shape covers.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::geo::{Coord, Intersects};
use bevy_ecs_tiled::prelude::{TiledMapAsset, TiledObject};

use crate::map::MapGeometry;

/// The cells whose centres are in the shape. `transform` and `map` are in the same space.
/// Points, polylines and text enclose nothing.
pub(super) fn covered_cells(
    object: &TiledObject,
    transform: Transform,
    asset: &TiledMapAsset,
    map: &MapGeometry,
) -> Vec<UVec2> {
    let polygon = asset.object_polygon(object, &transform.into());
    let Some(polygon) = polygon.filter(|_| !matches!(object, TiledObject::Text { .. })) else {
        return Vec::new();
    };
    let corners = polygon.exterior().coords();
    let bounds = corners.fold(Rect::EMPTY, |bounds, corner| {
        bounds.union_point(map.to_lattice(vec2(corner.x, corner.y)))
    });
    // No layout shears its lattice further than this.
    let size = Vec2::from(map.size());
    let least = bounds.min.max(-size.yx()).floor().as_ivec2();
    let most = bounds.max.min(size + size.yx()).ceil().as_ivec2();
    (least.y..=most.y)
        .flat_map(|y| (least.x..=most.x).filter_map(move |x| map.tile_of(ivec2(x, y))))
        .filter(|&tile| polygon.intersects(&Coord::from(map.center(tile).to_array())))
        .map(UVec2::from)
        .collect()
}
