//! What links mean for a search: where it can get to, and how little that can cost.

use std::collections::HashSet;

use super::beacon::Beacon;
use super::stage::{Area, Scene, Stage, stage_of};
use crate::cost::Cost;
use crate::map::Point;
use crate::route::{PathError, Request};
use crate::store::Store;

/// Moves by link are bounded as about this many bundles, shared among the pairs of maps.
const MOST_BUNDLES: usize = 64;
/// A pair with too many moves to bound singly most likely has a seam, which a few bundles bound well.
const BUNDLES_A_SEAM: usize = 8;

/// One move by link.
#[derive(Clone, Copy, Debug)]
struct Hop {
    stages: (u32, u32),
    entrance: Point,
    exit: Point,
    cost: Cost,
}

/// Hops that lie together, taken as one from anywhere among the entrances to anywhere among the exits.
#[derive(Clone, Copy, Debug)]
struct Bundle {
    stages: (u32, u32),
    entrances: Beacon,
    exits: Beacon,
    cost: Cost,
}

#[derive(Debug, Default)]
pub(super) struct Hops {
    hops: Vec<Hop>,
    bundles: Vec<Bundle>,
    arcs: Vec<(Area, Area)>,
    pending: Vec<Area>,
    /// Only asked, never iterated, so its order decides nothing.
    reached: HashSet<Area>,
}

impl Hops {
    /// Lists every legal move by link; returns the work.
    pub fn list(
        &mut self,
        store: &Store,
        request: &Request,
        stages: &[Stage],
    ) -> Result<u64, PathError> {
        self.hops.clear();
        for (number, stage) in (0..).zip(stages) {
            for (end, _) in store.links.ends_on(stage.map) {
                let scene = Scene::new(store, request, stages, number)?;
                for entrance in scene.view.covering(end.cell) {
                    for step in store.link_moves(scene.view, scene.place(entrance), true) {
                        let to = stage_of(stages, step.place.map).ok_or(PathError::NotPrepared)?;
                        let exit = store
                            .sheet(step.place.map)?
                            .grid
                            .topology()
                            .point(step.place.cell);
                        self.hops.push(Hop {
                            stages: (number, to),
                            entrance,
                            exit,
                            cost: step.cost,
                        });
                    }
                }
            }
        }
        self.hops
            .sort_unstable_by_key(|hop| (hop.stages, hop.entrance, hop.exit, hop.cost));
        Ok(4 * self.hops.len() as u64)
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
            self.arcs.extend(
                pair.iter()
                    .filter_map(|hop| from.area(hop.entrance).zip(to.area(hop.exit))),
            );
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
        let work = self.bundles.len().pow(2) as u64 / 16;
        while let Some(nearest) =
            (0..self.bundles.len()).min_by_key(|&at| self.bundles[at].entrances.beyond)
        {
            let Bundle {
                stages: (number, _),
                entrances,
                ..
            } = self.bundles.swap_remove(nearest);
            if entrances.beyond == Cost::MAX {
                break;
            }
            let scene = Scene::new(store, request, stages, number)?;
            let is_no_shortcut = |other| scene.ruler.between(&entrances, other) <= entrances.beyond;
            if entrances.is_one_cell() && scene.stage.beacons.iter().any(is_no_shortcut) {
                continue;
            }
            for bundle in self
                .bundles
                .iter_mut()
                .filter(|bundle| bundle.stages.1 == number)
            {
                bundle.lower(&scene, &entrances);
            }
            stages[number as usize].beacons.push(entrances);
        }
        Ok(work)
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
            let alone = |hop: &Hop| Bundle {
                stages: hop.stages,
                entrances: from.beacon(hop.entrance).with_beyond(Cost::MAX),
                exits: to.beacon(hop.exit),
                cost: hop.cost,
            };
            let bundles = if pair.len() <= share {
                share
            } else {
                share.min(BUNDLES_A_SEAM)
            };
            for hops in pair.chunks(pair.len().div_ceil(bundles)) {
                let mut bundle = alone(&hops[0]);
                for other in hops[1..].iter().map(alone) {
                    bundle.entrances.include(&other.entrances);
                    bundle.exits.include(&other.exits);
                    bundle.cost = bundle.cost.min(other.cost);
                }
                to.stage
                    .beacons
                    .iter()
                    .for_each(|goal| bundle.lower(&to, goal));
                self.bundles.push(bundle);
            }
        }
        Ok(())
    }
}

impl Bundle {
    /// Takes in that the goal may be reached from the exits by way of `next`.
    fn lower(&mut self, exit_scene: &Scene, next: &Beacon) {
        let beyond = self.cost + exit_scene.ruler.between(&self.exits, next);
        self.entrances.beyond = self.entrances.beyond.min(beyond);
    }
}
