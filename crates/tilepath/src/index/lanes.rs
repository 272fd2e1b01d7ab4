//! The table of landmark distances, and the bound that it gives.

use crate::shared::Pages;

/// Landmarks for each region. Sixteen fill one cache line a cell.
pub(super) const LANES: usize = 16;

/// How near one cell is to each landmark: `i32::MAX` less the distance, or 0 if that is unknown.
///
/// Across a legal step, a finished lane changes by no more than the step costs. That alone makes
/// differences a lower bound, however the map has changed since the lane was measured.
pub(crate) type Bearings = [i32; LANES];

/// One cell's bearings, on one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row(pub Bearings);

/// The bearings of every cell, by slot.
pub(crate) type Table = Pages<Row, 256>;

/// The least and greatest bearings of a set of cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    least: Bearings,
    greatest: Bearings,
}

impl Span {
    /// Bounds nothing.
    pub const EVERYTHING: Self = Self {
        least: [0; LANES],
        greatest: [i32::MAX; LANES],
    };

    /// The span of one cell, in the lanes whose bits are set in `usable`.
    pub(super) fn of(bearings: &Bearings, usable: u32) -> Self {
        let or = |unknown| {
            std::array::from_fn(|lane| {
                if usable >> lane & 1 == 1 {
                    bearings[lane]
                } else {
                    unknown
                }
            })
        };
        Self {
            least: or(0),
            greatest: or(i32::MAX),
        }
    }

    pub fn include(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.least[lane] = self.least[lane].min(other.least[lane]);
            self.greatest[lane] = self.greatest[lane].max(other.greatest[lane]);
        }
    }

    /// A lower bound on the distance from one cell to the set.
    #[inline]
    pub fn gap_to_cell(&self, bearings: &Bearings) -> u32 {
        self.gap(bearings, bearings)
    }

    /// A lower bound on the distance between two sets.
    pub fn gap_to_span(&self, other: &Self) -> u32 {
        self.gap(&other.least, &other.greatest)
    }

    #[inline(always)]
    fn gap(&self, least: &Bearings, greatest: &Bearings) -> u32 {
        let mut gap = 0;
        for lane in 0..LANES {
            let below = self.least[lane].wrapping_sub(greatest[lane]);
            let above = least[lane].wrapping_sub(self.greatest[lane]);
            gap = gap.max(below.max(above));
        }
        gap.unsigned_abs()
    }
}
