//! One follower, and how it keeps its grid position when the world changes around it.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::follower::PathFollower;
use super::line::{Line, point_at};
use super::motion::Motion;
use super::parents::{ParentSpaces, to_world};
use crate::agent::{GridPosition, PathCursor, Segment, TilePoint};
use crate::budget::Allowance;
use crate::map::{NavAtlas, NavMaps, Unresolved, prepare_view};
use crate::path::{Observed, PathResult, RequestState};
use crate::plan::invalidate;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Walker {
    pub entity: Entity,
    pub follower: &'static mut PathFollower,
    pub motion: &'static mut Motion,
    pub transform: &'static mut Transform,
    pub child_of: Option<&'static ChildOf>,
    pub grid_position: &'static mut GridPosition,
    pub cursor: Option<&'static mut PathCursor>,
    pub state: Option<&'static RequestState>,
    pub result: Option<&'static PathResult>,
}

/// The world as a follower meets it.
#[derive(SystemParam)]
pub(super) struct Ground<'w, 's> {
    pub maps: NavMaps<'w, 's>,
    pub atlas: ResMut<'w, NavAtlas>,
    pub allowance: ResMut<'w, Allowance>,
    pub parents: Res<'w, ParentSpaces>,
    pub observed: Res<'w, Observed>,
    pub commands: Commands<'w, 's>,
    /// For the way out of a wall.
    pub search: Local<'s, tilepath::Search>,
}

impl WalkerItem<'_, '_> {
    /// Finds the unit again if the game has moved it, and plans anew if it is on another tile.
    pub fn notice_move(&mut self, ground: &mut Ground) {
        if self.grid_position.at_link.is_some() && self.follower.is_paused() {
            self.grid_position.held_at_link = true;
        }
        if !self.motion.is_displaced(&self.transform) || self.grid_position.is_animated() {
            return;
        }
        let (before, was_shown) = (self.grid_position.segment, self.motion.shown.is_some());
        let on_path = self
            .cursor
            .as_ref()
            .and_then(|cursor| cursor.last_waypoint());
        let map = before
            .map(|segment| segment.to.at.map)
            .or(on_path.map(|step| step.map));
        if map.is_some_and(|map| ground.is_loading(map)) {
            return;
        }
        let now = self.stand_where_shown(map, ground);
        let has_left = match (before, now) {
            (Some(Segment { from, to }), Some(now)) => now.at != from.at && now.at != to.at,
            (Some(_), None) => true,
            // A failure is worth another try; a path is joined when the unit next moves.
            (None, _) => was_shown && self.cursor.is_none() && self.result.is_some(),
        };
        if has_left {
            self.grid_position.at_link = None;
            self.grid_position.entered = now.map(|point| point.at);
            self.lose_path(ground);
        }
    }

    /// Comes to rest on `map`, under the unit's `Transform`.
    pub fn stand_where_shown(&mut self, map: Option<Entity>, ground: &Ground) -> Option<TilePoint> {
        let position = to_world(&self.transform, ground.parents.of(self.child_of));
        let size = self.grid_position.profile.size();
        let point = map.and_then(|map| point_at(position, map, ground.maps.geometry(map)?, size));
        self.grid_position.segment = point.map(|at| Segment { from: at, to: at });
        self.motion.stop();
        (self.motion.from, self.motion.to) = (position, position);
        // The ends always follow from the point, so that working them out again changes nothing.
        self.place_segment(ground);
        self.motion.accept(&self.transform);
        point
    }

    /// Comes to rest at `point`, wherever the unit was.
    pub fn stand_at(&mut self, point: TilePoint, ground: &Ground) {
        self.grid_position.segment = Some(Segment {
            from: point,
            to: point,
        });
        self.motion.stop();
        self.place_segment(ground);
    }

    pub fn lose_path(&mut self, ground: &mut Ground) {
        if let Some(cursor) = &mut self.cursor {
            cursor.unverified = true;
        }
        let entity = self.entity;
        ground
            .commands
            .queue(move |world: &mut World| invalidate(world, entity));
    }

    /// Works out where the segment is in the world.
    pub fn place_segment(&mut self, ground: &Ground) -> Option<Line> {
        let line = Line::of(
            &ground.maps,
            self.grid_position.segment?,
            self.grid_position.profile.size(),
        )?;
        self.motion.lay(&line);
        Some(line)
    }

    /// Goes back along the segment.
    pub fn turn_back(&mut self) {
        if let Some(Segment { from, to }) = &mut self.grid_position.segment {
            core::mem::swap(from, to);
        }
        let motion = &mut *self.motion;
        motion.done = motion.length - motion.done;
        (motion.from, motion.to, motion.heading) = (motion.to, motion.from, -motion.heading);
        motion.measure();
    }

    /// Turns back from a step that has been blocked, and notes whether the unit has been built on.
    pub fn check_step(&mut self, ground: &mut Ground) {
        let Some(Segment { from, to }) = self.grid_position.segment else {
            return;
        };
        let (profile, map) = (&self.grid_position.profile, to.at.map);
        if prepare_view(&mut ground.atlas, &mut ground.allowance, map, profile) != Ok(true) {
            return;
        }
        let atlas = &*ground.atlas;
        let (can_return, can_stand) = (self.fits(from, ground), self.fits(to, ground));
        // Only a whole step between two centres is one that the map has a rule for.
        let is_whole = from.is_centered() && to.is_centered() && from.at.map == map && from != to;
        let is_barred = is_whole
            && 2 * self.motion.done < self.motion.length
            && !self.is_on_smoothed_path()
            && (atlas.step_cost(profile, from.at.place(), to.at.place(), None)).is_none();
        let turns = can_return && self.motion.length > 0 && (!can_stand || is_barred);
        let buried = !can_stand && !turns;
        if self.grid_position.buried != buried {
            self.grid_position.buried = buried;
        }
        if turns {
            self.turn_back();
            self.lose_path(ground);
        }
    }

    /// Whether the unit can stand there.
    pub fn fits(&self, point: TilePoint, ground: &Ground) -> bool {
        let place = point.at.place();
        let view = ground.atlas.view(place.map, &self.grid_position.profile);
        view.is_some_and(|view| view.is_open(place.cell))
    }

    pub fn is_on_smoothed_path(&self) -> bool {
        let cursor = self.cursor.as_ref();
        cursor.is_some_and(|cursor| cursor.path().route().is_smoothed())
    }
}

impl Ground<'_, '_> {
    pub fn is_loading(&self, map: Entity) -> bool {
        matches!(self.maps.ready(map), Err(Unresolved::Loading(..)))
    }
}
