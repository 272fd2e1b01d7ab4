//! What a game asks for, and what it is answered.

mod error;
mod events;
mod goal;
mod location;
mod request;
mod resolved;
mod result;
mod spec;
mod state;
mod tile_path;

use bevy::prelude::*;

pub use self::error::PathError;
pub(crate) use self::events::Observed;
pub use self::events::{Arrived, LinkReached, PathFailed, PathFound, PathInvalidated, TileEntered};
pub use self::goal::Goal;
pub use self::location::{Location, MapTile};
pub use self::request::PathRequest;
pub(crate) use self::resolved::{ResolvedRequest, Targets};
pub use self::result::PathResult;
pub(crate) use self::spec::{MarkKind, RequestSpec, map_shared};
pub(crate) use self::state::queue_in_serial_order;
pub use self::state::{RequestState, Waiting};
pub use self::tile_path::{PathStep, TilePath};

pub(crate) fn register(app: &mut App) {
    app.init_resource::<Observed>()
        .register_type::<PathRequest>()
        .register_type::<PathResult>()
        .register_type::<RequestState>();
}
