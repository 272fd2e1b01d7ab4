//! The systems that move followers.

use bevy::ecs::change_detection::Tick as ChangeTick;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

use super::follower::PathFollower;
use super::motion::Motion;
use super::pace::Tick;
use super::walker::{Ground, Walker, WalkerItem};
use crate::request::{Edits, Footing, NewPaths, PathCursor, RequestState, Steered};

/// When `walk` last ran, which tells its writes to a `Transform` from the game's.
#[derive(Resource, Default)]
pub(super) struct LastWalk(ChangeTick);

/// Before the search: finds the units that the game has moved, or whose step has been blocked.
pub(super) fn steady(
    mut units: ParamSet<(
        Query<(Entity, Ref<Transform>, &Footing), Without<Steered>>,
        Query<Walker, Without<Steered>>,
    )>,
    mut ground: Ground,
    edits: Res<Edits>,
    last_walk: Res<LastWalk>,
    mut placement: Local<u64>,
    mut shaken: Local<Vec<(u64, Entity)>>,
) {
    let maps_moved = *placement != ground.maps.placement();
    *placement = ground.maps.placement();
    let is_edited = |footing: &Footing| {
        let size = footing.profile.size();
        footing
            .tile()
            .is_some_and(|at| edits.may_touch(at.tile, size))
    };
    units.p0().iter().for_each(|(entity, transform, footing)| {
        let is_moved = transform.last_changed() != last_walk.0 && transform.is_changed();
        if is_moved || maps_moved || (edits.any() && is_edited(footing)) {
            shaken.push((0, entity));
        }
    });
    let mut walkers = units.p1();
    in_order(&mut walkers, &mut shaken, &mut ground, |unit, ground| {
        unit.notice_move(ground);
        unit.ride_map(ground);
        unit.check_step(ground);
    });
}

/// Moves every follower. Most are in mid-stride, which takes a few arithmetic operations.
pub(super) fn walk(
    mut units: ParamSet<(
        Query<
            (
                Entity,
                &PathFollower,
                &mut Motion,
                &mut Transform,
                Option<&ChildOf>,
            ),
            (With<Footing>, Without<Steered>),
        >,
        Query<Walker, Without<Steered>>,
    )>,
    mut ground: Ground,
    mut new_paths: ResMut<NewPaths>,
    mut last_walk: ResMut<LastWalk>,
    now: SystemChangeTick,
    time: Option<Res<Time>>,
    mut between_strides: Local<Vec<(u64, Entity)>>,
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
    let parents = &*ground.parents;
    (units.p0().iter_mut()).for_each(|(entity, follower, mut motion, mut transform, child_of)| {
        let travel = follower.travel(tick);
        if travel == 0 || travel >= motion.length - motion.done || motion.is_displaced(&transform) {
            return between_strides.push((0, entity));
        }
        let motion = &mut *motion;
        motion.done += travel;
        motion.speed = follower.pace() * motion.scale;
        motion.measure();
        motion.put(&mut transform, motion.translation(parents.of(child_of)));
    });
    let mut walkers = units.p1();
    between_strides
        .retain(|&(_, entity)| walkers.get_mut(entity).is_ok_and(|unit| !unit.is_idle()));
    in_order(
        &mut walkers,
        &mut between_strides,
        &mut ground,
        |unit, ground| {
            unit.walk(tick, ground);
        },
    );
}

/// Visits these units. In lockstep it takes them by serial, since the order of a query, and so of
/// the events that they send, is another after a load.
fn in_order(
    walkers: &mut Query<Walker, Without<Steered>>,
    units: &mut Vec<(u64, Entity)>,
    ground: &mut Ground,
    mut visit: impl FnMut(&mut WalkerItem, &mut Ground),
) {
    if ground.allowance.is_lockstep() {
        for (serial, entity) in units.iter_mut() {
            let state = walkers.get(*entity).ok().and_then(|unit| unit.state);
            *serial = state.map_or(0, RequestState::serial);
        }
        units.sort_unstable();
    }
    for (_, entity) in units.drain(..) {
        if let Ok(mut unit) = walkers.get_mut(entity) {
            visit(&mut unit, ground);
        }
    }
}

impl WalkerItem<'_, '_> {
    /// Whether the unit is at rest with nothing to do.
    fn is_idle(&self) -> bool {
        (self.motion.length, self.motion.carry) == (0, 0)
            && self
                .cursor
                .as_ref()
                .is_none_or(|cursor| cursor.is_finished())
            && !self.motion.is_displaced(&self.transform)
            && !self.footing.buried
            && self.footing.at_link.is_none()
    }

    fn walk(&mut self, tick: Tick, ground: &mut Ground) {
        self.notice_move(ground);
        let is_adrift = |cursor: &PathCursor| {
            !cursor.unverified && (!cursor.joined || self.footing.stride.is_none())
        };
        if self.cursor.as_deref().is_some_and(is_adrift) {
            self.join_path(ground);
        }
        let own = self.follower.travel(tick);
        let carried = core::mem::take(&mut self.motion.carry);
        let was_animated = self.footing.is_animated();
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
        let is_animated = was_animated && self.footing.is_animated() && left == travel;
        if self.footing.stride.is_some() && !is_animated && !self.is_waiting_for_map(ground) {
            self.show(ground);
        }
    }

    fn is_waiting_for_map(&self, ground: &Ground) -> bool {
        self.motion.is_displaced(&self.transform)
            && self
                .footing
                .tile()
                .is_some_and(|at| ground.is_loading(at.map))
    }

    /// Keeps a unit with a path, or in mid-stride, on its map as that moves. Others stay put.
    fn ride_map(&mut self, ground: &mut Ground) {
        let Some(here) = self.footing.tile() else {
            return;
        };
        if ground.is_loading(here.map) || self.footing.is_animated() {
            return;
        }
        let (before, rides) = (
            self.motion.to,
            self.cursor.is_some() || self.motion.length > 0,
        );
        match self.place_stride(ground) {
            Some(_) if self.motion.to == before => {}
            Some(_) if rides => self.show(ground),
            _ => {
                self.stand_where_shown(Some(here.map), ground);
            }
        }
    }
}
