//! Running a search in slices, while the maps change.

use std::mem::take;

use super::astar::{AStar, Arrival, Halt};
use super::plan::Finish;
use super::pool::NodeId;
use super::trace::{Node, Visit};
use crate::map::Place;
use crate::route::{Algorithm, Goal, Path, PathError, Request};
use crate::store::{Revision, Store};
use crate::work::Work;

/// From this many restarts on, each doubles the least slice, so that any search ends.
const PATIENCE: u32 = 4;
const FIRST_FORCED_SLICE: u64 = 1024;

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
/// The first edit between slices starts it over. After the second it starts over without jumps and
/// then carries on through all edits: its answer is legal when delivered, and costs no more than the
/// cheapest route that stayed open throughout.
#[derive(Debug)]
pub struct Search {
    request: Request,
    astar: AStar,
    /// When its last slice ran; `None` unless it is under way.
    seen: Option<Revision>,
    /// [`Store::lanes_begun`] at its last slice.
    lanes_seen: u64,
    restarts: u32,
    work_done: u64,
    trail: Vec<NodeId>,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            request: Request::new(Place::default(), Goal::any_of(None::<Place>)),
            astar: AStar::default(),
            seen: None,
            lanes_seen: 0,
            restarts: 0,
            work_done: 0,
            trail: Vec::new(),
        }
    }
}

impl Search {
    /// Drops what it was doing and takes up `request`.
    #[inline]
    pub fn start(&mut self, request: Request) {
        self.request = request;
        self.seen = None;
        self.astar.frontier.pool.reset(0);
        (self.restarts, self.work_done, self.astar.expanded) = (0, 0, 0);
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

    /// The open and closed nodes, in the order in which they were found.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.astar.nodes()
    }

    #[inline]
    pub(crate) fn is_behind(&self, store: &Store) -> bool {
        self.seen.is_some_and(|seen| {
            let mut sheets = self
                .astar
                .plan
                .stages
                .iter()
                .map(|stage| store.sheet(stage.map));
            seen != store.journal.now()
                && (!self.has_same_maps(store, seen)
                    || sheets.any(|it| it.is_ok_and(|it| it.edited > seen)))
        })
    }

    pub(crate) fn advance(&mut self, store: &Store, work: &mut Work) -> Progress {
        if work.is_spent() {
            return Progress::Pending;
        }
        let before = self.work_done;
        let outcome = self.slice(store, *work).transpose();
        self.count_planning();
        work.spend(self.work_done - before);
        self.seen = outcome.is_none().then(|| store.journal.now());
        self.lanes_seen = store.lanes_begun;
        outcome.map_or(Progress::Pending, Progress::Done)
    }

    /// Whether the regions alone show that the goal can be met.
    pub(crate) fn is_surely_reachable(&mut self, store: &Store) -> Result<bool, PathError> {
        self.begin(store, false)?;
        Ok(self.is_sure())
    }

    /// Visits every cell within the request's cost limit.
    pub(crate) fn flood(&mut self, store: &Store) -> Result<Vec<Visit>, PathError> {
        self.begin(store, true)?;
        self.astar
            .run(store, &self.request, u64::MAX, &mut self.work_done)?;
        Ok(self.astar.visits(store, &self.request).collect())
    }

    fn slice(&mut self, store: &Store, work: Work) -> Result<Option<Path>, PathError> {
        let began_at = self.work_done;
        match self.seen {
            None => self.begin(store, false)?,
            Some(seen) if self.is_behind(store) => self.catch_up(store, seen)?,
            // The estimates made so far are still bounds, so the nodes can stay.
            Some(_) if self.has_stale_beacons(store) => {
                self.astar.plan.light(store, &self.request)?
            }
            Some(_) => {}
        }
        let mut least = if self.restarts > 0 {
            2 * (self.work_done - began_at)
        } else {
            0
        };
        if let Some(doublings) = self.restarts.checked_sub(PATIENCE) {
            least = least.max(FIRST_FORCED_SLICE << doublings.min(40));
        }
        let limit = self.request.max_work;
        let allowance = began_at.saturating_add(work.0.max(least)).min(limit.0);

        let mut may_be_overtaken = true;
        loop {
            let arrival =
                match self
                    .astar
                    .run(store, &self.request, allowance, &mut self.work_done)?
                {
                    Halt::Arrived(arrival) => Ok(arrival),
                    Halt::OutOfWork if self.work_done < limit.0 => return Ok(None),
                    Halt::OutOfWork => {
                        Ok(self.closest().ok_or(PathError::OverWorkLimit { limit })?)
                    }
                    Halt::Exhausted
                        if self.request.goal.takes_closest
                            && self.astar.plan.finish != Finish::Never =>
                    {
                        self.begin(store, true)?;
                        continue;
                    }
                    Halt::Exhausted => self.closest().ok_or_else(|| self.exhaustion()),
                };
            match arrival {
                Ok(arrival) => {
                    if let Some(path) = self.deliver(store, arrival) {
                        return Ok(Some(path));
                    }
                }
                // Edits may have opened a way behind the frontier.
                Err(_) if may_be_overtaken && self.is_tolerant() && self.is_sure() => {}
                Err(error) => return Err(error),
            }
            self.restarts += 1;
            may_be_overtaken = false;
            self.begin(store, false)?;
        }
    }

    #[inline]
    fn begin(&mut self, store: &Store, floods: bool) -> Result<(), PathError> {
        let request = &self.request;
        self.astar.frontier.pool.reset(0);
        store.check(request.start)?;
        match request.goal.targets() {
            [] => return Err(PathError::NoTargets),
            all if all.len() > Goal::MAX_TARGETS => {
                return Err(PathError::TooManyTargets { count: all.len() });
            }
            all => all.iter().try_for_each(|&target| store.check(target))?,
        }
        self.astar.seed(store, request)?;
        if floods {
            self.astar.plan.aim_nowhere();
        } else {
            self.astar.aim(store, request, !self.is_tolerant())?;
        }
        self.astar.open_seeds(store, request)?;
        self.count_planning();
        Ok(())
    }

    /// Takes in the edits since the last slice.
    fn catch_up(&mut self, store: &Store, seen: Revision) -> Result<(), PathError> {
        if self.is_tolerant() && self.has_same_maps(store, seen) {
            let finish = self.astar.plan.finish;
            if finish == Finish::Never
                || self.astar.aim(store, &self.request, false).is_ok()
                    && self.astar.plan.finish == finish
            {
                self.count_planning();
                return Ok(());
            }
        }
        self.restarts += 1;
        self.begin(store, false)
    }

    /// Jumps skip cells on the strength of other routes, which an edit may close.
    fn is_tolerant(&self) -> bool {
        self.restarts >= 2
    }

    fn has_stale_beacons(&self, store: &Store) -> bool {
        self.lanes_seen != store.lanes_begun
            && self.request.algorithm == Algorithm::Fastest
            && !self.astar.plan.is_blind
    }

    fn is_sure(&self) -> bool {
        let Request {
            marks, max_cost, ..
        } = &self.request;
        let plan = &self.astar.plan;
        plan.is_surely_reachable
            && plan.finish == Finish::Listed
            && marks.is_empty()
            && max_cost.0 == u64::MAX
    }

    fn has_same_maps(&self, store: &Store, seen: Revision) -> bool {
        let maps = || self.astar.plan.stages.iter().map(|stage| stage.map);
        let group = store
            .sheet(self.request.start.map)
            .ok()
            .and_then(|sheet| sheet.group.as_ref());
        group.is_some_and(|group| group.iter().copied().eq(maps()))
            && maps().all(|map| store.sheet(map).is_ok_and(|sheet| sheet.created <= seen))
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

    /// The path to `arrival`, unless edits have spoilt it.
    fn deliver(&mut self, store: &Store, arrival: Arrival) -> Option<Path> {
        let path = self
            .astar
            .path(store, &self.request, arrival, &mut self.trail)?;
        self.work_done += self.trail.len() as u64 / 4;
        let is_legal = || {
            // Ground that grew dearer behind the frontier may have made another route cheaper.
            path.cost() <= self.astar.frontier.pool[arrival.node].g
                && store.cost_now(&path, &self.request.profile, 0).is_some()
        };
        (!self.is_tolerant() || is_legal()).then_some(path)
    }

    #[inline]
    fn count_planning(&mut self) {
        self.work_done += take(&mut self.astar.plan.work);
    }
}
