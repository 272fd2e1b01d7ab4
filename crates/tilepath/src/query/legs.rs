//! A path as straight legs, and which cells bear on them.

use crate::map::{MapId, Place, Topology};
use crate::route::Path;

/// A point in lattice coordinates. Those of the largest map fit in 16 bits.
type Point = (i16, i16);

fn lattice(topology: Topology, place: Place) -> Point {
    let (q, r) = topology.lattice(place.cell);
    (q as i16, r as i16)
}

/// A straight part of a path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    from: Point,
    to: Point,
}

/// Calls `visit` with each leg and its map.
#[inline]
pub(super) fn for_each_leg(path: &Path, mut visit: impl FnMut(MapId, Topology, Leg)) {
    path.for_each_line(|topology, from, to| {
        let (map, from, to) = (to.map, lattice(topology, from), lattice(topology, to));
        visit(map, topology, Leg { from, to });
    });
}

impl Leg {
    /// The least and the greatest coordinates of the cells that are nearer than `reach`.
    #[inline]
    pub fn bounds(self, reach: i32) -> [(i32, i32); 2] {
        let (from, to) = (wide(self.from), wide(self.to));
        [
            (from.0.min(to.0) - reach + 1, from.1.min(to.1) - reach + 1),
            (from.0.max(to.0) + reach - 1, from.1.max(to.1) + reach - 1),
        ]
    }

    /// Whether some point of the leg is nearer to `(x, y)` than `reach`, along both axes.
    #[inline]
    pub fn passes_within(self, reach: i32, (x, y): (i32, i32)) -> bool {
        let [least, greatest] = self.bounds(reach);
        if (x < least.0) | (x > greatest.0) | (y < least.1) | (y > greatest.1) {
            return false;
        }
        let (from, to) = (wide(self.from), wide(self.to));
        let (dx, dy) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let sideways = dx * i64::from(y - from.1) - dy * i64::from(x - from.0);
        from == to || sideways.abs() < i64::from(reach) * (dx.abs() + dy.abs())
    }
}

#[inline]
fn wide((x, y): Point) -> (i32, i32) {
    (x.into(), y.into())
}
