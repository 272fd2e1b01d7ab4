//! Requests, their results, and all that keeps the one answering the other.

mod ask;
mod audit;
mod cursor;
mod edits;
mod error;
mod events;
mod flow;
mod flow_field;
mod footing;
mod goal;
mod ledger;
mod lifecycle;
mod locate;
mod location;
mod lookahead;
mod order;
mod own_movement;
mod path;
mod path_request;
mod pathfinder;
mod question;
mod queue;
mod range;
mod result;
mod serve;
mod space;
mod state;
mod stats;
mod transition;
mod version;
mod views;
mod vigil;

use bevy::prelude::*;

pub use self::cursor::PathCursor;
pub use self::error::PathError;
pub use self::events::{Arrived, LinkReached, PathFailed, PathFound, PathInvalidated, TileEntered};
pub use self::flow_field::FlowField;
pub use self::goal::Goal;
pub use self::location::{Location, MapTile};
pub use self::path::{PathStep, TilePath};
pub use self::path_request::PathRequest;
pub use self::pathfinder::Pathfinder;
pub use self::range::MoveRange;
pub use self::result::PathResult;
pub use self::space::{Footprint, TileSpace};
pub use self::state::{RequestState, Waiting};
pub use self::stats::PathStats;
pub(crate) use self::{
    ask::is_linked,
    edits::Edits,
    events::Observed,
    flow::FlowFields,
    footing::{Footing, Stance, Steered, Stride},
    lookahead::Lookahead,
    own_movement::{is_jump, jump},
    question::mapped_id,
    queue::PathClock,
    state::queue_in_serial_order,
    transition::{NewPaths, announce, arrive, fail, invalidate, replan},
    views::prepare_view,
};
use crate::stages::{Stage, TilePathSystems};

/// Where the systems of other modules fit among this one's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RequestSystems {
    /// In `Invalidate`: edits have been read, and paths are about to be checked.
    Steady,
    /// In `Follow`: sends the events for cursors that have been advanced.
    Announce,
}

pub(crate) fn register(app: &mut App) {
    app.init_resource::<Edits>()
        .init_resource::<FlowFields>()
        .init_resource::<ledger::Ledger>()
        .init_resource::<NewPaths>()
        .init_resource::<Observed>()
        .init_resource::<PathClock>()
        .init_resource::<PathStats>()
        .init_resource::<queue::Queue>()
        .init_resource::<version::MapsVersion>()
        .register_type::<FlowField>()
        .register_type::<Footing>()
        .register_type::<version::MapsVersion>()
        .register_type::<PathClock>()
        .register_type::<PathCursor>()
        .register_type::<PathRequest>()
        .register_type::<PathResult>()
        .register_type::<RequestState>()
        .register_type::<Steered>();
    lifecycle::register(app);
    serve::register(app);
    let before_steadying = (lifecycle::admit, edits::read_edits).chain_ignore_deferred();
    let after_steadying = (
        own_movement::notice_strays,
        audit::audit_paths,
        flow::update_flow_fields,
        vigil::chase_targets,
        vigil::renew_hopefuls,
    )
        .chain_ignore_deferred();
    app.add_systems(
        Stage(TilePathSystems::Invalidate),
        (
            before_steadying.before_ignore_deferred(RequestSystems::Steady),
            after_steadying.after_ignore_deferred(RequestSystems::Steady),
        )
            .chain_ignore_deferred(),
    )
    .add_systems(
        Stage(TilePathSystems::Follow),
        own_movement::announce_progress.in_set(RequestSystems::Announce),
    );
}
