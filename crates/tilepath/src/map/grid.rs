//! One map's terrain and fixtures.

use std::collections::BTreeMap;

use super::cell::Cell;
use super::error::{MAX_CELLS, MAX_SIDE, MapError};
use super::fingerprint::fingerprint;
use super::fixtures::Fixtures;
use super::terrain::{Fixture, Terrain};
use super::topology::Topology;
use crate::cost::Weight;
use crate::shared::Pages;

/// A rectangle of cells, each with a [`Terrain`] and any number of [`Fixture`]s.
///
/// A clone shares the cells' memory until either is edited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "super::saved::SavedGrid", into = "super::saved::SavedGrid")
)]
pub struct Grid {
    width: u32,
    height: u32,
    topology: Topology,
    terrain: Pages<u8, 4096>,
    weights: BTreeMap<Terrain, Weight>,
    fixtures: Fixtures,
    /// Summed over the fixtures, and over the cells that are not plain ground.
    cells_fingerprint: u64,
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
            terrain: Pages::filled(terrain.0, cells),
            weights: BTreeMap::new(),
            fixtures: Fixtures::new(cells),
            cells_fingerprint: (0..cells)
                .take_while(|_| terrain != Terrain::GROUND)
                .map(|index| terrain_fingerprint(index, terrain))
                .fold(0, u64::wrapping_add),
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
        for digit in (2..=9).filter(|&digit| text.contains(char::from(b'0' + digit))) {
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
        for (row, cells) in rows.enumerate() {
            let mut found = 0;
            for terrain in cells {
                if found < expected {
                    grid.set_terrain(Cell::new(side(found), side(row)), terrain)?;
                }
                found += 1;
            }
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
        let before = Terrain(self.terrain[index]);
        if before != terrain {
            self.terrain[index] = terrain.0;
            self.refingerprint(
                terrain_fingerprint(index, before),
                terrain_fingerprint(index, terrain),
            );
        }
        Ok(before != terrain)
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
        self.index(cell)
            .map_or(&[], |index| self.fixtures.on(index))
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
        self.fixtures.add(index, fixture);
        self.refingerprint(0, fingerprint((index, fixture)));
        Ok(())
    }

    /// Takes one `fixture` off `cell`, and says whether there was one.
    ///
    /// # Errors
    /// If `cell` is off the grid.
    pub fn remove_fixture(&mut self, cell: Cell, fixture: Fixture) -> Result<bool, MapError> {
        let index = self.index(cell)?;
        let is_removed = self.fixtures.remove(index, fixture);
        if is_removed {
            self.refingerprint(fingerprint((index, fixture)), 0);
        }
        Ok(is_removed)
    }

    /// The terrains that cost other than plain ground.
    pub(crate) fn weights(&self) -> impl Iterator<Item = (Terrain, Weight)> {
        let all = self.weights.iter().map(|(&terrain, &it)| (terrain, it));
        all.filter(|&(_, weight)| weight != Weight::ONE)
    }

    /// Whether the two can differ only in their cells.
    pub(crate) fn has_same_rules(&self, other: &Self) -> bool {
        (self.width, self.height, self.topology) == (other.width, other.height, other.topology)
            && self.weights().eq(other.weights())
    }

    /// The cells that differ from those of a grid of this size, sorted; `None` if more than `most`.
    pub(crate) fn differences(&self, other: &Self, most: usize) -> Option<Vec<Cell>> {
        let refitted = self.fixtures.differences(&other.fixtures);
        let only_refitted = refitted.filter(|&index| self.terrain[index] == other.terrain[index]);
        let indices = self
            .terrain
            .differences(&other.terrain)
            .chain(only_refitted);
        let cell = |index| Cell::new(index as u32 % self.width, index as u32 / self.width);
        let mut cells: Vec<Cell> = indices.take(most.saturating_add(1)).map(cell).collect();
        cells.sort_unstable();
        (cells.len() <= most).then_some(cells)
    }

    /// Equal for grids of equal content, however they came by it.
    pub(crate) fn fingerprint(&self) -> u64 {
        let cells = fingerprint((
            self.width,
            self.height,
            self.topology,
            self.cells_fingerprint,
        ));
        self.weights()
            .map(fingerprint)
            .fold(cells, u64::wrapping_add)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.terrain.heap_bytes() + self.fixtures.heap_bytes()
    }

    fn refingerprint(&mut self, lost: u64, gained: u64) {
        self.cells_fingerprint = self
            .cells_fingerprint
            .wrapping_sub(lost)
            .wrapping_add(gained);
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

fn terrain_fingerprint(index: usize, terrain: Terrain) -> u64 {
    if terrain == Terrain::GROUND {
        0
    } else {
        fingerprint((index, terrain))
    }
}
