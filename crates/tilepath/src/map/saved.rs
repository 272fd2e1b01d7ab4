//! A grid as it is saved.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::error::MapError;
use super::grid::Grid;
use super::terrain::{Fixture, Terrain};
use super::topology::Topology;
use crate::cost::Weight;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGrid {
    width: u32,
    height: u32,
    topology: Topology,
    /// Row by row: a terrain, and how many cells in succession have it.
    terrain: Vec<(u8, u32)>,
    weights: Vec<(Terrain, Weight)>,
    fixtures: Vec<(Cell, Fixture)>,
}

impl From<Grid> for SavedGrid {
    fn from(grid: Grid) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let (mut terrain, mut fixtures) = (Vec::new(), Vec::new());
        for cell in (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y))) {
            let Terrain(here) = grid.terrain(cell).unwrap_or_default();
            match terrain.last_mut() {
                Some((last, count)) if *last == here => *count += 1,
                _ => terrain.push((here, 1)),
            }
            fixtures.extend(grid.fixtures(cell).iter().map(|&fixture| (cell, fixture)));
        }
        Self {
            width,
            height,
            topology: grid.topology(),
            terrain,
            weights: grid.weights().collect(),
            fixtures,
        }
    }
}

impl TryFrom<SavedGrid> for Grid {
    type Error = MapError;

    fn try_from(saved: SavedGrid) -> Result<Self, MapError> {
        let mut grid = Self::new(saved.width, saved.height, saved.topology)?;
        let runs = saved.terrain.into_iter();
        let terrains = runs.flat_map(|(terrain, count)| (0..count).map(move |_| Terrain(terrain)));
        for (index, terrain) in (0..).zip(terrains) {
            grid.set_terrain(Cell::new(index % saved.width, index / saved.width), terrain)?;
        }
        for (terrain, weight) in saved.weights {
            grid.set_weight(terrain, weight);
        }
        for (cell, fixture) in saved.fixtures {
            grid.add_fixture(cell, fixture)?;
        }
        Ok(grid)
    }
}
