//! Replanning and events for units that the game moves itself.

use bevy::prelude::*;

use crate::agent::{GridPosition, PathCursor, jump};
use crate::locate::Locator;
use crate::map::{MapGeometry, NavAtlas};
use crate::path::{
    LinkReached, MapTile, Observed, PathResult, PathStep, RequestState, TileEntered,
    queue_in_serial_order,
};
use crate::plan::{announce, arrive, invalidate, replan};

/// How far, in tiles, a unit may be from the line of its step while it is on another tile.
const LEEWAY: f32 = 0.5;

type MovedByGame = Without<GridPosition>;

/// Plans again for the units that have left their path, or the tile on which they failed.
pub(super) fn notice_strays(
    mut units: Query<
        (
            Entity,
            &RequestState,
            Option<&mut PathCursor>,
            Option<&GridPosition>,
        ),
        // A unit may also have been moved while its search was under way.
        (
            Or<(MovedByGame, Without<PathCursor>)>,
            With<PathResult>,
            With<Transform>,
            Or<(Changed<Transform>, Changed<PathResult>)>,
        ),
    >,
    locator: Locator,
    mut commands: Commands,
) {
    let strays = units
        .iter_mut()
        .filter_map(|(entity, state, cursor, grid_position)| {
            // A follower notices such moves itself, but only once it has stood on a map.
            if grid_position.is_some_and(|grid_position| {
                grid_position.segment.is_some() || state.resolved.is_none()
            }) {
                return None;
            }
            let order = state.order.as_ref().filter(|order| order.start.is_none())?;
            let (position, size) = (locator.position(entity).ok()?, order.profile.size());
            let has_path = cursor.is_some();
            let has_strayed = match (cursor, &state.resolved) {
                (Some(mut cursor), _) => !keeps_to_path(&mut cursor, position, &locator),
                (None, Some(asked)) => {
                    locator.tile_on(asked.start.map, position, size) != Ok(asked.start)
                }
                (None, None) => locator.tile_under(entity, state.home, size) != state.stood_on,
            };
            has_strayed.then_some((entity, if has_path { invalidate } else { replan }))
        });
    queue_in_serial_order(&mut commands, strays, |world, entity, ask_again| {
        ask_again(world, entity)
    });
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

enum News {
    Entered(MapTile),
    AtLink(LinkReached),
    Arrived { partial: bool },
}

/// Sends the events for the waypoints that the game has advanced over.
pub(super) fn announce_progress(
    mut units: Query<(Entity, &mut PathCursor), (MovedByGame, Changed<PathCursor>)>,
    atlas: Res<NavAtlas>,
    observed: Res<Observed>,
    mut commands: Commands,
) {
    let mut news = Vec::new();
    for (entity, mut cursor) in &mut units {
        let cursor = cursor.bypass_change_detection();
        let reached = cursor.reached();
        let announced = cursor.announced.replace(reached);
        if observed.tile_entered {
            let entered = announced.unwrap_or(0) + 1..=reached;
            let entered = entered.filter_map(|index| cursor.path().step(index));
            news.extend(entered.map(|step| (entity, News::Entered(step.map_tile()))));
        }
        if cursor.is_finished() {
            if !core::mem::replace(&mut cursor.end_announced, true) {
                let partial = cursor.path().is_partial();
                news.push((entity, News::Arrived { partial }));
            }
        } else if announced != Some(reached)
            && let (Some(from), Some(to)) = (cursor.last_waypoint(), cursor.next_waypoint())
            && let Some(link) = jump(&atlas, &to)
        {
            let event = LinkReached {
                entity,
                link,
                from: from.map_tile(),
                to: to.map_tile(),
            };
            news.push((entity, News::AtLink(event)));
        }
    }
    queue_in_serial_order(&mut commands, news, |world, entity, news| match news {
        News::Entered(tile) => announce(world, TileEntered::new(entity, tile)),
        News::AtLink(event) => announce(world, event),
        News::Arrived { partial } => arrive(world, entity, partial),
    });
}
