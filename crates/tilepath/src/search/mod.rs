//! One resumable A* loop, with its node pool, successors and heuristic.

mod astar;
mod ends;
mod escape;
mod expand;
mod heuristic;
mod link_graph;
mod map_state;
mod plan;
mod pool;
mod resume;
mod setup;
mod trace;

pub use resume::{Progress, Search};
pub use trace::Node;
pub(crate) use trace::Visit;
