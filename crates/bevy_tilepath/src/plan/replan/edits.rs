//! What has changed on the maps since the last run.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::TilePos;
use tilepath::{Change, Revision};

use crate::budget::Allowance;
use crate::map::{NavAtlas, NavMaps};
use crate::plan::request_index::RequestIndex;
use crate::plan::version::MapsVersion;

/// Tile coordinates repeat with this period in the filter.
const PERIOD: u32 = 128;

/// A step's legality depends on tiles this far from its end, in tile coordinates.
const REACH: u32 = 2;

/// Roughly where this run's edits are. It may say yes wrongly, but never no.
#[derive(Resource)]
pub(crate) struct Edits {
    seen: Option<(Revision, u64)>,
    any: bool,
    near: [u128; PERIOD as usize],
}

impl Default for Edits {
    fn default() -> Self {
        Self {
            seen: None,
            any: false,
            near: [0; PERIOD as usize],
        }
    }
}

impl Edits {
    pub fn any(&self) -> bool {
        self.any
    }

    /// Whether an edit may matter to a unit of this size that is stepping onto `tile`.
    pub fn may_touch(&self, tile: TilePos, size: u8) -> bool {
        let near = self.near[(tile.y % PERIOD) as usize] >> (tile.x % PERIOD) & 1 == 1;
        near || (self.any && size > 1)
    }

    fn mark(&mut self, change: Change) {
        let Change::Cell(place) = change else {
            return self.near.fill(u128::MAX);
        };
        let (left, bottom) = (place.cell.x + PERIOD - REACH, place.cell.y + PERIOD - REACH);
        let run: u128 = (1 << (2 * REACH + 1)) - 1;
        for y in bottom..=bottom + 2 * REACH {
            self.near[(y % PERIOD) as usize] |= run.rotate_left(left % PERIOD);
        }
    }
}

pub(super) fn read_edits(
    atlas: Res<NavAtlas>,
    maps: NavMaps,
    allowance: Res<Allowance>,
    mut edits: ResMut<Edits>,
    mut version: ResMut<MapsVersion>,
    mut request_index: ResMut<RequestIndex>,
) {
    let (seen, now) = (edits.seen, Some((atlas.revision(), maps.generation())));
    if edits.any {
        *edits = Edits::default();
    }
    edits.seen = now;
    if seen == now && !version.is_changed() {
        return;
    }
    let changes = || atlas.changes_since(seen?.0);
    edits.any = true;
    match changes() {
        Some(changes) => changes.for_each(|change| edits.mark(change)),
        None => edits.near.fill(u128::MAX),
    }
    request_index.mark_dirty(changes());
    request_index.must_check_retries = true;
    // A loaded lockstep game sees all its maps appear, which is no change to it.
    let has_new_maps = seen.map(|it| it.1) != Some(maps.generation()) && !allowance.is_lockstep();
    version.update(&atlas, has_new_maps);
}
