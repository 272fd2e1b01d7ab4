//! Judges a crowd from the cells that its units stand on, knowing nothing of how they were moved.

use std::collections::HashSet;

use pathfinding::prelude::bfs;
use tilepath::Cell;

use crate::board::{Board, STRAIGHT_STEPS};
use crate::trial::Query;

pub struct Referee<'a> {
    board: &'a Board,
    queries: &'a [Query],
    cells: Vec<Cell>,
    first_arrivals: Vec<Option<usize>>,
    pub steps: usize,
    pub collisions: usize,
    pub illegal_steps: usize,
}

impl<'a> Referee<'a> {
    pub fn new(board: &'a Board, queries: &'a [Query]) -> Self {
        Self {
            board,
            queries,
            cells: queries.iter().map(|query| query.start).collect(),
            first_arrivals: queries
                .iter()
                .map(|query| (query.start == query.goal).then_some(0))
                .collect(),
            steps: 0,
            collisions: 0,
            illegal_steps: 0,
        }
    }

    /// Takes the units' cells after one more step.
    pub fn watch(&mut self, cells: Vec<Cell>) {
        self.steps += 1;
        let mut taken = HashSet::new();
        let mut moves = HashSet::new();
        for (unit, (&from, &to)) in self.cells.iter().zip(&cells).enumerate() {
            self.collisions += usize::from(!taken.insert(to));
            if from != to {
                moves.insert((from, to));
                self.collisions += usize::from(moves.contains(&(to, from)));
                self.illegal_steps += usize::from(self.board.walk(&[from, to], from, to).is_none());
            }
            if to == self.queries[unit].goal {
                self.first_arrivals[unit].get_or_insert(self.steps);
            }
        }
        self.cells = cells;
    }

    pub fn arrived(&self) -> usize {
        self.first_arrivals.iter().flatten().count()
    }

    /// The sum of the steps at which units first stood on their goals. One that never did counts all.
    pub fn total_steps(&self) -> usize {
        self.first_arrivals
            .iter()
            .map(|step| step.unwrap_or(self.steps))
            .sum()
    }
}

/// The fewest four-way steps for a unit that is alone.
pub fn lone_steps(board: &Board, query: &Query) -> Option<usize> {
    let point = |cell: Cell| (cell.x as i32, cell.y as i32);
    let neighbours = |&(x, y): &(i32, i32)| {
        let around = STRAIGHT_STEPS.map(|(dx, dy)| (x + dx, y + dy));
        around
            .into_iter()
            .filter(|&(x, y)| board.cost_at(x, y) != crate::board::WALL)
    };
    bfs(&point(query.start), neighbours, |&at| {
        at == point(query.goal)
    })
    .map(|cells| cells.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::GROUND;
    use crate::trial::Expected;

    #[test]
    fn sharing_swapping_and_jumping_are_caught_and_following_is_not() {
        let board = Board::new(4, 1, |_| GROUND);
        let cell = |x| Cell::new(x, 0);
        let queries = [0, 1].map(|x| Query {
            start: cell(x),
            goal: cell(x + 1),
            expected: Expected::SomePath,
        });
        for (after, faults) in [
            ([1, 2], (0, 0)),
            ([1, 1], (1, 0)),
            ([1, 0], (1, 0)),
            ([0, 3], (0, 1)),
        ] {
            let mut referee = Referee::new(&board, &queries);
            referee.watch(after.map(cell).into());
            assert_eq!(
                (referee.collisions, referee.illegal_steps),
                faults,
                "{after:?}"
            );
        }
    }
}
