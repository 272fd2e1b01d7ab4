//! One resumable A* loop, with its node pool, successors and heuristic.

mod astar;
mod beacon;
mod ends;
mod escape;
mod expand;
mod hops;
mod plan;
mod pool;
mod resume;
mod setup;
mod stage;
mod trace;

pub use resume::{Progress, Search};
pub use trace::Node;
pub(crate) use trace::Visit;
