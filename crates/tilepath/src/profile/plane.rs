//! Bit planes, in which one read finds the end of a ray.

use std::hint::select_unpredictable;

use crate::map::{Cell, Direction, Layout, Point};
use crate::shared::Pages;

/// The positions given to each line of cells; more than the longest has.
const LINE: u32 = 1 << 16;

/// Where a ray in one direction ends. The cells are ordered so that the ray runs towards higher bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plane {
    origin: u32,
    per_q: u32,
    per_r: u32,
    lines: usize,
    /// The words of neighbouring lines lie together, since a sweep scans one line after another.
    words: Pages<Word, 256>,
}

/// 64 cells of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))]
struct Word {
    /// Where the ray ends.
    ends: u64,
    /// Which of those ends are jump points, not dead ends.
    jumps: u64,
    /// The first end after this word, so that no ray reads a second one: twice the cells from the
    /// word's start, and one more for a jump point.
    beyond: u16,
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
        let combine = |along: i32, across: i32| along.wrapping_add(across << LINE.ilog2()) as u32;
        let words = (line as usize).div_ceil(64) * lines as usize;
        Self {
            origin: combine(-first_cell, -first_line),
            per_q: combine(along.q, across.q),
            per_r: combine(along.r, across.r),
            lines: lines as usize,
            words: Pages::filled(Word::default(), words),
        }
    }

    #[inline]
    pub fn position(&self, point: Point) -> u32 {
        self.origin
            .wrapping_add(self.per_q.wrapping_mul(point.q as u32))
            .wrapping_add(self.per_r.wrapping_mul(point.r as u32))
    }

    #[inline]
    pub fn set(&mut self, point: Point, is_end: bool, is_jump_point: bool) {
        let position = self.position(point);
        let (mut word, bit) = (self.word(position), position % 64);
        let before = self.words[word];
        let after = Word {
            ends: before.ends & !(1 << bit) | u64::from(is_end) << bit,
            jumps: before.jumps & !(1 << bit) | u64::from(is_jump_point) << bit,
            ..before
        };
        if after == before {
            return;
        }
        self.words[word] = after;
        if before.ends.trailing_zeros() < bit {
            return;
        }
        while let Some(earlier) = word.checked_sub(self.lines) {
            self.words[earlier].beyond = (self.first_end(word, 0) + 2 * 64) as u16;
            if self.words[earlier].ends != 0 {
                break;
            }
            word = earlier;
        }
    }

    /// The steps from `position` to the ray's end, and whether that is a jump point.
    /// The first step must be legal.
    #[inline]
    pub fn scan(&self, position: u32) -> (u32, bool) {
        let first = position + 1;
        let end = self.first_end(self.word(first), first % 64);
        (end / 2 + 1 - first % 64, end % 2 == 1)
    }

    /// The first end from this bit of a word on, in the form of `beyond`.
    #[inline]
    fn first_end(&self, word: usize, from: u32) -> u32 {
        let Word {
            ends,
            jumps,
            beyond,
        } = self.words[word];
        let ends = ends & u64::MAX << from;
        let bit = ends.trailing_zeros();
        let within = 2 * bit + (jumps.wrapping_shr(bit) & 1) as u32;
        select_unpredictable(ends != 0, within, beyond.into())
    }

    #[inline]
    fn word(&self, position: u32) -> usize {
        (position % LINE / 64) as usize * self.lines + (position / LINE) as usize
    }

    pub fn heap_bytes(&self) -> usize {
        self.words.heap_bytes()
    }
}
