//! Setting a search up, in steps between which it can stop.

use super::astar::AStar;
use super::edge::EdgeScan;
use super::ends::{listable_margin, margin, ring_count};
use super::escape::MOST_BURIED;
use super::history::check_facings;
use super::map_state::{MapSearch, map_number};
use super::plan::Finish;
use super::pool::{Entry, NodeId};
use super::via::Via;
use crate::cost::Cost;
use crate::map::Cell;
use crate::route::{DistanceMetric, Goal, Heuristic, Nearness, PathError, Request};
use crate::store::Store;
use crate::work::Work;

/// About the most work of one step. A slice does at least this much setting up, so that an
/// ordinary search needs only one.
pub(super) const STEP_WORK: u64 = 512;

/// Checking so many targets is one unit of work.
const CHECKS_A_UNIT: usize = 8;

/// The next step, in the order in which they come. Those about links come again while A* runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Check that the targets, from this one on, are on their maps.
    CheckTargets(usize),
    Seed,
    /// Grow out of a wall from the nodes with this number and above.
    Escape(usize),
    /// List the cells that meet the targets from this one on, which lie within a margin of them.
    ListEnds(usize, u32),
    DropUnreachableEnds,
    /// Catch the regions up with edits, and go back to the step before.
    RefreshRegions,
    /// List where the links of this map lead, from this cell on, and go back to the step before.
    ListLinks(u32, Cell),
    /// List the cells at the edge of a world that are nearest to the targets.
    ListEdgeEnds(EdgeScan),
    /// Look in this ring round the targets for cells nearer than this distance.
    ListClosestEnds(u32, u32),
    ListStops,
    Estimate,
    /// Give the link graph a turn.
    BoundLinks,
    /// Estimate and queue the open nodes from this one on.
    Open(usize),
    Done,
}

impl Phase {
    pub const FIRST: Self = Self::CheckTargets(0);
    /// Asks the regions whether links lead to the goal.
    pub const CHECK: Self = Self::ListLinks(0, Cell::new(0, 0));
}

impl AStar {
    /// Takes one step, adds its work to the plan's, and returns the next.
    #[inline]
    pub fn set_up(
        &mut self,
        phase: Phase,
        store: &Store,
        request: &Request,
        floods: bool,
    ) -> Result<Phase, PathError> {
        let (plan, goal) = (&mut self.plan, &request.goal);
        Ok(match phase {
            Phase::CheckTargets(first) => self.check_targets(store, request, first)?,
            Phase::Seed => {
                self.seed(store, request)?;
                self.plan.seeks_edge = floods && store.is_beyond_edge(request);
                self.after_seeding(store, request, 0, floods)?
            }
            Phase::Escape(first) => {
                let (map, pool) = (self.frontier.pool.get(0).map, &mut self.frontier.pool);
                let layer = first..pool.len();
                self.plan.work += layer.len() as u64;
                let search = MapSearch::new(store, request, &self.plan.maps, map)?;
                search.escape(layer.clone(), request.turns, pool, &mut self.seeds);
                self.after_seeding(store, request, layer.end, floods)?
            }
            Phase::ListLinks(map, _) if map as usize == plan.maps.len() => {
                plan.reach.is_listed = true;
                Phase::DropUnreachableEnds
            }
            Phase::ListLinks(map, first) => {
                let (work, next) = plan.reach.list(store, request, &plan.maps, (map, first))?;
                plan.work += work;
                next.map_or(Phase::ListLinks(map + 1, Cell::default()), |cell| {
                    Phase::ListLinks(map, cell)
                })
            }
            Phase::ListEnds(first, margin) => {
                let count = (4 * STEP_WORK).div_ceil(plan.ends_a_target(margin));
                let end = goal.targets().len().min(first + count as usize);
                plan.list_ends(store, request, first..end, margin)?;
                if end < goal.targets().len() {
                    Phase::ListEnds(end, margin)
                } else if plan.has_rims && plan.end_count() == 0 {
                    // Whether anything inside is open decides the error.
                    plan.has_rims = false;
                    Phase::ListEnds(0, margin)
                } else {
                    Phase::DropUnreachableEnds
                }
            }
            Phase::DropUnreachableEnds => self.drop_unreachable_ends(store, request)?,
            Phase::RefreshRegions => match plan.refresh_regions(store, request)? {
                true => Phase::DropUnreachableEnds,
                false => Phase::RefreshRegions,
            },
            Phase::ListEdgeEnds(scan) => match plan.list_edge_ends(store, request, scan)? {
                Some(scan) => Phase::ListEdgeEnds(scan),
                None if plan.end_count() > 0 => Phase::ListStops,
                None if goal.takes_closest => {
                    plan.seeks_edge = false;
                    Phase::ListClosestEnds(0, u32::MAX)
                }
                None => {
                    return Err(PathError::Unreachable {
                        start: request.start,
                    });
                }
            },
            Phase::ListClosestEnds(radius, _) if radius == ring_count(goal) => self.aim_nowhere(),
            Phase::ListClosestEnds(radius, least) => plan
                .list_closest_ends(store, request, radius, least)?
                .map_or(Phase::ListStops, |least| {
                    Phase::ListClosestEnds(radius + 1, least)
                }),
            Phase::ListStops => {
                plan.list_stops(store, request)?;
                Phase::Estimate
            }
            Phase::Estimate => {
                plan.set_bounds(store, request)?;
                self.first_turn(store, request)?
            }
            Phase::BoundLinks => self.bound_links(store, request)?,
            Phase::Open(first) => self.open_nodes(store, request, first)?,
            Phase::Done => Phase::Done,
        })
    }

    fn check_targets(
        &mut self,
        store: &Store,
        request: &Request,
        first: usize,
    ) -> Result<Phase, PathError> {
        self.frontier.pool.reset(0);
        self.plan.reach.clear();
        store.check_start(request.start)?;
        let (targets, count) = (request.goal.targets(), request.goal.targets().len());
        request.goal.check(&request.profile)?;
        if count == 0 && request.goal.nearness != Nearness::Unseen {
            return Err(PathError::NoTargets);
        } else if count > Goal::MAX_TARGETS {
            return Err(PathError::TooManyTargets { count });
        }
        let end = count.min(first + STEP_WORK as usize * CHECKS_A_UNIT);
        let metric = request.goal.reach().metric;
        for &target in &targets[first..end] {
            store.check(target)?;
            if metric != DistanceMetric::Steps {
                metric.check(store.surface(target.map).topology)?;
            }
        }
        self.plan.work += ((end - first) / CHECKS_A_UNIT) as u64;
        Ok(if end < count {
            Phase::CheckTargets(end)
        } else {
            Phase::Seed
        })
    }

    /// Empties the lists, and makes the start the first node.
    fn seed(&mut self, store: &Store, request: &Request) -> Result<(), PathError> {
        request.check()?;
        if request.has_history() {
            check_facings(store, request)?;
        }
        let slots = self.plan.lay_out(store, request)?;
        self.frontier.reset(self.history.reset(request, slots));
        self.frontier
            .pool
            .set_homes(self.plan.maps.iter().map(|state| state.home));
        self.link_moves.clear();
        (self.closest, self.closest_at_edge, self.lightest) = (None, None, None);
        self.seeds.clear();

        let map = map_number(&self.plan.maps, request.start).ok_or(PathError::NotPrepared)?;
        let search = MapSearch::new(store, request, &self.plan.maps, map)?;
        let point = search.view.topology().point(request.start.cell);
        search.prefetch_end(point);
        if let [target] = request.goal.targets()
            && target.map == request.start.map
            && search.state.cells.contains(target.cell)
        {
            search.prefetch_end(search.view.topology().point(target.cell));
        }
        let start = Entry {
            g: Cost::ZERO,
            point,
            map,
            parent: 0,
            via: Via::START,
            is_closed: false,
        };
        let slot = search.state.first_slot + search.view.layout.slot(point);
        let start = self.frontier.pool.improve(slot, start);
        if search.view.is_open(request.start.cell) {
            self.seeds.extend(start);
        }
        Ok(())
    }

    /// The nodes from `newest` on have yet to be grown from.
    fn after_seeding(
        &mut self,
        store: &Store,
        request: &Request,
        newest: usize,
        floods: bool,
    ) -> Result<Phase, PathError> {
        let nodes = self.frontier.pool.len();
        if !self.seeds.is_empty() {
            Ok(if floods {
                self.aim_nowhere()
            } else {
                self.aim(store, request)
            })
        } else if request.escapes_walls && newest < nodes && nodes <= MOST_BURIED {
            Ok(Phase::Escape(newest))
        } else {
            Err(PathError::StartBlocked {
                place: request.start,
            })
        }
    }

    fn aim(&mut self, store: &Store, request: &Request) -> Phase {
        let (plan, size) = (&mut self.plan, request.profile.size());
        plan.is_blind =
            request.heuristic == Heuristic::Zero || margin(&request.goal, size).is_none();
        // A step that overdraws takes less time than it costs, so costs bound nothing.
        plan.is_blind |= request.turns.is_some_and(|turns| turns.overdraws);
        plan.is_surely_reachable = false;
        plan.has_rims = self.seeds == [0] && plan.must_cross_rims(store, request);
        let margin = listable_margin(&request.goal, size);
        plan.finish = margin.map_or(Finish::Tested, |_| Finish::Listed);
        margin.map_or(Phase::ListStops, |margin| Phase::ListEnds(0, margin))
    }

    fn aim_nowhere(&mut self) -> Phase {
        self.plan.aim_nowhere();
        Phase::Open(0)
    }

    fn drop_unreachable_ends(
        &mut self,
        store: &Store,
        request: &Request,
    ) -> Result<Phase, PathError> {
        let (plan, pool) = (&mut self.plan, &self.frontier.pool);
        let (is_under_way, ends) = (std::mem::take(&mut plan.is_unchecked), plan.end_count());
        let starts = self.seeds.iter().map(|&seed| pool.get(seed).point);
        let kept = plan.keep_reachable_ends(store, request, starts);
        plan.seeks_edge = kept.is_err() && store.is_beyond_edge(request);
        Ok(match kept {
            Err(error) if !request.goal.takes_closest && !plan.seeks_edge => return Err(error),
            _ if is_under_way && plan.end_count() == ends => Phase::Done,
            // It has been heading for the wrong ends.
            _ if is_under_way => Phase::Seed,
            Ok(true) => Phase::ListStops,
            Ok(false) => Phase::CHECK,
            Err(_) if !plan.regions_are_current(store, request) => {
                // Each new chunk puts them behind, and a flood would cover all that is loaded.
                // But only a flood has something to show when it meets a limit.
                match plan.seeks_edge && request.max_work == Work::unlimited() {
                    true => Phase::RefreshRegions,
                    false => self.aim_nowhere(),
                }
            }
            Err(_) => {
                plan.finish = Finish::Closest;
                if plan.seeks_edge {
                    Phase::ListEdgeEnds(EdgeScan::FIRST)
                } else {
                    Phase::ListClosestEnds(0, u32::MAX)
                }
            }
        })
    }

    fn open_nodes(
        &mut self,
        store: &Store,
        request: &Request,
        first: usize,
    ) -> Result<Phase, PathError> {
        let (plan, frontier) = (&self.plan, &mut self.frontier);
        if first == 0 {
            frontier.open.clear();
        }
        let count = frontier.pool.len();
        let (end, mut opened) = (count.min(first + 2 * STEP_WORK as usize), 0);
        let mut search = MapSearch::new(store, request, &plan.maps, frontier.pool.get(0).map)?;
        for id in first as NodeId..end as NodeId {
            let node = frontier.pool.get(id);
            if node.is_closed {
                continue;
            } else if node.map != search.number {
                search = MapSearch::new(store, request, &plan.maps, node.map)?;
            }
            // The last layer of a wall that the unit starts in is not closed either.
            if search
                .view
                .info(search.view.layout.index(node.point))
                .is_open()
            {
                frontier.open_seed(plan, &search, id, request.max_g());
                opened += 1;
            }
        }
        self.plan.work += opened / 2 + (end - first) as u64 / 32;
        Ok(if end < count {
            Phase::Open(end)
        } else {
            Phase::Done
        })
    }
}
