//! Where a Tiled map's grid lies, and how each layer lies on it.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::Orientation;
use bevy_ecs_tiled::prelude::*;

use super::chunks::first_cell;
use super::layers::FlatLayer;
use crate::map::{Fit, MapError, MapGeometry};

/// The grid lies where the first tile layer that is named is drawn, or else the lowest.
pub(super) struct MapGrid {
    /// The cells as that layer's tiles are drawn.
    pub(super) drawn: MapGeometry,
    /// The cells as the loader places objects on them. An anchor puts tiles of each size elsewhere.
    under_objects: MapGeometry,
    /// That layer's offset.
    origin: Vec2,
}

impl MapGrid {
    pub(super) fn new(
        asset: &TiledMapAsset,
        anchor: TilemapAnchor,
        layers: &[FlatLayer],
    ) -> Result<Self, MapError> {
        let tile_layers = layers
            .iter()
            .filter_map(|flat| Some((flat, flat.layer.as_tile_layer()?)));
        let lead =
            tile_layers.min_by_key(|(flat, _)| flat.verdict.map_or(usize::MAX, |rule| rule.0));
        let origin = lead.as_ref().map_or(Vec2::ZERO, |(flat, _)| flat.offset);
        let geometry = |tile_size| {
            let grid_size = grid_size_from_map(&asset.map);
            let map_type = tilemap_type_from_map(&asset.map);
            MapGeometry::new(asset.tilemap_size, grid_size, tile_size, map_type, anchor)
                .map(|geometry| geometry.moved(Affine2::from_translation(origin)))
        };
        // This refuses a huge map before its tiles are gone through.
        let under_objects = geometry(asset.largest_tile_size)?;
        let mut lowest = usize::MAX;
        if let Some((_, tiles)) = &lead {
            asset.for_each_tile(tiles, |tile, _, _, _| {
                lowest = lowest.min(tile.tileset_index());
            });
        }
        let drawn = match asset.map.tilesets().get(lowest) {
            Some(set) => geometry(uvec2(set.tile_width, set.tile_height).as_vec2().into())?,
            None => under_objects,
        };
        let top_cell = TilePos::new(0, asset.tilemap_size.y - 1);
        let drift = isometric_top_cell(asset, anchor).map_or(Vec2::ZERO, |centre| {
            centre + origin - under_objects.center(top_cell)
        });
        Ok(Self {
            drawn,
            under_objects: under_objects.moved(Affine2::from_translation(drift)),
            origin,
        })
    }

    /// The cells in an object layer's own space.
    pub(super) fn under(&self, objects: &FlatLayer) -> MapGeometry {
        (self.under_objects).moved(Affine2::from_translation(-objects.offset))
    }

    /// A layer that is drawn at this offset, to the nearest cell.
    pub(super) fn fit_at(&self, offset: Vec2) -> Fit {
        let corner = self.drawn.center(TilePos::default()) + offset - self.origin;
        Fit {
            shift: (self.drawn.round(self.drawn.to_lattice(corner))).unwrap_or_default(),
            ..self.exact_fit()
        }
    }

    pub(super) fn exact_fit(&self) -> Fit {
        Fit {
            size: self.drawn.size().into(),
            shift: IVec2::ZERO,
            scale: 1,
        }
    }
}

/// Where the loader puts an object that is in the middle of an isometric map's top cell. That is
/// not where it puts the cell's tile, and a shape must cover the cells that it does in the editor.
fn isometric_top_cell(asset: &TiledMapAsset, anchor: TilemapAnchor) -> Option<Vec2> {
    if asset.map.orientation != Orientation::Isometric {
        return None;
    }
    let in_file = (first_cell(&asset.map).as_vec2() + 0.5) * asset.map.tile_height as f32;
    Some(asset.world_space_from_tiled_position(&anchor, in_file))
}
