//! What the tiles of one layer say about each of its cells.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::map::terrain::Terrain;

/// A multiset of terrains for each cell, since nothing stops two tiles from sharing one.
pub(in crate::map) struct Claims {
    size: UVec2,
    /// The highest terrain plus one, or zero. Zeroed memory costs nothing until it is touched.
    top: Vec<u16>,
    /// The other terrains of the few cells that have several.
    covered: HashMap<usize, Vec<Terrain>>,
}

impl Claims {
    pub(in crate::map) fn new(size: UVec2) -> Self {
        Self {
            size,
            top: vec![0; size.x as usize * size.y as usize],
            covered: HashMap::new(),
        }
    }

    pub(in crate::map) fn size(&self) -> UVec2 {
        self.size
    }

    #[inline]
    pub(in crate::map) fn get(&self, cell: UVec2) -> Option<Terrain> {
        self.top_at(self.index(cell)?)
    }

    pub(in crate::map) fn add(&mut self, cell: UVec2, terrain: Terrain) {
        let Some(index) = self.index(cell) else {
            return;
        };
        let top = self.top_at(index);
        if let Some(top) = top {
            self.covered
                .entry(index)
                .or_default()
                .push(top.min(terrain));
        }
        self.set_top(index, top.max(Some(terrain)));
    }

    pub(in crate::map) fn remove(&mut self, cell: UVec2, terrain: Terrain) {
        let Some(index) = self.index(cell) else {
            return;
        };
        let mut rest = self.covered.remove(&index).unwrap_or_default();
        if let Some(found) = rest.iter().position(|&other| other == terrain) {
            rest.swap_remove(found);
        } else {
            rest.sort_unstable();
            self.set_top(index, rest.pop());
        }
        if !rest.is_empty() {
            self.covered.insert(index, rest);
        }
    }

    #[inline]
    fn index(&self, cell: UVec2) -> Option<usize> {
        (cell.x < self.size.x && cell.y < self.size.y)
            .then(|| cell.y as usize * self.size.x as usize + cell.x as usize)
    }

    #[inline]
    fn top_at(&self, index: usize) -> Option<Terrain> {
        self.top[index].checked_sub(1).map(|id| Terrain(id as u8))
    }

    fn set_top(&mut self, index: usize, terrain: Option<Terrain>) {
        self.top[index] = terrain.map_or(0, |terrain| u16::from(terrain.0) + 1);
    }
}
