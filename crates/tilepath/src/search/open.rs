//! The open list.

use super::pool::NodeId;
use crate::cost::Cost;

/// A radix heap. Of nodes with equal F it returns the newest, which is usually the deepest.
#[derive(Debug)]
pub(super) struct OpenList {
    /// The F of the nodes in `least`. A lower one is raised to it, which keeps A* exact.
    floor: u64,
    least: Vec<NodeId>,
    /// By the highest bit in which F differs from `floor`.
    buckets: [Vec<(u64, NodeId)>; 64],
    occupied: u64,
}

impl Default for OpenList {
    fn default() -> Self {
        Self {
            floor: 0,
            least: Vec::new(),
            buckets: [const { Vec::new() }; 64],
            occupied: 0,
        }
    }
}

impl OpenList {
    pub fn clear(&mut self) {
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.least.clear();
        self.floor = 0;
    }

    #[inline]
    pub fn push(&mut self, f: Cost, node: NodeId) {
        if f.0 <= self.floor {
            self.least.push(node);
        } else {
            let bucket = (f.0 ^ self.floor).ilog2();
            self.buckets[bucket as usize].push((f.0, node));
            self.occupied |= 1 << bucket;
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<NodeId> {
        if let Some(node) = self.least.pop() {
            return Some(node);
        }
        let lowest = self.occupied.trailing_zeros() as usize;
        let bucket = self.buckets.get_mut(lowest)?;
        self.occupied &= self.occupied - 1;
        if let [(f, node)] = bucket[..] {
            bucket.clear();
            self.floor = f;
            return Some(node);
        }
        let mut entries = std::mem::take(bucket);
        self.floor = entries.iter().map(|entry| entry.0).min()?;
        for (f, node) in entries.drain(..) {
            self.push(Cost(f), node);
        }
        self.buckets[lowest] = entries;
        self.least.pop()
    }
}
