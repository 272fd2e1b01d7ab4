//! The A* loop.

use std::ops::ControlFlow;

use super::expand::{Successor, Successors};
use super::history::{History, Surroundings};
use super::link_moves::LinkMoves;
use super::map_state::MapSearch;
use super::plan::{Finish, Plan};
use super::pool::{Entry, NodeId, Pool};
use crate::best_first::{Halt, best_first};
use crate::cost::Cost;
use crate::map::Point;
use crate::queue::Queue;
use crate::route::{Algorithm, PathError, Request, TARGETS_A_UNIT};
use crate::store::Store;
use crate::work::Work;

/// Estimating a successor by way of so many bounds is one unit of work.
const ESTIMATES_A_UNIT: usize = 32;

/// A block with so many nodes will most likely have more, and is fetched whole.
const CROWDED: u8 = 3;

/// A node at which a path ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub node: NodeId,
    pub target: Option<u32>,
    pub is_partial: bool,
    pub is_at_edge: bool,
}

/// An arrival short of the goal, with how far it misses that and what it costs.
type Miss = ((u32, Cost), Arrival);

/// The open and closed nodes.
#[derive(Debug, Default)]
pub(super) struct Frontier {
    pub pool: Pool,
    /// By F.
    pub open: Queue<NodeId>,
    /// Whether the cost limit turned a node away.
    pub has_hit_cost_limit: bool,
}

/// A node that is in the pool, and yet to be listed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub id: NodeId,
    pub slot: u32,
    pub point: Point,
    pub g: Cost,
}

/// A frontier while the loop holds its open list.
pub(super) struct Opener<'a> {
    pub pool: &'a mut Pool,
    open: &'a mut Queue<NodeId>,
    has_hit_cost_limit: &'a mut bool,
}

#[derive(Debug, Default)]
pub(super) struct AStar {
    pub plan: Plan,
    pub frontier: Frontier,
    pub expanded: u64,
    /// The closed node that misses the goal least, and the same of those at an edge that is sought.
    pub closest: Option<Miss>,
    pub closest_at_edge: Option<Miss>,
    /// Of the targets with penalties reached so far the best, with its cost and penalty together.
    pub lightest: Option<(Cost, Arrival)>,
    /// The start, or the cells by which the unit leaves the wall that it starts in.
    pub seeds: Vec<NodeId>,
    pub link_moves: LinkMoves,
    pub history: History,
    successors: Successors,
    /// Those that are new, or cheaper than they were.
    improved: Vec<Reached>,
}

impl AStar {
    /// Expands nodes, least F first, until it has an answer or `spent` reaches `allowance`.
    #[inline]
    pub fn run(
        &mut self,
        store: &Store,
        request: &Request,
        allowance: u64,
        spent: &mut u64,
    ) -> Result<Halt<Arrival>, PathError> {
        match request.has_history() {
            true => self.run_with::<true>(store, request, allowance, spent),
            false => self.run_with::<false>(store, request, allowance, spent),
        }
    }

    /// It is compiled twice, so that a search without a history pays nothing for those with one.
    #[inline(never)]
    fn run_with<const HISTORY: bool>(
        &mut self,
        store: &Store,
        request: &Request,
        allowance: u64,
        spent: &mut u64,
    ) -> Result<Halt<Arrival>, PathError> {
        let (plan, goal) = (&self.plan, &request.goal);
        let tracks_closest = goal.takes_closest && request.max_work.0 < u64::MAX
            || (goal.takes_closest || plan.seeks_edge) && plan.finish == Finish::Never;
        let mut search = MapSearch::new(store, request, &plan.maps, self.frontier.pool.get(0).map)?;
        let has_penalties = goal.has_penalties() && plan.finish != Finish::Closest;
        let (mut paid, max_g) = (*spent, request.max_g());
        let may_halt = !request.marks.is_empty() && request.turns.is_none();
        let mut pay = |search: &MapSearch, spent: u64| {
            if request.algorithm == Algorithm::Fastest && !plan.is_blind {
                search
                    .compiled
                    .earn(spent - std::mem::replace(&mut paid, spent));
            }
        };
        let Frontier {
            pool,
            open,
            has_hit_cost_limit,
        } = &mut self.frontier;
        let left = |spent: u64| Work(allowance.saturating_sub(spent));
        let halt = best_first(open, &mut left(*spent), |id, open, work| {
            if !pool.close(id) {
                return ControlFlow::Continue(());
            }
            let node = pool.get(id);
            self.expanded += 1;
            if node.map != search.number {
                pay(&search, *spent);
                match MapSearch::new(store, request, &plan.maps, node.map) {
                    Ok(next) => search = next,
                    Err(error) => return ControlFlow::Break(Err(error)),
                }
            }
            let index = search.view.layout.index(node.point);

            if has_penalties
                && let Some((total, arrival)) = self.lightest
                && total <= node.g + pool.estimate(id)
            {
                return ControlFlow::Break(Ok(arrival));
            }
            if pool.may_end(id)
                && (!HISTORY || plan.finish == Finish::Closest || self.history.may_end(id, request))
            {
                let met = match plan.finish {
                    Finish::Listed => search.listed_target(goal, index, true, spent).map(Some),
                    Finish::Closest => search.listed_target(goal, index, false, spent).map(Some),
                    Finish::Tested => search.meets(goal, node.point, index, spent),
                    Finish::Never => None,
                };
                if let Some(target) = met {
                    *spent += 1;
                    let arrival = Arrival {
                        node: id,
                        target,
                        is_partial: plan.finish == Finish::Closest,
                        is_at_edge: plan.seeks_edge,
                    };
                    let Some(target) = target.filter(|_| has_penalties) else {
                        return ControlFlow::Break(Ok(arrival));
                    };
                    let total = node.g + goal.penalty_of(target);
                    if self.lightest.is_none_or(|(least, _)| total < least) {
                        self.lightest = Some((total, arrival));
                    }
                }
            }
            if tracks_closest {
                *spent += goal.targets().len() as u64 / TARGETS_A_UNIT;
                let is_at_edge = plan.seeks_edge && search.is_at_edge(node.point);
                if let Some((miss, target)) = search.miss(goal, node.point, index) {
                    let keep = |best: &mut Option<Miss>, is_at_edge| {
                        let arrival = Arrival {
                            node: id,
                            target,
                            is_partial: true,
                            is_at_edge,
                        };
                        if best.is_none_or(|(least, _)| (miss, node.g) < least) {
                            *best = Some(((miss, node.g), arrival));
                        }
                    };
                    if goal.takes_closest {
                        keep(&mut self.closest, false);
                    }
                    if is_at_edge {
                        keep(&mut self.closest_at_edge, true);
                    }
                }
            }

            if may_halt && search.halts_at(&node, index) {
                *spent += 1;
                *work = left(*spent);
                return ControlFlow::Continue(());
            }
            if HISTORY {
                let around = Surroundings {
                    store,
                    request,
                    plan,
                    search: &search,
                    max_g,
                };
                let mut opener = Opener {
                    pool,
                    open,
                    has_hit_cost_limit,
                };

                *spent +=
                    self.history
                        .expand(around, (id, &node), &mut opener, &mut self.link_moves);
                *work = left(*spent);
                return ControlFlow::Continue(());
            }

            let around = search.view.even_around(node.point);
            *spent += search.expand((&node, pool.estimate(id)), around, &mut self.successors);
            let mut opener = Opener {
                pool,
                open,
                has_hit_cost_limit,
            };
            // All rows are asked for before any is used, so that their cache misses overlap.
            self.improved.clear();
            for successor in self.successors.as_slice() {
                if let Some(child) = opener.improve(&search, (id, node.g), successor) {
                    let slot = child.slot as usize;
                    search.prefetch_cell(slot);
                    if opener.pool.count(search.state.first_slot + slot) == CROWDED {
                        search.prefetch_block(child.point, slot);
                    }
                    self.improved.push(child);
                }
            }
            for &child in &self.improved {
                opener.open(plan, &search, child, max_g);
            }
            if !plan.is_blind {
                *spent +=
                    (self.improved.len() * search.state.bounds.len() / ESTIMATES_A_UNIT) as u64;
            }
            if around.is_empty() && search.view.info(index).is_linked() {
                let g = node.g + search.state.mark(index).exit_toll;
                let (maps, from) = ((store, request, &plan.maps[..]), (node.point, Some(g)));
                *spent += self
                    .link_moves
                    .offer(maps, &search, from, |far, successor| {
                        opener.offer(plan, far, (id, g), successor, max_g);
                    });
            }
            *work = left(*spent);
            ControlFlow::Continue(())
        });
        pay(&search, *spent);
        Ok(match halt {
            Halt::Found(arrival) => Halt::Found(arrival?),
            Halt::Exhausted => self
                .lightest
                .map_or(Halt::Exhausted, |it| Halt::Found(it.1)),
            Halt::OutOfWork => Halt::OutOfWork,
        })
    }
}

impl Frontier {
    pub fn reset(&mut self, slots: usize) {
        self.pool.reset(slots);
        self.open.clear();
        self.has_hit_cost_limit = false;
    }

    /// Puts a node that is in the pool on the open list.
    pub fn open_seed(&mut self, plan: &Plan, search: &MapSearch, seed: NodeId, max_cost: Cost) {
        let mut opener = Opener {
            pool: &mut self.pool,
            open: &mut self.open,
            has_hit_cost_limit: &mut self.has_hit_cost_limit,
        };
        let Entry { point, g, .. } = opener.pool.get(seed);
        let slot = search.view.layout.slot(point) as u32;
        let seed = Reached {
            id: seed,
            slot,
            point,
            g,
        };
        opener.open(plan, search, seed, max_cost);
    }
}

impl Opener<'_> {
    /// Opens `successor` unless it is already reached as cheaply.
    #[inline]
    fn offer(
        &mut self,
        plan: &Plan,
        search: &MapSearch,
        parent: (NodeId, Cost),
        successor: &Successor,
        max_cost: Cost,
    ) {
        if let Some(node) = self.improve(search, parent, successor) {
            self.open(plan, search, node, max_cost);
        }
    }

    /// Puts `successor` in the pool unless it is already reached as cheaply.
    #[inline(always)]
    fn improve(
        &mut self,
        search: &MapSearch,
        (parent, parent_g): (NodeId, Cost),
        &Successor { point, cost, via }: &Successor,
    ) -> Option<Reached> {
        let (g, slot) = (parent_g + cost, search.view.layout.slot(point));
        let entry = Entry {
            g,
            point,
            map: search.number,
            parent,
            via,
            is_closed: false,
        };
        let id = self.pool.improve(search.state.first_slot + slot, entry)?;
        let slot = slot as u32;
        Some(Reached { id, slot, point, g })
    }

    /// Estimates a node, and lists it if it can lead to the goal.
    #[inline(always)]
    pub fn open(&mut self, plan: &Plan, search: &MapSearch, node: Reached, max_cost: Cost) {
        let h = if plan.is_blind {
            Cost::ZERO
        } else if let Some(h) = search.estimate_in(node.point, node.slot as usize) {
            h
        } else {
            return self.pool.set_estimate(node.id, Cost::MAX);
        };
        self.pool.set_estimate(node.id, h);
        if node.g + h <= max_cost {
            self.open.push((node.g + h).0, node.id);
        } else {
            *self.has_hit_cost_limit = true;
        }
    }
}
