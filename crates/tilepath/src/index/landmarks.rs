//! Measuring landmark distances in slices, and mending them after edits.
//!
//! Both are one process: a lane spreads from its frontier until no step breaks its bound.
//! A lane with a frontier is not used, so searches stay exact throughout.

use std::collections::BTreeMap;

use super::lanes::{Bearings, LANES, Span, Table};
use super::regions::Regions;
use crate::cost::{STRAIGHT, Weight};
use crate::map::{Direction, Directions, Point};
use crate::profile::View;
use crate::queue::Queue;
use crate::work::Work;

/// The work of spreading from one cell.
const SPREAD_WORK: u64 = 2;
/// The work that an edit may spend on each lane at once, which mends all but real shortcuts.
const MEND_AT_ONCE: Work = Work(64);
/// A smaller region is searched faster than it is measured.
const LEAST_REGION: u32 = 8;
/// Finer units would leave 31 bits too short for the walks on a large map.
const FINEST_UNIT: Weight = Weight(50);

#[derive(Clone, Debug, Default)]
struct Lane {
    /// Cells to spread from, nearest first.
    frontier: Queue<(i32, Point)>,
    /// The count of edits when it was placed.
    placed_at: Option<u64>,
}

/// A pass over the map that clears one lane and finds each region's remotest cell.
#[derive(Clone, Debug)]
struct Survey {
    lane: usize,
    row: u32,
    /// By region: its size, and its remotest cell.
    remotest: BTreeMap<u32, (u32, (u128, Point))>,
}

/// Distances from a few remote cells, which bound the distance between any two (ALT).
#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    table: Table,
    /// Distances are lengths times multiples of this weight.
    unit: Weight,
    lanes: [Lane; LANES],
    /// One bit for each lane that is placed and has no frontier.
    usable: u32,
    survey: Option<Survey>,
    edits: u64,
}

impl Landmarks {
    /// The memory that the landmarks of `view` take.
    pub fn bytes_for(view: &View) -> usize {
        Table::bytes_for(view.layout.slots)
    }

    /// The work of measuring one lane.
    pub fn lane_work(view: &View) -> u64 {
        SPREAD_WORK * u64::from(view.open_cells()) + view.layout.len as u64 / 4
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
        if self.table.rows().is_empty() {
            return;
        }
        let (was_usable, surveyed) = (self.usable, self.survey.as_ref().map(|survey| survey.lane));
        for point in eased {
            let index = view.layout.index(point);
            for way in ties(view, index) {
                let (other, distance) = (point + way.step(), self.distance(view, index, way));
                let [here, there] =
                    [point, other].map(|at| self.table.rows()[view.layout.slot(at)]);
                for lane in (0..LANES).filter(|&lane| Some(lane) != surveyed) {
                    if here[lane] - distance > there[lane] {
                        self.raise(lane, view, other, here[lane] - distance);
                    } else if there[lane] - distance > here[lane] {
                        self.raise(lane, view, point, there[lane] - distance);
                    }
                }
            }
        }
        for lane in (0..LANES).filter(|lane| was_usable >> lane & 1 == 1) {
            self.spread(lane, view, &mut { MEND_AT_ONCE });
        }
    }

    /// Carries on with the lanes that were begun, and says whether all are finished.
    pub fn finish_lanes(&mut self, view: &View, regions: &Regions, work: &mut Work) -> bool {
        for lane in 0..LANES {
            self.spread(lane, view, work);
        }
        while self.survey.is_some() && !work.is_spent() {
            if let Some(placed) = self.survey_row(view, regions, work) {
                self.spread(placed, view, work);
            }
        }
        self.survey.is_none() && self.lanes.iter().all(|lane| lane.frontier.is_empty())
    }

    /// Begins a lane that is missing, or that edits have worn loose; says whether there was one.
    pub fn begin_lane(&mut self, view: &View) -> bool {
        let worn_before = self
            .edits
            .checked_sub(u64::from(view.open_cells()) / 64 + 16);
        let oldest = (0..LANES).min_by_key(|&lane| self.lanes[lane].placed_at);
        let Some(lane) = oldest.filter(|&lane| self.lanes[lane].placed_at <= worn_before) else {
            return false;
        };
        let unit = view
            .weights_in_use()
            .fold(0, |unit, weight| gcd(unit, weight.0));
        let unit = Weight(unit).max(FINEST_UNIT.min(view.cheapest));
        if self.table.rows().is_empty() || unit != self.unit {
            *self = Self {
                table: Table::new(view.layout.slots),
                unit,
                ..Self::default()
            };
        }
        self.lanes[lane] = Lane::default();
        self.usable &= !(1 << lane);
        self.survey = Some(Survey {
            lane,
            row: 0,
            remotest: BTreeMap::new(),
        });
        true
    }

    /// Returns the lane once the last row has placed it.
    fn survey_row(&mut self, view: &View, regions: &Regions, work: &mut Work) -> Option<usize> {
        let (survey, layout) = (self.survey.as_mut()?, &view.layout);
        for point in layout.row(survey.row) {
            let index = layout.index(point);
            let bearings = &mut self.table.rows_mut()[layout.slot(point)];
            // Writing only what differs leaves the pages under solid rock untouched.
            if bearings[survey.lane] != 0 {
                bearings[survey.lane] = 0;
            }
            if let Some(region) = regions.of(layout.topology.cell_on_map(point), index) {
                let cell = (remoteness(bearings), point);
                let (size, remotest) = survey.remotest.entry(region).or_insert((0, cell));
                *size += 1;
                *remotest = cell.max(*remotest);
            }
        }
        work.spend(u64::from(layout.width).div_ceil(4));
        survey.row += 1;
        let Survey { lane, remotest, .. } =
            self.survey.take_if(|survey| survey.row == layout.height)?;
        self.lanes[lane].placed_at = Some(self.edits);
        for (_, (_, point)) in remotest
            .into_values()
            .filter(|&(size, _)| size >= LEAST_REGION)
        {
            self.raise(lane, view, point, i32::MAX);
        }
        Some(lane)
    }

    fn spread(&mut self, lane: usize, view: &View, work: &mut Work) {
        while !work.is_spent()
            && let Some((nearness, point)) = self.lanes[lane].frontier.pop()
        {
            if self.table.rows()[view.layout.slot(point)][lane] == nearness {
                let index = view.layout.index(point);
                for way in ties(view, index) {
                    let beyond = nearness - self.distance(view, index, way);
                    self.raise(lane, view, point + way.step(), beyond);
                }
                work.spend(SPREAD_WORK);
            }
        }
        if self.lanes[lane].placed_at.is_some() && self.lanes[lane].frontier.is_empty() {
            self.lanes[lane].frontier.clear();
            self.usable |= 1 << lane;
        }
    }

    #[inline(always)]
    fn raise(&mut self, lane: usize, view: &View, point: Point, nearness: i32) {
        let known = &mut self.table.rows_mut()[view.layout.slot(point)][lane];
        if nearness > *known {
            *known = nearness;
            // Cells less than a step apart in distance cannot better each other, so need no order.
            let steps = i32::MAX.abs_diff(nearness) / STRAIGHT;
            self.lanes[lane]
                .frontier
                .push(steps.into(), (nearness, point));
            self.usable &= !(1 << lane);
        }
    }

    /// The cost of a step in the cheaper of its two directions, rounded down to the unit.
    #[inline]
    fn distance(&self, view: &View, index: usize, way: Direction) -> i32 {
        let weight = view
            .weight_at(index)
            .min(view.weight_at(view.layout.beside(index, way)));
        let units = if weight == self.unit {
            1
        } else {
            weight.0 / self.unit.0
        };
        i32::try_from(units.saturating_mul(view.movement.length(way))).unwrap_or(i32::MAX)
    }
}

/// How much a landmark here would add: it should be far from its nearest fellow, and above all on
/// the rim, since a landmark bounds only the walks that lead away from it or towards it.
fn remoteness(bearings: &Bearings) -> u128 {
    let steps = |nearness: i32| u64::from(i32::MAX.abs_diff(nearness) / STRAIGHT);
    let nearest = bearings.iter().copied().fold(0, i32::max);
    let known = |&nearness: &i32| if nearness == 0 { i32::MAX } else { nearness };
    let farthest = bearings.iter().map(known).fold(i32::MAX, i32::min);
    u128::from(steps(nearest) * steps(farthest)) * u128::from(steps(farthest).pow(3))
}

/// The directions of the steps from or to a cell.
#[inline]
fn ties(view: &View, index: usize) -> Directions {
    view.spot(index).moves | view.sources(index)
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
