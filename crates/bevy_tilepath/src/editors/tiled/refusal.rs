//! Keeps the loader from maps that cannot be used. It would despawn one that failed to load, and
//! the reason with it, allocate every cell between the chunks of a far-flung one, and panic on
//! tiles outside its idea of the map.

use bevy::asset::{AssetLoadError, LoadState};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use tilepath::Grid;

use super::chunks::stray_layer;
use super::nav::TiledNav;
use crate::editors::adoption::load_failure;
use crate::map::MapError;

/// The Tiled files. Both resources are missing from a game that does not add the loader.
#[derive(SystemParam)]
pub(super) struct Files<'w> {
    assets: Option<Res<'w, Assets<TiledMapAsset>>>,
    server: Option<Res<'w, AssetServer>>,
}

impl Files<'_> {
    pub(super) fn get(&self, map: &TiledMap) -> Option<&TiledMapAsset> {
        self.assets.as_ref()?.get(&map.0)
    }

    /// Why a map must not be spawned.
    pub(super) fn refusal(&self, map: &TiledMap) -> Option<MapError> {
        let server = self.server.as_deref()?;
        if let LoadState::Failed(error) = server.load_state(&map.0)
            && matches!(*error, AssetLoadError::AssetLoaderPanic { .. })
        {
            let reason = format!("{error}, as it does on a staggered or oblique map");
            return Some(MapError::LoadFailed { reason });
        }
        load_failure(&map.0, Some(server)).or_else(|| check_extent(self.get(map)?).err())
    }
}

fn check_extent(asset: &TiledMapAsset) -> Result<(), MapError> {
    let [width, height] = UVec2::from(asset.tilemap_size).to_array();
    if u64::from(width) * u64::from(height) > Grid::MAX_CELLS {
        return Err(MapError::BadSize { width, height });
    }
    stray_layer(asset).map_or(Ok(()), |layer| {
        let reason = format!(
            "the loader measures an infinite map by its tile layers outside groups, and the layer \
             {layer:?} reaches beyond them; move it out of its group"
        );
        Err(MapError::LoadFailed { reason })
    })
}

/// The loader passes over a map that has no `TiledMapStorage`.
pub(super) fn hold_back_refused_maps(
    maps: Query<
        (
            Entity,
            Ref<TiledMap>,
            Has<TiledMapStorage>,
            Has<RespawnTiledMap>,
        ),
        With<TiledNav>,
    >,
    layers: Query<(Entity, &ChildOf), With<TiledLayer>>,
    files: Files,
    mut commands: Commands,
) {
    for (entity, map, has_storage, is_respawning) in &maps {
        // A reload that fails asks for no respawn, and the map stays as it was.
        let is_due = is_respawning || map.is_changed();
        if has_storage && is_due && files.refusal(&map).is_some() {
            commands.entity(entity).try_remove::<TiledMapStorage>();
            for (layer, _) in layers.iter().filter(|(_, of)| of.parent() == entity) {
                commands.entity(layer).try_despawn();
            }
        } else if !has_storage && files.refusal(&map).is_none() {
            hand_back(entity, &mut commands);
        }
    }
}

pub(super) fn hand_back(map: Entity, commands: &mut Commands) {
    let fresh = (TiledMapStorage::default(), RespawnTiledMap);
    commands.entity(map).try_insert(fresh);
}
