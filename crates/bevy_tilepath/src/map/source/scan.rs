//! Finds the tiles that have changed: observers see inserts and removals, and a scan of the change
//! ticks sees writes in place.

use std::ops::Range;

use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::tile_cache::TileCache;
use super::tiles::TileReader;
use super::unwatched::Unwatched;
use crate::compat::{OnAdd, OnDiscard, OnInsert, OnRemove};
use crate::map::terrain::Terrain;

/// The rows that are scanned at a time.
const BLOCK: usize = 16_384;

pub(in crate::map) fn observe(app: &mut App) {
    app.add_observer(
        |event: OnDiscard<(TilePos, TilemapId, TileTextureIndex, Terrain)>,
         mut tile_cache: ResMut<TileCache>| {
            tile_cache.levels.note_change(event.entity);
            mark_dirty_if_known(event.entity, tile_cache);
        },
    )
    .add_observer(
        |event: OnAdd<(Terrain, TileTextureIndex, Disabled)>, tile_cache: ResMut<TileCache>| {
            mark_dirty_if_known(event.entity, tile_cache);
        },
    )
    .add_observer(
        |event: OnRemove<Disabled>, mut tile_cache: ResMut<TileCache>| {
            tile_cache.mark_dirty(event.entity.index_u32());
        },
    )
    .add_observer(note_new_tile);
}

fn mark_dirty_if_known(entity: Entity, mut tile_cache: ResMut<TileCache>) {
    if tile_cache.has_record(entity.index_u32()) {
        tile_cache.mark_dirty(entity.index_u32());
    }
}

/// The scan finds new tiles too, but does not run for a static layer's sake.
fn note_new_tile(
    event: OnInsert<(TilePos, TilemapId)>,
    tiles: Query<&TilemapId>,
    mut tile_cache: ResMut<TileCache>,
) {
    if let Ok(layer) = tiles.get(event.entity) {
        tile_cache.note_new_tiles(&[event.entity], layer.0);
    }
}

/// Reads again each tile that may have changed.
pub(in crate::map) fn read_changed_tiles(
    watched: Query<
        (
            Entity,
            Ref<TilemapId>,
            Ref<TilePos>,
            Option<Ref<TileTextureIndex>>,
        ),
        Without<Unwatched>,
    >,
    mut reader: TileReader,
    mut tile_cache: ResMut<TileCache>,
) {
    let cache = &mut *tile_cache;
    let textures_matter = cache.has_writable_textures();
    match watched.contiguous_iter() {
        _ if !cache.has_writable_tiles() => {}
        Ok(tables) => {
            for (entities, layers, positions, textures) in tables {
                for start in (0..entities.len()).step_by(BLOCK) {
                    let rows = start..entities.len().min(start + BLOCK);
                    // A large spawn would be listed once for each component, and all for nothing
                    // if it is left to a load.
                    if are_all_new(&layers, rows.clone()) {
                        let mut tiles = &entities[rows.clone()];
                        for run in layers[rows].chunk_by(|a, b| a.0 == b.0) {
                            let own = tiles.split_off(..run.len()).unwrap_or_default();
                            cache.note_new_tiles(own, run[0].0);
                        }
                        continue;
                    }
                    let textures = textures.iter().filter(|_| textures_matter);
                    let changed = changed_rows(&layers, &rows)
                        .chain(changed_rows(&positions, &rows))
                        .chain(textures.flat_map(|it| changed_rows(it, &rows)));
                    changed.for_each(|row| cache.note_write(entities[row], layers[row].0));
                }
            }
        }
        // A game's own sparse disabling component rules out reading whole tables.
        Err(_) => {
            for (tile, layer, position, texture) in &watched {
                let retextured = texture.is_some_and(|texture| texture.is_changed());
                if layer.is_changed() || position.is_changed() || retextured {
                    cache.note_write(tile, layer.0);
                }
            }
        }
    }
    for index in cache.take_dirty_tiles() {
        reader.read(index, cache);
    }
}

fn are_all_new<T>(column: &ContiguousRef<T>, rows: Range<usize>) -> bool {
    let age = |tick: &Tick| column.this_run_tick().get().wrapping_sub(tick.get());
    let (period, ticks) = (
        age(&column.last_run_tick()),
        &column.added_ticks_slice()[rows],
    );
    // The first settles it in most frames. The rest are tested without a branch.
    ticks.first().is_some_and(|tick| age(tick) < period)
        && ticks.iter().map(age).fold(0, u32::max) < period
}

fn changed_rows<T>(
    column: &ContiguousRef<T>,
    rows: &Range<usize>,
) -> impl Iterator<Item = usize> + use<T> {
    let runs = [column.last_run_tick().get(), column.this_run_tick().get()];
    let (first, ticks) = (rows.start, &column.changed_ticks_slice()[rows.clone()]);
    let changed = tilepath::engine::changed_rows(ticks, |tick| tick.get(), runs);
    changed.into_iter().map(move |row| first + row)
}
