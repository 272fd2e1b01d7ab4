//! Derived data that makes search faster, and never changes what an answer costs.

mod chunk;
mod draft;
mod frontier;
mod harmless;
mod landmarks;
mod lanes;
mod regions;

pub(crate) use landmarks::Landmarks;
pub(crate) use lanes::{Bearings, Span};
pub(crate) use regions::Regions;
