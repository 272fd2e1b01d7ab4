//! What fixtures forbid.

use super::abilities::{Corners, Profile};
use super::movement::Movement;
use crate::map::{Direction, Directions, Fixture, Grid, Point};

/// The fixtures of a grid, as they bear on one profile. Points are a unit's anchor, and each rule
/// must hold for every cell of its body.
#[derive(Clone, Copy)]
pub(crate) struct Barriers<'a> {
    pub grid: &'a Grid,
    pub profile: &'a Profile,
}

impl Barriers<'_> {
    pub fn fills_cell(self, fixture: Fixture) -> bool {
        match fixture {
            Fixture::Obstacle => !self.profile.ignores_obstacles(),
            Fixture::Door(key) => !self.profile.has_key(key),
            _ => false,
        }
    }

    /// The side of its cell that `fixture` closes.
    pub fn closed_side(self, fixture: Fixture) -> Option<Direction> {
        match fixture {
            Fixture::EdgeWall(side) => Some(side),
            Fixture::EdgeDoor(side, key) if !self.profile.has_key(key) => Some(side),
            _ => None,
        }
    }

    /// The legal steps from `anchor`, given which neighbouring anchors are open.
    pub fn moves(self, movement: &Movement, anchor: Point, around: Directions) -> Directions {
        let is_legal = |&way: &Direction| {
            self.arrows(anchor, way).all(|agreement| agreement > 0)
                && self
                    .arrows(anchor + way.step(), way)
                    .all(|agreement| agreement >= 0)
                && if movement.is_diagonal(way) {
                    self.passes_corner(movement.corners, anchor, around, way)
                } else {
                    self.crosses_sides(anchor, way)
                }
        };
        (movement.ways & around).filter(is_legal).collect()
    }

    /// Whether no thin wall stops a straight step.
    pub fn crosses_sides(self, anchor: Point, way: Direction) -> bool {
        let is_shut = |anchor, side| {
            self.fixtures(anchor)
                .any(|fixture| self.closed_side(fixture) == Some(side))
        };
        !is_shut(anchor, way) && !is_shut(anchor + way.step(), way.opposite())
    }

    /// A diagonal step stands for the two L-shaped routes round the corner.
    fn passes_corner(
        self,
        rule: Corners,
        anchor: Point,
        around: Directions,
        way: Direction,
    ) -> bool {
        let is_clear = |first: Direction, second| {
            let side = anchor + first.step();
            let has_room =
                around.has(first) && self.arrows(side, way).all(|agreement| agreement >= 0);
            (has_room || rule == Corners::Always)
                && self.crosses_sides(anchor, first)
                && self.crosses_sides(side, second)
        };
        let [a, b] = way.sides();
        match rule {
            Corners::Never => is_clear(a, b) && is_clear(b, a),
            Corners::PastOneWall | Corners::Always => is_clear(a, b) || is_clear(b, a),
        }
    }

    /// How far each arrow under the unit agrees with `way`.
    fn arrows(self, anchor: Point, way: Direction) -> impl Iterator<Item = i32> {
        self.fixtures(anchor)
            .filter_map(move |fixture| match fixture {
                Fixture::OneWay(arrow) => Some(self.grid.topology().agreement(arrow, way)),
                _ => None,
            })
    }

    fn fixtures(self, anchor: Point) -> impl Iterator<Item = Fixture> {
        let topology = self.grid.topology();
        let cells = topology
            .body(self.profile.size())
            .filter_map(move |at| topology.cell(anchor + at));
        cells
            .flat_map(move |cell| self.grid.fixtures(cell))
            .copied()
    }
}
