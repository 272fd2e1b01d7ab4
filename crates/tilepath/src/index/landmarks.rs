//! Keeping landmark distances a true lower bound while the map changes.
//!
//! A new wall leaves them valid. A new or cheaper step is mended by spreading from it, and a lane
//! that is still being mended is not used, so searches stay exact throughout.

use super::draft::{BLOCK_WORK, Draft};
use super::frontier::{Frontier, SPREAD_WORK, ties};
use super::lanes::{Bearings, LANES, Span, Table};
use super::regions::Regions;
use crate::cost::Weight;
use crate::map::{BLOCK, Point};
use crate::profile::View;
use crate::work::Work;

/// The work that an edit may spend on each lane at once, which mends all but real shortcuts.
const MEND_AT_ONCE: Work = Work(32 * MEND_WORK);
/// The work of mending one cell, which misses the cache where measuring it did not.
const MEND_WORK: u64 = 3;
/// Finer units would leave 31 bits too short for the walks on a large map.
const FINEST_UNIT: Weight = Weight(50);

#[derive(Clone, Debug, Default)]
struct Lane {
    frontier: Frontier,
    /// The count of edits when it was finished.
    placed_at: Option<u64>,
}

/// Distances from a few remote cells, which bound the distance between any two (ALT).
#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    table: Table,
    /// Distances are lengths times multiples of this weight.
    unit: Weight,
    /// Empty until there is a table.
    lanes: Vec<Lane>,
    /// One bit for each lane that is placed and has no frontier.
    usable: u32,
    draft: Option<Box<Draft>>,
    edits: u64,
}

impl Landmarks {
    /// The memory that the landmarks of `view` take.
    pub fn bytes_for(view: &View) -> usize {
        Table::bytes_for(view.layout.slots)
    }

    /// The work of measuring one lane.
    pub fn lane_work(view: &View) -> u64 {
        SPREAD_WORK * u64::from(view.open_cells())
            + 2 * BLOCK_WORK * (view.layout.slots / BLOCK) as u64
    }

    pub fn unit(&self) -> Weight {
        self.unit
    }

    /// The bearings by slot; empty if no lane can be used.
    #[inline]
    pub fn bearings(&self) -> &[Bearings] {
        if self.usable == 0 {
            &[]
        } else {
            self.table.rows()
        }
    }

    pub fn span(&self, slot: usize) -> Span {
        self.bearings()
            .get(slot)
            .map_or(Span::EVERYTHING, |cell| Span::of(cell, self.usable))
    }

    pub fn heap_bytes(&self) -> usize {
        self.table.heap_bytes()
    }

    /// Takes in one edit, which gave the cells at `eased` new or cheaper steps.
    pub fn absorb(&mut self, view: &View, eased: impl Iterator<Item = Point>) {
        self.edits += 1;
        if self.lanes.is_empty() {
            return;
        }
        let was_usable = self.usable;
        for point in eased {
            self.ease(view, point);
            if let Some(draft) = &mut self.draft {
                draft.eased.push(point);
            }
        }
        // A draft that searches have stopped paying for must not collect edits for ever.
        let is_outrun =
            |draft: &mut Box<Draft>| draft.eased.len() as u64 > 8 * edits_that_wear(view);
        if let Some(draft) = self.draft.take_if(is_outrun) {
            self.lanes[draft.lane] = Lane::default();
        }
        for lane in (0..LANES).filter(|lane| was_usable >> lane & 1 == 1) {
            self.mend(lane, view, &mut { MEND_AT_ONCE });
        }
    }

    /// Carries on with the lanes that were begun, and says whether all are finished.
    pub fn finish_lanes(&mut self, view: &View, regions: &Regions, work: &mut Work) -> bool {
        (0..self.lanes.len()).for_each(|lane| self.mend(lane, view, work));
        if let Some(mut draft) = self.draft.take() {
            let is_copied = draft.advance(view, regions, self.unit, &mut self.table, work);
            while is_copied
                && !work.is_spent()
                && let Some(point) = draft.eased.pop()
            {
                self.ease_lane(draft.lane, view, point);
                work.spend(MEND_WORK);
            }
            if is_copied && draft.eased.is_empty() {
                self.lanes[draft.lane].placed_at = Some(self.edits);
                self.mend(draft.lane, view, work);
            } else {
                self.draft = Some(draft);
            }
        }
        self.draft.is_none() && self.lanes.iter().all(|lane| lane.frontier.is_empty())
    }

    /// Begins a lane that is missing, or that edits have worn loose; says whether there was one.
    pub fn begin_lane(&mut self, view: &View) -> bool {
        let worn_before = self.edits.checked_sub(edits_that_wear(view));
        let placed_at = |lane: usize| self.lanes.get(lane).and_then(|lane| lane.placed_at);
        let oldest = (0..LANES).min_by_key(|&lane| placed_at(lane));
        let Some(lane) = oldest.filter(|&lane| placed_at(lane) <= worn_before) else {
            return false;
        };
        let unit = view
            .weights_in_use()
            .fold(0, |unit, weight| gcd(unit, weight.0));
        let unit = Weight(unit).max(FINEST_UNIT.min(view.cheapest));
        if self.lanes.is_empty() || unit != self.unit {
            *self = Self {
                table: Table::new(view.layout.slots),
                unit,
                lanes: vec![Lane::default(); LANES],
                ..Self::default()
            };
        }
        self.lanes[lane] = Lane::default();
        self.usable &= !(1 << lane);
        self.draft = Some(Box::new(Draft::new(lane, view)));
        true
    }

    fn ease(&mut self, view: &View, point: Point) {
        for lane in 0..LANES {
            if self.lanes[lane].placed_at.is_some() {
                self.ease_lane(lane, view, point);
            }
        }
    }

    /// Restores the bound across each step from or to `point`, and notes where to spread from.
    fn ease_lane(&mut self, lane: usize, view: &View, point: Point) {
        let (rows, frontier) = (self.table.rows_mut(), &mut self.lanes[lane].frontier);
        let own = view.layout.slot(point);
        for (next, distance) in ties(view, self.unit, point) {
            let other = view.layout.slot(next);
            let (here, there) = (rows[own][lane], rows[other][lane]);
            frontier.raise(&mut rows[other][lane], next, here - distance);
            frontier.raise(&mut rows[own][lane], point, there - distance);
        }
    }

    fn mend(&mut self, lane: usize, view: &View, work: &mut Work) {
        let Lane {
            frontier,
            placed_at: Some(_),
        } = &mut self.lanes[lane]
        else {
            return;
        };
        let granted = work.0.div_ceil(MEND_WORK);
        let (values, mut cells) = (self.table.rows_mut().as_flattened_mut(), Work(granted));
        let position_of = |point| view.layout.slot(point) * LANES + lane;
        frontier.spread(view, self.unit, values, position_of, &mut cells);
        work.spend((granted - cells.0).saturating_mul(MEND_WORK));
        self.usable = self.usable & !(1 << lane) | u32::from(frontier.is_empty()) << lane;
    }
}

/// After this many edits a lane is still a bound, but loose enough to measure again.
fn edits_that_wear(view: &View) -> u64 {
    u64::from(view.open_cells()) / 64 + 16
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
