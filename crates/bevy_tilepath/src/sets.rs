//! The plugin's system sets.

use bevy::prelude::*;

/// The plugin's stages, which run in this order.
///
/// Edit tiles and give orders before [`Sync`](Self::Sync) to have them count in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TilePathSystems {
    /// Brings tiles, obstacles and links into the maps.
    Sync,
    /// Finds the paths that those changes have spoiled.
    Invalidate,
    /// Answers requests.
    Search,
    /// Moves units.
    Follow,
}
