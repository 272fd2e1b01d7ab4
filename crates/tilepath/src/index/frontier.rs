//! Spreading nearness to a landmark from cell to cell: Dijkstra's algorithm, in slices.

use super::lanes::Table;
use crate::cost::{STRAIGHT, Weight};
use crate::map::{Direction, Directions, Layout, Point};
use crate::profile::View;
use crate::queue::Queue;
use crate::work::Work;

/// The work of spreading from one cell.
pub(super) const SPREAD_WORK: u64 = 1;

/// Where one lane's nearness is kept.
pub(super) trait Nearness {
    fn get(&self, layout: &Layout, point: Point) -> i32;
    fn set(&mut self, layout: &Layout, point: Point, nearness: i32);
}

/// By index.
impl Nearness for Vec<i32> {
    #[inline(always)]
    fn get(&self, layout: &Layout, point: Point) -> i32 {
        self[layout.index(point)]
    }

    #[inline(always)]
    fn set(&mut self, layout: &Layout, point: Point, nearness: i32) {
        self[layout.index(point)] = nearness;
    }
}

/// One lane of a table.
pub(super) struct InTable<'a>(pub &'a mut Table, pub usize);

impl Nearness for InTable<'_> {
    #[inline(always)]
    fn get(&self, layout: &Layout, point: Point) -> i32 {
        self.0[layout.slot(point)].0[self.1]
    }

    #[inline(always)]
    fn set(&mut self, layout: &Layout, point: Point, nearness: i32) {
        self.0[layout.slot(point)].0[self.1] = nearness;
    }
}

/// The cells to spread from, nearest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier(Queue<(i32, Point)>);

impl Frontier {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Raises the nearness of `point`, if `nearness` is greater.
    #[inline(always)]
    pub fn raise(
        &mut self,
        values: &mut impl Nearness,
        layout: &Layout,
        point: Point,
        nearness: i32,
    ) {
        if nearness > values.get(layout, point) {
            values.set(layout, point, nearness);
            // Cells less than a step apart in distance cannot better each other, so need no order.
            self.0.push(steps_away(nearness), (nearness, point));
        }
    }

    /// Spreads until no step changes nearness by more than it costs, or `work` is spent.
    pub fn spread(
        &mut self,
        view: &View,
        unit: Weight,
        values: &mut impl Nearness,
        work: &mut Work,
    ) {
        while !work.is_spent()
            && let Some((nearness, point)) = self.0.pop()
        {
            if values.get(&view.layout, point) == nearness {
                for (next, distance) in ties(view, unit, point) {
                    self.raise(values, &view.layout, next, nearness - distance);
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
    let (info, weight) = (view.info(index), view.weight_at(index));
    let own_units = if weight == unit { 1 } else { weight.0 / unit.0 };
    let ways: Directions = info.moves | view.sources(index);
    ways.map(move |way: Direction| {
        let units = if info.is_uneven() {
            own_units.min(view.weight_at(view.layout.beside(index, way)).0 / unit.0)
        } else {
            own_units
        };
        let distance = units.saturating_mul(view.movement.length(way));
        (point + way.step(), distance.try_into().unwrap_or(i32::MAX))
    })
}
