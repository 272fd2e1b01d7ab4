//! A number that changes when the maps do.

use core::hash::{BuildHasher, Hash, Hasher};
use std::collections::{BTreeMap, BTreeSet};

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use tilepath::{Atlas, Cell, Change, Grid, MapId, Terrain};

/// A counter, or in lockstep a hash of the maps' contents. A loaded game builds its maps anew, and
/// only their contents can tell it whether they changed since the tick on which it was saved.
#[derive(Resource, Default)]
pub(super) struct MapsVersion {
    version: u64,
    hashes: Option<Hashes>,
}

#[derive(Default)]
struct Hashes {
    rows: BTreeMap<MapId, Vec<u64>>,
}

impl MapsVersion {
    pub fn get(&self) -> u64 {
        self.version
    }

    pub fn count_change(&mut self) {
        self.hashes = None;
        self.version = self.version.wrapping_add(1);
    }

    pub fn is_hashed(&self) -> bool {
        self.hashes.is_some()
    }

    /// Hashes what has changed, or everything if the changes are lost.
    pub fn rehash(&mut self, atlas: &Atlas, changes: Option<impl Iterator<Item = Change>>) {
        let (mut hashes, changes) = match (self.hashes.take(), changes) {
            (Some(hashes), Some(changes)) => (hashes, Some(changes)),
            _ => (Hashes::default(), None),
        };
        let mut edited_rows = BTreeSet::new();
        for change in changes.into_iter().flatten() {
            match change {
                Change::Cell(place) => drop(edited_rows.insert((place.map, place.cell.y))),
                Change::Map(map) => drop(hashes.rows.remove(&map)),
                _ => {}
            }
        }
        for (map, y) in edited_rows {
            let row = hashes.rows.get_mut(&map);
            if let (Some(row), Some(grid)) = (
                row.and_then(|rows| rows.get_mut(y as usize)),
                atlas.grid(map),
            ) {
                *row = hash_row(grid, y);
            }
        }
        // Sums, because a load changes the ids that maps and links are listed by.
        let maps = atlas.maps().filter_map(|map| {
            let grid = atlas.grid(map)?;
            let all_rows = || (0..grid.height()).map(|y| hash_row(grid, y)).collect();
            let rows = hashes.rows.entry(map).or_insert_with(all_rows);
            let weights: Vec<_> = (0..=u8::MAX).map(|id| grid.weight(Terrain(id))).collect();
            Some(FixedHasher.hash_one((grid.topology(), &*rows, weights)))
        });
        let links = atlas.links().map(|(_, link)| {
            FixedHasher.hash_one((link.entrance().cell, link.exit().cell, link.is_two_way()))
        });
        self.version = maps.chain(links).fold(0, u64::wrapping_add);
        self.hashes = Some(hashes);
    }
}

fn hash_row(grid: &Grid, y: u32) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    for cell in (0..grid.width()).map(|x| Cell::new(x, y)) {
        grid.terrain(cell).hash(&mut hasher);
        let fixtures = grid.fixtures(cell).iter();
        let sum = fixtures.map(|fixture| FixedHasher.hash_one(fixture));
        sum.fold(0, u64::wrapping_add).hash(&mut hasher);
    }
    hasher.finish()
}
