//! Pathfinding for `bevy_ecs_tilemap`.

mod budget;
mod compat;
mod map;
mod sets;

pub use budget::FrameBudget;
pub use map::{
    CollisionLayer, Direction, Key, MapError, MapGeometry, MapLoading, MapStatus, NavLink, NavMap,
    Obstacle, Terrain,
};
pub use sets::TilePathSystems;
