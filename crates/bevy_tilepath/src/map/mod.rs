//! Turns tilemaps, obstacles and links into the core's atlas, and keeps it current.
//!
//! Each frame, `survey` works out which maps there are (`gather`, `plan`), `scan` finds changed
//! tiles, and `load` carries them from the `ledger` into the grids.

mod claims;
mod compose;
mod gather;
mod geometry;
mod ids;
mod layer;
mod ledger;
mod link;
mod load;
mod nav_map;
mod obstacle;
mod obstacle_sync;
mod plan;
mod registry;
mod report;
mod resolve;
mod scan;
mod status;
mod survey;
mod terrain;
mod ticks;
mod transforms;

use bevy::prelude::*;

pub use geometry::MapGeometry;
pub(crate) use ids::{cell, link_entity, link_id, map_entity, map_id, place, tile};
pub use layer::CollisionLayer;
pub use link::NavLink;
pub use nav_map::NavMap;
#[cfg(feature = "ldtk")]
pub(crate) use nav_map::Vacant;
pub use obstacle::Obstacle;
pub(crate) use registry::NavAtlas;
pub(crate) use resolve::{NavMaps, Unresolved};
pub use status::{MapError, MapLoading, MapStatus};
pub use terrain::{Direction, Key, Terrain};
#[cfg(feature = "tiled")]
pub(crate) use transforms::Middle;
pub(crate) use transforms::WorldTransforms;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub(crate) use {
    layer::{Fit, Rule},
    nav_map::Blueprint,
};

use crate::budget::{self, Allowance, FrameBudget};
use crate::stages::{Stage, TilePathSystems};

/// The part of [`TilePathSystems::Sync`] that reads the components. The editors write them first.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MapSync;

pub(crate) fn register(app: &mut App) {
    app.register_type::<FrameBudget>()
        .register_type::<CollisionLayer>()
        .register_type::<NavMap>()
        .register_type::<nav_map::Gathered>()
        .register_type::<nav_map::GatheredInto>()
        .register_type::<MapStatus>()
        .register_type::<NavLink>()
        .register_type::<Obstacle>()
        .register_type::<Terrain>()
        .init_resource::<FrameBudget>()
        .init_resource::<Allowance>()
        .init_resource::<NavAtlas>()
        .init_resource::<registry::Registry>()
        .init_resource::<ledger::Ledger>()
        .add_systems(First, budget::start_frame.before(TilePathSystems::Sync))
        .add_systems(
            Stage(TilePathSystems::Sync),
            (
                survey::survey,
                scan::read_changed_tiles,
                load::load_maps.run_if(load::any_map_is_being_read),
                load::apply_edits,
                obstacle_sync::sync_obstacles,
                link::sync_links,
                report::publish_statuses,
            )
                .chain()
                .in_set(MapSync),
        );
    scan::observe(app);
}
