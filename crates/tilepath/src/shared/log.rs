//! A list that grows at its end, in copy-on-write chunks.

use std::collections::VecDeque;
use std::ops::Index;
use std::sync::Arc;

const CHUNK: usize = 512;

#[derive(Clone, Debug)]
pub(crate) struct Log<T> {
    /// All but the last are full.
    chunks: VecDeque<Arc<Vec<T>>>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self {
            chunks: VecDeque::new(),
        }
    }
}

impl<T: Clone> Log<T> {
    pub fn len(&self) -> usize {
        let last = self.chunks.back();
        last.map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len())
    }

    pub fn push(&mut self, item: T) {
        match self.chunks.back_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Arc::make_mut(last).push(item),
            None => self.chunks.push_back(Arc::new(vec![item])),
        }
    }

    /// Forgets old items, but not the last `count`.
    pub fn keep_last(&mut self, count: usize) {
        while self.len() >= count + CHUNK {
            self.chunks.pop_front();
        }
    }

    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = &T> {
        let chunks = self.chunks.range(first / CHUNK..);
        chunks.flat_map(|chunk| chunk.iter()).skip(first % CHUNK)
    }
}

impl<T> Index<usize> for Log<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}
