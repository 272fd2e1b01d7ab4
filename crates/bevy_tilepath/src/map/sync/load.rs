//! Fills grids: a whole map in slices that fit the budget, and edits in full.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use tilepath::{Cell, Grid, Place};

use crate::budget::Allowance;
use crate::map::ids::map_id;
use crate::map::registry::{MapEntry, NavAtlas, Registry};
use crate::map::source::grids::GridReader;
use crate::map::source::tile_cache::TileCache;
use crate::map::source::tiles::TileReader;
use crate::map::status::{MapLoading, MapStatus};
use crate::map::world::ChunkWorld;

/// The tiles read or cells composed between two looks at the clock.
const SLICE: u32 = 4096;

/// Listing so many tiles takes as long as reading one.
const LISTED_A_WORK: u32 = 32;

/// The work that a microsecond of budget buys even if the clock disagrees, so that a small map is
/// ready on its first frame in an unoptimised build too. An optimised one does more than this.
const LEAST_WORK_PER_MICRO: u128 = 12;

fn is_being_read(entry: &MapEntry) -> bool {
    entry.status == MapStatus::Loading(MapLoading::ReadingTiles)
}

pub(in crate::map) fn is_anything_loading(
    registry: Res<Registry>,
    tile_cache: Res<TileCache>,
) -> bool {
    tile_cache.has_unread_layers()
        || registry.maps.values().any(is_being_read)
        || registry.worlds.values().any(ChunkWorld::is_busy)
}

#[derive(SystemParam)]
pub(in crate::map) struct Loader<'w, 's> {
    tiles: TileReader<'w, 's>,
    grids: GridReader<'w, 's>,
    tile_cache: ResMut<'w, TileCache>,
    registry: ResMut<'w, Registry>,
    atlas: ResMut<'w, NavAtlas>,
}

pub(in crate::map) fn load_maps(mut loader: Loader, allowance: Res<Allowance>) {
    let _span = info_span!("load_maps").entered();
    let start = Instant::now();
    // A lockstep game loaded from a save must be ready on the tick at which it was saved.
    let at_once = allowance.is_lockstep();
    let mut maps = loader.registry.maps.values();
    let shared_with_searches = maps.any(|entry| entry.status == MapStatus::Ready);
    let time = if shared_with_searches {
        allowance.time_available()
    } else {
        allowance.time_left()
    };
    let least_work =
        (allowance.time_granted().as_micros() * LEAST_WORK_PER_MICRO).max(SLICE.into());

    let (mut work_done, mut taken) = (0, Duration::ZERO);
    while let Some(work) = loader.next_slice() {
        work_done += u128::from(work);
        let before = std::mem::replace(&mut taken, start.elapsed());
        let has_time_for_another = taken + (taken - before) < time;
        if !at_once && work_done >= least_work && !has_time_for_another {
            break;
        }
    }
    loader.open_worlds();
}

impl Loader<'_, '_> {
    fn next_slice(&mut self) -> Option<u32> {
        self.compose_slice().or_else(|| {
            self.publish_drafts();
            self.rewrite_block().or_else(|| self.read_slice())
        })
    }

    fn rewrite_block(&mut self) -> Option<u32> {
        let mut worlds = self.registry.worlds.values_mut();
        worlds.find_map(|world| world.rewrite_next(&self.tile_cache, &mut self.atlas))
    }

    /// Makes ready the worlds whose first chunks are all in the atlas.
    fn open_worlds(&mut self) {
        let Registry {
            maps,
            worlds,
            generation,
            ..
        } = &mut *self.registry;
        for (map, world) in worlds {
            if let Some(entry) = maps.get_mut(map).filter(|entry| is_being_read(entry)) {
                entry.status = world.status();
                *generation += u64::from(entry.status == MapStatus::Ready);
            }
        }
        self.registry.report_levels();
    }

    /// Reads on for the layers that began first, so that new ones never hold them up.
    fn read_slice(&mut self) -> Option<u32> {
        let cache = &mut *self.tile_cache;
        let mut work = 0;
        let list = |layers: &_| {
            let tiles = self.tiles.list(layers);
            work += tiles.count() / LISTED_A_WORK;
            tiles
        };
        for layer in cache.begin_load(list) {
            self.grids.read(layer, cache);
        }
        if !cache.has_unread_layers() {
            return None;
        }
        while work < SLICE
            && let Some(tile) = cache.next_unread_tile()
        {
            self.tiles.read(tile, cache);
            work += 1;
        }
        Some(work)
    }

    /// Fills in some rows of a map whose layers are all read.
    fn compose_slice(&mut self) -> Option<u32> {
        let is_read = |&layer: &Entity| self.tile_cache.is_read(layer);
        let Registry { maps, names, .. } = &mut *self.registry;
        let own_maps = maps.iter_mut().filter(|it| names.level(*it.0).is_none());
        let (geometry, entry) = own_maps.map(|it| it.1).find_map(|entry| {
            let geometry = entry
                .geometry
                .filter(|it| is_being_read(entry) && !it.is_world())?;
            let rows_done = entry.draft.as_ref().map_or(0, |draft| draft.1);
            (rows_done < geometry.size().y && entry.layers.iter().all(is_read))
                .then_some((geometry, entry))
        })?;
        let stack = self.tile_cache.stack(&entry.layers, geometry.topology());
        let level = self
            .tile_cache
            .levels_of(&entry.layers, geometry.topology());
        let size = geometry.size();
        let (mut grid, first_row) = match entry.draft.take() {
            Some(draft) => draft,
            None => {
                let grid = Grid::new(size.x, size.y, geometry.topology()).ok()?;
                (grid.wrapping(geometry.surface.wrap()).ok()?, 0)
            }
        };
        let end_row = size.y.min(first_row + SLICE.div_ceil(size.x));
        for y in first_row..end_row {
            for cell in (0..size.x).map(|x| Cell::new(x, y)) {
                // The cell is on the grid.
                let _ = grid.set_terrain(cell, stack.terrain(cell));
                let _ = level(cell).map(|level| grid.set_elevation(cell, level));
            }
        }
        entry.draft = Some((grid, end_row));
        Some((end_row - first_row) * size.x)
    }

    /// Maps that were spawned together become ready together, or a way through one of them would
    /// be missed by a request between two others.
    fn publish_drafts(&mut self) {
        let Registry {
            maps, generation, ..
        } = &mut *self.registry;
        for (&map, entry) in maps {
            let Some((mut grid, _)) = entry.draft.take() else {
                continue;
            };
            for &(terrain, weight) in &entry.weights {
                grid.set_weight(terrain.into(), weight);
            }
            self.atlas.insert_map(map_id(map), grid);
            *generation += 1;
            (entry.status, entry.grid_serial) = (MapStatus::Ready, Some(*generation));
        }
    }
}

/// Carries the layers' edited cells into the maps.
pub(in crate::map) fn apply_edits(
    mut tile_cache: ResMut<TileCache>,
    mut registry: ResMut<Registry>,
    mut atlas: ResMut<NavAtlas>,
) {
    tile_cache.sort_edits();
    for edits in tile_cache.edits().chunk_by(|a, b| a.0 == b.0) {
        let layer = edits[0].0;
        if let Some(&map) = registry.names.owners.get(&layer)
            && let Some(entry) = registry.maps.get_mut(&map)
            && let Some(topology) = entry.geometry.map(|geometry| geometry.topology())
            && let Some(reading) = tile_cache.layer(layer)
        {
            let stack = tile_cache.stack(&entry.layers, topology);
            let cells = edits.iter().map(|edit| edit.1);
            let level = tile_cache.levels_of(&entry.layers, topology);
            for cell in cells.flat_map(|cell| reading.layer.map_cells(topology, cell)) {
                let (terrain, level) = (stack.terrain(cell), level(cell).unwrap_or(0));
                // The only error is a tile off the map, which blocks nothing.
                let _ = match (&mut entry.draft, &entry.status) {
                    (Some((draft, _)), _) => draft
                        .set_terrain(cell, terrain)
                        .and(draft.set_elevation(cell, level)),
                    (None, MapStatus::Ready) => {
                        let place = Place::new(map_id(map), cell);
                        atlas
                            .set_terrain(place, terrain)
                            .and(atlas.set_elevation(place, level))
                    }
                    (None, _) => break,
                };
            }
        }
    }
}

pub(in crate::map) fn forget_edits(mut tile_cache: ResMut<TileCache>) {
    tile_cache.forget_edits();
}
