//! Working out, before the loop runs, where a search may end and how to head there.

use std::iter::repeat;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::ends::margin;
use super::heuristic::GoalBound;
use super::link_reach::LinkReach;
use super::link_tiles::FEW_ENDS;
use super::link_turns::LinkTurns;
use super::map_state::{End, MapSearch, MapSearchState, Region, map_number};
use super::setup::STEP_WORK;
use crate::cost::{Cost, STRAIGHT};
use crate::map::Point;
use crate::route::{Algorithm, Goal, PathError, Request};
use crate::store::Store;
use crate::work::Work;

/// The ends on one map are bounded by at most this many bounds.
const MOST_GOAL_BOUNDS: usize = 8;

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
    pub maps: Vec<MapSearchState>,
    pub finish: Finish,
    /// Whether only the rim of each target's range is listed.
    pub has_rims: bool,
    /// Whether the goal is beyond the edge of a world, so that the path is to end at that.
    pub seeks_edge: bool,
    /// Whether H is zero everywhere.
    pub is_blind: bool,
    /// Whether the regions show that an end can be reached, marks and limits aside.
    pub is_surely_reachable: bool,
    /// Work done since it was last taken.
    pub work: u64,
    /// How many ends of links the maps in play have.
    pub link_ends: u64,
    /// The least that a seam onto one of them costs.
    pub cheapest_seam: Cost,
    /// Whether the search is under way without having asked the regions where all those lead.
    pub is_unchecked: bool,
    pub reach: LinkReach,
    pub turns: LinkTurns,
    pub spare_ends: Vec<End>,
}

impl Plan {
    /// Sets up the state of each map in play, and returns the pool slots that they need.
    pub fn lay_out(&mut self, store: &Store, request: &Request) -> Result<usize, PathError> {
        let group = store
            .map_entry(request.start.map)?
            .group
            .as_ref()
            .ok_or(PathError::NotPrepared)?;

        self.turns.clear();
        (self.link_ends, self.cheapest_seam, self.is_unchecked) = (0, Cost::MAX, false);
        let (mut slots, mut count) = (0, 0);
        self.seeks_edge = false;
        let maps = group
            .iter()
            .filter_map(|&map| Some((map, store.maps.get(&map)?)));
        for (map, (number, area)) in
            maps.flat_map(|(map, it)| repeat(map).zip(it.areas.iter().enumerate()))
        {
            if count == self.maps.len() {
                self.maps.push(MapSearchState::default());
            }
            let (state, view) = (
                &mut self.maps[count],
                &area.compiled(&request.profile)?.view,
            );
            count += 1;
            (state.map, state.topology, state.first_slot) = (map, view.topology(), slots);
            (state.area, state.cells) = (number, view.layout.bounds);
            let is_home = map == request.start.map && state.cells.contains(request.start.cell);
            state.home = view.layout.point(if is_home {
                request.start.cell
            } else {
                state.cells.corner
            });
            slots += view.layout.slots;
            state.own_regions = None;
            state.ends.clear();
            state.bounds.clear();
            state.links.clear();
            let ends = store.links.ends.count(map);
            self.link_ends += u64::from(ends.all);
            if ends.seams > 0 {
                self.cheapest_seam = self.cheapest_seam.min(view.cheapest.over(STRAIGHT));
            }
            self.work += 1 + state.load_marks(store, view, request);
        }
        self.maps.truncate(count);
        Ok(slots)
    }

    /// Plans to flood.
    pub fn aim_nowhere(&mut self) {
        (self.finish, self.is_blind, self.is_surely_reachable) = (Finish::Never, true, false);
        self.maps
            .iter_mut()
            .for_each(|state| state.can_jump = false);
    }

    /// About how many cells must be looked at to list the ends of one target.
    pub fn ends_a_target(&self, margin: u32) -> u64 {
        let side = 2 * u64::from(margin) + 1;
        side * if self.has_rims { 4 } else { side }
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
        let (has_rims, start) = (self.has_rims, request.start);
        self.work += self.ends_a_target(margin) * targets.len() as u64 / 4;
        self.edit_ends(store, request, |_, search, ends| {
            if has_rims {
                let home = (search.state.map == start.map)
                    .then(|| search.view.topology().point(start.cell));
                search.list_rims(&request.goal, targets.clone(), (margin, home), ends);
            } else {
                search.list_ends(&request.goal, targets.clone(), margin, ends);
            }
            if is_last {
                ends.sort_unstable();
            }
        })
    }

    /// Makes jumps stop at the ends and beside marks.
    pub fn list_stops(&mut self, store: &Store, request: &Request) -> Result<(), PathError> {
        let may_jump = self.finish != Finish::Tested
            && request.algorithm != Algorithm::Plain
            && !request.has_history();
        for state in &mut self.maps {
            self.work += state.list_stops(&state.compiled(store, request)?.view, may_jump);
        }
        Ok(())
    }

    /// Sets up the bounds of the goal.
    #[inline]
    pub fn set_bounds(&mut self, store: &Store, request: &Request) -> Result<(), PathError> {
        for number in 0..self.maps.len() {
            let mut bounds = take(&mut self.maps[number].bounds);
            let search = MapSearch::new(store, request, &self.maps, number as u32)?;
            self.bound_goal(&search, &request.goal, &mut bounds);
            let finish = |bound| search.estimator.finish(bound);
            self.work += bounds.iter_mut().map(finish).sum::<u64>();
            self.maps[number].bounds = bounds;
        }
        Ok(())
    }

    pub fn end_count(&self) -> usize {
        self.maps.iter().map(|state| state.ends.len()).sum()
    }

    fn edit_ends(
        &mut self,
        store: &Store,
        request: &Request,
        mut edit: impl FnMut(&LinkReach, &MapSearch, &mut Vec<End>),
    ) -> Result<(), PathError> {
        for number in 0..self.maps.len() {
            let mut ends = take(&mut self.maps[number].ends);
            edit(
                &self.reach,
                &MapSearch::new(store, request, &self.maps, number as u32)?,
                &mut ends,
            );
            self.maps[number].ends = ends;
        }
        Ok(())
    }

    pub fn regions_are_current(&self, store: &Store, request: &Request) -> bool {
        self.maps.iter().all(|state| {
            (state.compiled(store, request)).is_ok_and(|it| state.regions(it).is_current())
        })
    }

    /// Works on copies of the regions that are behind, and says whether all are now current.
    pub fn refresh_regions(&mut self, store: &Store, request: &Request) -> Result<bool, PathError> {
        self.work += STEP_WORK;
        for state in &mut self.maps {
            let compiled = state.compiled(store, request)?;
            if !state.regions(compiled).is_current() {
                let own = (state.own_regions).get_or_insert_with(|| compiled.regions.clone());
                Arc::make_mut(own).refresh(&compiled.view, &mut Work(STEP_WORK));
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Drops the ends that the regions rule out, and fails if none is left. Returns false if the
    /// links must be listed first. Many are not until the search has proved long.
    pub fn keep_reachable_ends(
        &mut self,
        store: &Store,
        request: &Request,
        starts: impl Iterator<Item = Point> + Clone,
    ) -> Result<bool, PathError> {
        let had_ends = self.end_count() > 0;
        if self.regions_are_current(store, request) {
            let first = map_number(&self.maps, request.start).ok_or(PathError::NotPrepared)?;
            let search = MapSearch::new(store, request, &self.maps, first)?;
            let regions = starts.filter_map(|start| search.region(start));
            let home: Option<Region> = regions.clone().next();
            let is_home = |state: &MapSearchState| {
                state.ends.iter().all(|end| {
                    std::ptr::eq(state, search.state) && search.region(end.point) == home
                })
            };
            let must_spread = if had_ends {
                !self.maps.iter().all(is_home)
            } else {
                request.goal.takes_closest || store.is_beyond_edge(request)
            };
            if must_spread && self.link_ends > 0 && !self.reach.is_listed {
                self.is_unchecked = had_ends && self.link_ends > u64::from(FEW_ENDS);
                return Ok(self.is_unchecked);
            } else if must_spread {
                self.work += self.reach.spread(store, request, &self.maps, regions)?;
                self.edit_ends(store, request, |reach, search, ends| {
                    ends.retain(|end| {
                        search
                            .region(end.point)
                            .is_some_and(|region| reach.has_reached(region))
                    });
                })?;
            }
            self.is_surely_reachable = !request.goal.has_further_tests();
        }
        let targets = request.goal.targets();
        if self.end_count() > 0 {
            Ok(true)
        } else if had_ends
            || targets
                .iter()
                .any(|target| map_number(&self.maps, *target).is_none())
        {
            Err(PathError::Unreachable {
                start: request.start,
            })
        } else if store.mark(request, targets[0]).is_outside {
            Err(PathError::GoalNotAllowed { place: targets[0] })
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
            self.maps
                .iter_mut()
                .for_each(|state| state.ends.sort_unstable());
            return Ok(None);
        }
        self.work += 1 + u64::from(radius) * request.goal.targets().len() as u64;
        for number in 0..self.maps.len() {
            let search = MapSearch::new(store, request, &self.maps, number as u32)?;
            let before = least;
            self.spare_ends.clear();
            for (length, end) in search.ends_in_ring(&request.goal, radius) {
                if length <= least
                    && search
                        .region(end.point)
                        .is_some_and(|region| self.reach.has_reached(region))
                {
                    if length < least {
                        self.spare_ends.clear();
                    }
                    least = length;
                    self.spare_ends.push(end);
                }
            }
            if least < before {
                self.maps.iter_mut().for_each(|state| state.ends.clear());
            }
            self.maps[number].ends.append(&mut self.spare_ends);
        }
        Ok(Some(least))
    }

    /// Covers the ends on one map with a few bounds.
    fn bound_goal(&self, search: &MapSearch, goal: &Goal, bounds: &mut Vec<GoalBound>) {
        bounds.clear();
        let mut positions = [None::<usize>; MOST_GOAL_BOUNDS];
        let mut cover = |group: usize, bound: GoalBound| match positions[group] {
            Some(position) => bounds[position].include(&bound),
            None => {
                positions[group] = Some(bounds.len());
                bounds.push(bound);
            }
        };
        if self.finish == Finish::Tested {
            let margin = margin(goal, search.view.profile().size()).unwrap_or_default();
            for (target, centre) in search.targets(goal) {
                cover(
                    target as usize % MOST_GOAL_BOUNDS,
                    GoalBound::around(centre, margin as i32),
                );
            }
            return;
        }
        let ends = &search.state.ends;
        for (rank, end) in ends.iter().enumerate() {
            let has_few_targets = goal.targets().len() <= MOST_GOAL_BOUNDS;
            let surface = search.view.surface();
            let group = if surface.wraps() && goal.targets().len() <= MOST_GOAL_BOUNDS / 4 {
                // One box round the ends on both sides of a joined edge would span the map.
                let (target, cell) = (
                    goal.targets()[end.target as usize].cell,
                    search.place(end.point).cell,
                );
                let near = surface.nearest_copy(target, cell);
                4 * end.target as usize
                    + 2 * usize::from(near.y != cell.y)
                    + usize::from(near.x != cell.x)
            } else if has_few_targets {
                end.target as usize
            } else {
                rank * MOST_GOAL_BOUNDS / ends.len()
            };
            cover(group, search.estimator.unfinished_bound_at(end.point));
        }
    }
}
