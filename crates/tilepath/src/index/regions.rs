//! Which cells can reach each other.
//!
//! Most edits plainly join and part nothing. Any other relabels one chunk, and only if that changes
//! how the chunks' patches join are they merged into regions again.

use super::chunk::{Join, Labelling, Tiling};
use super::harmless::sole_patch;
use crate::map::{Cell, Point};
use crate::profile::{Spot, View};
use crate::work::Work;

const LABEL_WORK: u64 = 300;
const JOIN_WORK: u64 = 100;

#[derive(Clone, Debug, Default)]
struct Chunk {
    patches: u16,
    /// Where its patches start in `Regions::roots`.
    first: u32,
    joins: Vec<Join>,
}

/// Chunks waiting for some work, each listed once.
#[derive(Clone, Debug)]
struct Backlog {
    waiting: Vec<u32>,
    is_waiting: Vec<bool>,
}

impl Backlog {
    fn full(count: u32) -> Self {
        Self {
            waiting: (0..count).rev().collect(),
            is_waiting: vec![true; count as usize],
        }
    }

    fn push(&mut self, chunk: u32) {
        if !std::mem::replace(&mut self.is_waiting[chunk as usize], true) {
            self.waiting.push(chunk);
        }
    }

    fn pop(&mut self) -> Option<u32> {
        self.waiting
            .pop()
            .inspect(|&chunk| self.is_waiting[chunk as usize] = false)
    }
}

/// The areas that two-way steps connect, and the one-way steps between them.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    tiling: Tiling,
    /// Each cell's patch within its chunk; 0 where closed.
    labels: Vec<u16>,
    chunks: Vec<Chunk>,
    unlabelled: Backlog,
    unjoined: Backlog,
    /// Chunks visited by the merge, counting its three passes.
    merged: usize,
    /// A union-find forest over all patches, in which a parent precedes its children.
    roots: Vec<u32>,
    one_way: Vec<(u32, u32)>,
    stack: Vec<Point>,
    joins: Vec<Join>,
}

impl Regions {
    pub fn new(view: &View) -> Self {
        let tiling = Tiling::new(&view.layout);
        Self {
            tiling,
            labels: vec![0; view.layout.len],
            chunks: vec![Chunk::default(); tiling.count() as usize],
            unlabelled: Backlog::full(tiling.count()),
            unjoined: Backlog::full(tiling.count()),
            merged: 0,
            roots: Vec::new(),
            one_way: Vec::new(),
            stack: Vec::new(),
            joins: Vec::new(),
        }
    }

    #[inline]
    pub fn is_current(&self) -> bool {
        self.unlabelled.waiting.is_empty()
            && self.unjoined.waiting.is_empty()
            && self.merged == 3 * self.chunks.len()
    }

    /// The region of an open cell. Unless the regions are current, it is only a hint.
    #[inline]
    pub fn of(&self, cell: Cell, index: usize) -> Option<u32> {
        let first = self.chunks[self.tiling.chunk_of(cell) as usize].first;
        let patch = first + u32::from(self.labels[index].checked_sub(1)?);
        self.roots.get(patch as usize).copied()
    }

    /// The regions that a one-way step from `region` enters.
    pub fn downstream(&self, region: u32) -> impl Iterator<Item = u32> {
        let arcs = &self.one_way[self.one_way.partition_point(|arc| arc.0 < region)..];
        arcs.iter()
            .take_while(move |arc| arc.0 == region)
            .map(|arc| arc.1)
    }

    /// Takes in one edit: the anchors that it changed, with what they were before.
    pub fn absorb(&mut self, view: &View, changed: &[(Point, Spot)]) {
        let tiling = self.tiling;
        let chunk_of = |anchor| tiling.chunk_of(view.topology().cell_on_map(anchor));
        let mut chunks = changed.iter().map(|&(anchor, _)| chunk_of(anchor));
        let label = chunks
            .next()
            .filter(|&first| chunks.all(|chunk| chunk == first))
            .filter(|&chunk| !self.unlabelled.is_waiting[chunk as usize])
            .and_then(|_| sole_patch(view, &self.labels, changed));
        for &(anchor, before) in changed {
            let index = view.layout.index(anchor);
            let after = view.spot(index);
            if let Some(label) = label {
                self.labels[index] = if after.is_open() { label } else { 0 };
            } else if (before.moves, before.is_open()) != (after.moves, after.is_open()) {
                self.unlabelled.push(chunk_of(anchor));
                let nearby = tiling.stepping_to(view.topology().cell_on_map(anchor));
                nearby.for_each(|chunk| self.unjoined.push(chunk));
            }
        }
    }

    /// Catches up with edits until `work` is spent, and says whether it has.
    pub fn refresh(&mut self, view: &View, work: &mut Work) -> bool {
        while !self.is_current() && !work.is_spent() {
            if let Some(id) = self.unlabelled.pop() {
                let Labelling {
                    patches,
                    is_renumbered,
                } = self
                    .tiling
                    .label(id, view, &mut self.labels, &mut self.stack);
                if std::mem::replace(&mut self.chunks[id as usize].patches, patches) != patches {
                    self.merged = 0;
                }
                if is_renumbered {
                    self.tiling
                        .around(id)
                        .for_each(|near| self.unjoined.push(near));
                }
                work.spend(LABEL_WORK);
            } else if let Some(id) = self.unjoined.pop() {
                self.tiling
                    .find_joins(id, view, &self.labels, &mut self.joins);
                if self.chunks[id as usize].joins != self.joins {
                    self.chunks[id as usize].joins.clone_from(&self.joins);
                    self.merged = 0;
                }
                work.spend(JOIN_WORK);
            } else {
                work.spend(self.merge_next());
            }
        }
        self.is_current()
    }

    pub fn heap_bytes(&self) -> usize {
        let joins: usize = self.chunks.iter().map(|chunk| chunk.joins.capacity()).sum();
        size_of_val(&*self.labels)
            + size_of_val(&*self.chunks)
            + size_of_val(&*self.roots)
            + size_of_val(&*self.one_way)
            + joins * size_of::<Join>()
    }

    /// Numbers the patches, then unites them, then flattens the forest, one chunk a call.
    fn merge_next(&mut self) -> u64 {
        let (pass, id) = (
            self.merged / self.chunks.len(),
            self.merged % self.chunks.len(),
        );
        if self.merged == 0 {
            self.roots.clear();
            self.one_way.clear();
        }
        if pass == 0 {
            self.chunks[id].first = self.roots.len() as u32;
        }
        let chunk = &self.chunks[id];
        let patches = chunk.first..chunk.first + u32::from(chunk.patches);
        match pass {
            0 => self.roots.extend(patches),
            1 => {
                for join in &chunk.joins {
                    let from = chunk.first + u32::from(join.label) - 1;
                    let to = self.chunks[join.other_chunk as usize].first
                        + u32::from(join.other_label)
                        - 1;
                    if join.is_two_way {
                        let (from, to) = (root(&mut self.roots, from), root(&mut self.roots, to));
                        self.roots[from.max(to) as usize] = from.min(to);
                    } else {
                        self.one_way.push((from, to));
                    }
                }
            }
            _ => {
                for patch in patches {
                    self.roots[patch as usize] = self.roots[self.roots[patch as usize] as usize];
                }
            }
        }
        self.merged += 1;
        if self.merged == 3 * self.chunks.len() {
            for arc in &mut self.one_way {
                *arc = (self.roots[arc.0 as usize], self.roots[arc.1 as usize]);
            }
            self.one_way.retain(|arc| arc.0 != arc.1);
            self.one_way.sort_unstable();
            self.one_way.dedup();
        }
        1 + (u64::from(chunk.patches) + chunk.joins.len() as u64) / 16
    }
}

fn root(parents: &mut [u32], mut patch: u32) -> u32 {
    while parents[patch as usize] != patch {
        parents[patch as usize] = parents[parents[patch as usize] as usize];
        patch = parents[patch as usize];
    }
    patch
}
