//! Replanning and events for units that the game moves itself.

use bevy::prelude::*;

use super::cursor::PathCursor;
use super::events::{LinkReached, Observed, TileEntered};
use super::footing::{Footing, Steered};
use super::locate::{Locator, MapHint};
use super::path::PathStep;
use super::result::PathResult;
use super::state::RequestState;
use super::transition::{arrive, invalidate, replan};
use crate::map::{self, MapGeometry, NavAtlas};

/// How far, in tiles, a unit may be from the line of its step while it is on another tile.
const LEEWAY: f32 = 0.5;

type MovedByGame = (Without<Footing>, Without<Steered>);

/// Plans again for the units that have left their path, or the tile on which they failed.
pub(super) fn notice_strays(
    mut units: Query<
        (Entity, &RequestState, Option<&mut PathCursor>),
        (MovedByGame, With<PathResult>, Changed<Transform>),
    >,
    locator: Locator,
    mut commands: Commands,
) {
    for (entity, state, cursor) in &mut units {
        let Some(order) = state.order.as_ref().filter(|order| order.start.is_none()) else {
            continue;
        };
        let Ok(position) = locator.position(entity) else {
            continue;
        };
        let has_strayed = match cursor {
            Some(mut cursor) => !keeps_to_path(&mut cursor, position, &locator),
            None => {
                let hint = MapHint {
                    named: state.question.as_ref().map(|asked| asked.start.map),
                    assumed: state.home,
                };
                let now = locator.locate(position.into(), hint, order.profile.size());
                now.ok() != state.question.as_ref().map(|asked| asked.start)
            }
        };
        if has_strayed {
            commands.queue(
                move |world: &mut World| match world.get::<PathCursor>(entity) {
                    Some(_) => invalidate(world, entity),
                    None => replan(world, entity),
                },
            );
        }
    }
}

fn keeps_to_path(cursor: &mut Mut<PathCursor>, position: Vec2, locator: &Locator) -> bool {
    let center =
        |step: &PathStep, map: &MapGeometry| map.footprint_center(step.tile, step.unit_size);
    let stands_on = |step: &PathStep| {
        locator.tile_on(step.map, position, step.unit_size) == Ok(step.map_tile())
    };
    let Some(last) = cursor.last_waypoint() else {
        return true;
    };
    let Ok(map) = locator.maps.ready(last.map) else {
        return true;
    };
    if stands_on(&last) {
        return true;
    }
    let Some(next) = cursor.next_waypoint() else {
        return false;
    };
    // At a link the game may play any animation.
    if next.link.is_some() || stands_on(&next) {
        return true;
    }
    let step = Segment2d::new(center(&last, map), center(&next, map));
    if step.closest_point(position).distance(position) <= LEEWAY * map.step_length() {
        return true;
    }
    // A game may walk the path without advancing the cursor.
    let ahead = cursor.find_ahead(stands_on);
    ahead.inspect(|&index| cursor.aim_at(index)).is_some()
}

/// Sends the events for the waypoints that the game has advanced over.
pub(super) fn announce_progress(
    mut units: Query<(Entity, &mut PathCursor), (MovedByGame, Changed<PathCursor>)>,
    atlas: Res<NavAtlas>,
    observed: Res<Observed>,
    mut commands: Commands,
) {
    for (entity, mut cursor) in &mut units {
        let cursor = cursor.bypass_change_detection();
        let (announced, reached) = (cursor.announced, cursor.reached());
        cursor.announced = Some(reached);
        let path = cursor.path();
        if observed.tile_entered {
            let entered = announced.unwrap_or(0) + 1..=reached;
            for step in entered.filter_map(|index| path.step(index)) {
                commands.trigger(TileEntered::new(entity, step.map_tile()));
            }
        }
        if cursor.is_finished() {
            let partial = path.is_partial();
            commands.queue(move |world: &mut World| arrive(world, entity, partial));
        } else if announced != Some(reached)
            && let (Some(from), Some(to)) = (cursor.last_waypoint(), cursor.next_waypoint())
            && let Some(link) = jump(&atlas, &to)
        {
            commands.trigger(LinkReached {
                entity,
                link,
                from: from.map_tile(),
                to: to.map_tile(),
            });
        }
    }
}

/// The link by which a step is taken, unless it is a seam, which is walked like any other step.
pub(crate) fn jump(atlas: &tilepath::Atlas, step: &PathStep) -> Option<Entity> {
    let is_seam = |&link: &Entity| {
        atlas
            .link(map::link_id(link))
            .is_some_and(|link| link.is_seam())
    };
    step.link.filter(|link| !is_seam(link))
}
