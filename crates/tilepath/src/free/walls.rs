//! What stops a body within one cell.
//!
//! A body keeps less than half a tile from walls, so only its cell's own sides and corners matter. A large
//! unit's view has already made room for the rest of it.

use super::limits::Limit;
use super::plane::{Spot, TILE, Vector, sides};
use crate::atlas::Atlas;
use crate::map::{Cell, Direction, MapId, Place, Point, Surface};
use crate::profile::View;

/// Kept between a body and what it touches, so that rounding never makes them overlap.
pub(super) const SKIN: i64 = TILE / 1024;

/// A tile over √12.
const HALF_HEX_SIDE: i64 = 18_919;

/// How many cells away a buried body looks for open ground.
const DIGGING: i32 = 8;

/// A view as a body of one size meets it.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub atlas: &'a Atlas,
    pub view: &'a View,
    pub surface: Surface,
    map: MapId,
    /// From the body's spot to a cell in which it does not fit.
    clearance: i64,
}

impl<'a> Walls<'a> {
    pub fn new(atlas: &'a Atlas, map: MapId, view: &'a View, radius: i64) -> Self {
        let (size, surface) = (view.profile().unit_size(), view.surface());
        let core = (i64::from(size.width.min(size.height)) - 1) * (TILE / 2);
        let clearance = (radius - core).clamp(4 * SKIN, TILE / 2 - 4 * SKIN);
        Self {
            atlas,
            map,
            view,
            surface,
            clearance,
        }
    }

    #[inline]
    fn has_step(&self, cell: Cell, way: Direction) -> bool {
        let index = self.view.open_index(cell);
        index.is_some_and(|index| self.view.info(index).moves.has(way))
    }

    /// Whether a step leads into a closed door or a wall that is yet to be dug.
    #[inline]
    fn is_shut(&self, cell: Cell, way: Direction) -> bool {
        self.view.may_have_hurdles() && {
            let [from, to] =
                [cell, self.surface.beside(cell, way)].map(|it| Place::new(self.map, it));
            (self.atlas.closed_hurdle(self.view.profile(), from, to)).is_some()
        }
    }

    #[inline]
    fn can_cross(&self, cell: Cell, way: Direction) -> bool {
        self.has_step(cell, way) && !self.is_shut(cell, way)
    }

    /// Whether a side is shut, or can be crossed neither way.
    #[inline]
    fn is_wall(&self, cell: Cell, way: Direction) -> bool {
        !self.has_step(cell, way) && !self.has_step(self.surface.beside(cell, way), way.opposite())
            || self.is_shut(cell, way)
    }

    #[inline]
    fn normal(&self, way: Direction) -> Vector {
        Vector::of(self.surface.topology, way.step())
    }

    /// Calls `each` with the direction of each wall round `spot`, and the gap between it and the body.
    /// A body that is buried has none.
    pub fn around(&self, spot: Spot, mut each: impl FnMut(Limit)) {
        let (cell, topology) = (spot.place.cell, self.surface.topology);
        if !self.view.is_open(cell) {
            return;
        }
        let sides = sides(topology);
        for (index, &way) in sides.iter().enumerate() {
            let [next, after] = [1, 2].map(|turns| sides[(index + turns) % sides.len()]);
            let (normal, is_wall) = (self.normal(way), self.is_wall(cell, way));
            let along = spot.offset.dot(normal.left());
            if is_wall && topology.is_hex() && along.abs() > HALF_HEX_SIDE {
                // Past the end of a hex's side, only its corner is in the way.
                let half = normal.left().scaled(HALF_HEX_SIDE * along.signum(), TILE);
                each(self.corner_limit(spot, normal.scaled(1, 2) + half));
            } else if !self.can_cross(cell, way) {
                // A body that has just come in by a one-way side still overlaps it.
                let clearance = if is_wall { self.clearance } else { SKIN };
                let room = TILE / 2 - spot.offset.dot(normal) - clearance;
                each(Limit { normal, room });
            }
            if is_wall || self.is_wall(cell, next) {
                continue;
            }
            let [first, second] = [way, next].map(|it| self.surface.beside(cell, it));
            let (is_solid, parts) = match topology.is_hex() {
                true => (self.is_wall(first, after), 3),
                false => (self.is_wall(first, next) || self.is_wall(second, way), 2),
            };
            if is_solid {
                each(self.corner_limit(spot, (normal + self.normal(next)).scaled(1, parts)));
            }
        }
    }

    fn corner_limit(&self, spot: Spot, corner: Vector) -> Limit {
        let (to, distance) = (corner - spot.offset, (corner - spot.offset).length());
        Limit {
            normal: if distance > SKIN { to } else { corner }.with_length(TILE),
            room: distance - self.clearance,
        }
    }

    /// The spot after a move of less than a tile. It crosses no side that a step could not.
    pub fn moved(&self, mut spot: Spot, by: Vector) -> Spot {
        spot.offset = spot.offset + by;
        for _ in 0..3 {
            let beyond = |&way: &Direction| (spot.offset.dot(self.normal(way)) - TILE / 2, way);
            let furthest = sides(self.surface.topology).iter().map(beyond);
            let Some((beyond @ 1.., way)) = furthest.max_by_key(|it| it.0) else {
                break;
            };
            let (cell, normal) = (spot.place.cell, self.normal(way));
            if self.can_cross(cell, way) || !self.view.is_open(cell) {
                spot.place.cell = self.surface.beside(cell, way);
                spot.offset = spot.offset - normal;
            } else {
                spot.offset = spot.offset - normal.scaled(beyond + SKIN, TILE);
            }
        }
        spot
    }

    /// Where to head for to make a diagonal step, unless either cell beside it will do. That is the
    /// one that leads on or, if neither does, the corner of its own, if there is room.
    pub fn way_round(&self, from: Place, to: Place) -> Option<Spot> {
        let sides = sides(self.surface.topology);
        let diagonal = self
            .surface
            .direction_between(from.cell, to.cell)
            .filter(|way| !sides.contains(way))?;
        let (mut through, mut has_trap) = (None, false);
        for &way in sides.iter().filter(|&&way| self.can_cross(from.cell, way)) {
            let flank = self.surface.beside(from.cell, way);
            match self.surface.direction_between(flank, to.cell) {
                Some(onward) if self.can_cross(flank, onward) => through = Some(flank),
                Some(_) => has_trap = true,
                None => {}
            }
        }
        match through {
            Some(cell) => has_trap.then(|| Place::new(self.map, cell).into()),
            None => {
                let offset = self.normal(diagonal).scaled(31, 64);
                let corner = Spot {
                    place: from,
                    offset,
                };
                (self.can_cross(from.cell, diagonal) && self.cleared(corner) == corner)
                    .then_some(corner)
            }
        }
    }

    /// A spot nearby at which the body overlaps no wall, unless it is buried.
    pub fn cleared(&self, mut spot: Spot) -> Spot {
        for _ in 0..12 {
            let mut deepest = Limit::default();
            self.around(spot, |it| {
                if it.room < deepest.room {
                    deepest = it;
                }
            });
            if deepest.room == 0 {
                break;
            }
            spot = self.moved(spot, deepest.normal.scaled(deepest.room - SKIN, TILE));
        }
        spot
    }

    /// The nearest spot at which a buried body has room.
    pub fn way_out(&self, spot: Spot) -> Option<Spot> {
        let middle = self.surface.topology.point(spot.place.cell);
        let around = (-DIGGING..=DIGGING).flat_map(|r| (-DIGGING..=DIGGING).map(move |q| (q, r)));
        let cells = around.map(|(q, r)| self.surface.cell(middle + Point::new(q, r)));
        let open = cells.filter(|&cell| {
            self.view
                .open_index(cell)
                .is_some_and(|it| !self.view.is_hurdle(it))
        });
        let mut out = (open.map(|cell| Spot::from(Place::new(spot.place.map, cell))))
            .min_by_key(|&it| spot.to(it, self.surface).length())?;
        out.offset = out.to(spot, self.surface).at_most(TILE / 2 - SKIN);
        Some(self.cleared(out))
    }

    /// Whether the body's middle can go so far from `spot`, as far as the next few cells tell.
    pub fn is_clear(&self, spot: Spot, line: Vector, is_allowed: impl Fn(Cell) -> bool) -> bool {
        const CELLS: usize = 16;
        let (mut cell, mut start) = (spot.place.cell, spot.offset);
        let (heading, length) = (line.with_length(TILE), line.length());
        for _ in 0..CELLS {
            let exits = sides(self.surface.topology).iter().filter_map(|&way| {
                let normal = self.normal(way);
                let pace = Some(heading.dot(normal)).filter(|&it| it > 0)?;
                Some(((TILE / 2 - start.dot(normal)) * TILE / pace, way))
            });
            let Some((_, way)) = exits.min_by_key(|it| it.0).filter(|it| it.0 < length) else {
                break;
            };
            let next = self.surface.beside(cell, way);
            if !self.can_cross(cell, way) || !is_allowed(next) {
                return false;
            }
            (cell, start) = (next, start - self.normal(way));
        }
        true
    }
}
