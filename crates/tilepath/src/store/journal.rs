//! The recent edits, for whatever is derived from the maps.

use crate::map::{Bounds, Link, LinkId, MapId, Place};
use crate::shared::Log;

/// How many changes are remembered.
const CAPACITY: usize = 65_536;

/// A change of many cells counts as so many, or a world that streams would keep megabytes of them.
const WEIGHT_OF_CELLS: usize = 64;

/// A moment in the history of an [`Atlas`](crate::Atlas). Each change makes a later one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(u64);

/// One edit of an [`Atlas`](crate::Atlas).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A cell's terrain or fixtures changed.
    Cell(Place),
    /// A link was added or removed.
    Link(LinkId, Link),
    /// A map was added, replaced or removed, or one of its terrains got another cost.
    Map(MapId),
    /// Any of these cells may have changed, or been loaded or unloaded.
    Cells(MapId, Bounds),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    recent: Log<Change>,
    /// How many of the last of them are remembered, and what they count as.
    remembered: usize,
    weight: usize,
    now: Revision,
}

impl Change {
    fn weight(self) -> usize {
        match self {
            Self::Cells(..) => WEIGHT_OF_CELLS,
            _ => 1,
        }
    }
}

impl Journal {
    pub fn now(&self) -> Revision {
        self.now
    }

    pub fn record(&mut self, change: Change) -> Revision {
        self.recent.push(change);
        (self.remembered, self.weight) = (self.remembered + 1, self.weight + change.weight());
        while self.weight > CAPACITY {
            self.weight -= self.recent[self.recent.len() - self.remembered].weight();
            self.remembered -= 1;
        }
        self.recent.keep_last(self.remembered);
        self.now.0 += 1;
        self.now
    }

    pub fn since(&self, then: Revision) -> Option<impl Iterator<Item = Change>> {
        let count = usize::try_from(self.now.0.checked_sub(then.0)?).ok()?;
        (count <= self.remembered)
            .then(|| self.recent.iter_from(self.recent.len() - count).copied())
    }
}
