//! Pathfinding for `bevy_ecs_tilemap`.

mod budget;
mod compat;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod editors;
mod map;
mod sets;

pub use budget::FrameBudget;
#[cfg(feature = "ldtk")]
pub use editors::LdtkNav;
#[cfg(feature = "tiled")]
pub use editors::TiledNav;
pub use map::{
    CollisionLayer, Direction, Key, MapError, MapGeometry, MapLoading, MapStatus, NavLink, NavMap,
    Obstacle, Terrain,
};
pub use sets::TilePathSystems;
