//! The maps with their compiled views, as a search reads them.

mod compiled;
mod journal;
mod legality;
mod sheets;

pub(crate) use compiled::{Compiled, Ledger};
pub use journal::{Change, Revision};
pub(crate) use sheets::{Sheet, Store};
