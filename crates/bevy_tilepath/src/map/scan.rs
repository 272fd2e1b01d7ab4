//! Finds the tiles that have changed: observers see inserts and removals, and a scan of the change
//! ticks sees writes in place.

use bevy::ecs::change_detection::{ContiguousRef, Tick};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::layer::Rule;
use super::ledger::{Ledger, TileReader, Unwatched};
use super::terrain::Terrain;
use crate::compat::{OnAdd, OnDiscard, OnInsert, OnRemove};

/// The ticks that are tested together, without a branch, so that the test is vectorised.
const BLOCK: usize = 1024;

pub(super) fn observe(app: &mut App) {
    app.add_observer(
        |event: OnDiscard<(TilePos, TilemapId, TileTextureIndex, Terrain)>,
         ledger: ResMut<Ledger>| suspect_if_known(event.entity, ledger),
    )
    .add_observer(
        |event: OnAdd<(Terrain, TileTextureIndex, Disabled)>, ledger: ResMut<Ledger>| {
            suspect_if_known(event.entity, ledger);
        },
    )
    .add_observer(|event: OnRemove<Disabled>, mut ledger: ResMut<Ledger>| {
        ledger.suspect(event.entity.index_u32());
    })
    .add_observer(suspect_if_static);
}

fn suspect_if_known(entity: Entity, mut ledger: ResMut<Ledger>) {
    if ledger.has_record(entity.index_u32()) {
        ledger.suspect(entity.index_u32());
    }
}

/// The scan would find a static layer's new tiles too, but does not run for such a layer's sake.
fn suspect_if_static(
    event: OnInsert<(TilePos, TilemapId)>,
    tiles: Query<&TilemapId>,
    mut ledger: ResMut<Ledger>,
) {
    let index = event.entity.index_u32();
    if let Ok(tilemap) = tiles.get(event.entity)
        && let Some(layer) = ledger.layer(tilemap.0)
        && layer.settings.is_static
        && index < layer.read_up_to
    {
        ledger.suspect(index);
    }
}

/// Reads again each tile that may have changed.
pub(super) fn read_changed_tiles(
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
    mut ledger: ResMut<Ledger>,
) {
    let mut suspects = std::mem::take(&mut ledger.suspects);
    let scanned = || ledger.layers().filter(|layer| layer.needs_scan());
    if scanned().next().is_some() {
        let textures_matter =
            scanned().any(|layer| matches!(layer.settings.rule, Rule::ByTexture(..)));
        // Changed tiles come in runs of one layer.
        let mut run = (Entity::PLACEHOLDER, 0);
        let mut consider = |entity: Entity, layer: Entity| {
            if run.0 != layer {
                run = (
                    layer,
                    ledger.layer(layer).map_or(0, |layer| layer.read_up_to),
                );
            }
            // A tile that a load has yet to reach is left to the load, which is on a budget.
            let index = entity.index_u32();
            if index < run.1 || ledger.has_record(index) {
                suspects.push(index);
            }
        };
        match watched.contiguous_iter() {
            Ok(tables) => {
                for (entities, layers, positions, textures) in tables {
                    let mut found = |row: usize| consider(entities[row], layers[row].0);
                    changed_rows(&layers, &mut found);
                    changed_rows(&positions, &mut found);
                    if let Some(textures) = textures.filter(|_| textures_matter) {
                        changed_rows(&textures, &mut found);
                    }
                }
            }
            // A game's own sparse disabling component rules out reading whole tables.
            Err(_) => {
                for (entity, layer, position, texture) in &watched {
                    let retextured = texture.is_some_and(|texture| texture.is_changed());
                    if layer.is_changed() || position.is_changed() || retextured {
                        consider(entity, layer.0);
                    }
                }
            }
        }
    }
    // A new tile is found once for each of its components.
    suspects.sort_unstable();
    suspects.dedup();
    for index in suspects {
        reader.read(index, &mut ledger);
    }
}

fn changed_rows<T>(column: &ContiguousRef<T>, found: &mut impl FnMut(usize)) {
    let now = column.this_run_tick().get();
    let period = now.wrapping_sub(column.last_run_tick().get());
    let is_new = |tick: &Tick| now.wrapping_sub(tick.get()) < period;
    for (block, ticks) in column.changed_ticks_slice().chunks(BLOCK).enumerate() {
        if ticks
            .iter()
            .fold(0, |any, tick| any | u32::from(is_new(tick)))
            != 0
        {
            let rows = ticks.iter().enumerate().filter(|(_, tick)| is_new(tick));
            rows.for_each(|(row, _)| found(block * BLOCK + row));
        }
    }
}
