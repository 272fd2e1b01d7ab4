//! What the plugin is doing and what it costs.

use core::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

/// The plugin's load. The same figures are Bevy diagnostics, named on
/// [`TilePathPlugin`](crate::TilePathPlugin).
#[derive(Resource, Debug, Default)]
pub struct PathStats {
    pub(super) pending: usize,
    pub(super) searches: u64,
    pub(super) memory: usize,
    pub(super) this_frame: Totals,
    last_frame: Totals,
    run_began: Option<Instant>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub searches: u32,
    pub search_time: Duration,
    time: Duration,
}

impl PathStats {
    /// Requests that are queued, being searched, or waiting for a map or a flow field.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// Requests answered since the app started.
    pub fn searches(&self) -> u64 {
        self.searches
    }

    /// The last frame's time from before the plugin's first system to after its last, which
    /// includes any of the game's systems that ran in between.
    pub fn frame_time(&self) -> Duration {
        self.last_frame.time
    }

    /// The part of it spent on searching, delivering results and building indexes.
    pub fn search_time(&self) -> Duration {
        self.last_frame.search_time
    }

    /// Bytes held by the maps' grids, views and indexes, counted a few times a second.
    pub fn memory(&self) -> usize {
        self.memory
    }

    pub(crate) fn begin_run(mut stats: ResMut<Self>) {
        stats.run_began = Some(Instant::now());
    }

    pub(crate) fn end_run(mut stats: ResMut<Self>) {
        let time = stats.run_began.take().map(|began| began.elapsed());
        stats.this_frame.time += time.unwrap_or_default();
    }

    /// Returns the number of requests answered in the frame.
    pub(crate) fn end_frame(&mut self) -> u32 {
        self.last_frame = core::mem::take(&mut self.this_frame);
        self.last_frame.searches
    }

    pub(super) fn count_answer(&mut self) {
        self.searches += 1;
        self.this_frame.searches = self.this_frame.searches.saturating_add(1);
    }
}
