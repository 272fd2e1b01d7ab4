//! Finds the tiles that have changed: observers see inserts and removals, and a scan of the change
//! ticks sees writes in place.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::ticks::{TickColumn, changed_rows};
use super::tile_cache::{Ledger, TileReader, Unwatched};
use crate::compat::{OnAdd, OnDiscard, OnInsert, OnRemove};
use crate::map::layer::Rule;
use crate::map::terrain::Terrain;

pub(in crate::map) fn observe(app: &mut App) {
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
    mut ledger: ResMut<Ledger>,
) {
    let mut suspects = std::mem::take(&mut ledger.suspects);
    let scanned = || ledger.layers().filter(|layer| layer.needs_scan());
    if scanned().next().is_some() {
        let textures_matter =
            scanned().any(|layer| matches!(layer.settings.rule, Rule::ByTexture(..)));
        // A tile that a load has yet to reach is left to the load, which is on a budget.
        let is_known = |entity: Entity, layer: &TilemapId| {
            let index = entity.index_u32();
            ledger.has_record(index)
                || (ledger.layer(layer.0)).is_some_and(|layer| index < layer.read_up_to)
        };
        match watched.contiguous_iter() {
            Ok(tables) => {
                let tables: Vec<_> = tables.collect();
                let mut columns = Vec::new();
                for (table, (_, layers, positions, textures)) in tables.iter().enumerate() {
                    columns.extend([
                        TickColumn::of(table, layers),
                        TickColumn::of(table, positions),
                    ]);
                    let textures = textures.as_ref().filter(|_| textures_matter);
                    columns.extend(textures.map(|textures| TickColumn::of(table, textures)));
                }
                for (table, row) in changed_rows(&columns) {
                    let (entities, layers, ..) = &tables[table];
                    if is_known(entities[row], &layers[row]) {
                        suspects.push(entities[row].index_u32());
                    }
                }
            }
            // A game's own sparse disabling component rules out reading whole tables.
            Err(_) => {
                for (entity, layer, position, texture) in &watched {
                    let retextured = texture.is_some_and(|texture| texture.is_changed());
                    if (layer.is_changed() || position.is_changed() || retextured)
                        && is_known(entity, &layer)
                    {
                        suspects.push(entity.index_u32());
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
