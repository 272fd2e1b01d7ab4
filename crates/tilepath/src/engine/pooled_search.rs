//! Searches that reuse each other's memory.

use std::sync::{Arc, Mutex};

use super::task::lock;
use crate::{Atlas, Cell, Progress, Request, Search, Work};

/// Sooner or later every spare gets a long search, so only so many keep the memory of one.
const LARGE_SPARES: usize = 2;

/// Searches that are not in use. A warm one allocates nothing. Boxed, since a search is
/// kilobytes and changes hands often.
#[derive(Clone, Default)]
pub struct Spares(Arc<Mutex<Vec<Box<Search>>>>);

/// A search that takes a spare when it begins, and gives it back when it is dropped.
pub struct PooledSearch {
    search: Option<Box<Search>>,
    spares: Spares,
}

impl Spares {
    /// Drops all but those that were used last. Each has grown to the longest search that it has had.
    pub fn trim(&self) {
        let mut spares = lock(&self.0);
        let surplus = spares.len().saturating_sub(LARGE_SPARES);
        spares.drain(..surplus);
    }

    pub fn search(&self) -> PooledSearch {
        PooledSearch {
            search: None,
            spares: self.clone(),
        }
    }
}

impl PooledSearch {
    pub fn work_done(&self) -> u64 {
        self.search
            .as_ref()
            .map_or(0, |search| search.work_done().0)
    }

    /// `request` must be the same for every slice.
    pub fn run(&mut self, request: &Request, atlas: &Atlas, mut work: Work) -> Progress {
        let search = self.search.get_or_insert_with(|| {
            let mut search = lock(&self.spares.0).pop().unwrap_or_default();
            search.start(request.clone());
            search
        });
        search.run(atlas, &mut work)
    }
}

impl Drop for PooledSearch {
    fn drop(&mut self) {
        if let Some(mut search) = self.search.take() {
            // That lets go of the version of the maps that it was searching.
            search.start(Request::new(Cell::default(), Cell::default()));
            let mut spares = lock(&self.spares.0);
            let large = spares.iter().filter(|it| it.is_large());
            if !search.is_large() || large.count() < LARGE_SPARES {
                spares.push(search);
            }
        }
    }
}
