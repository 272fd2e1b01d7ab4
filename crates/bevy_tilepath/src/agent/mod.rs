//! Where a unit is on its way.

mod cursor;
mod grid_position;
mod links;
mod lookahead;

use bevy::prelude::*;

pub use self::cursor::PathCursor;
pub(crate) use self::grid_position::{GridPosition, InCrowd, Segment, TilePoint};
pub(crate) use self::links::{is_jump, is_linked, jump};
pub(crate) use self::lookahead::Lookahead;

pub(crate) fn register(app: &mut App) {
    app.register_type::<GridPosition>()
        .register_type::<PathCursor>()
        .register_type::<InCrowd>();
}
