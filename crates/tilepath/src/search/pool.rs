//! The nodes of one search.

use std::ops::{Index, IndexMut};

use crate::cost::Cost;
use crate::map::{Direction, Point};

pub(super) type NodeId = u32;

/// How a node was reached from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Via {
    Start,
    Link,
    /// One step out of a wall.
    Escape(Direction),
    /// Steps towards `first`, then `last_steps` towards `last`.
    Walk {
        first: Direction,
        last: Direction,
        last_steps: u16,
    },
}

impl Via {
    #[inline]
    pub fn straight(way: Direction, steps: u32) -> Self {
        Self::Walk {
            first: way,
            last: way,
            last_steps: steps as u16,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub g: Cost,
    pub h: Cost,
    pub point: Point,
    pub stage: u32,
    /// Itself, for the start.
    pub parent: NodeId,
    pub via: Via,
    pub is_closed: bool,
}

/// A sparse set: a slot counts only if the node that it names points back, so a reset is free.
#[derive(Debug, Default)]
pub(super) struct Pool {
    slots: Vec<NodeId>,
    entries: Vec<Entry>,
}

impl Pool {
    pub fn reset(&mut self, slots: usize) {
        self.entries.clear();
        if self.slots.len() < slots {
            self.slots = vec![0; slots];
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    #[inline]
    pub fn find(&self, slot: usize, stage: u32, point: Point) -> Option<NodeId> {
        let id = self.slots[slot];
        let entry = self.entries.get(id as usize)?;
        (entry.point == point && entry.stage == stage).then_some(id)
    }

    #[inline]
    pub fn insert(&mut self, slot: usize, entry: Entry) -> NodeId {
        let id = self.entries.len() as NodeId;
        self.slots[slot] = id;
        self.entries.push(entry);
        id
    }
}

impl Index<NodeId> for Pool {
    type Output = Entry;

    #[inline]
    fn index(&self, id: NodeId) -> &Entry {
        &self.entries[id as usize]
    }
}

impl IndexMut<NodeId> for Pool {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Entry {
        &mut self.entries[id as usize]
    }
}
