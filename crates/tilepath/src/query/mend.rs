//! Checking and mending a path that was found on an older version of the maps.

use std::collections::HashMap;

use super::legs::for_each_leg;
use crate::atlas::Atlas;
use crate::cost::Cost;
use crate::map::{Grid, MapId, Place};
use crate::route::{Goal, Path, Request, Step};
use crate::search::Progress;
use crate::store::{Change, Revision};
use crate::work::Work;

/// With more edits than this, walking the path is quicker than comparing it with each.
const MOST_EDITS_COMPARED: usize = 64;

/// A detour rejoins the path so many open cells beyond the break.
const REJOIN_AFTER: usize = 8;

impl Atlas {
    /// Whether `path`, an answer to `request`, is no longer legal or no longer costs what it says.
    ///
    /// Naming the revision on which it was found makes this quicker. The profile must be
    /// [prepared](Self::prepare).
    pub fn is_spoilt(&self, path: &Path, request: &Request, found_on: Option<Revision>) -> bool {
        let edited = found_on.and_then(|revision| self.cells_edited_since(revision));
        let is_untouched = edited.is_some_and(|cells| {
            cells.is_empty() || !passes_near(path, request.profile.size().into(), &cells)
        });
        !is_untouched && self.store.is_spoilt(path, request)
    }

    /// A spoilt path with a detour round each break, if `work` is enough to find them.
    ///
    /// The result is legal and rightly priced, but need not be the cheapest. It is a last resort for
    /// a search whose answers are spoilt as fast as they are found.
    pub fn mend(&mut self, path: &Path, request: &Request, work: &mut Work) -> Option<Path> {
        let old: Vec<Step> = path.steps().collect();
        let mut next = path.escape_steps() + 1;
        let mut steps = old.get(..next)?.to_vec();
        let mut positions = HashMap::from([(steps[next - 1].place, next - 1)]);
        while next < old.len() {
            let from = steps.last()?.place;
            let onward = if self.price(request, from, old[next]).is_some() {
                vec![old[next]]
            } else {
                let is_open = |&index: &usize| {
                    let Place { map, cell } = old[index].place;
                    self.view(map, &request.profile)
                        .is_some_and(|view| view.is_open(cell))
                };
                next = (next..old.len())
                    .filter(is_open)
                    .take(REJOIN_AFTER)
                    .last()?;
                self.detour(request, from, old[next].place, work)?
            };
            next += 1;
            for step in onward {
                // A detour may set off back along the path.
                let known = positions.get(&step.place).copied();
                if let Some(at) =
                    known.filter(|&at| steps.get(at).is_some_and(|it| it.place == step.place))
                {
                    steps.truncate(at + 1);
                    continue;
                }
                let last = *steps.last()?;
                let cost = last.cost + self.price(request, last.place, step)?;
                positions.insert(step.place, steps.len());
                steps.push(Step { cost, ..step });
            }
        }
        let topology_of = |map| self.grid(map).map(Grid::topology).unwrap_or_default();
        let mut mended = Path::from_steps(topology_of, steps)?;
        (mended.target, mended.is_partial) = (path.target, path.is_partial);
        (mended.unit_size, mended.escape_steps) = (path.unit_size, path.escape_steps);
        let is_sound = mended.end() == path.end()
            && mended.cost() <= request.max_cost
            && !self.store.is_spoilt(&mended, request);
        is_sound.then_some(mended)
    }

    /// `None` unless the edits are few, and all of single cells.
    fn cells_edited_since(&self, revision: Revision) -> Option<Vec<Place>> {
        let changes = self.changes_since(revision)?.enumerate();
        let cells = changes.map(|(count, change)| match change {
            Change::Cell(place) if count < MOST_EDITS_COMPARED => Some(place),
            _ => None,
        });
        cells.collect()
    }

    fn price(&self, request: &Request, from: Place, to: Step) -> Option<Cost> {
        let cost = self.step_cost(&request.profile, from, to.place, to.link)?;
        Some(cost + self.store.surcharge(request, to.place))
    }

    fn detour(
        &mut self,
        request: &Request,
        from: Place,
        to: Place,
        work: &mut Work,
    ) -> Option<Vec<Step>> {
        let detour = Request {
            start: from,
            goal: Goal::at(to),
            max_work: *work,
            escapes_walls: false,
            ..request.clone()
        };
        self.scratch.start(detour);
        let found = self.scratch.advance(&self.store, &mut Work::unlimited());
        work.spend(self.scratch.work_done().0);
        match found {
            Progress::Done(Ok(path)) => Some(path.steps_from(1).collect()),
            _ => None,
        }
    }
}

/// Whether one of `places` is nearer to the path than `reach`.
fn passes_near(path: &Path, reach: i32, places: &[Place]) -> bool {
    let (mut points, mut map_of_points) = (Vec::with_capacity(places.len()), None::<MapId>);
    let mut is_near = false;
    for_each_leg(path, |map, topology, leg| {
        if map_of_points.replace(map) != Some(map) {
            let here = places.iter().filter(|place| place.map == map);
            points.clear();
            points.extend(here.map(|place| topology.lattice(place.cell)));
        }
        // A test without branches, which is vectorised, rules out nearly every leg.
        let [least, greatest] = leg.bounds(reach);
        let is_in_bounds = |&(x, y): &(i32, i32)| {
            (x >= least.0) & (x <= greatest.0) & (y >= least.1) & (y <= greatest.1)
        };
        is_near |= points
            .iter()
            .fold(false, |any, point| any | is_in_bounds(point))
            && points.iter().any(|&point| leg.passes_within(reach, point));
    });
    is_near
}
