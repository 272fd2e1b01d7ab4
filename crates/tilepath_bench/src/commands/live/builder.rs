//! The edits of a game that builds walls and takes them down again.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use tilepath::Cell;

use crate::board::{Board, WALL};
use crate::trial::Query;

/// So many of its walls stand at any time.
const STANDING_WALLS: usize = 100;

/// Builds on open ground where no query starts or ends.
pub struct Builder {
    rng: Rng,
    /// Each cell with its own cost.
    free: Vec<(Cell, u8)>,
    built: VecDeque<(Cell, u8)>,
}

impl Builder {
    /// Puts the first walls on `board`.
    pub fn new(board: &mut Board, queries: &[Query]) -> Self {
        let ends: HashSet<Cell> = queries.iter().flat_map(|it| [it.start, it.goal]).collect();
        let free = board
            .cells()
            .filter(|cell| board.is_open(*cell) && !ends.contains(cell));
        let mut builder = Self {
            rng: Rng::with_seed(1),
            free: free.map(|cell| (cell, board.cost(cell))).collect(),
            built: VecDeque::new(),
        };
        for (cell, cost) in (0..STANDING_WALLS).filter_map(|_| builder.build()) {
            board.set(cell, cost);
        }
        builder
    }

    /// Builds one wall and removes the oldest. Returns the cells' new costs.
    pub fn move_wall(&mut self) -> impl Iterator<Item = (Cell, u8)> + use<> {
        let built = self.build();
        let removed = self.built.pop_front();
        self.free.extend(removed);
        built.into_iter().chain(removed)
    }

    fn build(&mut self) -> Option<(Cell, u8)> {
        let choice = self.rng.choice(0..self.free.len())?;
        let ground = self.free.swap_remove(choice);
        self.built.push_back(ground);
        Some((ground.0, WALL))
    }
}
