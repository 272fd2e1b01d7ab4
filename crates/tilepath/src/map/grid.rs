//! One map's terrain and fixtures.

use std::collections::BTreeMap;

use super::cell::Cell;
use super::error::{MAX_CELLS, MAX_SIDE, MapError};
use super::terrain::{Fixture, Terrain};
use super::topology::Topology;
use crate::cost::Weight;

/// A rectangle of cells, each with a [`Terrain`] and any number of [`Fixture`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: u32,
    height: u32,
    topology: Topology,
    terrain: Vec<u8>,
    weights: BTreeMap<Terrain, Weight>,
    fixtures: BTreeMap<Cell, Vec<Fixture>>,
    /// One bit a cell, which saves bare cells the look-up in `fixtures`.
    furnished: Vec<u64>,
}

impl Grid {
    /// The most cells along one side.
    pub const MAX_SIDE: u32 = MAX_SIDE;
    /// The most cells in all.
    pub const MAX_CELLS: u64 = MAX_CELLS;

    /// A grid of plain ground.
    ///
    /// # Errors
    /// As [`check_size`](Self::check_size).
    pub fn new(width: u32, height: u32, topology: Topology) -> Result<Self, MapError> {
        Self::filled(width, height, topology, Terrain::GROUND)
    }

    /// A grid of one terrain.
    ///
    /// # Errors
    /// As [`check_size`](Self::check_size).
    pub fn filled(
        width: u32,
        height: u32,
        topology: Topology,
        terrain: Terrain,
    ) -> Result<Self, MapError> {
        Self::check_size(width, height)?;
        let cells = width as usize * height as usize;
        Ok(Self {
            width,
            height,
            topology,
            terrain: vec![terrain.0; cells],
            weights: BTreeMap::new(),
            fixtures: BTreeMap::new(),
            furnished: vec![0; cells.div_ceil(64)],
        })
    }

    /// Checks a size without allocating.
    ///
    /// # Errors
    /// If it is zero, or over [`MAX_SIDE`](Self::MAX_SIDE) or [`MAX_CELLS`](Self::MAX_CELLS).
    pub fn check_size(width: u32, height: u32) -> Result<(), MapError> {
        let cells = u64::from(width) * u64::from(height);
        if cells == 0 {
            Err(MapError::Empty { width, height })
        } else if width.max(height) > MAX_SIDE || cells > MAX_CELLS {
            Err(MapError::TooLarge { width, height })
        } else {
            Ok(())
        }
    }

    /// A square grid in which `true` is a wall. The first row is y = 0.
    ///
    /// # Errors
    /// If the rows differ in length, or the size is refused.
    pub fn from_rows<R: AsRef<[bool]>>(
        rows: impl IntoIterator<Item = R>,
    ) -> Result<Self, MapError> {
        let rows: Vec<R> = rows.into_iter().collect();
        let terrain = |&wall: &bool| if wall { Terrain::WALL } else { Terrain::GROUND };
        Self::from_terrain(rows.iter().map(|row| row.as_ref().iter().map(terrain)))
    }

    /// A square grid drawn in text. The first row is y = 0.
    ///
    /// Rows end at a line end or a `/`; blank lines and spaces around a row are ignored. `#` is a
    /// wall, a digit from 1 to 9 is the terrain of that number and cost, and all else is ground.
    ///
    /// # Errors
    /// If the rows differ in length, or the size is refused.
    pub fn from_text(text: &str) -> Result<Self, MapError> {
        let terrain = |symbol: char| match symbol.to_digit(10) {
            Some(digit) => Terrain(digit as u8),
            None if symbol == '#' => Terrain::WALL,
            None => Terrain::GROUND,
        };
        let rows = text
            .trim_start_matches('\u{feff}')
            .split(['\n', '\r', '/'])
            .map(str::trim);
        let rows = rows.filter(|row| !row.is_empty());
        let mut grid = Self::from_terrain(rows.map(|row| row.chars().map(terrain)))?;
        for digit in (2..=9)
            .filter(|digit| grid.terrain.contains(digit))
            .collect::<Vec<u8>>()
        {
            grid.set_weight(Terrain(digit), Weight(Weight::ONE.0 * u32::from(digit)));
        }
        Ok(grid)
    }

    fn from_terrain(
        rows: impl Iterator<Item = impl Iterator<Item = Terrain>> + Clone,
    ) -> Result<Self, MapError> {
        let expected = rows.clone().next().map_or(0, Iterator::count);
        let side = |cells: usize| u32::try_from(cells).unwrap_or(u32::MAX);
        let mut grid = Self::new(side(expected), side(rows.clone().count()), Topology::Square)?;
        grid.terrain.clear();
        for (row, cells) in rows.enumerate() {
            grid.terrain.extend(cells.map(|terrain| terrain.0));
            let found = grid.terrain.len() - row * expected;
            if found != expected {
                return Err(MapError::RaggedRow {
                    row,
                    found,
                    expected,
                });
            }
        }
        Ok(grid)
    }

    /// The same cells, touching in another way.
    #[must_use]
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How the cells touch.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Whether `cell` is on the grid.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// The terrain of `cell`, if it is on the grid.
    #[inline]
    pub fn terrain(&self, cell: Cell) -> Option<Terrain> {
        self.index(cell)
            .ok()
            .map(|index| Terrain(self.terrain[index]))
    }

    /// Sets the terrain of `cell`, and says whether that changed it.
    ///
    /// # Errors
    /// If `cell` is off the grid.
    pub fn set_terrain(&mut self, cell: Cell, terrain: Terrain) -> Result<bool, MapError> {
        let index = self.index(cell)?;
        Ok(std::mem::replace(&mut self.terrain[index], terrain.0) != terrain.0)
    }

    /// What `terrain` costs to profiles that do not say otherwise; `None` for a wall.
    pub fn weight(&self, terrain: Terrain) -> Option<Weight> {
        (terrain != Terrain::WALL).then(|| self.weights.get(&terrain).copied().unwrap_or_default())
    }

    /// Sets what `terrain` costs to profiles that do not say otherwise. A wall stays a wall.
    pub fn set_weight(&mut self, terrain: Terrain, weight: Weight) {
        self.weights.insert(terrain, weight);
    }

    /// The fixtures on `cell`, sorted.
    #[inline]
    pub fn fixtures(&self, cell: Cell) -> &[Fixture] {
        match self.index(cell) {
            Ok(index) if self.furnished[index / 64] >> (index % 64) & 1 == 1 => {
                self.fixtures.get(&cell).map_or(&[], Vec::as_slice)
            }
            _ => &[],
        }
    }

    /// Puts one more `fixture` on `cell`.
    ///
    /// # Errors
    /// If `cell` is off the grid, or has no side or neighbour in the fixture's direction.
    pub fn add_fixture(&mut self, cell: Cell, fixture: Fixture) -> Result<(), MapError> {
        let index = self.index(cell)?;
        if let Fixture::OneWay(direction)
        | Fixture::EdgeWall(direction)
        | Fixture::EdgeDoor(direction, _) = fixture
        {
            let on_corner =
                self.topology.is_diagonal(direction) && fixture != Fixture::OneWay(direction);
            if on_corner || !self.topology.directions().contains(&direction) {
                return Err(MapError::NoSuchSide { cell, direction });
            }
        }
        let stack = self.fixtures.entry(cell).or_default();
        stack.insert(stack.partition_point(|&other| other < fixture), fixture);
        self.furnished[index / 64] |= 1 << (index % 64);
        Ok(())
    }

    /// Takes one `fixture` off `cell`, and says whether there was one.
    ///
    /// # Errors
    /// If `cell` is off the grid.
    pub fn remove_fixture(&mut self, cell: Cell, fixture: Fixture) -> Result<bool, MapError> {
        let index = self.index(cell)?;
        let Some(stack) = self.fixtures.get_mut(&cell) else {
            return Ok(false);
        };
        let Ok(position) = stack.binary_search(&fixture) else {
            return Ok(false);
        };
        stack.remove(position);
        if stack.is_empty() {
            self.fixtures.remove(&cell);
            self.furnished[index / 64] &= !(1 << (index % 64));
        }
        Ok(true)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let per_stack = size_of::<(Cell, Vec<Fixture>, [Fixture; 4])>();
        self.terrain.len() + size_of_val(&*self.furnished) + self.fixtures.len() * per_stack
    }

    #[inline]
    fn index(&self, cell: Cell) -> Result<usize, MapError> {
        if self.contains(cell) {
            Ok(cell.y as usize * self.width as usize + cell.x as usize)
        } else {
            Err(MapError::OutOfBounds {
                cell,
                width: self.width,
                height: self.height,
            })
        }
    }
}
