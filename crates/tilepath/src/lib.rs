//! Exact, fast pathfinding on tile grids that change.

mod atlas;
mod cost;
mod index;
mod map;
mod profile;
mod query;
mod route;
mod store;
mod work;

pub use atlas::Atlas;
pub use cost::{Cost, CostError, Weight};
pub use map::{
    Cell, Direction, Fixture, Grid, Key, Link, LinkId, MapError, MapId, Place, Terrain, Topology,
};
pub use profile::{Corners, Profile, View};
pub use query::{FlowField, Watchlist};
pub use route::{Algorithm, Goal, Heuristic, Marks, Path, PathError, Request, Step};
pub use store::{Change, Revision};
pub use work::Work;
