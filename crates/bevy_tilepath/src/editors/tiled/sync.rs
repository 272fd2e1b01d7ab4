//! Turns a spawned Tiled map into a blueprint and collision layers, again after each respawn.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{LayerType, TileLayer};
use bevy_ecs_tiled::prelude::*;

use super::layers::{FlatLayer, read_layers};
use super::nav::{TiledNav, WatchedObjects};
use super::objects::covered_cells;
use super::tilesets::{TileKind, read_tilesets};
use crate::compat::tiled_layer_entity;
use crate::editors::adoption::{Adopted, WAITING, shapeless, waiting_for};
use crate::map::{Blueprint, CollisionLayer, Fit, MapError, MapGeometry, MapStatus, Rule, Terrain};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct TiledMapData {
    entity: Entity,
    nav: Ref<'static, TiledNav>,
    handle: &'static TiledMap,
    storage: Ref<'static, TiledMapStorage>,
    anchor: &'static TilemapAnchor,
    is_respawning: Has<RespawnTiledMap>,
    blueprint: &'static mut Blueprint,
    adopted: &'static mut Adopted,
    watched: &'static mut WatchedObjects,
}

/// What the loader has spawned.
#[derive(SystemParam)]
pub(super) struct Spawned<'w, 's> {
    layers: Query<'w, 's, &'static Children>,
    tilemaps: Query<'w, 's, &'static TiledTilesetId, With<TiledTilemap>>,
    objects: Query<'w, 's, (&'static TiledObject, Ref<'static, Transform>)>,
}

pub(super) fn adopt_tiled_maps(
    mut maps: Query<TiledMapData>,
    spawned: Spawned,
    assets: Option<Res<Assets<TiledMapAsset>>>,
    server: Option<Res<AssetServer>>,
    mut commands: Commands,
) {
    for mut map in &mut maps {
        let asset = assets.as_ref().and_then(|assets| assets.get(&map.handle.0));
        let is_spawned = |asset: &&TiledMapAsset| {
            !map.is_respawning
                && (map.storage.layers().next().is_some() || asset.map.layers().len() == 0)
        };
        let Some(asset) = asset.filter(is_spawned) else {
            let status = asset.map_or_else(
                || waiting_for(&map.handle.0, server.as_deref()),
                |_| WAITING,
            );
            map.blueprint.set_if_neq(shapeless(status));
            map.adopted.release(&mut commands);
            continue;
        };
        let has_moved = |&object: &Entity| {
            spawned
                .objects
                .get(object)
                .ok()
                .is_none_or(|(_, place)| place.is_changed())
        };
        let is_edited = map.nav.is_changed() || map.storage.is_changed();
        if map.adopted.is_intact(|_| true) && !is_edited && !map.watched.0.iter().any(has_moved) {
            continue;
        }
        let (blueprint, found) = read_map(asset, &map.nav, *map.anchor, &map.storage, &spawned)
            .unwrap_or_else(|error| (shapeless(MapStatus::Failed(error)), default()));
        map.blueprint.set_if_neq(blueprint);
        map.adopted.replace(map.entity, found.layers, &mut commands);
        map.watched.0 = found.objects;
    }
}

#[derive(Default)]
struct Found {
    layers: Vec<(Entity, CollisionLayer)>,
    objects: Vec<Entity>,
}

fn read_map(
    asset: &TiledMapAsset,
    nav: &TiledNav,
    anchor: TilemapAnchor,
    storage: &TiledMapStorage,
    spawned: &Spawned,
) -> Result<(Blueprint, Found), MapError> {
    let layers = read_layers(&asset.map, nav)?;
    let (kinds, weights) = read_tilesets(&asset.map, nav)?;
    let (geometry, origin) = place_grid(asset, anchor, &layers)?;
    let mut found = Found::default();
    for (order, flat) in (0..).zip(&layers) {
        let entity = tiled_layer_entity(storage, flat.layer.id());
        let Some(entity) = entity else { continue };
        let children = spawned.layers.get(entity).into_iter().flatten().copied();
        let mut shift = IVec2::ZERO;
        let mut rules = Vec::new();
        match (flat.layer.layer_type(), flat.verdict) {
            (LayerType::Tiles(tiles), _) => {
                let first_cell = geometry.center(TilePos::default()) + flat.offset - origin;
                shift = geometry
                    .round(geometry.to_lattice(first_cell))
                    .unwrap_or_default();
                let tilemaps = children.filter_map(|child| {
                    Some((child, spawned.tilemaps.get(child).ok()?.0 as usize))
                });
                let tilemaps: Vec<_> = tilemaps.collect();
                rules.extend(
                    tilemaps
                        .iter()
                        .map(|&(tilemap, tileset)| (tilemap, texture_rule(flat, &kinds, tileset))),
                );
                rules.push((
                    entity,
                    unspawned_tiles(asset, &tiles, flat, &kinds, &tilemaps),
                ));
            }
            (LayerType::Objects(_), Some((_, terrain))) => {
                let mut cells = Vec::new();
                for child in children {
                    if let Ok((object, place)) = spawned.objects.get(child) {
                        let place = Transform::from_translation(flat.offset.extend(0.0)) * *place;
                        cells.extend(covered_cells(object, place, asset, &geometry));
                        found.objects.push(child);
                    }
                }
                let cells = cells.into_iter().map(|cell| (cell, terrain));
                rules.push((entity, Some(Rule::Painted(cells.collect()))));
            }
            _ => {}
        }
        let fit = Fit {
            size: geometry.size().into(),
            shift,
            scale: 1,
        };
        for (part, rule) in rules {
            // A tilemap that no rule covers is adopted only to take it out of the change scan.
            let idle = (nav.is_static && part != entity).then_some(Rule::ByComponent);
            let Some(rule) = rule.or(idle) else { continue };
            let layer = CollisionLayer::new(rule, Some(fit))
                .with_order(order)
                .with_empty(nav.empty);
            found.layers.push((
                part,
                if nav.is_static {
                    layer.declared_static()
                } else {
                    layer
                },
            ));
        }
    }
    let blueprint = Blueprint {
        shape: Ok(geometry),
        weights,
        level: None,
    };
    Ok((blueprint, found))
}

/// The grid lies where the first tile layer that is named is drawn, or else the lowest.
/// Also returns that layer's offset.
fn place_grid(
    asset: &TiledMapAsset,
    anchor: TilemapAnchor,
    layers: &[FlatLayer],
) -> Result<(MapGeometry, Vec2), MapError> {
    let geometry = |tile_size| {
        let (grid_size, map_type) = (
            grid_size_from_map(&asset.map),
            tilemap_type_from_map(&asset.map),
        );
        MapGeometry::new(asset.tilemap_size, grid_size, tile_size, map_type, anchor)
    };
    // This refuses a huge map before its tiles are gone through.
    let plain = geometry(asset.largest_tile_size)?;
    let tile_layers = layers
        .iter()
        .filter_map(|flat| Some((flat, flat.layer.as_tile_layer()?)));
    let lead = tile_layers.min_by_key(|(flat, _)| flat.verdict.map_or(usize::MAX, |rule| rule.0));
    let Some((flat, tiles)) = lead else {
        return Ok((plain, Vec2::ZERO));
    };
    // An anchor puts each tileset's tilemap in a place that depends on the size of its tiles.
    let mut lowest: Option<usize> = None;
    asset.for_each_tile(&tiles, |tile, _, _, _| {
        lowest = Some(lowest.unwrap_or(usize::MAX).min(tile.tileset_index()));
    });
    let drawn = match lowest.and_then(|index| asset.map.tilesets().get(index)) {
        Some(set) => geometry(TilemapTileSize::new(
            set.tile_width as f32,
            set.tile_height as f32,
        ))?,
        None => plain,
    };
    Ok((
        drawn.moved(Affine2::from_translation(flat.offset)),
        flat.offset,
    ))
}

/// `None` if no tile of this tileset could count in this layer.
fn texture_rule(flat: &FlatLayer, kinds: &[TileKind], tileset: usize) -> Option<Rule> {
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
fn unspawned_tiles(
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
