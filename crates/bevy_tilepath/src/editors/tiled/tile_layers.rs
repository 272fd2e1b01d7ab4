//! The rules for the tilemaps that the loader makes of a tile layer.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::TiledMapAsset;
use bevy_ecs_tiled::prelude::tiled::TileLayer;

use super::layers::FlatLayer;
use super::tilesets::TileKind;
use crate::map::{Rule, Terrain};

/// `None` if no tile of this tileset could count in this layer.
pub(super) fn texture_rule(flat: &FlatLayer, kinds: &[TileKind], tileset: usize) -> Option<Rule> {
    let others = flat.verdict.map(|(_, terrain)| terrain);
    let table: Vec<_> = (kinds.iter())
        .filter(|kind| kind.tileset_index == tileset)
        .filter_map(|kind| Some((kind.texture, kind.terrain(flat.verdict)?)))
        .filter(|&(_, terrain)| Some(terrain) != others)
        .collect();
    if table.is_empty() {
        others.map(Rule::Every)
    } else {
        Some(Rule::by_texture(table, others))
    }
}

/// The loader spawns no tiles from a collection of images of mixed sizes, yet they count.
pub(super) fn unspawned_tiles(
    asset: &TiledMapAsset,
    tiles: &TileLayer,
    flat: &FlatLayer,
    kinds: &[TileKind],
    tilemaps: &[(Entity, usize)],
) -> Option<Rule> {
    if tilemaps.len() == asset.map.tilesets().len() {
        return None;
    }
    let mut cells: Vec<(UVec2, Terrain)> = Vec::new();
    asset.for_each_tile(tiles, |tile, _, position, _| {
        let key = (tile.tileset_index(), tile.id());
        if tilemaps.iter().all(|tilemap| tilemap.1 != key.0)
            && let Ok(kind) = kinds.binary_search_by_key(&key, |kind| (kind.tileset_index, kind.id))
            && let Some(terrain) = kinds[kind].terrain(flat.verdict)
        {
            cells.push((position.into(), terrain));
        }
    });
    (flat.verdict.is_some() || !cells.is_empty()).then_some(Rule::Painted(cells))
}
