//! The nodes of one search.

use std::ops::{Index, IndexMut};

use crate::cost::Cost;
use crate::map::{BLOCK, Direction, Point};

pub(super) type NodeId = u32;

/// A search that outgrows the first count gets room for the second at once. Untouched room costs
/// nothing, while copying a large pool to double it would stall a frame. Wasm does without, since
/// its memory never shrinks.
const LEAP: (usize, usize) = (1 << 13, 1 << 20);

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
    pub map: u32,
    /// Itself, for the start.
    pub parent: NodeId,
    pub via: Via,
    pub is_closed: bool,
}

/// The nodes in one block of slots.
#[derive(Clone, Copy, Debug)]
struct Page {
    block: u32,
    /// One bit for each slot that has a node.
    filled: u64,
}

/// Nodes by slot. Only the blocks that a search enters get a page, so it stays in the cache.
#[derive(Debug, Default)]
pub(super) struct Pool {
    /// Each block's page. It counts only if that page points back, so a reset is free.
    directory: Vec<u32>,
    pages: Vec<Page>,
    /// By page; kept from one search to the next.
    ids: Vec<[NodeId; BLOCK]>,
    entries: Vec<Entry>,
}

impl Pool {
    pub fn reset(&mut self, slots: usize) {
        self.entries.clear();
        self.pages.clear();
        if self.directory.len() < slots / BLOCK {
            self.directory = vec![0; slots / BLOCK];
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    #[inline]
    pub fn find(&self, slot: usize) -> Option<NodeId> {
        let page = self.page(slot / BLOCK)?;
        (self.pages[page].filled >> (slot % BLOCK) & 1 == 1).then(|| self.ids[page][slot % BLOCK])
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize, entry: Entry) -> NodeId {
        let (id, block) = (self.entries.len() as NodeId, slot / BLOCK);
        let page = self.page(block).unwrap_or_else(|| self.add_page(block));
        self.pages[page].filled |= 1 << (slot % BLOCK);
        self.ids[page][slot % BLOCK] = id;
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        self.entries.push(entry);
        id
    }

    #[cold]
    fn make_room(&mut self) {
        let (count, room) = (self.entries.len(), LEAP.1.min(self.directory.len() * BLOCK));
        if count >= LEAP.0 && cfg!(not(target_family = "wasm")) {
            self.entries.reserve(room.saturating_sub(count));
            self.ids
                .reserve((room / BLOCK).saturating_sub(self.ids.len()));
        }
    }

    #[inline]
    fn page(&self, block: usize) -> Option<usize> {
        let page = self.directory[block] as usize;
        (self.pages.get(page)?.block == block as u32).then_some(page)
    }

    #[inline]
    fn add_page(&mut self, block: usize) -> usize {
        let page = self.pages.len();
        self.directory[block] = page as u32;
        self.pages.push(Page {
            block: block as u32,
            filled: 0,
        });
        if self.ids.len() == page {
            self.ids.push([0; BLOCK]);
        }
        page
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
