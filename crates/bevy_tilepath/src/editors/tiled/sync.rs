//! Turns a spawned Tiled map into a blueprint and collision layers, again after each respawn.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::LayerType;
use bevy_ecs_tiled::prelude::*;

use super::grid::MapGrid;
use super::layers::{FlatLayer, read_layers};
use super::nav::TiledNav;
use super::objects::ObjectLayer;
use super::refusal::Files;
use super::tile_layers::{texture_rule, unspawned_tiles};
use super::tilesets::read_tilesets;
use crate::editors::adoption::{Adopted, WAITING, shapeless};
use crate::map::{Blueprint, CollisionLayer, MapError, MapStatus, Rule, Terrain};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct TiledMapData {
    entity: Entity,
    nav: Ref<'static, TiledNav>,
    handle: &'static TiledMap,
    storage: Option<Ref<'static, TiledMapStorage>>,
    anchor: &'static TilemapAnchor,
    is_respawning: Has<RespawnTiledMap>,
    blueprint: &'static mut Blueprint,
    adopted: &'static mut Adopted,
}

/// What the loader has spawned.
#[derive(SystemParam)]
pub(super) struct Spawned<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    layers: Query<'w, 's, (&'static TiledLayerId, &'static TiledName), With<TiledLayer>>,
    tilemaps: Query<'w, 's, &'static TiledTilesetId, With<TiledTilemap>>,
}

impl Spawned<'_, '_> {
    fn children_of(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        self.children.get(parent).into_iter().flatten().copied()
    }

    /// A layer's tilemaps, each with the index of its tileset.
    fn tilemaps_of(&self, layer: Entity) -> Vec<(Entity, usize)> {
        let tileset = |child| Some((child, self.tilemaps.get(child).ok()?.0 as usize));
        self.children_of(layer).filter_map(tileset).collect()
    }

    /// From the bottom up.
    fn layers_under(&self, parent: Entity) -> Vec<Entity> {
        let layers = (self.children_of(parent)).filter(|&child| self.layers.contains(child));
        layers
            .flat_map(|layer| [vec![layer], self.layers_under(layer)].concat())
            .collect()
    }

    /// Takes a layer's entity out of the list. An id is not enough to go by: in old and in
    /// generated files every layer's is 0.
    fn take_last(&self, flat: &FlatLayer, entities: &mut Vec<Entity>) -> Option<Entity> {
        let index = entities.iter().rposition(|&entity| {
            let layer = self.layers.get(entity);
            layer.is_ok_and(|(id, name)| id.0 == flat.layer.id() && name.0 == flat.layer.name)
        })?;
        Some(entities.remove(index))
    }
}

pub(super) fn adopt_tiled_maps(
    mut maps: Query<TiledMapData>,
    spawned: Spawned,
    files: Files,
    mut commands: Commands,
) {
    for mut map in &mut maps {
        let asset = files.get(map.handle).filter(|_| !map.is_respawning);
        let loaded = asset.zip(map.storage.as_ref()).filter(|(asset, storage)| {
            storage.layers().next().is_some() || asset.map.layers().len() == 0
        });
        let Some((asset, storage)) = loaded else {
            let status = files.refusal(map.handle).map_or(WAITING, MapStatus::Failed);
            map.blueprint.set_if_neq(shapeless(status));
            map.adopted.release(&mut commands);
            continue;
        };
        if map.adopted.is_intact(|_| true) && !map.nav.is_changed() && !storage.is_changed() {
            continue;
        }
        let (blueprint, layers) = read_map(&map, asset, &spawned, &mut commands)
            .unwrap_or_else(|error| (shapeless(MapStatus::Failed(error)), Vec::new()));
        map.blueprint.set_if_neq(blueprint);
        map.adopted.replace(map.entity, layers, &mut commands);
    }
}

fn read_map(
    map: &TiledMapDataItem,
    asset: &TiledMapAsset,
    spawned: &Spawned,
    commands: &mut Commands,
) -> Result<(Blueprint, Vec<(Entity, CollisionLayer)>), MapError> {
    let nav = &*map.nav;
    let layers = read_layers(&asset.map, nav)?;
    let (kinds, weights) = read_tilesets(&asset.map, nav)?;
    let grid = MapGrid::new(asset, *map.anchor, &layers)?;
    let blank = || Rule::Painted(Vec::new());

    let mut parts = Vec::new();
    let mut add = |part, rule, fit, order| {
        let mut layer = CollisionLayer::new(rule, Some(fit)).with_order(order);
        if nav.is_static {
            layer = layer.declared_static();
        }
        parts.push((part, layer.with_empty(nav.empty)));
    };
    let mut entities = spawned.layers_under(map.entity);
    for (order, flat) in (0..layers.len() as i32).zip(&layers).rev() {
        let Some(entity) = spawned.take_last(flat, &mut entities) else {
            continue;
        };
        match (flat.layer.layer_type(), flat.verdict) {
            (LayerType::Tiles(tiles), _) => {
                let (tilemaps, fit) = (spawned.tilemaps_of(entity), grid.fit_at(flat.offset));
                for &(tilemap, tileset) in &tilemaps {
                    // One that no rule covers is adopted only to take it out of the change scan.
                    let idle = nav.is_static.then_some(Rule::ByComponent);
                    if let Some(rule) = texture_rule(flat, &kinds, tileset).or(idle) {
                        add(tilemap, rule, fit, order);
                    }
                }
                if let Some(rule) = unspawned_tiles(asset, &tiles, flat, &kinds, &tilemaps) {
                    add(entity, rule, fit, order);
                }
            }
            (LayerType::Objects(_), Some((_, terrain))) => {
                let objects = ObjectLayer::new(map.entity, terrain, grid.under(flat));
                commands.entity(entity).try_insert(objects);
                add(entity, blank(), grid.exact_fit(), order);
            }
            _ => {}
        }
    }
    // It is the layers that say what an empty cell is, and a floor may have none.
    if parts.is_empty() && nav.empty != Terrain::GROUND {
        let layer = CollisionLayer::new(blank(), Some(grid.exact_fit()));
        parts.push((map.entity, layer.with_empty(nav.empty)));
    }
    let blueprint = Blueprint {
        shape: Ok(grid.drawn),
        weights,
        level: None,
    };
    Ok((blueprint, parts))
}
