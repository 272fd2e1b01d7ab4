//! Tiled and LDtk maps, through their real loaders.

mod harness;
mod ldtk;
mod ldtk_corpus;
#[path = "../plugin/maps/probe.rs"]
mod probe;
mod tiled;
mod tiled_corpus;
