//! Finds the requests that need a search: new ones, and those whose answer no longer holds.

mod audit;
mod edits;
mod retry;

use bevy::prelude::*;

pub(crate) use self::edits::Edits;
use super::lifecycle;
use crate::budget::{Stage, TilePathSystems};
use crate::flow::update_flow_fields;

/// Where the movers' systems fit in `Invalidate`: edits have been read, and paths are about to be checked.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RequestSystems {
    /// Finds where the units that the plugin moves are standing.
    Steady,
    /// Finds the units that the game has moved off their paths.
    Strays,
}

pub(super) fn register(app: &mut App) {
    use RequestSystems::{Steady, Strays};
    let stage = Stage(TilePathSystems::Invalidate);
    let before = (lifecycle::admit, edits::read_edits).chain_ignore_deferred();
    let after = (
        audit::audit_paths,
        update_flow_fields,
        retry::chase_targets,
        retry::retry_requests,
        retry::retry_off_map,
    )
        .chain_ignore_deferred();
    app.init_resource::<Edits>()
        .configure_sets(stage, Steady.before_ignore_deferred(Strays))
        .add_systems(
            stage,
            (
                before.before_ignore_deferred(Steady),
                after.after_ignore_deferred(Strays),
            ),
        );
}
