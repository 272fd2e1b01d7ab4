//! The cells that the shapes of an object layer cover, as they come, go and move.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::geo::{Coord, Intersects};
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset, TiledObject, TiledObjectId};

use super::refusal::Files;
use crate::map::{CollisionLayer, MapGeometry, Rule, Terrain};

/// An object layer that a rule names.
#[derive(Component)]
pub(super) struct ObjectLayer {
    map: Entity,
    terrain: Terrain,
    /// In the layer's own space.
    cells: MapGeometry,
    /// How many objects it had when it was last painted.
    objects: Option<usize>,
}

impl ObjectLayer {
    pub(super) fn new(map: Entity, terrain: Terrain, cells: MapGeometry) -> Self {
        Self {
            map,
            terrain,
            cells,
            objects: None,
        }
    }
}

pub(super) fn paint_objects(
    mut layers: Query<(&mut ObjectLayer, &mut CollisionLayer, Option<&Children>)>,
    objects: Query<(Ref<TiledObject>, Ref<Transform>, &TiledObjectId)>,
    maps: Query<&TiledMap>,
    files: Files,
) {
    for (mut layer, mut settings, children) in &mut layers {
        let children = children.into_iter().flatten();
        let shapes = || {
            children
                .clone()
                .filter_map(|&child| objects.get(child).ok())
        };
        let count = Some(shapes().count());
        let is_edited = layer.objects != count
            || shapes().any(|(shape, place, _)| shape.is_changed() || place.is_changed());
        let asset = maps.get(layer.map).ok().and_then(|map| files.get(map));
        let Some(asset) = asset.filter(|_| is_edited) else {
            continue;
        };
        let mut painted = Vec::new();
        for (shape, place, id) in shapes() {
            let cells = covered_cells(&shape, *place, asset, &layer.cells);
            let is_marker = matches!(*shape, TiledObject::Point | TiledObject::Text { .. });
            if cells.is_empty() && !is_marker && layer.objects.is_none() {
                warn!(
                    "Tiled object {} encloses the centre of no cell, so pathfinding ignores it; \
                     make it a closed shape that does",
                    id.0
                );
            }
            painted.extend(cells.into_iter().map(|cell| (cell, layer.terrain)));
        }
        settings.set_rule(Rule::Painted(painted));
        layer.objects = count;
    }
}

/// The cells whose centres are in the shape. Points, open polylines and text enclose nothing.
fn covered_cells(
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
