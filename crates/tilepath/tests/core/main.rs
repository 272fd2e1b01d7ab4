//! The core's tests, in one binary. The seeded ones name the seed when they fail;
//! `TILEPATH_SEEDS=100` runs a hundred times as many.

mod cases;
mod colony;
mod crowds;
mod desire;
mod effort;
mod flow;
mod goals;
mod groups;
mod indexer;
mod jumps;
mod knowledge;
mod landmarks;
mod layers;
mod levels;
mod limits;
mod links;
mod memory;
mod model;
mod paths;
mod ranges;
mod regions;
mod rejoining;
mod rims;
mod rules;
#[cfg(feature = "serde")]
mod saving;
mod sight;
mod slices;
mod smoothing;
mod text;
mod turns;
mod versions;
mod watch;
mod worlds;
mod wrapping;
