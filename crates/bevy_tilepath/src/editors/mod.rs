//! Adapters for the Tiled and LDtk loaders. They parse nothing: each gives its map a shape and
//! marks the loader's tilemaps as collision layers, and `map` does the rest.

mod adoption;
#[cfg(feature = "ldtk")]
mod ldtk;
mod names;
#[cfg(feature = "tiled")]
mod tiled;

use bevy::prelude::*;

#[cfg(feature = "ldtk")]
pub use ldtk::LdtkNav;
#[cfg(feature = "tiled")]
pub use tiled::TiledNav;

use crate::budget::{Stage, TilePathSystems};
use crate::map::MapSync;

pub(crate) fn register(app: &mut App) {
    let adapters = (
        #[cfg(feature = "tiled")]
        tiled::register(app),
        #[cfg(feature = "ldtk")]
        ldtk::register(app),
    );
    app.add_systems(
        Stage(TilePathSystems::Sync),
        adapters.chain().before(MapSync),
    );
}
