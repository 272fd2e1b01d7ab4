//! Followers that report a velocity and leave the moving to the game.

use bevy::prelude::*;

use super::follower::PathFollower;
use super::motion::Motion;
use super::parents::{ParentSpaces, to_world};
use crate::agent::{GridPosition, PathCursor, jump};
use crate::map::{NavAtlas, NavMaps};
use crate::path::PathStep;

/// How near, in tiles, a unit must come to a waypoint.
const NEAR: f32 = 0.1;

pub(super) fn steer(
    mut units: Query<
        (
            &mut PathFollower,
            &mut Motion,
            &mut Transform,
            Option<&ChildOf>,
            Option<&mut PathCursor>,
        ),
        Without<GridPosition>,
    >,
    maps: NavMaps,
    atlas: Res<NavAtlas>,
    parents: Res<ParentSpaces>,
    time: Option<Res<Time>>,
) {
    let seconds = time.map_or(0.0, |time| time.delta_secs());
    for (mut follower, mut motion, mut transform, child_of, cursor) in &mut units {
        motion.speed = 0.0;
        let Some(mut cursor) = cursor.filter(|cursor| !cursor.unverified) else {
            continue;
        };
        let to_parent = parents.of(child_of);
        let size = cursor.path().profile().size();
        let center =
            |step: &PathStep| Some(maps.ready(step.map).ok()?.footprint_center(step.tile, size));
        while let Some(next) = cursor.next_waypoint().filter(|_| follower.pace() > 0.0) {
            let (Ok(map), Some(target)) = (maps.ready(next.map), center(&next)) else {
                break;
            };
            if jump(&atlas, &next).is_some() && next != cursor.last_waypoint().unwrap_or(next) {
                // The link must have been announced, so that the game could pause the unit.
                if !cursor.is_announced() {
                    if follower.waits_at_links() {
                        follower.pause();
                    }
                    break;
                }
                motion.show(&mut transform, target, target, 0.0, to_parent, 0.0);
            }
            let position = to_world(&transform, to_parent);
            let distance = position.distance(target);
            if distance <= NEAR * map.step_length() {
                cursor.advance();
                continue;
            }
            let mut speed = follower.pace() * map.step_length();
            if follower.is_slowed_by_terrain() {
                let place = next.map_tile().place();
                let view = atlas.view(place.map, cursor.path().profile());
                let weight = view.and_then(|view| view.weight(place.cell));
                speed /= weight.map_or(1.0, |weight| weight.as_f64() as f32);
            }
            let whole = cursor.last_waypoint().as_ref().and_then(center);
            let whole = whole.map_or(distance, |last| last.distance(target).max(distance));
            motion.set_ends(position, target);
            motion.progress = 1.0 - distance / whole;
            // No faster than would reach the waypoint in a frame like this one.
            motion.speed = speed.min(distance / seconds);
            break;
        }
    }
}
