//! One resumable A* loop, with its node pool, successors and heuristic.

mod astar;
mod edge;
mod ends;
mod escape;
mod expand;
mod extent;
mod heuristic;
mod history;
mod jump;
mod link_graph;
mod link_hops;
mod link_moves;
mod link_reach;
mod link_tiles;
mod link_turns;
mod map_state;
mod plan;
#[cfg(feature = "platformer")]
mod platformer;
mod pool;
mod ranking;
mod resume;
mod rim;
mod setup;
mod stops;
mod trace;
mod via;

pub use ranking::{RankedTarget, Ranking};
pub use resume::{Progress, Search};
pub use trace::Node;
pub(crate) use trace::Visit;
