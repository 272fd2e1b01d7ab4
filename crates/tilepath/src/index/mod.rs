//! Derived data that makes search faster, and never changes what an answer costs.

mod chunk;
mod draft;
mod frontier;
mod landmarks;
mod lanes;
mod local_connectivity;
mod regions;

pub(crate) use landmarks::{Landmarks, edits_that_wear};
pub(crate) use lanes::{Span, Table};
pub(crate) use regions::Regions;
