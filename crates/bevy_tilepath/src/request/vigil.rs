//! Asks again for the requests whose answer can age: chases, retries and flow fields.

use bevy::prelude::*;

use super::cursor::PathCursor;
use super::flow::FlowFields;
use super::ledger::Ledger;
use super::locate::Locator;
use super::queue::{PathClock, Queue};
use super::state::RequestState;
use super::version::MapsVersion;

pub(super) fn chase_targets(
    mut states: Query<(&mut RequestState, Has<PathCursor>)>,
    ledger: Res<Ledger>,
    locator: Locator,
    clock: Res<PathClock>,
    mut queue: ResMut<Queue>,
) {
    for &entity in &ledger.chasers {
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
        let then = state.question.as_ref().map(|asked| &asked.targets);
        if now.as_ref() == then && !state.outdated {
            continue;
        }
        // Losing the target is an outcome, which does not wait for the throttle.
        let is_due = (now.is_none() && has_path)
            || clock.elapsed.saturating_sub(state.answered_at) >= order.chase_interval;
        state.outdated = true;
        if is_due {
            state.take_ticket(clock.tick);
            queue.update(entity, &state);
        }
    }
}

pub(super) fn renew_hopefuls(
    mut states: Query<(&mut RequestState, Option<&PathCursor>)>,
    mut ledger: ResMut<Ledger>,
    fields: Res<FlowFields>,
    version: Res<MapsVersion>,
    clock: Res<PathClock>,
    mut queue: ResMut<Queue>,
) {
    if !core::mem::take(&mut ledger.hopefuls_stale) {
        return;
    }
    for &entity in &ledger.hopefuls {
        if let Ok((mut state, cursor)) = states.get_mut(entity)
            && state.ticket.is_none()
            && may_improve(&state, cursor, &fields, version.get())
        {
            state.take_ticket(clock.tick);
            queue.update(entity, &state);
        }
    }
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
        return maps_changed;
    };
    let (Ok(aim), Some(asked)) = (fields.aim(field), &state.question) else {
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
