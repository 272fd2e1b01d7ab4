//! Spreading nearness to a landmark from cell to cell: Dijkstra's algorithm, in slices.

use crate::cost::{STRAIGHT, Weight};
use crate::map::{Direction, Directions, Point};
use crate::profile::View;
use crate::queue::Queue;
use crate::work::Work;

/// The work of spreading from one cell.
pub(super) const SPREAD_WORK: u64 = 1;

/// The cells to spread from, nearest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier(Queue<(i32, Point)>);

impl Frontier {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Raises the nearness `known` of `point`, if `nearness` is greater.
    #[inline(always)]
    pub fn raise(&mut self, known: &mut i32, point: Point, nearness: i32) {
        if nearness > *known {
            *known = nearness;
            // Cells less than a step apart in distance cannot better each other, so need no order.
            self.0.push(steps_away(nearness), (nearness, point));
        }
    }

    /// Spreads until no step changes nearness by more than it costs, or `work` is spent.
    /// The nearness of a point is in `values`, at `position_of` it.
    pub fn spread(
        &mut self,
        view: &View,
        unit: Weight,
        values: &mut [i32],
        position_of: impl Fn(Point) -> usize,
        work: &mut Work,
    ) {
        while !work.is_spent()
            && let Some((nearness, point)) = self.0.pop()
        {
            if values[position_of(point)] == nearness {
                for (next, distance) in ties(view, unit, point) {
                    self.raise(&mut values[position_of(next)], next, nearness - distance);
                }
                work.spend(SPREAD_WORK);
            }
        }
        if self.is_empty() {
            self.0.clear();
        }
    }
}

/// The whole straight steps, at the unit's weight, that a nearness stands for.
#[inline]
pub(super) fn steps_away(nearness: i32) -> u64 {
    (i32::MAX.abs_diff(nearness) / STRAIGHT).into()
}

/// The cells that a step leads to or from, each with its cost in the cheaper direction, rounded
/// down to `unit`.
#[inline(always)]
pub(super) fn ties(view: &View, unit: Weight, point: Point) -> impl Iterator<Item = (Point, i32)> {
    let index = view.layout.index(point);
    let (spot, weight) = (view.spot(index), view.weight_at(index));
    let own_units = if weight == unit { 1 } else { weight.0 / unit.0 };
    let ways: Directions = spot.moves | view.sources(index);
    ways.map(move |way: Direction| {
        let units = if spot.is_uneven() {
            own_units.min(view.weight_at(view.layout.beside(index, way)).0 / unit.0)
        } else {
            own_units
        };
        let distance = units.saturating_mul(view.movement.length(way));
        (point + way.step(), distance.try_into().unwrap_or(i32::MAX))
    })
}
