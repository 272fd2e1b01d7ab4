//! Keeps a follower's other components, and its request, in step with its settings.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::follower::PathFollower;
use super::motion::Motion;
use crate::agent::{GridPosition, InCrowd, PathCursor};
use crate::compat::{OnInsert, OnRemove};
use crate::path::{PathError, PathResult, queue_in_serial_order};
use crate::plan::{fail, replan};

pub(super) fn register(app: &mut App) {
    app.add_observer(fit_grid_position)
        .add_observer(drop_grid_position)
        .add_observer(hand_over_cursor)
        .add_observer(shake_enabled)
        .add_observer(|event: OnRemove<InCrowd>, world: DeferredWorld| {
            unsettle(world, event.entity)
        });
}

fn fit_grid_position(event: OnInsert<PathFollower>, mut world: DeferredWorld) {
    let follower = world.get::<PathFollower>(event.entity);
    let steers = follower.is_some_and(PathFollower::steers);
    let has_grid_position = world.get::<GridPosition>(event.entity).is_some();
    let mut commands = world.commands();
    match (steers, has_grid_position) {
        (false, false) => commands
            .entity(event.entity)
            .try_insert_if_new(GridPosition::default()),
        (true, true) => commands.entity(event.entity).try_remove::<GridPosition>(),
        _ => return,
    };
}

fn drop_grid_position(event: OnRemove<PathFollower>, mut world: DeferredWorld) {
    if let Some(mut motion) = world.get_mut::<Motion>(event.entity) {
        *motion = Motion::default();
    }
    if let Ok(mut entity) = world.commands().get_entity(event.entity) {
        entity.try_remove::<GridPosition>();
    }
}

fn hand_over_cursor(event: OnRemove<GridPosition>, mut world: DeferredWorld) {
    if let Some(mut cursor) = world.get_mut::<PathCursor>(event.entity) {
        cursor.hand_over();
    }
}

/// A unit that was disabled has missed the edits around it, and any move of its map.
fn shake_enabled(event: OnRemove<Disabled>, mut world: DeferredWorld) {
    if world.get::<GridPosition>(event.entity).is_some()
        && let Some(mut transform) = world.get_mut::<Transform>(event.entity)
    {
        transform.set_changed();
    }
}

/// A unit that leaves a crowd finds its grid position anew.
fn unsettle(mut world: DeferredWorld, entity: Entity) {
    if let Some(mut grid_position) = world.get_mut::<GridPosition>(entity) {
        (grid_position.segment, grid_position.at_link) = (None, None);
    }
    if let Some(mut motion) = world.get_mut::<Motion>(entity) {
        *motion = Motion {
            heading: motion.heading,
            ..default()
        };
    }
}

/// Fails the request of a follower whose speed is unusable, and retries it once that is mended.
pub(super) fn check_speeds(
    walking: Query<(Entity, &PathFollower), With<PathCursor>>,
    failed: Query<
        (Entity, &PathFollower, &PathResult),
        (Without<PathCursor>, Changed<PathFollower>),
    >,
    mut commands: Commands,
) {
    let mut amiss = Vec::new();
    let broken = walking
        .iter()
        .filter(|(_, follower)| !follower.has_valid_speed());
    broken.for_each(|(entity, _)| amiss.push((entity, false)));
    for (entity, follower, result) in &failed {
        if follower.has_valid_speed() && result.path() == Err(&PathError::BadSpeed) {
            amiss.push((entity, true));
        }
    }
    queue_in_serial_order(&mut commands, amiss, |world, entity, is_valid| {
        if is_valid {
            replan(world, entity);
        } else {
            fail(world, entity, PathError::BadSpeed);
        }
    });
}
