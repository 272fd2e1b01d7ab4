//! What links mean for a search: where it can get to, and how little that can cost.

use std::collections::HashSet;

use super::beacon::Beacon;
use super::setup::STEP_WORK;
use super::stage::{Area, Scene, Stage, stage_of};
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
    stages: (u32, u32),
    entrance: Cell,
    exit: Cell,
    /// The least over those anchors.
    cost: Cost,
}

/// Hops that lie together, taken as one from anywhere among the entrances to anywhere among the exits.
#[derive(Clone, Copy, Debug)]
struct Bundle {
    stages: (u32, u32),
    entrances: Beacon,
    exits: Beacon,
    cost: Cost,
    is_settled: bool,
}

#[derive(Debug, Default)]
pub(super) struct Hops {
    /// This and `bundles` are sorted by the stage that they lead to.
    hops: Vec<Hop>,
    bundles: Vec<Bundle>,
    nearest: Queue<usize>,
    arcs: Vec<(Area, Area)>,
    pending: Vec<Area>,
    /// Only asked, never iterated, so its order decides nothing.
    reached: HashSet<Area>,
}

impl Hops {
    pub fn clear(&mut self) {
        self.hops.clear();
    }

    /// Lists the hops that the unit can take from some link ends of one stage, starting at `first`.
    /// Returns the work, and the cell to go on from.
    pub fn list(
        &mut self,
        store: &Store,
        request: &Request,
        stages: &[Stage],
        (number, first): (u32, Cell),
    ) -> Result<(u64, Option<Cell>), PathError> {
        let (map, mut work) = (stages[number as usize].map, 0);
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
                    stages: (number, stage_of(stages, exit.map)?),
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
        self.hops.sort_unstable_by_key(|hop| {
            (hop.stages.1, hop.stages.0, hop.entrance, hop.exit, hop.cost)
        });
        self.hops.len() as u64
    }

    /// Finds the areas that one-way steps and links lead to from `starts`; returns the work.
    pub fn spread(
        &mut self,
        store: &Store,
        request: &Request,
        stages: &[Stage],
        starts: impl Iterator<Item = Area>,
    ) -> Result<u64, PathError> {
        let scene = |number| Scene::new(store, request, stages, number);
        self.arcs.clear();
        for pair in self.hops.chunk_by(|a, b| a.stages == b.stages) {
            let (from, to) = (scene(pair[0].stages.0)?, scene(pair[0].stages.1)?);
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
                let downstream = scene(number)?.compiled.regions.downstream(region);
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

    /// Adds a beacon for each bundle of links that may shorten the way to the beacons there are.
    /// This is Dijkstra's algorithm over the bundles, backwards from the goal. Returns the work.
    pub fn light(
        &mut self,
        store: &Store,
        request: &Request,
        stages: &mut [Stage],
    ) -> Result<u64, PathError> {
        if self.hops.is_empty() {
            return Ok(0);
        }
        self.bundle(store, request, stages)?;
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
            let (number, entrances) = (bundle.stages.0, bundle.entrances);
            let scene = Scene::new(store, request, stages, number)?;
            let is_no_shortcut = |other| scene.ruler.between(&entrances, other) <= entrances.beyond;
            if entrances.is_one_cell() && scene.stage.beacons.iter().any(is_no_shortcut) {
                continue;
            }
            let first = self.bundles.partition_point(|it| it.stages.1 < number);
            let inward = (first..).zip(&mut self.bundles[first..]);
            for (at, bundle) in inward.take_while(|(_, it)| it.stages.1 == number) {
                if !bundle.is_settled && bundle.lower(&scene, &entrances) {
                    self.nearest.push(bundle.entrances.beyond.0, at);
                }
                compared += 1;
            }
            stages[number as usize].beacons.push(entrances);
        }
        Ok((self.hops.len() + self.bundles.len()) as u64 + compared / 16)
    }

    fn bundle(
        &mut self,
        store: &Store,
        request: &Request,
        stages: &[Stage],
    ) -> Result<(), PathError> {
        self.bundles.clear();
        let pairs = self.hops.chunk_by(|a, b| a.stages == b.stages);
        let share = (MOST_BUNDLES / pairs.clone().count()).max(1);
        for pair in pairs {
            let from = Scene::new(store, request, stages, pair[0].stages.0)?;
            let to = Scene::new(store, request, stages, pair[0].stages.1)?;
            let bundles = if pair.len() <= share {
                share
            } else {
                share.min(BUNDLES_A_SEAM)
            };
            for hops in pair.chunks(pair.len().div_ceil(bundles)) {
                let (Some(entrances), Some(exits), Some(cost)) = (
                    beacon_over(&from, hops.iter().map(|hop| hop.entrance)),
                    beacon_over(&to, hops.iter().map(|hop| hop.exit)),
                    hops.iter().map(|hop| hop.cost).min(),
                ) else {
                    continue;
                };
                let mut bundle = Bundle {
                    stages: pair[0].stages,
                    entrances: entrances.with_beyond(Cost::MAX),
                    exits,
                    cost,
                    is_settled: false,
                };
                for goal in &to.stage.beacons {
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
    fn lower(&mut self, exit_scene: &Scene, next: &Beacon) -> bool {
        let beyond = self.cost + exit_scene.ruler.between(&self.exits, next);
        let before = self.entrances.beyond;
        self.entrances.beyond = before.min(beyond);
        beyond < before
    }
}

/// The area of each open anchor at which the unit covers `cell`.
fn areas(scene: &Scene, cell: Cell) -> impl Iterator<Item = Area> {
    let anchors = scene.view.open_covering(cell);
    anchors.filter_map(|anchor| scene.area(anchor))
}

/// One beacon for all open anchors at which the unit covers one of `cells`.
fn beacon_over(scene: &Scene, cells: impl Iterator<Item = Cell>) -> Option<Beacon> {
    let mut anchors = cells.flat_map(|cell| scene.view.open_covering(cell));
    let mut beacon = scene.beacon(anchors.next()?);
    anchors.for_each(|anchor| beacon.include(&scene.beacon(anchor)));
    Some(beacon)
}
