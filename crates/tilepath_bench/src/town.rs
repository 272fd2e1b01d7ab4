//! A seeded map of any size.

use fastrand::Rng;
use tilepath::Cell;

use crate::board::{Board, GROUND, WALL};
use crate::trial::{Expected, Query};

/// Each square plot of this side holds one building, and keeps its first row and column open.
const PLOT_SIDE: u32 = 16;

/// Buildings of random sizes, with a way between any two open cells.
pub struct Town {
    pub board: Board,
    rng: Rng,
}

impl Town {
    /// `side` is a multiple of 64.
    pub fn new(side: u32) -> Self {
        let mut rng = Rng::with_seed(1);
        let plots = side / PLOT_SIDE;
        let mut span = || {
            let first = rng.u32(1..PLOT_SIDE / 2);
            first..rng.u32(PLOT_SIDE / 2..=PLOT_SIDE)
        };
        let buildings: Vec<_> = (0..plots * plots).map(|_| (span(), span())).collect();
        let board = Board::new(side, side, |Cell { x, y }| {
            let (columns, rows) = &buildings[(y / PLOT_SIDE * plots + x / PLOT_SIDE) as usize];
            if columns.contains(&(x % PLOT_SIDE)) && rows.contains(&(y % PLOT_SIDE)) {
                WALL
            } else {
                GROUND
            }
        });
        Self { board, rng }
    }

    /// From an open cell to another that is at least a quarter of the town away.
    pub fn journey(&mut self) -> Query {
        let side = self.board.width;
        loop {
            let [start, goal] =
                [(); 2].map(|()| Cell::new(self.rng.u32(..side), self.rng.u32(..side)));
            let is_far = start.x.abs_diff(goal.x).max(start.y.abs_diff(goal.y)) >= side / 4;
            if is_far && self.board.is_open(start) && self.board.is_open(goal) {
                return Query {
                    start,
                    goal,
                    expected: Expected::SomePath,
                };
            }
        }
    }
}
