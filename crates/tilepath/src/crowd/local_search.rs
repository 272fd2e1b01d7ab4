//! Scratch for the short searches that units make around themselves. One serves the whole crowd.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Cell, Cost, View};

/// A search sees this many cells to each side of its centre.
const REACH: u32 = 127;
const SIDE: u32 = 2 * REACH + 1;

/// How far through walls a unit looks for room.
const THICKEST_WALL: u32 = 32;

/// The cheapest known way between a cell and the origin of the search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub cell: Cell,
    pub cost: Cost,
    pub steps: u32,
    /// The next cell towards the origin.
    pub parent: Cell,
}

#[derive(Debug, Default)]
pub(super) struct LocalSearch {
    centre: (u32, u32),
    /// For each cell in sight, an index into `visits`, valid if that visit names the cell.
    window: Vec<u16>,
    visits: Vec<Visit>,
    open: BinaryHeap<Reverse<(Cost, Reverse<Cost>, u16)>>,
}

impl LocalSearch {
    /// Starts from `origin`, seeing the cells around `centre`.
    pub fn start(&mut self, origin: Cell, centre: Cell) {
        self.window.resize((SIDE * SIDE) as usize, 0);
        self.centre = (centre.x, centre.y);
        self.forget();
        let visit = Visit {
            cell: origin,
            cost: Cost::ZERO,
            steps: 0,
            parent: origin,
        };
        self.offer(visit, || Cost::ZERO);
    }

    /// Drops what the last search saw.
    pub fn forget(&mut self) {
        self.visits.clear();
        self.open.clear();
    }

    /// The open cell with the least total, and that total.
    pub fn pop(&mut self) -> Option<(Visit, Cost)> {
        loop {
            let Reverse((total, Reverse(cost), index)) = self.open.pop()?;
            let visit = self.visits[usize::from(index)];
            if visit.cost == cost {
                return Some((visit, total));
            }
        }
    }

    /// The next nearest open cell by walking. An origin in a wall is left in any direction.
    pub fn next_open(&mut self, view: &View) -> Option<Visit> {
        let topology = view.topology();
        loop {
            let (visit, _) = self.pop()?;
            if view.is_open(visit.cell) {
                for (cell, cost) in view.steps_from(visit.cell) {
                    self.reach(visit, cell, cost, || Cost::ZERO);
                }
                return Some(visit);
            }
            let around = topology.directions().iter();
            for cell in around.filter_map(|&way| topology.neighbour(visit.cell, way)) {
                if cell.x < view.width() && cell.y < view.height() && visit.steps < THICKEST_WALL {
                    self.reach(visit, cell, Cost::STEP, || Cost::ZERO);
                }
            }
        }
    }

    /// Opens `cell` by way of `parent`, if that is the cheapest way yet.
    #[inline]
    pub fn reach(&mut self, parent: Visit, cell: Cell, step: Cost, rest: impl FnOnce() -> Cost) {
        let (cost, steps) = (parent.cost + step, parent.steps + 1);
        self.offer(
            Visit {
                cell,
                cost,
                steps,
                parent: parent.cell,
            },
            rest,
        );
    }

    pub fn visit(&self, cell: Cell) -> Option<Visit> {
        let index = *self.window.get(self.offset(cell)?)?;
        self.visits
            .get(usize::from(index))
            .copied()
            .filter(|visit| visit.cell == cell)
    }

    pub fn visited(&self) -> usize {
        self.visits.len()
    }

    fn offer(&mut self, visit: Visit, rest: impl FnOnce() -> Cost) {
        let Some(offset) = self.offset(visit.cell) else {
            return;
        };
        let index = &mut self.window[offset];
        match self
            .visits
            .get_mut(usize::from(*index))
            .filter(|known| known.cell == visit.cell)
        {
            Some(known) if known.cost <= visit.cost => return,
            Some(known) => *known = visit,
            None => {
                *index = self.visits.len() as u16;
                self.visits.push(visit);
            }
        }
        self.open
            .push(Reverse((visit.cost + rest(), Reverse(visit.cost), *index)));
    }

    fn offset(&self, cell: Cell) -> Option<usize> {
        let x = cell.x.wrapping_sub(self.centre.0).wrapping_add(REACH);
        let y = cell.y.wrapping_sub(self.centre.1).wrapping_add(REACH);
        (x < SIDE && y < SIDE).then(|| (y * SIDE + x) as usize)
    }
}

/// The least that a walk between two cells can cost.
pub(super) fn estimate(view: &View, from: Cell, to: Cell) -> Cost {
    let topology = view.topology();
    view.cheapest.over(
        view.movement
            .metric
            .length(topology.point(to) - topology.point(from)),
    )
}
