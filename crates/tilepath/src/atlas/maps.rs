//! Reading an atlas.

use std::collections::BTreeSet;

use crate::map::{Cell, Grid, Link, LinkId, MapId, Place};
use crate::profile::{Profile, View};
use crate::search::Search;
use crate::store::{Change, Compiled, Revision, Store, Version};

/// Enough for the landmarks of sixteen 512×512 views, or of eight on ground of many weights.
const DEFAULT_INDEX_MEMORY: usize = 272 << 20;

/// Maps, the links between them, and a compiled [`View`] with its indexes for each profile in use.
///
/// An edit applies at once, and every later answer is exact. There is nothing to rebuild.
#[derive(Debug)]
pub struct Atlas {
    pub(crate) store: Store,
    pub(crate) scratch: Search,
    pub(super) index_memory: usize,
    pub(super) closed_doors: BTreeSet<Place>,
}

impl Default for Atlas {
    fn default() -> Self {
        Self {
            store: Store::default(),
            scratch: Search::default(),
            index_memory: DEFAULT_INDEX_MEMORY,
            closed_doors: BTreeSet::new(),
        }
    }
}

impl Atlas {
    /// The atlas as it is now, for work on another thread or in later frames.
    ///
    /// It copies no cells: the two share each page of memory until one of them edits it. Its doors are open.
    #[must_use]
    pub fn snapshot(&self) -> Self {
        Self {
            store: self.store.snapshot(),
            scratch: Search::default(),
            index_memory: self.index_memory,
            closed_doors: BTreeSet::new(),
        }
    }

    /// Becomes a snapshot of `other`, and keeps its own memory for searches.
    #[doc(hidden)]
    pub fn copy_maps_of(&mut self, other: &Self) {
        self.store = other.store.snapshot();
    }

    /// What the maps and links hold. Unlike a [`Revision`], it compares across a save.
    #[doc(hidden)]
    pub fn version(&self) -> Version {
        Version::of(&self.store)
    }

    /// The grid of `map`. For a world, use [`grid_at`](Self::grid_at).
    pub fn grid(&self, map: MapId) -> Option<&Grid> {
        self.grid_at(Place::new(map, Cell::default()))
    }

    /// The grid in which to look for `place`. A world has one for each area: the chunks that lie together.
    #[inline]
    pub fn grid_at(&self, place: Place) -> Option<&Grid> {
        Some(&self.store.area(place).ok()?.grid)
    }

    /// The grids of `map`: one, or one for each area of a world.
    #[doc(hidden)]
    pub fn grids(&self, map: MapId) -> impl Iterator<Item = &Grid> {
        let areas = self
            .store
            .maps
            .get(&map)
            .into_iter()
            .flat_map(|it| &it.areas);
        areas.map(|area| &*area.grid)
    }

    /// The names of all maps, in order.
    pub fn maps(&self) -> impl Iterator<Item = MapId> {
        self.store.maps.keys().copied()
    }

    /// The link of this name.
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        self.store.links.get(id)
    }

    /// All links, in the order of their names.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.store.links.iter()
    }

    /// `map` as `profile` sees it, once [prepared](Self::prepare).
    #[inline]
    pub fn view(&self, map: MapId, profile: &Profile) -> Option<&View> {
        self.view_at(Place::new(map, Cell::default()), profile)
    }

    /// The same for the [grid](Self::grid_at) in which to look for `place`.
    #[inline]
    pub fn view_at(&self, place: Place, profile: &Profile) -> Option<&View> {
        self.store.view(place, profile)
    }

    /// A number shared by the cells of one map between which `profile` can walk both ways.
    ///
    /// `None` on a blocked cell, and until the [regions are refreshed](Self::refresh_regions).
    pub fn region(&self, place: impl Into<Place>, profile: &Profile) -> Option<u32> {
        let place = place.into();
        let compiled = self.store.compiled(place, profile).ok()?;
        compiled.view.open_index(place.cell)?;
        let slot = compiled
            .view
            .layout
            .slot(compiled.view.topology().point(place.cell));
        let (stored, region) = (
            self.store.maps.get(&place.map)?,
            compiled.regions.of(place.cell, slot)?,
        );
        // Each area numbers its own from zero.
        let region = region.wrapping_mul(stored.areas.len() as u32);
        compiled
            .regions
            .is_current()
            .then(|| region.wrapping_add(stored.area_number(place.cell) as u32))
    }

    /// The present moment, for [`changes_since`](Self::changes_since).
    pub fn revision(&self) -> Revision {
        self.store.journal.now()
    }

    /// The edits after `revision`, oldest first; `None` if there were more than 65,536, with
    /// each [`Change::Cells`] counting as 64.
    pub fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = Change>> {
        self.store.journal.since(revision)
    }

    /// About how much memory the maps, links, views and indexes hold.
    pub fn heap_bytes(&self) -> usize {
        let maps = self.store.areas().map(|(_, stored)| {
            stored.grid.heap_bytes()
                + stored
                    .compiled
                    .iter()
                    .map(Compiled::heap_bytes)
                    .sum::<usize>()
        });
        maps.sum::<usize>() + self.store.links.heap_bytes()
    }
}
