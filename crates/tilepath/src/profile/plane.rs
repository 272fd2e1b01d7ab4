//! Bit planes, in which a ray crosses 64 cells a word.

use crate::map::{Cell, Direction, Layout, Point};

/// Where a ray in one direction ends. The cells are ordered so that the ray runs towards higher bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plane {
    origin: i32,
    per_q: i32,
    per_r: i32,
    /// For 64 cells: where the ray ends, and which of those ends are jump points, not dead ends.
    words: Vec<[u64; 2]>,
}

impl Plane {
    pub fn new(layout: &Layout, ray: Direction) -> Self {
        let step = ray.step();
        let along = if step.q == 0 {
            step
        } else {
            Point::new(step.q, 0)
        };
        let across = Point::new(step.r, -step.q);
        let (right, top) = (layout.width - 1, layout.height - 1);
        let corners = [(0, 0), (right, 0), (0, top), (right, top)]
            .map(|(x, y)| layout.topology.point(Cell::new(x, y)));
        // One spare cell each way allows for the ragged border of a hex map.
        let span = |axis: Point| {
            let reach = corners.map(|corner| corner.q * axis.q + corner.r * axis.r);
            let least = reach.into_iter().fold(i32::MAX, i32::min) - 1;
            (
                least,
                reach.into_iter().fold(i32::MIN, i32::max) + 2 - least,
            )
        };
        let ((first_cell, line), (first_line, lines)) = (span(along), span(across));
        Self {
            origin: -first_cell - first_line * line,
            per_q: along.q + across.q * line,
            per_r: along.r + across.r * line,
            words: vec![[0; 2]; (line as usize * lines as usize).div_ceil(64) + 1],
        }
    }

    #[inline]
    pub fn position(&self, point: Point) -> u32 {
        (self.origin + point.q * self.per_q + point.r * self.per_r) as u32
    }

    #[inline]
    pub fn set(&mut self, point: Point, is_end: bool, is_jump_point: bool) {
        let position = self.position(point);
        let (word, bit) = (&mut self.words[position as usize / 64], position % 64);
        word[0] = word[0] & !(1 << bit) | u64::from(is_end) << bit;
        word[1] = word[1] & !(1 << bit) | u64::from(is_jump_point) << bit;
    }

    /// The steps from `position` to the ray's end, and whether that is a jump point.
    /// The first step must be legal.
    #[inline]
    pub fn scan(&self, position: u32) -> (u32, bool) {
        let first = position + 1;
        let mut word = first as usize / 64;
        let mut ends = self.words[word][0] & (u64::MAX << (first % 64));
        while ends == 0 {
            word += 1;
            ends = self.words[word][0];
        }
        let bit = ends.trailing_zeros();
        (
            word as u32 * 64 + bit - position,
            self.words[word][1] >> bit & 1 == 1,
        )
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
    }
}
