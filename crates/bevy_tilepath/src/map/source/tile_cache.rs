//! The layers in use, as far as they have been read.

use bevy::prelude::*;
use tilepath::engine::{Claims, IndexSet, Layer, Stack, TileRecords};
use tilepath::{Cell, Topology};

use super::heights::Levels;
use super::loads::Loads;
use super::shapes::Source;
use crate::map::ids::cell;
use crate::map::layer::{CollisionLayer, Rule};

/// How a layer is read.
#[derive(Deref)]
pub(in crate::map) struct Tracked {
    #[deref]
    settings: CollisionLayer,
    pub source: Source,
}

impl Tracked {
    fn has_tiles(&self) -> bool {
        self.source == Source::Tiles && !self.rule.is_painted()
    }

    /// Whether a write in place could change one of its tiles.
    fn is_writable(&self) -> bool {
        self.has_tiles() && !self.is_static
    }

    fn has_writable_textures(&self) -> bool {
        self.is_writable() && matches!(self.rule, Rule::ByTexture(..) | Rule::ByBrush(_))
    }

    fn painted(&self) -> Vec<(Cell, tilepath::Terrain, u8)> {
        let painted = self.rule.painted().into_iter();
        let painted = painted.filter(|_| self.source == Source::Tiles);
        Vec::from_iter(painted.map(|(at, terrain, tier)| (cell(at.into()), terrain.into(), tier)))
    }
}

/// The layers in use, and their tiles by entity index. Nothing here walks over all layers.
#[derive(Resource, Default, Deref, DerefMut)]
pub(in crate::map) struct TileCache {
    #[deref]
    records: TileRecords<Entity, Tracked>,
    pub levels: Levels,
    loads: Loads,
    /// The layers whose tiles a load has listed, by entity index.
    listed: IndexSet,
    writable_layers: usize,
    layers_with_writable_textures: usize,
    /// The indexes of entities that must be read again.
    dirty_tiles: Vec<u32>,
    /// The tiles of static layers that the scan still passes over.
    pub(super) tiles_to_hide: IndexSet,
}

/// For those who make maps of layers.
impl TileCache {
    /// Starts reading a layer, unless it is already being read this way. Returns whether it starts.
    pub fn track(
        &mut self,
        layer: Entity,
        settings: &CollisionLayer,
        source: Source,
        size: UVec2,
    ) -> bool {
        if let Some(old) = self.records.layer(layer)
            && old.settings.source == source
            && old.layer.claims.size() == size.to_array()
        {
            if *old.settings == *settings {
                return false;
            }
            // A shape that has moved is an edit, which must not make its map load again.
            if old.settings.is_repainted_as(settings) {
                self.repaint(layer, settings);
                return false;
            }
        }
        self.forget(layer);
        let mut new = Layer {
            claims: Claims::new(size.into()),
            raised: Vec::new(),
            spreads: match &settings.rule {
                Rule::ByBrush(brushes) => brushes.spreads(),
                _ => Vec::new(),
            },
            order: settings.order,
            empty: settings.empty.into(),
            fit: settings.fit.map(|fit| (fit.shift.into(), fit.scale)),
        };
        let settings = settings.clone();
        let tracked = Tracked { settings, source };
        for (cell, terrain, tier) in tracked.painted() {
            new.tier_mut(tier).add(cell, terrain);
        }
        self.writable_layers += usize::from(tracked.is_writable());
        self.layers_with_writable_textures += usize::from(tracked.has_writable_textures());
        self.records.begin(layer, tracked, new);
        self.loads.waiting.insert(layer);
        true
    }

    fn repaint(&mut self, layer: Entity, settings: &CollisionLayer) {
        let Some(tracked) = self.records.settings_mut(layer) else {
            return;
        };
        let before = tracked.painted();
        tracked.settings = settings.clone();
        let after = tracked.painted();
        for claim in before {
            self.records.edit(layer, claim, Claims::remove);
        }
        for claim in after {
            self.records.edit(layer, claim, Claims::add);
        }
    }

    /// Stops reading a layer, if it is tracked, without visiting its tiles. A despawned layer must be
    /// forgotten before the next load, since another may get its index.
    pub fn forget(&mut self, layer: Entity) {
        let Some(tracked) = self.records.forget(layer) else {
            return;
        };
        self.writable_layers -= usize::from(tracked.is_writable());
        self.layers_with_writable_textures -= usize::from(tracked.has_writable_textures());
        self.listed.remove(layer.index_u32());
        self.loads.cancel(layer);
    }

    /// Whether a layer is tracked and has been read in full.
    pub fn is_read(&self, layer: Entity) -> bool {
        self.layer(layer).is_some_and(|layer| layer.is_done)
    }

    pub fn stack(&self, layers: &[Entity], topology: Topology) -> Stack<'_> {
        Stack::new(
            layers.iter().filter_map(|&it| Some(&self.layer(it)?.layer)),
            topology,
        )
    }

    /// The cells of fully read layers that have changed in this run of `Sync`. From `apply_edits`
    /// on, each is there once, and they are sorted by layer and then by row.
    pub fn edits(&self) -> &[(Entity, Cell)] {
        &self.records.edited
    }

    pub fn sort_edits(&mut self) {
        let edited = &mut self.records.edited;
        edited.sort_unstable_by_key(|&(layer, cell)| (layer, cell.y, cell.x));
        edited.dedup();
    }

    pub fn forget_edits(&mut self) {
        self.records.edited = Vec::new();
    }
}

/// For the first reading of layers.
impl TileCache {
    pub fn has_unread_layers(&self) -> bool {
        !self.loads.is_empty()
    }

    pub(super) fn awaits_load(&self, layer: Entity) -> bool {
        self.loads.waiting.contains(&layer)
    }

    /// Begins a load of the newly tracked layers, and returns them. `list` finds the tiles of layers.
    pub fn begin_load(&mut self, list: impl FnOnce(&IndexSet) -> IndexSet) -> Vec<Entity> {
        let layers = Vec::from_iter(self.loads.waiting.iter().copied());
        let mut with_tiles = None::<IndexSet>;
        for &layer in &layers {
            if self.layer(layer).is_some_and(|it| it.settings.has_tiles()) {
                with_tiles.get_or_insert_default().insert(layer.index_u32());
                self.listed.insert(layer.index_u32());
            }
        }
        if !layers.is_empty() {
            (self.loads).begin(with_tiles.as_ref().map(list).unwrap_or_default());
        }
        layers
    }

    /// The next tile of the oldest load. When it has none left, its layers count as read.
    pub fn next_unread_tile(&mut self) -> Option<u32> {
        let tile = self.loads.next_tile();
        if tile.is_none() {
            (self.loads.finish()).for_each(|layer| self.records.finish(layer));
        }
        tile
    }
}

/// For the scan.
impl TileCache {
    pub(super) fn has_writable_tiles(&self) -> bool {
        self.writable_layers > 0
    }

    pub(super) fn has_writable_textures(&self) -> bool {
        self.layers_with_writable_textures > 0
    }

    pub(super) fn mark_dirty(&mut self, index: u32) {
        if self.dirty_tiles.last() != Some(&index) {
            self.dirty_tiles.push(index);
        }
    }

    /// A tile that a load has yet to reach is left to the load, which is on a budget.
    #[inline]
    pub(super) fn note_new_tiles(&mut self, tiles: &[Entity], layer: Entity) {
        if !self.listed.contains(layer.index_u32()) {
            return;
        }
        for tile in tiles.iter().map(|it| it.index_u32()) {
            if !self.loads.take_on(tile, layer) {
                self.mark_dirty(tile);
            }
        }
    }

    /// A write to a static tile never counts, whether or not the tile is hidden yet.
    pub(super) fn note_write(&mut self, tile: Entity, layer: Entity) {
        match self.layer_of(tile.index_u32()) {
            Some(known) if known.settings.is_static => {}
            Some(_) => self.mark_dirty(tile.index_u32()),
            None => self.note_new_tiles(&[tile], layer),
        }
    }

    pub(super) fn take_dirty_tiles(&mut self) -> Vec<u32> {
        let mut tiles = std::mem::take(&mut self.dirty_tiles);
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }
}
