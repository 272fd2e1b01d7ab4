//! Navigation from maps that `bevy_ecs_tiled` loads.

mod layers;
mod nav;
mod objects;
mod sync;
mod tilesets;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

pub use nav::TiledNav;

use super::adoption::{Adopted, abandon};
use crate::compat::OnRemove;

pub(super) fn register(app: &mut App) -> ScheduleConfigs<ScheduleSystem> {
    app.register_type::<TiledNav>().add_observer(
        |event: OnRemove<TiledNav>, mut adopted: Query<&mut Adopted>, mut commands: Commands| {
            abandon(event.entity, &mut adopted, &mut commands);
        },
    );
    sync::adopt_tiled_maps.into_configs()
}
