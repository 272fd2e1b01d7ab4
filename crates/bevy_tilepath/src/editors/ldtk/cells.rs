//! Puts each IntGrid value's terrain on its tile, so that the tile entities are the truth from then
//! on. A tile's texture says nothing, and its `IntGridCell` is missing once a game registers a bundle.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::LayerInstance;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::nav::Legend;
use crate::map::Terrain;

/// Tells a [`Terrain`] that came from the legend from one that the game's own bundle gave.
#[derive(Component, Clone)]
pub(super) struct FromLegend;

/// A layer's cells that have a value.
pub(super) fn int_grid(layer: &LayerInstance) -> impl Iterator<Item = (TilePos, i32)> {
    let rows = layer.int_grid_csv.chunks(layer.c_wid.max(1) as usize);
    (0..layer.c_hei as u32)
        .rev()
        .zip(rows)
        .flat_map(|(y, row)| {
            let cells = (0..).zip(row).filter(|(_, value)| **value != 0);
            cells.map(move |(x, &value)| (TilePos::new(x, y), value))
        })
}

#[derive(SystemParam)]
pub(super) struct CellMarker<'w, 's> {
    tiles: Query<
        'w,
        's,
        (
            Option<&'static IntGridCell>,
            Option<&'static Terrain>,
            Has<FromLegend>,
        ),
    >,
}

impl CellMarker<'_, '_> {
    pub(super) fn mark_layer(
        &self,
        layer: &LayerInstance,
        legend: &Legend,
        storage: &TileStorage,
        commands: &mut Commands,
    ) {
        for (position, value) in int_grid(layer) {
            if let Some(tile) = storage.checked_get(&position) {
                self.mark(tile, value, legend, commands);
            }
        }
    }

    fn mark(&self, tile: Entity, value_in_file: i32, legend: &Legend, commands: &mut Commands) {
        let Ok((cell, current, is_ours)) = self.tiles.get(tile) else {
            return;
        };
        let terrain = legend.terrain(cell.map_or(value_in_file, |cell| cell.value));
        if current.copied() == terrain || (current.is_some() && !is_ours) {
            return;
        }
        match terrain {
            Some(terrain) => commands.entity(tile).try_insert((terrain, FromLegend)),
            None => commands.entity(tile).try_remove::<(Terrain, FromLegend)>(),
        };
    }
}

/// Follows a game's writes to `IntGridCell`, and tiles that it spawns with one.
pub(super) fn follow_edits(
    edited: Query<(Entity, &IntGridCell, &TilemapId), Changed<IntGridCell>>,
    legends: Query<&Legend>,
    marker: CellMarker,
    mut commands: Commands,
) {
    if legends.is_empty() {
        return;
    }
    for (tile, cell, tilemap) in &edited {
        if let Ok(legend) = legends.get(tilemap.0) {
            marker.mark(tile, cell.value, legend, &mut commands);
        }
    }
}
