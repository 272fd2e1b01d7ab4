//! What the plugin is doing and what it costs.

use core::time::Duration;

use bevy::prelude::*;

use super::stages::TilePathSystems;

/// The plugin's load. The same figures are Bevy diagnostics, named on
/// [`TilePathPlugin`](crate::TilePathPlugin).
#[derive(Resource, Debug, Default)]
pub struct PathStats {
    pub(crate) pending: usize,
    pub(crate) searches: u64,
    pub(crate) memory: usize,
    pub(crate) longest_wait: u64,
    pub(crate) maps_version: u64,
    this_frame: Totals,
    last_frame: Totals,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    searches: u32,
    search_time: Duration,
    time: Duration,
}

impl PathStats {
    /// Requests that are queued, being searched, or waiting for a map or a flow field.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// For how many runs of the plugin's schedule the oldest request in the queue has been waiting.
    pub fn longest_wait(&self) -> u64 {
        self.longest_wait
    }

    /// A number that grows in each run in which a map or a link has changed.
    pub fn maps_version(&self) -> u64 {
        self.maps_version
    }

    /// Requests answered since the app started.
    pub fn searches(&self) -> u64 {
        self.searches
    }

    /// The time that the plugin's stages took in the last frame, with the observers that they ran.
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

    pub(crate) fn count_time(&mut self, stage: TilePathSystems, time: Duration) {
        self.this_frame.time += time;
        if stage == TilePathSystems::Search {
            self.this_frame.search_time += time;
        }
    }

    /// Returns the number of requests answered in the frame.
    pub(crate) fn end_frame(&mut self) -> u32 {
        self.last_frame = core::mem::take(&mut self.this_frame);
        self.last_frame.searches
    }

    pub(crate) fn count_answer(&mut self) {
        self.searches += 1;
        self.this_frame.searches = self.this_frame.searches.saturating_add(1);
    }
}
