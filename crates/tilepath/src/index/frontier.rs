//! Spreading nearness to a landmark from cell to cell: Dijkstra's algorithm, in slices.

use super::lanes::Table;
use crate::cost::STRAIGHT;
use crate::map::{Direction, Directions, Layout, Point};
use crate::profile::{CellInfo, View};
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

/// By terrain: its weight as a whole number of the unit in which distances are kept.
pub(super) type Units = [u32];

/// The cells to spread from, nearest first, each with the step that reached it if that is to count.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier(Queue<(i32, Point, Option<Direction>)>);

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
        self.raise_by(values, layout, (nearness, point, None));
    }

    #[inline(always)]
    fn raise_by(
        &mut self,
        values: &mut impl Nearness,
        layout: &Layout,
        entry @ (nearness, point, _): (i32, Point, Option<Direction>),
    ) {
        if nearness > values.get(layout, point) {
            values.set(layout, point, nearness);
            // Cells less than a step apart in distance cannot better each other, so need no order.
            self.0.push(steps_away(nearness), entry);
        }
    }

    /// Spreads until no step changes nearness by more than it costs, or `work` is spent.
    ///
    /// With `prunes` it skips the steps that a jump search would, which is right only for a lane
    /// that is measured from nothing on a view that is not edited until it is finished.
    pub fn spread(
        &mut self,
        view: &View,
        units: &Units,
        prunes: bool,
        values: &mut impl Nearness,
        work: &mut Work,
    ) {
        while !work.is_spent()
            && let Some((nearness, point, arrival)) = self.0.pop()
        {
            if values.get(&view.layout, point) == nearness {
                let around = view.even_around(point);
                let ways = arrival.filter(|_| prunes && !around.is_empty());
                let ways = ways.map_or(Directions::ALL, |arrival| {
                    view.movement.onward(arrival, around)
                });
                for (way, distance) in ties(view, units, point, ways) {
                    let entry = (nearness - distance, point + way.step(), Some(way));
                    self.raise_by(values, &view.layout, entry);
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

/// Those of `ways` in which a step leads from or to `point`, each with its cost in the cheaper
/// direction, rounded down to `units`.
#[inline(always)]
pub(super) fn ties(
    view: &View,
    units: &Units,
    point: Point,
    ways: Directions,
) -> impl Iterator<Item = (Direction, i32)> {
    let index = view.layout.index(point);
    let (info, units_of) = (view.info(index), |info: CellInfo| {
        units[usize::from(info.terrain.0)]
    });
    let own = units_of(info);
    (ways & (info.moves | view.sources(index))).map(move |way: Direction| {
        let least = if info.is_uneven() {
            own.min(units_of(view.info(view.layout.beside(index, way))))
        } else {
            own
        };
        let distance = least.saturating_mul(view.movement.length(way));
        (way, distance.try_into().unwrap_or(i32::MAX))
    })
}
