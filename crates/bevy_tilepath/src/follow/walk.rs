//! The systems that move followers.

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

use super::cruise::{Cruise, Cruiser, cruise};
use super::pace::Tick;
use super::walker::{Ground, Walker, WalkerItem};
use crate::agent::{GridPosition, InCrowd, Lookahead, PathCursor, TilePoint};
use crate::path::TileEntered;
use crate::plan::{Edits, NewPaths};

/// When `walk` last ran, which tells its writes to a `Transform` from the game's.
#[derive(Resource, Default)]
pub(super) struct LastWalk(ChangeTick);

/// Before the search: finds the units that the game has moved, or whose step has been blocked.
pub(super) fn steady(
    mut units: ParamSet<(
        Query<(Entity, Ref<Transform>, &GridPosition), Without<InCrowd>>,
        Query<Walker, Without<InCrowd>>,
    )>,
    mut ground: Ground,
    edits: Res<Edits>,
    last_walk: Res<LastWalk>,
    mut placement: Local<u64>,
    mut shaken: Local<Vec<(Entity, ())>>,
) {
    let maps_moved = *placement != ground.maps.placement();
    *placement = ground.maps.placement();
    let is_edited = |grid_position: &GridPosition| {
        let size = grid_position.profile.size();
        grid_position
            .tile()
            .is_some_and(|at| edits.may_touch(at.tile, size))
    };
    units
        .p0()
        .iter()
        .for_each(|(entity, transform, grid_position)| {
            let is_moved = transform.last_changed() != last_walk.0 && transform.is_changed();
            if is_moved || maps_moved || (edits.any() && is_edited(grid_position)) {
                shaken.push((entity, ()));
            }
        });
    let mut walkers = units.p1();
    sort_if_lockstep(&mut shaken, &walkers, &ground);
    for (entity, ()) in shaken.drain(..) {
        if let Ok(mut unit) = walkers.get_mut(entity) {
            unit.notice_move(&mut ground);
            unit.ride_map(&mut ground);
            unit.check_step(&mut ground);
        }
    }
}

/// Moves every follower.
pub(super) fn walk(
    mut units: ParamSet<(
        Query<Cruiser, Without<InCrowd>>,
        Query<Walker, Without<InCrowd>>,
    )>,
    mut ground: Ground,
    mut new_paths: ResMut<NewPaths>,
    mut last_walk: ResMut<LastWalk>,
    now: SystemChangeTick,
    time: Option<Res<Time>>,
    mut due: Local<Vec<(Entity, Cruise)>>,
) {
    let _span = info_span!("tilepath walking").entered();
    last_walk.0 = now.this_run();
    if time.is_none() && !new_paths.0.is_empty() {
        warn_once!("a PathFollower cannot move without Time; add TimePlugin or MinimalPlugins");
    }
    let tick = time.map(|time| Tick::of(&time)).unwrap_or_default();
    for entity in new_paths.0.drain(..) {
        if let Ok(mut unit) = units.p1().get_mut(entity) {
            unit.notice_move(&mut ground);
            unit.join_path(&mut ground);
        }
    }
    let announces_tiles = ground.observed.tile_entered;
    cruise(
        units.p0(),
        tick,
        &ground.maps,
        &ground.parents,
        |entity, outcome| {
            if announces_tiles || matches!(outcome, Cruise::Unusual) {
                due.push((entity, outcome));
            }
        },
    );
    let mut walkers = units.p1();
    sort_if_lockstep(&mut due, &walkers, &ground);
    for (entity, outcome) in due.drain(..) {
        if let Cruise::Entered(tile) = outcome {
            ground.commands.trigger(TileEntered::new(entity, tile));
        } else if let Ok(mut unit) = walkers.get_mut(entity) {
            unit.walk(tick, &mut ground);
            unit.look_ahead();
        }
    }
}

/// The order of a query, and so of the events that its units send, is another after a load.
fn sort_if_lockstep<T>(
    units: &mut [(Entity, T)],
    walkers: &Query<Walker, Without<InCrowd>>,
    ground: &Ground,
) {
    if ground.allowance.is_lockstep() {
        units.sort_by_cached_key(|&(entity, _)| Some(walkers.get(entity).ok()?.state?.serial()));
    }
}

impl WalkerItem<'_, '_> {
    /// Lets the unit cruise, if it is taking an ordinary step of its path.
    fn look_ahead(&mut self) {
        let grid_position = &*self.grid_position;
        let is_ordinary = |cursor: &&PathCursor| {
            let next = || Some(TilePoint::centered(cursor.next_waypoint()?.map_tile()));
            self.motion.length > 0
                && !self.follower.is_slowed_by_terrain()
                && grid_position.at_link.is_none()
                && grid_position.entered != grid_position.tile()
                && grid_position.segment.map(|segment| segment.to) == next()
        };
        let cursor = self.cursor.as_deref().filter(is_ordinary);
        let ahead = cursor.map(Lookahead::beyond).unwrap_or_default();
        self.grid_position.bypass_change_detection().ahead = ahead;
    }

    fn walk(&mut self, tick: Tick, ground: &mut Ground) {
        self.notice_move(ground);
        let is_adrift = |cursor: &PathCursor| {
            !cursor.unverified && (!cursor.joined || self.grid_position.segment.is_none())
        };
        if self.cursor.as_deref().is_some_and(is_adrift) {
            self.join_path(ground);
        }
        let own = self.follower.travel(tick);
        let carried = core::mem::take(&mut self.motion.carry);
        let was_animated = self.grid_position.is_animated();
        let travel = if own > 0 {
            own.saturating_add(carried)
        } else {
            0
        };
        let left = self.advance(travel, ground);
        // A unit that stood still all along has nothing to catch up on.
        self.motion.carry = if left < travel { left.min(own) } else { 0 };
        if self.motion.length > 0 {
            self.motion.speed = self.follower.pace() * self.motion.scale;
        }
        let is_animated = was_animated && self.grid_position.is_animated() && left == travel;
        if self.grid_position.segment.is_some() && !is_animated && !self.is_waiting_for_map(ground)
        {
            self.show(ground);
        }
    }

    fn is_waiting_for_map(&self, ground: &Ground) -> bool {
        self.motion.is_displaced(&self.transform)
            && self
                .grid_position
                .tile()
                .is_some_and(|at| ground.is_loading(at.map))
    }

    /// Keeps a unit with a path, or in mid-step, on its map as that moves. Others stay put.
    fn ride_map(&mut self, ground: &mut Ground) {
        let Some(here) = self.grid_position.tile() else {
            return;
        };
        if ground.is_loading(here.map) || self.grid_position.is_animated() {
            return;
        }
        let (before, rides) = (
            self.motion.to,
            self.cursor.is_some() || self.motion.length > 0,
        );
        match self.place_segment(ground) {
            Some(_) if self.motion.to == before => {}
            Some(_) if rides => self.show(ground),
            _ => {
                self.stand_where_shown(Some(here.map), ground);
            }
        }
    }
}
