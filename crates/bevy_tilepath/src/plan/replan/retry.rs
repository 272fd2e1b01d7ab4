//! Asks again for the requests whose answer can age: chases, retries, sight and flow fields.

use bevy::prelude::*;
use tilepath::Atlas;

use crate::agent::PathCursor;
use crate::flow::FlowFields;
use crate::locate::Locator;
use crate::map::NavAtlas;
use crate::path::{PathError, PathResult, RequestState};
use crate::plan::queue::{PathClock, Queue};
use crate::plan::request_index::RequestIndex;
use crate::plan::resolve::{Asker, Resolver};
use crate::plan::version::MapsVersion;

pub(super) fn chase_targets(
    mut states: Query<(&mut RequestState, Has<PathCursor>)>,
    request_index: Res<RequestIndex>,
    locator: Locator,
    time: Option<Res<Time>>,
    clock: Res<PathClock>,
    mut queue: ResMut<Queue>,
) {
    for &entity in &request_index.chasers {
        let Ok((mut state, has_path)) = states.get_mut(entity) else {
            continue;
        };
        let Some(order) = state.order.as_ref().filter(|_| state.ticket.is_none()) else {
            continue;
        };
        let Some(goal) = order.goals.get(state.goal_index) else {
            continue;
        };
        let now = locator.targets(goal, state.home, order.profile.size()).ok();
        let then = state.resolved.as_ref().map(|asked| &asked.targets);
        if now.as_ref() == then && !state.outdated {
            continue;
        }
        // Losing the target is an outcome, which does not wait for the throttle.
        let is_due = (now.is_none() && has_path)
            || time.is_none()
            || clock.elapsed.saturating_sub(state.answered_at) >= order.chase_interval;
        state.outdated = true;
        if is_due {
            state.take_ticket(clock.tick);
            queue.update(entity, &state);
        }
    }
}

pub(super) fn retry_requests(
    mut states: Query<(&mut RequestState, Option<&PathCursor>)>,
    mut request_index: ResMut<RequestIndex>,
    atlas: Res<NavAtlas>,
    fields: Res<FlowFields>,
    version: Res<MapsVersion>,
    clock: Res<PathClock>,
    mut queue: ResMut<Queue>,
) {
    let fields_changed =
        core::mem::replace(&mut request_index.fields_seen, fields.generation) != fields.generation;
    if !core::mem::take(&mut request_index.must_check_retries) && !fields_changed {
        return;
    }
    for &entity in &request_index.retry_list {
        let Ok((mut state, cursor)) = states.get_mut(entity) else {
            continue;
        };
        if state.ticket.is_some() {
            continue;
        }
        let is_hidden = state.answered_for != version.get()
            && cursor.and_then(|cursor| sees_target(&state, cursor, &atlas)) == Some(false);
        if is_hidden || may_improve(&state, cursor, &fields, version.get()) {
            state.outdated |= is_hidden;
            state.take_ticket(clock.tick);
            queue.update(entity, &state);
        }
    }
}

/// Asks again for the requests that were off the maps, if a map has moved under them.
pub(super) fn retry_off_map(
    mut states: Query<(&mut RequestState, &PathResult)>,
    (locator, atlas, fields): (Locator, Res<NavAtlas>, Res<FlowFields>),
    request_index: Res<RequestIndex>,
    clock: Res<PathClock>,
    mut queue: ResMut<Queue>,
    mut placement: Local<u64>,
) {
    if core::mem::replace(&mut *placement, locator.maps.placement()) == *placement {
        return;
    }
    let resolver = Resolver {
        locator: &locator,
        atlas: &atlas,
        fields: &fields,
    };
    for &entity in &request_index.retry_list {
        if let Ok((mut state, result)) = states.get_mut(entity)
            && matches!(result.path(), Err(PathError::OffMap { .. }))
            && let Some(order) = state.order.as_ref().filter(|_| state.ticket.is_none())
            && resolver
                .resolve(order, Asker::of(entity, &state, None))
                .is_ok()
        {
            state.take_ticket(clock.tick);
            queue.update(entity, &state);
        }
    }
}

/// Whether the path's end is sure to see its target. `None` if it does not have to.
fn sees_target(state: &RequestState, cursor: &PathCursor, atlas: &Atlas) -> Option<bool> {
    let (goal, path) = (
        state.order.as_ref()?.goals.get(state.goal_index)?,
        cursor.path(),
    );
    if !goal.needs_sight() || path.is_partial() {
        return None;
    }
    let (end, target) = (
        path.route().end(),
        state.goal_tiles().get(path.route().target()?)?,
    );
    let sees = atlas.has_line_of_sight(end.map, end.cell, target.place().cell);
    // Only the search knows from which of its tiles a large unit looks.
    Some(sees == Ok(true) && path.profile().size() == 1)
}

fn may_improve(
    state: &RequestState,
    cursor: Option<&PathCursor>,
    fields: &FlowFields,
    version: u64,
) -> bool {
    let is_done = cursor.is_some_and(|cursor| cursor.is_finished() && !cursor.path().is_partial());
    let maps_changed = state.answered_for != version && !is_done;
    let Some(field) = state.field() else {
        let is_content = (state.order.as_ref().zip(cursor))
            .is_some_and(|(order, cursor)| !order.replans_on_edits(cursor.path().is_partial()));
        return maps_changed && !is_content;
    };
    let (Ok(aim), Some(asked)) = (fields.aim(field), &state.resolved) else {
        return maps_changed || fields.aim(field).is_err() != state.lacked_field;
    };
    let Some(costs) = fields.current(field) else {
        return false;
    };
    let is_cheapest = |cursor: &PathCursor| {
        let here = cursor.last_waypoint().map(|step| step.map_tile().place());
        here.and_then(|here| costs.cost(here)) == cursor.path().cost_after(cursor.reached())
    };
    aim.tiles != asked.targets.tiles
        || aim.profile != asked.profile
        || (maps_changed && !cursor.is_some_and(is_cheapest))
}
