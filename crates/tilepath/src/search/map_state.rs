//! What one search knows about one map. Each area of a world counts as a map here.

use std::ops::Range;
use std::sync::Arc;

use super::heuristic::{Estimator, GoalBound};
use super::link_tiles::LinkTiles;
use super::stops::Stops;
use crate::cost::Cost;
use crate::index::Regions;
use crate::map::{
    Bounds, Cell, Direction, Directions, Grid, Layout, MapId, Place, Point, Topology, UnitSize,
};
use crate::profile::View;
use crate::route::{Mark, PathError, Request};
use crate::store::{Area, Compiled, HeededSheets, Store};

/// With more cells to stop at than this, listing them costs more than jumping saves.
const MOST_STOPS: usize = 16_384;

/// Nor are more cells of cost layers listed, since a short search would not repay it.
const MOST_LAYER_CELLS: usize = 128;

/// A map's number and one of its regions.
pub(super) type Region = (u32, u32);

/// An anchor at which the path may end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct End {
    pub index: u32,
    pub target: u32,
    pub point: Point,
}

#[derive(Debug, Default)]
pub(super) struct MapSearchState {
    pub map: MapId,
    /// Which of its areas, and the bounds of that.
    pub area: usize,
    pub cells: Bounds,
    /// A point on it, towards which targets that are very far away are drawn in.
    pub home: Point,
    pub topology: Topology,
    /// Where this map's cells start in the pool.
    pub first_slot: usize,
    /// Those that the search has brought up to date for itself.
    pub own_regions: Option<Arc<Regions>>,
    /// Sorted.
    pub ends: Vec<End>,
    pub bounds: Vec<GoalBound>,
    pub links: LinkTiles,
    pub can_jump: bool,
    /// The cells that the request treats as walls, sorted.
    pub avoided: Vec<Cell>,
    /// By anchor, sorted.
    marks: Vec<(u32, Point, Mark)>,
    sheets: Option<Box<SheetsByIndex>>,
    /// For each ray, the sorted positions in its plane that a jump must not pass.
    stops: [Vec<u32>; 8],
}

/// The cost layers and areas that a request heeds, with what it takes to find an anchor's cells.
#[derive(Debug)]
struct SheetsByIndex {
    sheets: HeededSheets,
    layout: Layout,
    size: UnitSize,
}

impl SheetsByIndex {
    #[inline(never)]
    fn mark(&self, index: usize) -> Mark {
        let anchor = self.layout.cell_at(index);
        if self.size == UnitSize::ONE {
            return self.sheets.mark(anchor);
        }
        let body = self.layout.surface.footprint(anchor, self.size);
        body.fold(Mark::default(), |it, cell| it.worst(self.sheets.mark(cell)))
    }
}

impl MapSearchState {
    #[inline]
    pub fn area<'a>(&self, store: &'a Store) -> Result<&'a Area, PathError> {
        let areas = &store.map_entry(self.map)?.areas;
        areas.get(self.area).ok_or(PathError::NotPrepared)
    }

    #[inline]
    pub fn compiled<'a>(
        &self,
        store: &'a Store,
        request: &Request,
    ) -> Result<&'a Compiled, PathError> {
        self.area(store)?.compiled(&request.profile)
    }

    #[inline]
    pub fn regions<'a>(&'a self, compiled: &'a Compiled) -> &'a Regions {
        self.own_regions.as_ref().unwrap_or(&compiled.regions)
    }

    /// Spreads the request's marks over the anchors that they bear on; returns the work.
    pub fn load_marks(&mut self, store: &Store, view: &View, request: &Request) -> u64 {
        self.marks.clear();
        self.avoided.clear();
        self.sheets = None;
        if !store.may_mark(&request.profile, &request.marks) {
            return 0;
        }
        let sheets = store.heeded_sheets(self.map, &request.profile, &request.marks);
        self.sheets = (!sheets.is_empty()).then(|| {
            Box::new(SheetsByIndex {
                sheets,
                layout: view.layout,
                size: request.profile.unit_size(),
            })
        });
        let start = view.topology().point(request.start.cell);
        let marks = request.marks.on(self.map);
        for (cell, mut mark) in marks.filter(|it| view.layout.contains(it.0)) {
            mark.is_avoided &= self.map != request.start.map
                || view.steps_from_body(start, view.layout.point(cell)) > 0;
            self.avoided.extend(mark.is_avoided.then_some(cell));
            let anchors = view.covering(cell);
            self.marks
                .extend(anchors.map(|anchor| (view.layout.index(anchor) as u32, anchor, mark)));
        }
        self.marks.sort_unstable_by_key(|entry| entry.0);
        self.marks.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.2 = kept.2.worst(next.2);
            }
            is_same
        });
        self.marks.len() as u64
    }

    #[inline]
    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty() || self.sheets.is_some()
    }

    #[inline]
    pub fn mark(&self, index: usize) -> Mark {
        let listed = self.listed_mark(index);
        (self.sheets.as_ref()).map_or(listed, |sheets| listed.plus(sheets.mark(index)))
    }

    #[inline]
    fn listed_mark(&self, index: usize) -> Mark {
        let found = self
            .marks
            .binary_search_by_key(&(index as u32), |entry| entry.0);
        found.map(|at| self.marks[at].2).unwrap_or_default()
    }

    /// Makes jumps stop at the ends and beside marks, or turns them off; returns the work.
    pub fn list_stops(&mut self, view: &View, wants_jumps: bool) -> u64 {
        let priced = match self.sheets.as_ref().filter(|_| wants_jumps) {
            Some(it) => (it.sheets.cells(MOST_LAYER_CELLS))
                .map(|cells| cells.flat_map(|cell| view.covering(cell)).collect()),
            None => Some(Vec::new()),
        };
        let marked = self.marks.len() + priced.as_ref().map_or(MOST_STOPS, Vec::len);
        let count = self.ends.len() + 9 * marked;
        self.can_jump = wants_jumps && count <= MOST_STOPS;
        if !self.can_jump {
            return 0;
        }
        for ray in view.movement.rays {
            let (plane, stops) = (&view.planes[ray as usize], &mut self.stops[ray as usize]);
            stops.clear();
            stops.extend(self.ends.iter().map(|end| plane.position(end.point)));
            let listed = self.marks.iter().filter(|entry| !entry.2.is_clear());
            for &anchor in listed.map(|entry| &entry.1).chain(priced.iter().flatten()) {
                let near = Direction::ALL
                    .into_iter()
                    .map(|way| anchor + way.step())
                    .chain([anchor]);
                stops.extend(
                    near.filter(|&at| view.layout.cell(at).is_some())
                        .map(|at| plane.position(at)),
                );
            }
            stops.sort_unstable();
        }
        count as u64
    }

    #[inline(always)]
    pub fn stops(&self, ray: Direction) -> Stops<'_> {
        match self.stops[ray as usize].as_slice() {
            &[only] => Stops::One(only),
            stops => Stops::Many(stops),
        }
    }
}

/// A map's search state together with the map, borrowed for one slice.
#[derive(Clone, Copy)]
pub(super) struct MapSearch<'a> {
    pub number: u32,
    pub state: &'a MapSearchState,
    pub grid: &'a Grid,
    pub compiled: &'a Compiled,
    pub view: &'a View,
    pub estimator: Estimator<'a>,
}

impl<'a> MapSearch<'a> {
    #[inline]
    pub fn new(
        store: &'a Store,
        request: &Request,
        maps: &'a [MapSearchState],
        number: u32,
    ) -> Result<Self, PathError> {
        let state = &maps[number as usize];
        let area = state.area(store)?;
        let compiled = area.compiled(&request.profile)?;
        let estimator = Estimator::new(compiled, request)?;
        Ok(Self {
            number,
            state,
            grid: &area.grid,
            compiled,
            view: &compiled.view,
            estimator,
        })
    }

    #[inline]
    pub fn place(&self, point: Point) -> Place {
        Place::new(self.state.map, self.view.topology().cell_on_map(point))
    }

    #[inline]
    pub fn bound_at(&self, point: Point) -> GoalBound {
        self.estimator.bound_at(point)
    }

    #[inline]
    pub fn region(&self, point: Point) -> Option<Region> {
        let region = (self.state.regions(self.compiled))
            .of(self.place(point).cell, self.view.layout.slot(point))?;
        Some((self.number, region))
    }

    /// Whether the unit may end its path at `index`.
    #[inline]
    pub fn can_stop(&self, index: usize) -> bool {
        let mark = self.state.mark(index);
        self.view.info(index).is_open() && !mark.is_avoided && mark.may_end()
    }

    /// The neighbours of `index` that the request avoids. From inside its areas, those outside are among them.
    pub fn avoided_around(&self, index: usize) -> Directions {
        let sheets = self.state.sheets.as_ref();
        let fence = sheets.filter(|it| it.sheets.has_areas() && !it.mark(index).is_outside);
        let is_avoided = |&way: &Direction| {
            let next = self.view.layout.beside(index, way);
            self.state.listed_mark(next).is_avoided
                || fence.is_some_and(|it| it.mark(next).is_outside)
        };
        self.view.movement.ways.filter(is_avoided).collect()
    }

    /// Starts to fetch what setting up reads about the start or a target, so that it waits only once.
    #[inline]
    pub fn prefetch_end(&self, point: Point) {
        let slot = self.view.layout.slot(point);
        self.prefetch_cell(slot);
        self.compiled.regions.prefetch(slot);
        self.view.prefetch_info(self.view.layout.index(point));
    }

    /// Starts to fetch what estimating and expanding a node at `slot` will read.
    #[inline(always)]
    pub fn prefetch_cell(&self, slot: usize) {
        self.estimator.prefetch(slot);
        self.view.prefetch_around(slot);
    }

    /// The same for the whole block of a node, which takes about as long as for three cells in turn.
    #[inline(never)]
    pub fn prefetch_block(&self, point: Point, slot: usize) {
        self.view.prefetch_block(point, slot);
        self.estimator.prefetch_block(slot);
    }

    /// H; `None` if no route from here can reach the goal.
    #[inline(always)]
    pub fn estimate(&self, point: Point) -> Option<Cost> {
        self.estimate_in(point, self.view.layout.slot(point))
    }

    /// The same, given the slot of `point`.
    #[inline(always)]
    pub fn estimate_in(&self, point: Point, slot: usize) -> Option<Cost> {
        let by_bounds = match self.state.bounds.as_slice() {
            [only] => Some(self.estimator.via(only, point, slot)),
            _ => self.estimate_by_many(point, slot),
        };
        self.state.links.lower(by_bounds, self.view, point)
    }

    #[inline(never)]
    fn estimate_by_many(&self, point: Point, slot: usize) -> Option<Cost> {
        let bounds = self.state.bounds.iter();
        bounds.map(|it| self.estimator.via(it, point, slot)).min()
    }
}

/// The numbers of the areas of `map` in the search. They are sorted by map.
#[inline]
pub(super) fn map_numbers(maps: &[MapSearchState], map: MapId) -> Range<usize> {
    maps.partition_point(|it| it.map < map)..maps.partition_point(|it| it.map <= map)
}

/// The number of the area in which to look for `place`.
#[inline]
pub(super) fn map_number(maps: &[MapSearchState], place: Place) -> Option<u32> {
    let mut numbers = map_numbers(maps, place.map);
    let first = numbers.next()?;
    let holder = numbers.find(|&number| maps[number].cells.contains(place.cell));
    Some(holder.unwrap_or(first) as u32)
}
