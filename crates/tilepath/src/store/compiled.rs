//! One profile's view of one map, with its indexes.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::index::{Landmarks, Regions};
use crate::map::{Cell, Grid, Point};
use crate::profile::{Profile, Spot, View};
use crate::work::Work;

/// Credit beyond this many lanes' worth is forgotten, so that old searches do not pay for ever.
const MOST_LANES_SAVED: u64 = 32;

/// What all views share while they work on their landmarks.
pub(crate) struct Ledger {
    /// A new table takes its bytes from here.
    pub free_memory: usize,
    pub lanes_begun: u64,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub view: View,
    pub regions: Regions,
    pub landmarks: Landmarks,
    /// Whether it was prepared since unused views were last dropped.
    pub is_used: bool,
    /// Work searched here and not yet spent on landmarks, which thus never cost more than searches did.
    credit: AtomicU64,
    changed: Vec<(Point, Spot)>,
}

impl Compiled {
    pub fn new(grid: &Grid, profile: &Profile, link_ends: impl Iterator<Item = Cell>) -> Self {
        let mut view = View::new(grid, profile);
        link_ends.for_each(|cell| view.note_link_end(cell));
        Self {
            regions: Regions::new(&view),
            view,
            landmarks: Landmarks::default(),
            is_used: true,
            credit: AtomicU64::new(0),
            changed: Vec::new(),
        }
    }

    pub fn patch(&mut self, grid: &Grid, cell: Cell, is_link_end: Option<&dyn Fn(Cell) -> bool>) {
        self.view.patch(grid, cell, is_link_end, &mut self.changed);
        if self.changed.is_empty() {
            return;
        }
        let view = &self.view;
        self.regions.absorb(view, &self.changed);
        let eased = self.changed.iter().filter_map(|&(anchor, before)| {
            let after = view.spot(view.layout.index(anchor));
            let has_new_moves = !(after.moves & !before.moves).is_empty();
            (has_new_moves || view.weight_of(after) < view.weight_of(before)).then_some(anchor)
        });
        self.landmarks.absorb(view, eased);
    }

    /// Records that a search spent `work` here.
    pub fn earn(&self, work: u64) {
        self.credit.fetch_add(work, Ordering::Relaxed);
    }

    /// Measures and mends landmarks as far as searches have paid for; says whether that is done.
    pub fn build_landmarks(&mut self, ledger: &mut Ledger, work: &mut Work) -> bool {
        if *self.credit.get_mut() == 0 {
            return true;
        }
        let lane_work = Landmarks::lane_work(&self.view);
        let credit = (*self.credit.get_mut()).min(MOST_LANES_SAVED * lane_work);
        let granted = credit.min(work.0);
        let mut slice = Work(granted);
        let is_done = self.advance_landmarks(ledger, &mut slice, |left| {
            credit - (granted - left.0) >= lane_work
        });
        *self.credit.get_mut() = credit - (granted - slice.0);
        work.spend(granted - slice.0);
        is_done || granted == credit
    }

    /// Measures all landmarks that fit in memory, earned or not.
    pub fn settle_landmarks(&mut self, ledger: &mut Ledger) -> bool {
        self.advance_landmarks(ledger, &mut Work::unlimited(), |_| true)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + self.view.heap_bytes()
            + self.regions.heap_bytes()
            + self.landmarks.heap_bytes()
    }

    fn advance_landmarks(
        &mut self,
        ledger: &mut Ledger,
        work: &mut Work,
        can_afford_lane: impl Fn(Work) -> bool,
    ) -> bool {
        while self.landmarks.finish_lanes(&self.view, &self.regions, work) {
            let needed = Landmarks::bytes_for(&self.view) - self.landmarks.heap_bytes();
            let may_begin =
                needed <= ledger.free_memory && self.regions.is_current() && can_afford_lane(*work);
            if !(may_begin && self.landmarks.begin_lane(&self.view)) {
                return true;
            }
            ledger.free_memory -= needed;
            ledger.lanes_begun += 1;
        }
        false
    }
}
