//! Moves units along their paths.

mod cruise;
mod follower;
mod line;
mod motion;
mod own_movement;
mod pace;
mod parents;
mod steer;
mod stepping;
mod upkeep;
mod walk;
mod walker;

use bevy::prelude::*;

pub use self::follower::PathFollower;
pub use self::motion::Motion;
pub(crate) use self::pace::{Tick, length_between, slowed};
pub(crate) use self::parents::ParentSpaces;
use crate::budget::{Stage, TilePathSystems};
use crate::plan::RequestSystems;

/// The systems in `Invalidate` that find the units outside crowds.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Steadying;

/// The systems in `Follow` that move the units outside crowds and send their events.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Walking;

pub(crate) fn register(app: &mut App) {
    app.init_resource::<ParentSpaces>()
        .init_resource::<walk::LastWalk>()
        .register_type::<Motion>()
        .register_type::<PathFollower>();
    upkeep::register(app);
    let steady = (
        parents::gather_parent_spaces,
        parents::notice_carried,
        walk::steady,
    );
    let walk = (
        parents::gather_parent_spaces,
        upkeep::check_speeds,
        walk::walk,
        steer::steer,
        own_movement::announce_progress,
    );
    app.add_systems(
        Stage(TilePathSystems::Invalidate),
        (
            steady
                .chain()
                .in_set(Steadying)
                .in_set(RequestSystems::Steady),
            own_movement::notice_strays.in_set(RequestSystems::Strays),
        ),
    )
    .add_systems(
        Stage(TilePathSystems::Follow),
        walk.chain_ignore_deferred().in_set(Walking),
    );
}
