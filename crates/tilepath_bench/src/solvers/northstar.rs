//! `bevy_northstar`'s refined HPA*, in chunks of 16 and without corner cutting. It is not exact.

use anyhow::{Result, ensure};
use bevy::math::UVec3;
use bevy_northstar::prelude::{
    GridSettingsBuilder, Nav, OrdinalGrid, PathfindArgs, filter::NoCornerCutting,
};
use tilepath::Cell;

use crate::board::{Board, WALL};
use crate::trial::{Route, Solver};

const CHUNK_SIDE: u32 = 16;

pub struct Northstar(OrdinalGrid);

impl Northstar {
    pub fn new(board: &Board) -> Result<Self> {
        ensure!(
            board.width.min(board.height) >= 3,
            "bevy_northstar needs a map of at least 3×3"
        );
        let settings =
            GridSettingsBuilder::new_2d(board.width, board.height).chunk_size(CHUNK_SIDE);
        let mut solver = Self(OrdinalGrid::new(
            &settings.add_neighbor_filter(NoCornerCutting).build(),
        ));
        solver.edit(
            &board
                .cells()
                .map(|cell| (cell, board.cost(cell)))
                .collect::<Vec<_>>(),
        )?;
        Ok(solver)
    }
}

impl Solver for Northstar {
    fn edit(&mut self, cells: &[(Cell, u8)]) -> Result<()> {
        for &(cell, cost) in cells {
            self.0.set_nav(
                position(cell),
                if cost == WALL {
                    Nav::Impassable
                } else {
                    Nav::Passable(cost.into())
                },
            );
        }
        self.0.build();
        Ok(())
    }

    fn solve(&mut self, start: Cell, goal: Cell) -> Result<Option<Route>> {
        let path = self
            .0
            .pathfind(&mut PathfindArgs::new(position(start), position(goal)).refined());
        Ok(path.map(|path| {
            // Its paths leave out the start, and its costs count a diagonal step as 1.
            let cells: Vec<Cell> = [start]
                .into_iter()
                .chain(path.into_iter().map(|at| Cell::new(at.x, at.y)))
                .collect();
            let length = |pair: &[Cell]| {
                (position(pair[0]).as_dvec3() - position(pair[1]).as_dvec3()).length()
            };
            Route {
                cost: cells.windows(2).map(length).sum(),
                cells,
            }
        }))
    }
}

fn position(cell: Cell) -> UVec3 {
    UVec3::new(cell.x, cell.y, 0)
}
