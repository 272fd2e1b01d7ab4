//! The one object that a game keeps: its maps, and all that is derived from them.

mod answer;
mod edit;
mod maps;
mod steps;
mod upkeep;

pub use maps::Atlas;
