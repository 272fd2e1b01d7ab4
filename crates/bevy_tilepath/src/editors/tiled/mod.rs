//! Navigation from maps that `bevy_ecs_tiled` loads.

mod chunks;
mod grid;
mod layers;
mod middles;
mod nav;
mod objects;
mod refusal;
mod sync;
mod tile_layers;
mod tilesets;

use bevy::asset::AssetTrackingSystems;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapStorage, TiledPreUpdateSystems};

pub use nav::TiledNav;

use super::adoption::{Adopted, abandon};
use crate::compat::OnRemove;

pub(super) fn register(app: &mut App) -> ScheduleConfigs<ScheduleSystem> {
    app.register_type::<TiledNav>()
        .add_observer(abandon_map)
        .add_systems(
            PreUpdate,
            refusal::hold_back_refused_maps
                .after(AssetTrackingSystems)
                .after(TiledPreUpdateSystems::ProcessLoadedWorlds)
                .before(TiledPreUpdateSystems::ProcessLoadedMaps),
        );
    (
        sync::adopt_tiled_maps,
        objects::paint_objects,
        middles::find_middles,
        middles::centre_units,
    )
        .chain()
}

fn abandon_map(
    event: OnRemove<TiledNav>,
    held_back: Query<(), (With<TiledMap>, Without<TiledMapStorage>)>,
    mut adopted: Query<&mut Adopted>,
    mut commands: Commands,
) {
    abandon(event.entity, &mut adopted, &mut commands);
    if held_back.contains(event.entity) {
        refusal::hand_back(event.entity, &mut commands);
    }
}
