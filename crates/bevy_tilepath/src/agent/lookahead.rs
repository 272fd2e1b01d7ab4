//! A copy of a follower's next few steps.
//!
//! Reading a step from a shared path misses the cache several times, which with thousands of
//! walkers costs more than all the rest of walking.

use bevy_ecs_tilemap::prelude::TilePos;

use super::cursor::PathCursor;
use crate::map;

const CAPACITY: usize = 32;

/// Plain steps on one map. It is not saved, so walking must not depend on whether it is filled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lookahead {
    /// The index in the path of the step that the next move leaves.
    index: usize,
    used: u8,
    count: u8,
    moves: [[i8; 2]; CAPACITY],
}

impl Lookahead {
    /// The steps that follow the cursor's next waypoint, up to any link.
    pub fn beyond(cursor: &PathCursor) -> Self {
        let (mut ahead, route) = (Self::default(), cursor.path().route());
        let Some(first) = cursor.next_index().filter(|_| !route.is_smoothed()) else {
            return ahead;
        };
        ahead.index = first;
        let mut steps = route.steps_from(first);
        let mut last = steps
            .next()
            .map(|step| map::tile(step.place.cell))
            .unwrap_or_default();
        let walked = steps.take_while(|step| step.link.is_none());
        for (slot, step) in ahead.moves.iter_mut().zip(walked) {
            let tile = map::tile(step.place.cell);
            // Neighbours are at most two apart, so the low byte is the whole difference.
            *slot = [
                tile.x.wrapping_sub(last.x) as i8,
                tile.y.wrapping_sub(last.y) as i8,
            ];
            (last, ahead.count) = (tile, ahead.count + 1);
        }
        ahead
    }

    /// The tile after step `index`, which is on `tile`.
    #[inline]
    pub fn after(&self, index: usize, tile: TilePos) -> Option<TilePos> {
        let is_known = index == self.index && self.used < self.count;
        let [x, y] = self
            .moves
            .get(usize::from(self.used))
            .filter(|_| is_known)?
            .map(i32::from);
        Some(TilePos::new(
            tile.x.wrapping_add_signed(x),
            tile.y.wrapping_add_signed(y),
        ))
    }

    /// Records that the move given by [`after`](Self::after) has begun.
    #[inline]
    pub fn pop(&mut self) {
        self.index += 1;
        self.used += 1;
    }
}
