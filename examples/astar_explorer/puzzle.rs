//! The question put to the search: a grid, two cells and the settings.

use bevy::prelude::*;
use bevy_ecs_tilemap::tiles::TilePos;
use tilepath::{Algorithm, Cell, Grid, Heuristic, Profile, Terrain, Topology, Weight};

use crate::common::Plan;

pub const SWAMP: Terrain = Terrain(1);
pub const SWAMP_COST: f64 = 3.0;

pub const ALGORITHMS: [Algorithm; 2] = [Algorithm::Plain, Algorithm::JumpPoints];
pub const HEURISTICS: [(Heuristic, &str); 4] = [
    (Heuristic::Manhattan, "Manhattan"),
    (Heuristic::Octile, "octile"),
    (Heuristic::Euclidean, "Euclidean"),
    (Heuristic::Zero, "none"),
];

/// A name, whether movement is four-way, and the board.
#[rustfmt::skip]
const PRESETS: [(&str, bool, Plan); 5] = [
    ("The trap", false, Plan(&[
        "...............",
        "...............",
        "......####.....",
        ".........#.....",
        "..S......#...G.",
        ".........#.....",
        ".....#####.....",
        "...............",
        "...............",
    ])),
    ("A detour away from the goal", true, Plan(&[
        "###....",
        "....#S#",
        ".....##",
        ".######",
        ".....G.",
    ])),
    ("Two ways round", true, Plan(&[
        "#####",
        "S....",
        ".###.",
        ".###.",
        "G....",
    ])),
    ("Round or through", false, Plan(&[
        "......~~.......",
        ".....~~~~..#...",
        ".....~~~~..#.G.",
        "....~~~~~~.#...",
        ".S..~~~~~~.###.",
        "....~~~~~......",
        ".....~~~~......",
        "......~~.......",
        "...............",
    ])),
    ("Open ground", false, Plan(&[
        "...............",
        ".............G.",
        "...............",
        "...............",
        "...............",
        "...............",
        "...............",
        ".S.............",
        "...............",
    ])),
];

#[derive(Resource)]
pub struct Puzzle {
    pub name: &'static str,
    pub grid: Grid,
    pub start: Cell,
    pub goal: Cell,
    pub four_way: bool,
    pub algorithm: Algorithm,
    pub heuristic: Heuristic,
}

impl Puzzle {
    pub fn preset(index: usize) -> Self {
        let (name, four_way, plan) = PRESETS[index];
        let cell = |tile: TilePos| Cell::new(tile.x, tile.y);
        let only = |symbol| cell(plan.first(symbol).expect("a preset has both ends"));
        let mut grid =
            Grid::new(plan.size().x, plan.size().y, Topology::Square).expect("presets are small");
        for (symbol, terrain) in [('#', Terrain::WALL), ('~', SWAMP)] {
            for tile in plan.find(symbol) {
                grid.set_terrain(cell(tile), terrain)
                    .expect("the grid is as large as the plan");
            }
        }
        Self {
            name,
            grid,
            start: only('S'),
            goal: only('G'),
            four_way,
            algorithm: Algorithm::Plain,
            heuristic: if four_way {
                Heuristic::Manhattan
            } else {
                Heuristic::Octile
            },
        }
    }

    pub fn profile(&self) -> Profile {
        let moves = if self.four_way {
            Profile::four_way()
        } else {
            Profile::eight_way()
        };
        moves.with_cost(
            SWAMP,
            Weight::new(SWAMP_COST).expect("the cost is positive"),
        )
    }

    pub fn next_algorithm(&mut self) {
        self.algorithm = after(ALGORITHMS, self.algorithm);
    }

    pub fn next_heuristic(&mut self) {
        self.heuristic = after(HEURISTICS.map(|(heuristic, _)| heuristic), self.heuristic);
    }
}

fn after<T: Copy + PartialEq, const N: usize>(choices: [T; N], current: T) -> T {
    let index = choices.iter().position(|&choice| choice == current);
    choices[index.map_or(0, |index| (index + 1) % N)]
}
