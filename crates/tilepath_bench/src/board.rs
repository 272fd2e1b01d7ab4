//! A benchmark map and its rules of movement, written apart from the code that is checked against them.

use std::f64::consts::SQRT_2;

use anyhow::Result;
use tilepath::{Cell, Grid, Profile, Terrain, Topology, Weight};

/// The cost of a cell that cannot be entered.
pub const WALL: u8 = 0;
/// The cost of plain ground.
pub const GROUND: u8 = 1;

/// How units move.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Without cutting corners.
    EightWay,
    FourWay,
    /// Odd rows are shifted half a cell towards greater x.
    Hex,
}

pub const STRAIGHT_STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
pub const DIAGONAL_STEPS: [(i32, i32); 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
/// For even rows, then odd ones.
pub const HEX_STEPS: [[(i32, i32); 6]; 2] = [
    [(1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1)],
    [(1, 0), (1, 1), (0, 1), (-1, 0), (0, -1), (1, -1)],
];

/// The cost of entering each cell. Cells count from the top left, as in the files.
#[derive(Clone)]
pub struct Board {
    pub width: u32,
    pub height: u32,
    pub rule: Rule,
    /// With a border of walls, so that looking at a neighbour needs no test.
    costs: Vec<u8>,
}

impl Board {
    pub fn new(width: u32, height: u32, cost: impl Fn(Cell) -> u8) -> Self {
        let costs = vec![WALL; (width as usize + 2) * (height as usize + 2)];
        let mut board = Self {
            width,
            height,
            rule: Rule::EightWay,
            costs,
        };
        for cell in board.cells() {
            board.set(cell, cost(cell));
        }
        board
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    pub fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The cost at a point that is at most one step off the board.
    pub fn cost_at(&self, x: i32, y: i32) -> u8 {
        self.costs[self.index(x, y)]
    }

    pub fn cost(&self, cell: Cell) -> u8 {
        if self.contains(cell) {
            self.cost_at(cell.x as i32, cell.y as i32)
        } else {
            WALL
        }
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.cost(cell) != WALL
    }

    pub fn set(&mut self, cell: Cell, cost: u8) {
        let index = self.index(cell.x as i32, cell.y as i32);
        self.costs[index] = cost;
    }

    /// What it costs to walk these cells, if they are a legal way from `start` to `goal`.
    pub fn walk(&self, cells: &[Cell], start: Cell, goal: Cell) -> Option<f64> {
        let joins =
            cells.first() == Some(&start) && cells.last() == Some(&goal) && self.is_open(start);
        joins.then(|| {
            cells
                .windows(2)
                .map(|pair| self.step(pair[0], pair[1]))
                .sum()
        })?
    }

    /// The least that an eight-way walk from `start` to `goal` costs.
    #[cfg(any(test, feature = "plugin"))]
    pub fn dijkstra(&self, start: Cell, goal: Cell) -> Option<f64> {
        use std::cmp::Reverse;

        // Floats that are not negative sort as their bits do.
        let mut open = std::collections::BinaryHeap::from([(Reverse(0.0_f64.to_bits()), start)]);
        let mut least = vec![f64::INFINITY; self.costs.len()];
        let index = |cell: Cell| self.index(cell.x as i32, cell.y as i32);
        while let Some((Reverse(bits), cell)) = open.pop() {
            let cost = f64::from_bits(bits);
            if cell == goal {
                return Some(cost);
            } else if cost > least[index(cell)] {
                continue;
            }
            for (dx, dy) in STRAIGHT_STEPS.into_iter().chain(DIAGONAL_STEPS) {
                let next = Cell::new(
                    cell.x.wrapping_add_signed(dx),
                    cell.y.wrapping_add_signed(dy),
                );
                if let Some(step) = self.step(cell, next)
                    && cost + step < least[index(next)]
                {
                    least[index(next)] = cost + step;
                    open.push((Reverse((cost + step).to_bits()), next));
                }
            }
        }
        None
    }

    pub fn to_grid(&self) -> Result<Grid> {
        let topology = if self.rule == Rule::Hex {
            Topology::HexRowOdd
        } else {
            Topology::Square
        };
        let mut grid = Grid::new(self.width, self.height, topology)?;
        for cell in self.cells() {
            grid.set_terrain(cell, terrain(self.cost(cell)))?;
        }
        Ok(grid)
    }

    pub fn to_profile(&self) -> Result<Profile> {
        let plain = if self.rule == Rule::FourWay {
            Profile::four_way()
        } else {
            Profile::default()
        };
        self.dear_costs().try_fold(plain, |profile, cost| {
            Ok(profile.with_cost(terrain(cost), Weight::new(cost.into())?))
        })
    }

    /// Every cost above that of plain ground, up to the dearest cell's.
    pub fn dear_costs(&self) -> impl Iterator<Item = u8> + use<> {
        GROUND + 1..=self.costs.iter().copied().max().unwrap_or(GROUND)
    }

    fn step(&self, from: Cell, to: Cell) -> Option<f64> {
        let offset = (to.x as i32 - from.x as i32, to.y as i32 - from.y as i32);
        let corners_are_open =
            || self.is_open(Cell::new(from.x, to.y)) && self.is_open(Cell::new(to.x, from.y));
        let length = match self.rule {
            Rule::Hex => HEX_STEPS[from.y as usize % 2]
                .contains(&offset)
                .then_some(1.0),
            _ if STRAIGHT_STEPS.contains(&offset) => Some(1.0),
            Rule::EightWay => {
                (DIAGONAL_STEPS.contains(&offset) && corners_are_open()).then_some(SQRT_2)
            }
            Rule::FourWay => None,
        }?;
        self.is_open(to).then(|| length * f64::from(self.cost(to)))
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y + 1) as usize * (self.width as usize + 2) + (x + 1) as usize
    }
}

/// The terrain that stands for a cost.
pub fn terrain(cost: u8) -> Terrain {
    match cost {
        WALL => Terrain::WALL,
        GROUND => Terrain::GROUND,
        _ => Terrain(cost),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_that_cuts_a_corner_jumps_or_ends_elsewhere_is_illegal() {
        let board = Board::new(3, 2, |cell| {
            if cell == Cell::new(1, 0) {
                WALL
            } else {
                GROUND
            }
        });
        let [start, below, goal, far] =
            [(0, 0), (0, 1), (1, 1), (2, 1)].map(|(x, y)| Cell::new(x, y));
        assert_eq!(board.walk(&[start, below, goal], start, goal), Some(2.0));
        assert_eq!(board.walk(&[start, goal], start, goal), None);
        assert_eq!(board.walk(&[start, below, far], start, far), None);
        assert_eq!(board.walk(&[start, below], start, goal), None);
        assert_eq!(board.dijkstra(start, Cell::new(2, 0)), Some(4.0));
    }
}
