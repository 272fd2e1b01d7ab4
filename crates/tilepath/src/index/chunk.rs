//! Connectivity within one square of the map, and across its border.

use crate::map::{Cell, Layout, Point, Topology};
use crate::profile::View;

/// Cells along a chunk's side.
const SIDE: u32 = 32;

/// A staggered step spans two rows.
const LONGEST_STEP: u32 = 2;

/// What labelling a chunk found.
pub(super) struct Labelling {
    pub patches: u16,
    /// Whether a cell that was open, and still is, has another label now.
    pub is_renumbered: bool,
}

/// How a map is cut into chunks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    columns: u32,
    rows: u32,
}

impl Tiling {
    pub fn new(layout: &Layout) -> Self {
        Self {
            columns: layout.width.div_ceil(SIDE),
            rows: layout.height.div_ceil(SIDE),
        }
    }

    pub fn count(self) -> u32 {
        self.columns * self.rows
    }

    #[inline]
    pub fn chunk_of(self, cell: Cell) -> u32 {
        cell.y / SIDE * self.columns + cell.x / SIDE
    }

    /// The chunks from which a step can lead to `cell`. One may come several times.
    pub fn stepping_to(self, cell: Cell) -> impl Iterator<Item = u32> {
        let near = |at: u32, count: u32| {
            [at.saturating_sub(LONGEST_STEP), at + LONGEST_STEP]
                .map(|at| (at / SIDE).min(count - 1))
        };
        let columns = near(cell.x, self.columns);
        let rows = near(cell.y, self.rows).into_iter();
        rows.flat_map(move |row| columns.map(|column| row * self.columns + column))
    }

    /// A chunk and those that touch it.
    pub fn around(self, chunk: u32) -> impl Iterator<Item = u32> {
        let near = |at: u32, end: u32| at.saturating_sub(1)..(at + 2).min(end);
        near(chunk / self.columns, self.rows).flat_map(move |row| {
            near(chunk % self.columns, self.columns).map(move |column| row * self.columns + column)
        })
    }

    fn cells(self, chunk: u32, layout: &Layout) -> impl Iterator<Item = Cell> + use<> {
        let (left, bottom) = (chunk % self.columns * SIDE, chunk / self.columns * SIDE);
        let (right, top) = (
            (left + SIDE).min(layout.width),
            (bottom + SIDE).min(layout.height),
        );
        (bottom..top).flat_map(move |y| (left..right).map(move |x| Cell::new(x, y)))
    }

    /// Numbers from 1 the patches of `chunk` that two-way steps connect.
    pub fn label(
        self,
        chunk: u32,
        view: &View,
        labels: &mut [u16],
        stack: &mut Vec<Point>,
    ) -> Labelling {
        let layout = &view.layout;
        let points = || {
            self.cells(chunk, layout)
                .map(|cell| layout.topology.point(cell))
        };
        let mut before = [0; (SIDE * SIDE) as usize];
        points().enumerate().for_each(|(nth, point)| {
            before[nth] = std::mem::take(&mut labels[layout.index(point)]);
        });
        let (mut count, mut is_renumbered) = (0, false);
        points().enumerate().for_each(|(nth, seed)| {
            if !view.spot(layout.index(seed)).is_open() {
                return;
            }
            let known = labels[layout.index(seed)];
            let label = if known == 0 { count + 1 } else { known };
            is_renumbered |= before[nth] != 0 && before[nth] != label;
            if known != 0 {
                return;
            }
            count += 1;
            labels[layout.index(seed)] = count;
            stack.push(seed);
            while let Some(point) = stack.pop() {
                let index = layout.index(point);
                for way in view.spot(index).moves & view.sources(index) {
                    let (next, label) =
                        (point + way.step(), &mut labels[layout.beside(index, way)]);
                    if *label == 0 && self.chunk_of(layout.topology.cell_on_map(next)) == chunk {
                        *label = count;
                        stack.push(next);
                    }
                }
            }
        });
        Labelling {
            patches: count,
            is_renumbered,
        }
    }

    /// Lists the steps that leave a patch of `chunk`.
    pub fn find_joins(self, chunk: u32, view: &View, labels: &[u16], joins: &mut Vec<Join>) {
        let layout = &view.layout;
        joins.clear();
        let depth = if layout.topology == Topology::Staggered {
            LONGEST_STEP
        } else {
            1
        };
        let is_inner = |at: u32| (depth..SIDE - depth).contains(&(at % SIDE));
        self.cells(chunk, layout).for_each(|cell| {
            let point = layout.topology.point(cell);
            let index = layout.index(point);
            let spot = view.spot(index);
            if is_inner(cell.x) && is_inner(cell.y) && !spot.is_uneven() {
                return;
            }
            let sources = view.sources(index);
            for way in spot.moves {
                let join = Join {
                    label: labels[index],
                    other_chunk: self.chunk_of(layout.topology.cell_on_map(point + way.step())),
                    other_label: labels[layout.beside(index, way)],
                    is_two_way: sources.has(way),
                };
                // The lower chunk alone records a two-way step.
                let is_ours = !join.is_two_way || join.other_chunk > chunk;
                if is_ours && joins.last() != Some(&join) {
                    joins.push(join);
                }
            }
        });
        joins.sort_unstable();
        joins.dedup();
    }
}

/// A step from a patch of one chunk to another patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Join {
    pub label: u16,
    pub other_chunk: u32,
    pub other_label: u16,
    pub is_two_way: bool,
}
