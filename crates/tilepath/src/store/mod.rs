//! The maps with their compiled views, as a search reads them.

mod compiled;
mod journal;
mod legality;
mod sheets;
mod tracked;
mod version;

pub(crate) use compiled::Compiled;
pub use journal::{Change, Revision};
pub(crate) use sheets::{Sheet, Store};
pub(crate) use tracked::{TrackedLandmarks, Update};
pub use version::Version;
