//! Brings a world's cells in the atlas in line with its chunks, a block at a time.

use std::collections::VecDeque;

use bevy::prelude::*;
use tilepath::{Atlas, Bounds, Cell, Fixture, MapId, Place, Terrain};

use super::chunks::Chunks;
use super::component::NavWorld;
use super::lattice::Lattice;
use crate::map::ids::map_id;
use crate::map::nav_map::WorldKind;
use crate::map::registry::{NavAtlas, Registry};
use crate::map::source::tile_cache::TileCache;
use crate::map::status::{MapError, MapLoading, MapStatus};

/// The side of the aligned squares that are rewritten in one go.
const BLOCK: u32 = 32;

/// Writing a cell into the atlas and its views is as much work as reading so many tiles.
const WORK_A_CELL: u32 = 10;

/// Up to so many edits in a block are written one by one.
const FEW_EDITS: usize = 16;

/// A world that has remembered too much keeps what lies this near its newest chunk.
const KEPT_REACH: u32 = 2048;

/// One world, as far as it has been built.
pub(in crate::map) struct ChunkWorld {
    id: MapId,
    pub(super) settings: NavWorld,
    pub(super) kind: WorldKind,
    /// The status of an editor's world that has no shape. Its cells stay as they are meanwhile.
    pub(super) held: Option<MapStatus>,
    pub(super) lattice: Option<Lattice>,
    pub(super) chunks: Chunks,
    /// What obstacles left behind when they went with their chunk.
    pub(super) remembered: Vec<(Cell, Fixture)>,
    /// The cells of the chunks that have gone in this run.
    pub(super) vacated: Vec<Bounds>,
    queue: VecDeque<Rewrite>,
    tickets_issued: u64,
    tickets_done: u64,
    /// The last ticket of its first chunks. They become ready together.
    pub(super) opening_ticket: Option<u64>,
}

struct Rewrite {
    cells: Bounds,
    blocks_done: u32,
    ticket: u64,
    /// Forgets what is remembered outside these bounds, and loads nothing.
    keeps_only: Option<Bounds>,
    has_forgotten: bool,
}

impl Rewrite {
    fn new(cells: Bounds, ticket: u64) -> Self {
        Self {
            cells,
            blocks_done: 0,
            ticket,
            keeps_only: None,
            has_forgotten: false,
        }
    }

    fn next_block(&self) -> Option<Bounds> {
        let all = self.cells.aligned(BLOCK);
        let (done, across) = (self.blocks_done as i32, (all.width / BLOCK) as i32);
        let [x, y] = all.least();
        let side = BLOCK as i32;
        let corner = Cell::signed(x + done % across * side, y + done / across * side);
        Bounds::new(corner, BLOCK, BLOCK).intersection(self.cells)
    }
}

impl ChunkWorld {
    pub(super) fn new(entity: Entity, settings: NavWorld, kind: WorldKind) -> Self {
        Self {
            id: map_id(entity),
            settings,
            kind,
            held: None,
            lattice: None,
            chunks: Chunks::default(),
            remembered: Vec::new(),
            vacated: Vec::new(),
            queue: VecDeque::new(),
            tickets_issued: 0,
            tickets_done: 0,
            opening_ticket: None,
        }
    }

    /// Queues these cells, and returns a ticket that is done when they are.
    pub(super) fn enqueue(&mut self, cells: Bounds) -> u64 {
        self.tickets_issued += 1;
        let rewrite = Rewrite::new(cells, self.tickets_issued);
        self.queue.push_back(rewrite);
        self.tickets_issued
    }

    pub(super) fn open_after_queue(&mut self) {
        self.opening_ticket.get_or_insert(self.tickets_issued);
    }

    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty() && self.held.is_none()
    }

    pub fn has_levels(&self) -> bool {
        self.kind == WorldKind::Levels
    }

    /// Grows as chunks are loaded and unloaded.
    pub fn progress(&self) -> u64 {
        self.tickets_done
    }

    pub fn status(&self) -> MapStatus {
        match self.opening_ticket {
            _ if let Some(status) = &self.held => status.clone(),
            None => MapStatus::Loading(MapLoading::NoLayers),
            Some(ticket) => self.status_of_ticket(ticket),
        }
    }

    pub fn status_of(&self, chunk: Entity) -> Option<MapStatus> {
        let chunk = self.chunks.get(&chunk)?;
        let ticket = chunk.ticket.max(self.opening_ticket.unwrap_or(0));
        let fault = chunk.place.as_ref().err().cloned();
        Some(fault.unwrap_or_else(|| self.status_of_ticket(ticket)))
    }

    fn status_of_ticket(&self, ticket: u64) -> MapStatus {
        if ticket <= self.tickets_done {
            MapStatus::Ready
        } else {
            MapStatus::Loading(MapLoading::ReadingTiles)
        }
    }

    /// The layers that cover a cell, each with its tile there.
    pub fn layers_at(&self, cell: Cell) -> impl Iterator<Item = (Entity, Cell)> {
        let chunks = self.chunks.at(cell);
        chunks.flat_map(|(chunk, own)| chunk.layers.iter().map(move |&layer| (layer, own)))
    }

    pub fn chunk_size(&self) -> Option<UVec2> {
        self.lattice.map(|lattice| lattice.chunk_size)
    }

    /// Takes over a fixture whose obstacle has gone with its chunk. Says whether it does.
    pub fn remember(&mut self, cell: Cell, fixture: Fixture) -> bool {
        let is_kept = self.settings.remembers()
            && self.vacated.iter().any(|cells| cells.contains(cell))
            && self.chunks.at(cell).next().is_none();
        self.remembered.extend(is_kept.then_some((cell, fixture)));
        is_kept
    }

    /// Rewrites the next block, unless its chunks have yet to be read. Returns the work done.
    pub fn rewrite_next(&mut self, cache: &TileCache, atlas: &mut Atlas) -> Option<u32> {
        let job = self.queue.front().filter(|_| self.held.is_none())?;
        let Some(block) = job.next_block() else {
            self.tickets_done = self.tickets_done.max(job.ticket);
            self.queue.pop_front();
            return Some(1);
        };
        let may_forget = self.settings.remembers() && !job.has_forgotten;
        let work = match job.keeps_only {
            Some(kept) => self.forget(block, kept, atlas),
            None => match self.write(block, self.chunks.terrains(block, cache)?, cache, atlas) {
                Ok(()) => block.count() as u32 * WORK_A_CELL,
                Err(_) if may_forget => {
                    self.queue_forgetting(block, atlas);
                    return Some(1);
                }
                Err(_) => {
                    self.refuse_chunks_at(block);
                    1
                }
            },
        };
        self.queue.front_mut()?.blocks_done += 1;
        Some(work)
    }

    /// `terrains` are those that the chunks give these cells, which lie in one block.
    fn write(
        &mut self,
        cells: Bounds,
        mut terrains: Vec<Option<Terrain>>,
        cache: &TileCache,
        atlas: &mut Atlas,
    ) -> Result<(), tilepath::MapError> {
        if terrains.iter().all(Option::is_none) {
            return match self.settings.remembers() {
                true => Ok(()),
                false => atlas.unload(self.id, cells),
            };
        }
        let index = |cell: Cell| {
            let [x, y] = [(cell.x, cells.corner.x), (cell.y, cells.corner.y)]
                .map(|(at, first)| at.wrapping_sub(first));
            (y * cells.width + x) as usize
        };
        if self.settings.remembers() {
            self.lift(atlas, |it| {
                cells.contains(it) && terrains[index(it)].is_some()
            });
            let grid = atlas.grid_at(Place::new(self.id, cells.corner));
            for (cell, terrain) in cells.cells().zip(&mut terrains) {
                *terrain = terrain.or_else(|| grid?.terrain(cell));
            }
        }
        atlas.load(self.id, cells, |cell| terrains[index(cell)])?;
        if !cache.levels.are_used {
            return Ok(());
        }
        let (level, grid) = (
            self.chunks.levels(cells, cache),
            atlas.grid_at(Place::new(self.id, cells.corner)),
        );
        let remembered = |cell| grid.map_or(0, |grid| grid.elevation(cell));
        let levels = Vec::from_iter(
            cells
                .cells()
                .map(|cell| level(cell).unwrap_or_else(|| remembered(cell))),
        );
        atlas.set_elevations(self.id, cells, |cell| levels[index(cell)])
    }

    /// Takes the remembered fixtures off some cells.
    fn lift(&mut self, atlas: &mut Atlas, is_wanted: impl Fn(Cell) -> bool) {
        for (cell, fixture) in self.remembered.extract_if(.., |it| is_wanted(it.0)) {
            // It was on the map.
            _ = atlas.remove_fixture(Place::new(self.id, cell), fixture);
        }
    }

    fn queue_forgetting(&mut self, newest: Bounds, atlas: &Atlas) {
        if let Some(job) = self.queue.front_mut() {
            job.has_forgotten = true;
        }
        let kept = newest.grown([KEPT_REACH; 2]);
        let areas = atlas.grids(self.id).map(|grid| grid.bounds());
        for area in areas.filter(|area| area.intersection(kept).is_some()) {
            self.queue.push_front(Rewrite {
                keeps_only: Some(kept),
                ..Rewrite::new(area, 0)
            });
        }
    }

    fn forget(&mut self, block: Bounds, kept: Bounds, atlas: &mut Atlas) -> u32 {
        let is_far = block.intersection(kept).is_none() && self.chunks.near(block).next().is_none();
        let revision = atlas.revision();
        if is_far && atlas.unload(self.id, block).is_ok() && atlas.revision() != revision {
            self.lift(atlas, |cell| block.contains(cell));
            return block.count() as u32 * WORK_A_CELL;
        }
        WORK_A_CELL
    }

    /// Leaves out the chunks for which the atlas has no room.
    fn refuse_chunks_at(&mut self, block: Bounds) {
        let refused = Vec::from_iter(self.chunks.near(block).map(|(entity, ..)| entity));
        for entity in refused {
            if let Some(mut chunk) = self.chunks.remove(entity) {
                if let Some(cells) = chunk.bounds() {
                    self.enqueue(cells);
                }
                chunk.place = Err(MapStatus::Failed(MapError::WorldTooWide));
                self.chunks.insert(entity, chunk);
            }
        }
    }

    fn edit(&mut self, mut cells: Vec<Cell>, cache: &TileCache, atlas: &mut Atlas) {
        let block = |cell: &Cell| (cell.y / BLOCK, cell.x / BLOCK);
        cells.sort_by_key(block);
        for cells in cells.chunk_by(|a, b| block(a) == block(b)) {
            let together = if cells.len() > FEW_EDITS {
                cells.len()
            } else {
                1
            };
            for cells in cells.chunks(together) {
                let cells = cells.iter().map(|&cell| Bounds::of_cell(cell));
                let cells = cells.reduce(Bounds::union).unwrap_or_default();
                let terrains = self.chunks.terrains(cells, cache);
                if terrains.is_none_or(|it| self.write(cells, it, cache, atlas).is_err()) {
                    self.enqueue(cells);
                }
            }
        }
    }
}

/// Carries the edited cells of chunks into their worlds.
pub(in crate::map) fn apply_chunk_edits(
    tile_cache: Res<TileCache>,
    mut registry: ResMut<Registry>,
    mut atlas: ResMut<NavAtlas>,
) {
    let Registry { worlds, names, .. } = &mut *registry;
    for (entity, world) in worlds {
        let mut cells = Vec::new();
        for edits in tile_cache.edits().chunk_by(|a, b| a.0 == b.0) {
            let name = names.chunks.get(&edits[0].0);
            if let Some(name) = name.filter(|name| name.world == *entity)
                && let Some(Ok(place)) = world.chunks.get(&name.chunk).map(|it| &it.place)
                && let Some(reading) = tile_cache.layer(edits[0].0)
            {
                let own = |edit: &(_, Cell)| reading.layer.map_cells(place.topology, edit.1);
                cells.extend(edits.iter().flat_map(own).map(|own| place.world_cell(own)));
            }
        }
        // The order of the layers is that of their entities, which differs between machines.
        cells.sort_unstable();
        cells.dedup();
        world.edit(cells, &tile_cache, &mut atlas);
    }
}
