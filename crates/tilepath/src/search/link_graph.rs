//! What links mean for a search: where it can get to, and how little that can cost.

use std::collections::HashSet;

use super::heuristic::GoalBound;
use super::map_state::{Area, MapSearch, MapSearchState, map_number};
use super::setup::STEP_WORK;
use crate::cost::Cost;
use crate::map::{Cell, Place};
use crate::queue::Queue;
use crate::route::{PathError, Request};
use crate::store::Store;

/// Hops are bounded as about this many bundles, shared among the pairs of maps.
const MOST_BUNDLES: usize = 64;
/// A pair with too many hops to bound singly most likely has a seam, which a few bundles bound well.
const BUNDLES_A_SEAM: usize = 8;

/// One way through a link. A large unit takes it between any anchors at which it covers the ends.
#[derive(Clone, Copy, Debug)]
struct Hop {
    maps: (u32, u32),
    entrance: Cell,
    exit: Cell,
    /// The least over those anchors.
    cost: Cost,
}

/// Hops that lie together, taken as one from anywhere among the entrances to anywhere among the exits.
#[derive(Clone, Copy, Debug)]
struct Bundle {
    maps: (u32, u32),
    entrances: GoalBound,
    exits: GoalBound,
    cost: Cost,
    is_settled: bool,
}

#[derive(Debug, Default)]
pub(super) struct LinkGraph {
    /// This and `bundles` are sorted by the map that they lead to.
    hops: Vec<Hop>,
    bundles: Vec<Bundle>,
    nearest: Queue<usize>,
    arcs: Vec<(Area, Area)>,
    pending: Vec<Area>,
    /// Only asked, never iterated, so its order decides nothing.
    reached: HashSet<Area>,
}

impl LinkGraph {
    pub fn clear(&mut self) {
        self.hops.clear();
    }

    /// Lists the hops that the unit can take from some link ends of one map, starting at `first`.
    /// Returns the work, and the cell to go on from.
    pub fn list(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &[MapSearchState],
        (number, first): (u32, Cell),
    ) -> Result<(u64, Option<Cell>), PathError> {
        let (map, mut work) = (maps[number as usize].map, 0);
        let view = &store.compiled(map, &request.profile)?.view;
        for (end, links) in store.links.ends_from(Place::new(map, first)) {
            if work >= STEP_WORK {
                return Ok((work, Some(end.cell)));
            }
            work += links.len() as u64 * (2 + view.body.len() as u64 / 2);
            if view.open_covering(end.cell).next().is_none() {
                continue;
            }
            let usable = links
                .iter()
                .filter(|(_, link)| request.profile.can_take(link));
            self.hops.extend(usable.filter_map(|(_, link)| {
                let exit = link.exit_from(end)?;
                let far = store.view(exit.map, &request.profile)?;
                let weights = far.open_covering(exit.cell).map(|at| far.open_weight(at));
                Some(Hop {
                    maps: (number, map_number(maps, exit.map)?),
                    entrance: end.cell,
                    exit: exit.cell,
                    cost: link.cost_onto(weights.min()?),
                })
            }));
        }
        Ok((work, None))
    }

    /// Orders the hops once all are listed; returns the work.
    pub fn sort(&mut self) -> u64 {
        self.hops
            .sort_unstable_by_key(|hop| (hop.maps.1, hop.maps.0, hop.entrance, hop.exit, hop.cost));
        self.hops.len() as u64
    }

    /// Finds the areas that one-way steps and links lead to from `starts`; returns the work.
    pub fn spread(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &[MapSearchState],
        starts: impl Iterator<Item = Area>,
    ) -> Result<u64, PathError> {
        let search = |number| MapSearch::new(store, request, maps, number);
        self.arcs.clear();
        for pair in self.hops.chunk_by(|a, b| a.maps == b.maps) {
            let (from, to) = (search(pair[0].maps.0)?, search(pair[0].maps.1)?);
            for hop in pair {
                self.pending.clear();
                self.pending.extend(areas(&to, hop.exit));
                self.pending.dedup();
                let mut last = None;
                for area in areas(&from, hop.entrance).filter(|&it| last.replace(it) != Some(it)) {
                    self.arcs
                        .extend(self.pending.iter().map(|&exit| (area, exit)));
                }
            }
        }
        self.arcs.sort_unstable();
        self.reached.clear();
        self.pending.clear();
        self.pending.extend(starts);
        while let Some(area @ (number, region)) = self.pending.pop() {
            if self.reached.insert(area) {
                let downstream = search(number)?.compiled.regions.downstream(region);
                self.pending
                    .extend(downstream.map(|region| (number, region)));
                let arcs = self.arcs[self.arcs.partition_point(|arc| arc.0 < area)..].iter();
                self.pending
                    .extend(arcs.take_while(|arc| arc.0 == area).map(|arc| arc.1));
            }
        }
        Ok((self.arcs.len() + self.reached.len()) as u64)
    }

    pub fn has_reached(&self, area: Area) -> bool {
        self.reached.contains(&area)
    }

    /// Adds a bound for each bundle of links that may shorten the way to the bounds there are.
    /// This is Dijkstra's algorithm over the bundles, backwards from the goal. Returns the work.
    pub fn set_bounds(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &mut [MapSearchState],
    ) -> Result<u64, PathError> {
        if self.hops.is_empty() {
            return Ok(0);
        }
        self.bundle(store, request, maps)?;
        self.nearest.clear();
        for (at, bundle) in self.bundles.iter().enumerate() {
            if bundle.entrances.beyond < Cost::MAX {
                self.nearest.push(bundle.entrances.beyond.0, at);
            }
        }
        let mut compared = 0;
        while let Some(at) = self.nearest.pop() {
            let bundle = &mut self.bundles[at];
            if std::mem::replace(&mut bundle.is_settled, true) {
                continue;
            }
            let (number, entrances) = (bundle.maps.0, bundle.entrances);
            let search = MapSearch::new(store, request, maps, number)?;
            let is_no_shortcut =
                |other| search.estimator.between(&entrances, other) <= entrances.beyond;
            if entrances.is_one_cell() && search.state.bounds.iter().any(is_no_shortcut) {
                continue;
            }
            let first = self.bundles.partition_point(|it| it.maps.1 < number);
            let inward = (first..).zip(&mut self.bundles[first..]);
            for (at, bundle) in inward.take_while(|(_, it)| it.maps.1 == number) {
                if !bundle.is_settled && bundle.lower(&search, &entrances) {
                    self.nearest.push(bundle.entrances.beyond.0, at);
                }
                compared += 1;
            }
            maps[number as usize].bounds.push(entrances);
        }
        Ok((self.hops.len() + self.bundles.len()) as u64 + compared / 16)
    }

    fn bundle(
        &mut self,
        store: &Store,
        request: &Request,
        maps: &[MapSearchState],
    ) -> Result<(), PathError> {
        self.bundles.clear();
        let pairs = self.hops.chunk_by(|a, b| a.maps == b.maps);
        let share = (MOST_BUNDLES / pairs.clone().count()).max(1);
        for pair in pairs {
            let from = MapSearch::new(store, request, maps, pair[0].maps.0)?;
            let to = MapSearch::new(store, request, maps, pair[0].maps.1)?;
            let bundles = if pair.len() <= share {
                share
            } else {
                share.min(BUNDLES_A_SEAM)
            };
            for hops in pair.chunks(pair.len().div_ceil(bundles)) {
                let (Some(entrances), Some(exits), Some(cost)) = (
                    bound_over(&from, hops.iter().map(|hop| hop.entrance)),
                    bound_over(&to, hops.iter().map(|hop| hop.exit)),
                    hops.iter().map(|hop| hop.cost).min(),
                ) else {
                    continue;
                };
                let mut bundle = Bundle {
                    maps: pair[0].maps,
                    entrances: entrances.with_beyond(Cost::MAX),
                    exits,
                    cost,
                    is_settled: false,
                };
                for goal in &to.state.bounds {
                    bundle.lower(&to, goal);
                }
                self.bundles.push(bundle);
            }
        }
        Ok(())
    }
}

impl Bundle {
    /// Takes in that the goal may be reached from the exits by way of `next`; says if that is cheaper.
    fn lower(&mut self, exit_map: &MapSearch, next: &GoalBound) -> bool {
        let beyond = self.cost + exit_map.estimator.between(&self.exits, next);
        let before = self.entrances.beyond;
        self.entrances.beyond = before.min(beyond);
        beyond < before
    }
}

/// The area of each open anchor at which the unit covers `cell`.
fn areas(search: &MapSearch, cell: Cell) -> impl Iterator<Item = Area> {
    let anchors = search.view.open_covering(cell);
    anchors.filter_map(|anchor| search.area(anchor))
}

/// One bound for all open anchors at which the unit covers one of `cells`.
fn bound_over(search: &MapSearch, cells: impl Iterator<Item = Cell>) -> Option<GoalBound> {
    let mut anchors = cells.flat_map(|cell| search.view.open_covering(cell));
    let mut bound = search.bound_at(anchors.next()?);
    anchors.for_each(|anchor| bound.include(&search.bound_at(anchor)));
    Some(bound)
}
