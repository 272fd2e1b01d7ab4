//! Questions that are answered at once.

mod pathfinder;
mod range;
mod space;

pub use self::pathfinder::Pathfinder;
pub use self::range::MoveRange;
pub use self::space::{Footprint, TileSpace};
