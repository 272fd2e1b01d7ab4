//! What both adapters do with a loader's asset and entities.

use bevy::asset::{RecursiveDependencyLoadState, UntypedAssetId};
use bevy::prelude::*;

use crate::map::{Blueprint, CollisionLayer, MapError, MapLoading, MapStatus, NavMap};

pub(super) const WAITING: MapStatus = MapStatus::Loading(MapLoading::Asset);

/// The entities that an adapter has made layers of this map. `None` until it has read the map.
#[derive(Component, Default)]
pub(super) struct Adopted(Option<Vec<Entity>>);

impl Adopted {
    /// Whether the map has been read, and none of its layers has been respawned since.
    pub(super) fn is_intact(&self, exists: impl Fn(Entity) -> bool) -> bool {
        self.0
            .as_ref()
            .is_some_and(|layers| layers.iter().copied().all(exists))
    }

    /// Makes these the map's layers. One that stays as it was is not read again.
    pub(super) fn replace(
        &mut self,
        map: Entity,
        layers: Vec<(Entity, CollisionLayer)>,
        commands: &mut Commands,
    ) {
        self.release(commands);
        self.0 = Some(layers.iter().map(|layer| layer.0).collect());
        for (entity, layer) in layers {
            commands.entity(entity).try_insert(layer.on_map(map));
        }
    }

    pub(super) fn release(&mut self, commands: &mut Commands) {
        for layer in self.0.take().into_iter().flatten() {
            commands.entity(layer).try_remove::<CollisionLayer>();
        }
    }
}

/// Undoes an adapter's work when its component is taken off.
pub(super) fn abandon(map: Entity, adopted: &mut Query<&mut Adopted>, commands: &mut Commands) {
    if let Ok(mut adopted) = adopted.get_mut(map) {
        adopted.release(commands);
    }
    commands
        .entity(map)
        .try_remove::<(NavMap, Blueprint, Adopted)>();
}

/// The blueprint of a map that has no shape.
pub(super) fn shapeless(status: MapStatus) -> Blueprint {
    Blueprint {
        shape: Err(status),
        ..default()
    }
}

/// Why the latest load of an asset, or of a file that it needs, failed.
pub(super) fn load_failure(
    asset: impl Into<UntypedAssetId>,
    server: Option<&AssetServer>,
) -> Option<MapError> {
    match server?.get_recursive_dependency_load_state(asset)? {
        RecursiveDependencyLoadState::Failed(error) => Some(MapError::LoadFailed {
            // Any further lines are a backtrace.
            reason: error.to_string().lines().take(1).collect(),
        }),
        _ => None,
    }
}
