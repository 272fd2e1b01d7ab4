//! Straight lines between cells, in whole numbers.

use super::cell::{Cell, Point};
use super::direction::Direction;
use super::topology::Topology;

/// A straight line, written as so many steps in each of the two directions that enclose it.
///
/// In these terms a line looks the same on every topology and in every octant.
pub(crate) struct Line {
    topology: Topology,
    origin: Point,
    pub directions: [Direction; 2],
    pub steps: [i32; 2],
}

impl Line {
    /// `compass` lists the directions to choose from, counterclockwise.
    pub fn new(topology: Topology, compass: &[Direction], from: Cell, to: Cell) -> Self {
        let origin = topology.point(from);
        let span = topology.point(to) - origin;
        let cross = |a: Point, b: Point| a.q * b.r - a.r * b.q;
        let (directions, steps) = (compass.iter().zip(compass.iter().cycle().skip(1)))
            .map(|(&first, &second)| {
                (
                    [first, second],
                    [cross(span, second.step()), cross(first.step(), span)],
                )
            })
            .find(|(_, steps)| steps[0] >= 0 && steps[1] >= 0)
            .expect("the directions of a compass enclose every line");
        Self {
            topology,
            origin,
            directions,
            steps,
        }
    }

    /// The cell reached by `i` steps in the first direction and `j` in the second.
    pub fn cell(&self, i: i32, j: i32) -> Option<Cell> {
        let [u, v] = self.directions.map(Direction::step);
        self.topology
            .cell(self.origin + Point::new(i * u.q + j * v.q, i * u.r + j * v.r))
    }

    /// Whether the line passes less than one step from [`Self::cell`] of `i` and `j`.
    pub fn brushes(&self, i: i32, j: i32) -> bool {
        let [a, b] = self.steps;
        (0..=a).contains(&i) && (0..=b).contains(&j) && (i * b - j * a).abs() < a + b
    }

    /// Every pair for which [`Self::brushes`] holds, from the start to the end.
    pub fn brushed(&self) -> impl Iterator<Item = (i32, i32)> {
        let [a, b] = self.steps;
        (0..=a).flat_map(move |i| {
            let first = if a == 0 {
                0
            } else {
                ((i - 1) * b / a - 1).max(0)
            };
            (first..=b)
                .skip_while(move |&j| !self.brushes(i, j))
                .take_while(move |&j| self.brushes(i, j))
                .map(move |j| (i, j))
        })
    }
}
