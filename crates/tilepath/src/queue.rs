//! A priority queue for keys that mostly rise, as they do in A* and in Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A radix heap. Of items with equal keys it returns the newest, which in A* is usually the deepest.
#[derive(Clone, Debug)]
pub(crate) struct Queue<T> {
    /// The key of the items in `least`.
    floor: u64,
    least: Vec<T>,
    /// By the highest bit in which the key differs from `floor`.
    buckets: [Vec<(u64, T)>; 64],
    occupied: u64,
    /// Keys that came in below `floor`, as happens after an edit.
    late: BinaryHeap<Reverse<(u64, T)>>,
}

impl<T: Ord> Default for Queue<T> {
    fn default() -> Self {
        Self {
            floor: 0,
            least: Vec::new(),
            buckets: [const { Vec::new() }; 64],
            occupied: 0,
            late: BinaryHeap::new(),
        }
    }
}

impl<T: Copy + Ord> Queue<T> {
    pub fn is_empty(&self) -> bool {
        self.least.is_empty() && self.occupied == 0 && self.late.is_empty()
    }

    pub fn clear(&mut self) {
        while self.occupied != 0 {
            self.buckets[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.least.clear();
        self.late.clear();
        self.floor = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) {
        if key == self.floor {
            self.least.push(item);
        } else if key > self.floor {
            let bucket = (key ^ self.floor).ilog2();
            self.buckets[bucket as usize].push((key, item));
            self.occupied |= 1 << bucket;
        } else {
            self.push_late(key, item);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        if !self.late.is_empty() {
            return self.pop_late();
        }
        self.least.pop().or_else(|| self.pop_from_buckets())
    }

    #[inline]
    fn pop_from_buckets(&mut self) -> Option<T> {
        let lowest = self.occupied.trailing_zeros() as usize;
        let bucket = self.buckets.get_mut(lowest)?;
        self.occupied &= self.occupied - 1;
        if let [(key, item)] = bucket[..] {
            bucket.clear();
            self.floor = key;
            return Some(item);
        }
        let mut entries = std::mem::take(bucket);
        self.floor = entries.iter().map(|entry| entry.0).min()?;
        for (key, item) in entries.drain(..) {
            self.push(key, item);
        }
        self.buckets[lowest] = entries;
        self.least.pop()
    }

    #[cold]
    fn push_late(&mut self, key: u64, item: T) {
        self.late.push(Reverse((key, item)));
    }

    #[cold]
    fn pop_late(&mut self) -> Option<T> {
        self.late.pop().map(|Reverse((_, item))| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_pops_the_least_key_however_keys_come_in() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut queue, mut sorted) = (Queue::default(), BinaryHeap::new());
        for step in 0..20_000 {
            if rng.bool() {
                let key = step + rng.u64(..200);
                queue.push(key, key);
                sorted.push(Reverse(key));
            } else {
                assert_eq!(queue.pop(), sorted.pop().map(|key| key.0));
            }
            assert_eq!(queue.is_empty(), sorted.is_empty());
        }
    }
}
