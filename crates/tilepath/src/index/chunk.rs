//! Connectivity within one square of the map, and across its border.

use crate::map::{Cell, Layout, Point, Topology};
use crate::profile::View;
use crate::shared::Pages;

/// Each cell's patch within its chunk, by slot; 0 where closed.
pub(super) type Labels = Pages<u16, 2048>;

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
        labels: &mut Labels,
        stack: &mut Vec<Point>,
    ) -> Labelling {
        let layout = &view.layout;
        let position = |cell: Cell| (cell.y % SIDE * SIDE + cell.x % SIDE) as usize;
        let mut fresh = [0; (SIDE * SIDE) as usize];
        let (mut count, mut is_renumbered) = (0, false);
        self.cells(chunk, layout).for_each(|cell| {
            let seed = layout.topology.point(cell);
            if fresh[position(cell)] == 0 && view.info(layout.index(seed)).is_open() {
                count += 1;
                fresh[position(cell)] = count;
                stack.push(seed);
            }
            while let Some(point) = stack.pop() {
                let index = layout.index(point);
                for way in view.info(index).moves & view.sources(index) {
                    let next = point + way.step();
                    let there = layout.topology.cell_on_map(next);
                    if fresh[position(there)] == 0 && self.chunk_of(there) == chunk {
                        fresh[position(there)] = count;
                        stack.push(next);
                    }
                }
            }
            let (before, label) = (labels[layout.slot(seed)], fresh[position(cell)]);
            is_renumbered |= before != 0 && label != 0 && before != label;
            labels.set(layout.slot(seed), label);
        });
        Labelling {
            patches: count,
            is_renumbered,
        }
    }

    /// Lists the steps that leave a patch of `chunk`.
    pub fn find_joins(self, chunk: u32, view: &View, labels: &Labels, joins: &mut Vec<Join>) {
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
            let info = view.info(index);
            if is_inner(cell.x) && is_inner(cell.y) && info.is_two_way() {
                return;
            }
            let sources = view.sources(index);
            for way in info.moves {
                let join = Join {
                    label: labels[layout.slot(point)],
                    other_chunk: self.chunk_of(layout.topology.cell_on_map(point + way.step())),
                    other_label: labels[layout.slot(point + way.step())],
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
