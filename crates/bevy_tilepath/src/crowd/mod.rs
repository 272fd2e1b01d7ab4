//! Units that take up room. The core's `Crowd` decides their steps.
//!
//! Before the search, `placing` finds the units on their maps. After it, `advance` runs the crowd's
//! tick, `show` writes the transforms and `announce` sends the events.

mod advance;
mod announce;
mod blocked;
mod membership;
mod occupant;
mod placing;
mod show;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

pub use self::blocked::Blocked;
pub(crate) use self::membership::Membership;
pub use self::occupant::Occupant;
use crate::agent::InCrowd;
use crate::budget::{Stage, TilePathSystems};
use crate::compat::{OnAdd, OnRemove};
use crate::follow::{Steadying, Walking};
use crate::plan::{PathClock, RequestSystems};

pub(crate) fn register(app: &mut App) {
    let any_occupants = any_with_component::<Occupant>;
    // One system, so that no command can come between a step and its events.
    let tick = advance::advance
        .pipe(show::show)
        .pipe(announce::send_events);
    app.register_type::<Membership>()
        .register_type::<Occupant>()
        .add_observer(enrol)
        .add_observer(leave)
        .add_systems(
            Stage(TilePathSystems::Invalidate),
            placing::place_units
                .run_if(any_occupants)
                .after_ignore_deferred(Steadying)
                .in_set(RequestSystems::Steady),
        )
        .add_systems(
            Stage(TilePathSystems::Follow),
            tick.run_if(any_occupants).after_ignore_deferred(Walking),
        );
}

fn enrol(
    event: OnAdd<Membership>,
    mut units: Query<&mut Membership, Allow<Disabled>>,
    mut clock: ResMut<PathClock>,
) {
    if let Ok(mut membership) = units.get_mut(event.entity)
        && membership.serial == 0
    {
        membership.serial = clock.next_serial();
    }
}

fn leave(event: OnRemove<Occupant>, mut commands: Commands) {
    if let Ok(mut unit) = commands.get_entity(event.entity) {
        let stays_out = |mut unit: EntityWorldMut| {
            if !unit.contains::<Occupant>() {
                unit.remove::<(Membership, InCrowd)>();
            }
        };
        unit.queue_silenced(stays_out);
    }
}
