//! What each tile entity last contributed, so that a change can be undone and redone in its layer.

use std::num::NonZeroU32;

use bevy::ecs::entity::{Entities, EntityHashMap, EntityIndex};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::claims::Claims;
use crate::map::layer::CollisionLayer;
use crate::map::terrain::Terrain;

/// Moves the tiles of static layers into tables that the change scan skips.
#[derive(Component)]
pub(in crate::map) struct Unwatched;

/// A layer as it has been read so far.
pub(in crate::map) struct LayerCells {
    pub(in crate::map) settings: CollisionLayer,
    pub(in crate::map) claims: Claims,
    /// Entities below this index have been read. Indexes, unlike table rows, stay put between
    /// frames, so a load in slices misses nothing.
    pub(in crate::map) read_up_to: u32,
    serial: NonZeroU32,
}

impl LayerCells {
    pub(in crate::map) const ALL_READ: u32 = u32::MAX;

    pub(in crate::map) fn is_read(&self) -> bool {
        self.read_up_to == Self::ALL_READ
    }

    /// Whether a write in place could change a tile that has been read.
    pub(in crate::map) fn needs_scan(&self) -> bool {
        self.is_writable() && self.read_up_to > 0
    }

    fn is_writable(&self) -> bool {
        !self.settings.is_static && self.settings.rule.painted().is_none()
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Record {
    /// Which reading of which layer. Records of an earlier reading lapse without being visited.
    serial: NonZeroU32,
    cell: [u16; 2],
    terrain: Option<Terrain>,
}

impl Record {
    fn cell(self) -> UVec2 {
        self.cell.map(u32::from).into()
    }
}

/// The layers in use and their tiles.
#[derive(Resource, Default)]
pub(in crate::map) struct TileCache {
    layers: EntityHashMap<LayerCells>,
    by_serial: HashMap<NonZeroU32, Entity>,
    serials_issued: u32,
    /// Until there is such a layer, there is no scan to hide static tiles from. Its load visits them all.
    has_writable_layer: bool,
    /// By entity index.
    records: Vec<Option<Record>>,
    /// The indexes of entities that must be read again.
    pub(in crate::map) dirty_tiles: Vec<u32>,
    /// Cells of fully read layers that the maps have yet to hear of.
    pub(in crate::map) edited: Vec<(Entity, UVec2)>,
}

/// Reads tile entities into the [`TileCache`].
#[derive(SystemParam)]
pub(in crate::map) struct TileReader<'w, 's> {
    pub(in crate::map) entities: &'w Entities,
    tiles: Query<
        'w,
        's,
        (
            &'static TilemapId,
            &'static TilePos,
            Option<&'static TileTextureIndex>,
            Option<&'static Terrain>,
            Has<Unwatched>,
        ),
    >,
    commands: Commands<'w, 's>,
}

impl TileReader<'_, '_> {
    /// Brings the cache up to date with whatever entity now has this index.
    /// Returns whether that moves the entity to another table, which is slow.
    pub(in crate::map) fn read(&mut self, index: u32, tile_cache: &mut TileCache) -> bool {
        let tile = EntityIndex::from_raw_u32(index)
            .map(|index| self.entities.resolve_from_index(index))
            .and_then(|entity| Some((entity, self.tiles.get(entity).ok()?)));
        let Some((entity, (tilemap, position, texture, terrain, unwatched))) = tile else {
            tile_cache.record(index, None);
            return false;
        };
        let layer = tile_cache.layers.get(&tilemap.0);
        let is_static = layer.is_some_and(|layer| layer.settings.is_static);
        let record = layer.map(|layer| Record {
            serial: layer.serial,
            // What does not fit is off every map either way.
            cell: [position.x, position.y].map(|n| u16::try_from(n).unwrap_or(u16::MAX)),
            terrain: terrain
                .copied()
                .or_else(|| layer.settings.rule.terrain_of(texture.map(|index| index.0))),
        });
        tile_cache.record(index, record);
        match (is_static, unwatched) {
            (true, false) if tile_cache.has_writable_layer => {
                self.commands.entity(entity).try_insert(Unwatched)
            }
            (false, true) => self.commands.entity(entity).try_remove::<Unwatched>(),
            _ => return false,
        };
        true
    }
}

impl TileCache {
    pub(in crate::map) fn layer(&self, layer: Entity) -> Option<&LayerCells> {
        self.layers.get(&layer)
    }

    pub(in crate::map) fn layers(&self) -> impl Iterator<Item = &LayerCells> {
        self.layers.values()
    }

    pub(in crate::map) fn layers_mut(&mut self) -> impl Iterator<Item = &mut LayerCells> {
        self.layers.values_mut()
    }

    pub(in crate::map) fn has_record(&self, index: u32) -> bool {
        matches!(self.records.get(index as usize), Some(Some(_)))
    }

    pub(in crate::map) fn mark_dirty(&mut self, index: u32) {
        if self.dirty_tiles.last() != Some(&index) {
            self.dirty_tiles.push(index);
        }
    }

    /// Starts reading a layer, unless it is already being read this way. Returns whether it starts.
    pub(in crate::map) fn track(
        &mut self,
        layer: Entity,
        settings: &CollisionLayer,
        size: UVec2,
    ) -> bool {
        if let Some(old) = self.layers.get_mut(&layer) {
            if old.settings == *settings && old.claims.size() == size {
                return false;
            }
            // A shape that has moved is an edit, which must not make its map load again.
            if let Some((before, after)) = old.settings.repainting(settings) {
                for &(cell, terrain) in before {
                    old.claims.remove(cell, terrain);
                }
                for &(cell, terrain) in after {
                    old.claims.add(cell, terrain);
                }
                let cells = before.iter().chain(after);
                self.edited.extend(cells.map(|&(cell, _)| (layer, cell)));
                old.settings = settings.clone();
                return false;
            }
            self.by_serial.remove(&old.serial);
        }
        self.serials_issued = self.serials_issued.wrapping_add(1);
        let mut cells = LayerCells {
            settings: settings.clone(),
            claims: Claims::new(size),
            read_up_to: 0,
            serial: NonZeroU32::new(self.serials_issued).unwrap_or(NonZeroU32::MAX),
        };
        if let Some(painted) = settings.rule.painted() {
            for &(cell, terrain) in painted {
                cells.claims.add(cell, terrain);
            }
            cells.read_up_to = LayerCells::ALL_READ;
        }
        self.by_serial.insert(cells.serial, layer);
        self.layers.insert(layer, cells);
        true
    }

    pub(in crate::map) fn retain_layers(&mut self, keep: impl Fn(Entity) -> bool) {
        self.layers.retain(|&layer, _| keep(layer));
        self.by_serial.retain(|_, &mut layer| keep(layer));
        self.has_writable_layer = self.layers.values().any(LayerCells::is_writable);
        if self.layers.is_empty() {
            *self = Self::default();
        }
    }

    fn record(&mut self, index: u32, new: Option<Record>) {
        let index = index as usize;
        let old = self.records.get(index).copied().flatten();
        if old == new {
            return;
        }
        if index >= self.records.len() {
            self.records.resize(index + 1, None);
        }
        self.records[index] = new;
        self.post(old, Claims::remove);
        self.post(new, Claims::add);
    }

    fn post(&mut self, record: Option<Record>, change: fn(&mut Claims, UVec2, Terrain)) {
        if let Some(record) = record
            && let Some(terrain) = record.terrain
            && let Some(&layer) = self.by_serial.get(&record.serial)
            && let Some(cells) = self.layers.get_mut(&layer)
        {
            change(&mut cells.claims, record.cell(), terrain);
            if cells.is_read() {
                self.edited.push((layer, record.cell()));
            }
        }
    }
}
