//! Running a search in slices, on one version of the maps.

use std::mem::take;

use super::astar::{AStar, Arrival};
use super::plan::Finish;
use super::pool::NodeId;
use super::ranking::Ranking;
use super::setup::{Phase, STEP_WORK};
use super::trace::{Node, Visit};
use crate::best_first::Halt;
use crate::map::Place;
use crate::route::{Goal, Path, PathError, Request};
use crate::store::{Revision, Store};
use crate::work::Work;

/// After so many spoilt answers, a search runs to its end in one slice.
const PATIENCE: u32 = 4;

/// The state of a [`Search`] after a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress {
    /// The work ran out; run it again.
    Pending,
    /// The answer.
    Done(Result<Path, PathError>),
}

/// An A* search that can stop after so much work and resume, holding no borrow meanwhile.
///
/// Reuse it: once warm it allocates only its answers. It keeps its nodes, and a byte for
/// every 16 cells of the maps in play.
///
/// It sees the maps as they were at its first slice, and its answer is the cheapest on those. A path
/// that edits have blocked or repriced meanwhile is not delivered: the search is asked
/// again, and the fifth time runs to its end in one slice. Searching a
/// [snapshot](crate::Atlas::snapshot) leaves that choice to the caller.
#[derive(Debug)]
pub struct Search {
    request: Request,
    astar: AStar,
    #[cfg(feature = "platformer")]
    by_moves: Option<Box<super::platformer::MoveSearch>>,
    /// When its last slice ran; `None` unless it is under way.
    seen: Option<Revision>,
    /// The maps as they were at its first slice, once it has had to stop.
    snapshot: Option<Store>,
    phase: Phase,
    /// Whether it visits all that it can reach, rather than head for the goal.
    floods: bool,
    spoilt: u32,
    work_done: u64,
    /// The work done at which the turn of A* is over.
    turn_ends: u64,
    trail: Vec<NodeId>,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            request: Request::new(Place::default(), Goal::any_of(None::<Place>)),
            astar: AStar::default(),
            #[cfg(feature = "platformer")]
            by_moves: None,
            seen: None,
            snapshot: None,
            phase: Phase::FIRST,
            floods: false,
            spoilt: 0,
            work_done: 0,
            turn_ends: 0,
            trail: Vec::new(),
        }
    }
}

impl Search {
    /// Drops what it was doing and takes up `request`.
    #[inline]
    pub fn start(&mut self, request: Request) {
        self.request = request;
        (self.seen, self.snapshot) = (None, None);
        (self.phase, self.floods) = (Phase::FIRST, false);
        self.astar.frontier.pool.reset(0);
        self.astar.history.is_strict = false;
        for state in &mut self.astar.plan.maps {
            state.own_regions = None;
        }
        (self.spoilt, self.work_done, self.astar.expanded) = (0, 0, 0);
    }

    /// The work spent since [`start`](Self::start). Without edits, one slice of this much leaves a
    /// fresh search in the same state.
    pub fn work_done(&self) -> Work {
        Work(self.work_done)
    }

    /// The nodes expanded since [`start`](Self::start).
    pub fn expanded(&self) -> u64 {
        self.astar.expanded
    }

    /// Whether it holds the memory of a long search.
    pub(crate) fn is_large(&self) -> bool {
        self.astar.frontier.pool.is_large()
    }

    /// The open and closed nodes, in the order in which they were found.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.astar.nodes()
    }

    #[inline]
    pub(crate) fn is_behind(&self, store: &Store) -> bool {
        self.seen.is_some_and(|seen| {
            let mut maps = self
                .astar
                .plan
                .maps
                .iter()
                .map(|state| store.map_entry(state.map));
            seen != store.journal.now()
                && (!self.has_same_maps(store, seen)
                    || maps.any(|it| it.is_ok_and(|it| it.edited > seen)))
        })
    }

    pub(crate) fn advance(&mut self, store: &Store, work: &mut Work) -> Progress {
        while !work.is_spent() {
            let (before, snapshot) = (self.work_done, self.snapshot.take());
            let slice = if self.spoilt < PATIENCE {
                *work
            } else {
                Work::unlimited()
            };
            let outcome = self.slice(snapshot.as_ref().unwrap_or(store), slice);
            work.spend(self.work_done - before);
            let Some(outcome) = outcome.transpose() else {
                self.snapshot = snapshot.or_else(|| Some(store.snapshot()));
                break;
            };
            (self.phase, self.floods) = (Phase::FIRST, false);
            let is_old = snapshot.is_some_and(|old| old.journal.now() != store.journal.now());
            let is_spoilt = is_old
                && match &outcome {
                    Ok(path) => store.is_spoilt(path, &self.request),
                    // The edits may have opened a way, but a stream of them must not put failure off.
                    Err(_) => self.spoilt == 0,
                };
            if !is_spoilt {
                self.seen = None;
                return Progress::Done(outcome);
            }
            self.spoilt += 1;
        }
        if self.work_done > 0 {
            self.seen = Some(store.journal.now());
        }
        Progress::Pending
    }

    /// Whether the regions alone show that the goal can be met.
    pub(crate) fn is_surely_reachable(&mut self, store: &Store) -> Result<bool, PathError> {
        if self.request.profile.is_platformer() {
            return Ok(false);
        }
        self.set_up_checked(store)?;
        Ok(self.is_sure() && !store.links.may_overflow())
    }

    /// Goes on from target to target. The request must have no estimate.
    pub(crate) fn rank<'a>(&'a mut self, store: &'a Store) -> Result<Ranking<'a>, PathError> {
        self.astar.history.is_strict = true;
        let is_set_up = match self.set_up_checked(store) {
            Err(
                PathError::Unreachable { .. }
                | PathError::GoalBlocked { .. }
                | PathError::GoalNotAllowed { .. },
            ) => false,
            outcome => outcome.map(|()| true)?,
        };
        Ok(Ranking::new(
            store,
            &self.request,
            &mut self.astar,
            is_set_up,
        ))
    }

    /// Sets it all up, without the ends that the regions rule out.
    fn set_up_checked(&mut self, store: &Store) -> Result<(), PathError> {
        self.set_up(store, u64::MAX)?;
        if self.astar.plan.is_unchecked {
            self.phase = Phase::CHECK;
            self.set_up(store, u64::MAX)?;
        }
        Ok(())
    }

    /// Visits every cell within the request's cost limit.
    pub(crate) fn flood(&mut self, store: &Store) -> Result<Vec<Visit>, PathError> {
        #[cfg(feature = "platformer")]
        if self.request.profile.is_platformer() {
            return super::platformer::flood(store, &self.request);
        }
        self.floods = true;
        self.set_up(store, u64::MAX)?;
        self.astar
            .run(store, &self.request, u64::MAX, &mut self.work_done)?;
        Ok(self.astar.visits(store, &self.request).collect())
    }

    fn slice(&mut self, store: &Store, work: Work) -> Result<Option<Path>, PathError> {
        #[cfg(feature = "platformer")]
        if self.request.profile.is_platformer() {
            let search = self.by_moves.get_or_insert_default();
            if std::mem::replace(&mut self.phase, Phase::Done) == Phase::FIRST {
                search.begin(store, &self.request, false)?;
            }
            return search.run(store, &self.request, work, &mut self.work_done);
        }
        let (began_at, limit) = (self.work_done, self.request.max_work);
        let allowance = began_at.saturating_add(work.0).min(limit.0);
        loop {
            if !self.set_up(store, began_at.saturating_add(work.0.max(STEP_WORK)))? {
                return Ok(None);
            }
            let until = allowance.min(self.turn_ends);
            let halt = self
                .astar
                .run(store, &self.request, until, &mut self.work_done)?;
            let arrival = match halt {
                Halt::Found(arrival) if !self.is_legal(store, arrival) => {
                    (self.phase, self.astar.history.is_strict) = (Phase::FIRST, true);
                    continue;
                }
                Halt::Found(arrival) => arrival,
                Halt::OutOfWork if self.work_done < allowance => {
                    self.phase = self.astar.end_turn(self.work_done);
                    self.turn_ends = self.work_done.saturating_add(self.astar.turn());
                    continue;
                }
                Halt::OutOfWork if self.work_done < limit.0 => return Ok(None),
                // A limit is no reason to give if there was no way at all.
                _ if self.astar.plan.is_unchecked => {
                    self.phase = Phase::CHECK;
                    continue;
                }
                Halt::OutOfWork => self.closest().ok_or(PathError::OverWorkLimit { limit })?,
                Halt::Exhausted
                    if self.astar.plan.finish != Finish::Never
                        && (self.request.goal.takes_closest
                            || !self.astar.frontier.has_hit_cost_limit
                                && store.is_beyond_edge(&self.request)) =>
                {
                    (self.phase, self.floods) = (Phase::FIRST, true);
                    continue;
                }
                // Only now is it known that no nearer part of an edge can be reached.
                Halt::Exhausted => (self.astar.closest_at_edge.map(|it| it.1))
                    .or(self.closest())
                    .ok_or_else(|| self.exhaustion())?,
            };
            let path = self
                .astar
                .path(store, &self.request, arrival, &mut self.trail);
            self.work_done += self.trail.len() as u64 / 4;
            return path.map(Some).ok_or(PathError::NotPrepared);
        }
    }

    /// Goes on setting up until the work done reaches `allowance`, and says whether that is over.
    #[inline]
    fn set_up(&mut self, store: &Store, allowance: u64) -> Result<bool, PathError> {
        while self.phase != Phase::Done && self.work_done < allowance {
            let next = self
                .astar
                .set_up(self.phase, store, &self.request, self.floods);
            self.work_done += take(&mut self.astar.plan.work);
            self.phase = next?;
            if self.phase == Phase::Done {
                self.turn_ends = self.work_done.saturating_add(self.astar.turn());
            }
        }
        Ok(self.phase == Phase::Done)
    }

    #[inline]
    fn is_legal(&self, store: &Store, arrival: Arrival) -> bool {
        let AStar {
            history,
            plan,
            frontier,
            ..
        } = &self.astar;
        history.is_legal(store, &self.request, plan, (&frontier.pool, arrival.node))
    }

    fn is_sure(&self) -> bool {
        let Request {
            marks, max_cost, ..
        } = &self.request;
        let plan = &self.astar.plan;
        plan.is_surely_reachable
            && plan.finish == Finish::Listed
            && marks.is_empty()
            && !self.request.has_history()
            && max_cost.0 == u64::MAX
    }

    fn has_same_maps(&self, store: &Store, seen: Revision) -> bool {
        let states = || self.astar.plan.maps.iter().filter(|state| state.area == 0);
        let maps = || states().map(|state| state.map);
        let group = store
            .map_entry(self.request.start.map)
            .ok()
            .and_then(|stored| stored.group.as_ref());
        group.is_some_and(|group| group.iter().copied().eq(maps()))
            && maps().all(|map| {
                store
                    .map_entry(map)
                    .is_ok_and(|stored| stored.created <= seen)
            })
    }

    fn closest(&self) -> Option<Arrival> {
        self.astar.closest.map(|(_, arrival)| arrival)
    }

    fn exhaustion(&self) -> PathError {
        if self.astar.frontier.has_hit_cost_limit {
            PathError::OverCostLimit {
                limit: self.request.max_cost,
            }
        } else {
            PathError::Unreachable {
                start: self.request.start,
            }
        }
    }
}
