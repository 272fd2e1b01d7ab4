//! Checks the paths that an edit may have blocked, and those that were loaded.

use bevy::prelude::*;

use crate::agent::PathCursor;
use crate::budget::Allowance;
use crate::map::{NavAtlas, NavMaps, Unresolved, prepare_view};
use crate::path::queue_in_serial_order;
use crate::plan::request_index::RequestIndex;
use crate::plan::transition::invalidate;

pub(super) fn audit_paths(
    mut cursors: Query<&mut PathCursor>,
    mut request_index: ResMut<RequestIndex>,
    mut atlas: ResMut<NavAtlas>,
    mut allowance: ResMut<Allowance>,
    maps: NavMaps,
    mut commands: Commands,
) {
    if request_index.dirty_paths.is_empty() {
        return;
    }
    let _span = info_span!("tilepath audit").entered();
    let mut dirty_paths = core::mem::take(&mut request_index.dirty_paths);
    dirty_paths.sort_unstable();
    dirty_paths.dedup();
    let mut blocked = Vec::new();
    for entity in dirty_paths {
        let Ok(mut cursor) = cursors.get_mut(entity) else {
            continue;
        };
        let (path, reached) = (cursor.path(), cursor.reached());
        let here = cursor
            .last_waypoint()
            .map_or(path.start().map, |step| step.map);
        let loading = |map| matches!(maps.ready(map), Err(Unresolved::Loading(..)));
        let verdict = if loading(here) || loading(path.end().map) {
            None
        } else {
            match prepare_view(&mut atlas, &mut allowance, here, path.profile()) {
                Ok(ready) => ready.then(|| path.is_walkable(&atlas, reached)),
                Err(_) => Some(false),
            }
        };
        match verdict {
            Some(true) => request_index.watch(entity, path, None),
            Some(false) => blocked.push((entity, ())),
            None => request_index.dirty_paths.push(entity),
        }
        if cursor.unverified != verdict.is_none() {
            cursor.unverified = verdict.is_none();
        }
    }
    queue_in_serial_order(&mut commands, blocked, |world, entity, ()| {
        invalidate(world, entity)
    });
}
