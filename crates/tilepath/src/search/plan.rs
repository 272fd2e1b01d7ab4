//! Working out, before the loop runs, where a search may end and how to head there.

use std::mem::take;
use std::ops::Range;

use super::beacon::Beacon;
use super::ends::margin;
use super::hops::Hops;
use super::stage::{Area, End, Scene, Stage, stage_of};
use crate::cost::STRAIGHT;
use crate::map::Point;
use crate::route::{Algorithm, Goal, PathError, Request};
use crate::store::Store;

/// The ends on one map are bounded by at most this many beacons.
const MOST_GOAL_BEACONS: usize = 8;

/// What ends the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Finish {
    /// A listed end, which meets the goal.
    #[default]
    Listed,
    /// A listed end, which is as close as the unit can get.
    Closest,
    /// A cell that meets a goal too large to list.
    Tested,
    /// Nothing: it floods all that it can reach.
    Never,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// One for each map that links join to the start's, sorted by map.
    pub stages: Vec<Stage>,
    pub finish: Finish,
    /// Whether H is zero everywhere.
    pub is_blind: bool,
    /// Whether the regions show that an end can be reached, marks and limits aside.
    pub is_surely_reachable: bool,
    /// Work done since it was last taken.
    pub work: u64,
    pub hops: Hops,
    spare_ends: Vec<End>,
}

impl Plan {
    /// Sets up a stage for each map in play, and returns the pool slots that they need.
    pub fn lay_out(&mut self, store: &Store, request: &Request) -> Result<usize, PathError> {
        let group = store
            .sheet(request.start.map)?
            .group
            .as_ref()
            .ok_or(PathError::NotPrepared)?;
        self.stages.resize_with(group.len(), Stage::default);
        let mut slots = 0;
        for (stage, &map) in self.stages.iter_mut().zip(group.iter()) {
            let view = &store.compiled(map, &request.profile)?.view;
            (stage.map, stage.topology, stage.first_slot) = (map, view.topology(), slots);
            slots += view.layout.slots;
            stage.ends.clear();
            stage.beacons.clear();
            self.work += 1 + stage.load_marks(view, request);
        }
        Ok(slots)
    }

    /// Plans to flood.
    pub fn aim_nowhere(&mut self) {
        (self.finish, self.is_blind, self.is_surely_reachable) = (Finish::Never, true, false);
        self.stages
            .iter_mut()
            .for_each(|stage| stage.can_jump = false);
    }

    /// Lists the anchors within `margin` that meet the goal, for the targets with these numbers.
    pub fn list_ends(
        &mut self,
        store: &Store,
        request: &Request,
        targets: Range<usize>,
        margin: u32,
    ) -> Result<(), PathError> {
        let is_last = targets.end == request.goal.targets().len();
        self.work += (2 * u64::from(margin) + 1).pow(2) * targets.len() as u64 / 4;
        self.edit_ends(store, request, |_, scene, ends| {
            scene.list_ends(&request.goal, targets.clone(), margin, ends);
            if is_last {
                ends.sort_unstable();
            }
        })
    }

    /// Makes jumps stop at the ends and beside marks.
    pub fn list_stops(&mut self, store: &Store, request: &Request) -> Result<(), PathError> {
        let may_jump = self.finish != Finish::Tested && request.algorithm != Algorithm::Plain;
        for stage in &mut self.stages {
            self.work +=
                stage.list_stops(&store.compiled(stage.map, &request.profile)?.view, may_jump);
        }
        Ok(())
    }

    /// Sets up the beacons of the goal and the links.
    #[inline]
    pub fn light(&mut self, store: &Store, request: &Request) -> Result<(), PathError> {
        for number in 0..self.stages.len() {
            let mut beacons = take(&mut self.stages[number].beacons);
            let scene = Scene::new(store, request, &self.stages, number as u32)?;
            self.light_goal(&scene, &request.goal, &mut beacons);
            self.stages[number].beacons = beacons;
        }
        self.work += self.hops.light(store, request, &mut self.stages)?;
        Ok(())
    }

    fn has_ends(&self) -> bool {
        self.stages.iter().any(|stage| !stage.ends.is_empty())
    }

    fn edit_ends(
        &mut self,
        store: &Store,
        request: &Request,
        mut edit: impl FnMut(&Hops, &Scene, &mut Vec<End>),
    ) -> Result<(), PathError> {
        for number in 0..self.stages.len() {
            let mut ends = take(&mut self.stages[number].ends);
            edit(
                &self.hops,
                &Scene::new(store, request, &self.stages, number as u32)?,
                &mut ends,
            );
            self.stages[number].ends = ends;
        }
        Ok(())
    }

    pub fn regions_are_current(&self, store: &Store, request: &Request) -> bool {
        let mut maps = self
            .stages
            .iter()
            .map(|stage| store.compiled(stage.map, &request.profile));
        maps.all(|compiled| compiled.is_ok_and(|compiled| compiled.regions.is_current()))
    }

    /// Drops the ends that the regions rule out, and fails if none is left.
    pub fn keep_reachable_ends(
        &mut self,
        store: &Store,
        request: &Request,
        starts: impl Iterator<Item = Point> + Clone,
    ) -> Result<(), PathError> {
        let had_ends = self.has_ends();
        if self.regions_are_current(store, request) {
            let first = stage_of(&self.stages, request.start.map).ok_or(PathError::NotPrepared)?;
            let scene = Scene::new(store, request, &self.stages, first)?;
            let areas = starts.filter_map(|start| scene.area(start));
            let home: Option<Area> = areas.clone().next();
            let is_home = |stage: &Stage| {
                stage
                    .ends
                    .iter()
                    .all(|end| stage.map == scene.stage.map && scene.area(end.point) == home)
            };
            if !had_ends || !self.stages.iter().all(is_home) {
                self.work += self.hops.spread(store, request, &self.stages, areas)?;
                self.edit_ends(store, request, |hops, scene, ends| {
                    ends.retain(|end| {
                        scene
                            .area(end.point)
                            .is_some_and(|area| hops.has_reached(area))
                    });
                })?;
            }
            self.is_surely_reachable = !request.goal.needs_sight;
        }
        let targets = request.goal.targets();
        if self.has_ends() {
            Ok(())
        } else if had_ends
            || targets
                .iter()
                .any(|target| stage_of(&self.stages, target.map).is_none())
        {
            Err(PathError::Unreachable {
                start: request.start,
            })
        } else {
            Err(PathError::GoalBlocked { place: targets[0] })
        }
    }

    /// Lists the reachable cells at `radius` from a target, if none nearer than `least` is listed.
    /// Returns the new least distance, or `None` if no ring from here on can better it.
    pub fn list_closest_ends(
        &mut self,
        store: &Store,
        request: &Request,
        radius: u32,
        mut least: u32,
    ) -> Result<Option<u32>, PathError> {
        if least < radius * STRAIGHT {
            self.stages
                .iter_mut()
                .for_each(|stage| stage.ends.sort_unstable());
            return Ok(None);
        }
        self.work += 1 + u64::from(radius) * request.goal.targets().len() as u64;
        for number in 0..self.stages.len() {
            let scene = Scene::new(store, request, &self.stages, number as u32)?;
            let before = least;
            self.spare_ends.clear();
            for (length, end) in scene.ends_in_ring(&request.goal, radius) {
                if length <= least
                    && scene
                        .area(end.point)
                        .is_some_and(|area| self.hops.has_reached(area))
                {
                    if length < least {
                        self.spare_ends.clear();
                    }
                    least = length;
                    self.spare_ends.push(end);
                }
            }
            if least < before {
                self.stages.iter_mut().for_each(|stage| stage.ends.clear());
            }
            self.stages[number].ends.append(&mut self.spare_ends);
        }
        Ok(Some(least))
    }

    /// Covers the ends on one map with a few beacons.
    fn light_goal(&self, scene: &Scene, goal: &Goal, beacons: &mut Vec<Beacon>) {
        beacons.clear();
        let mut positions = [None::<usize>; MOST_GOAL_BEACONS];
        let mut cover = |group: usize, beacon: Beacon| match positions[group] {
            Some(position) => beacons[position].include(&beacon),
            None => {
                positions[group] = Some(beacons.len());
                beacons.push(beacon);
            }
        };
        if self.finish == Finish::Tested {
            let margin = margin(goal, scene.view.profile().size()).unwrap_or_default();
            for (target, centre) in scene.targets(goal) {
                cover(
                    target as usize % MOST_GOAL_BEACONS,
                    Beacon::around(centre, margin as i32),
                );
            }
            return;
        }
        let ends = &scene.stage.ends;
        for (rank, end) in ends.iter().enumerate() {
            let has_few_targets = goal.targets().len() <= MOST_GOAL_BEACONS;
            let group = if has_few_targets {
                end.target as usize
            } else {
                rank * MOST_GOAL_BEACONS / ends.len()
            };
            cover(group, scene.beacon(end.point));
        }
    }
}
