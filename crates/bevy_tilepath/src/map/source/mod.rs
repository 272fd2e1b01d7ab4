//! What the tiles say about each cell.

pub(super) mod claims;
pub(super) mod compose;
pub(super) mod scan;
pub(super) mod ticks;
pub(super) mod tile_cache;
