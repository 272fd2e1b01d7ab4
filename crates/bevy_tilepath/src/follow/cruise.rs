//! The two things that nearly every follower does in a frame: go on along its segment, or pass
//! straight into the next. Both give exactly what the general case in `stepping` would.

use core::hint::black_box;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::follower::PathFollower;
use super::line::Line;
use super::motion::Motion;
use super::pace::Tick;
use super::parents::ParentSpaces;
use crate::agent::{GridPosition, InCrowd, PathCursor, Segment, TilePoint};
use crate::map::{MapGeometry, NavMaps};
use crate::path::MapTile;

/// The followers that pass into their next segment together.
const CROSSING_BATCH: usize = 32;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Cruiser {
    entity: Entity,
    follower: &'static PathFollower,
    motion: &'static mut Motion,
    transform: &'static mut Transform,
    child_of: Option<&'static ChildOf>,
    grid_position: &'static mut GridPosition,
    cursor: Option<&'static mut PathCursor>,
}

/// What became of a follower that did not simply go on along its segment.
pub(super) enum Cruise {
    /// It has completed a step onto this tile, and is on the next.
    Entered(MapTile),
    /// It has not moved, and needs the general case.
    Unusual,
}

/// Moves the followers that it can.
pub(super) fn cruise(
    mut units: Query<Cruiser, Without<InCrowd>>,
    tick: Tick,
    maps: &NavMaps,
    parents: &ParentSpaces,
    mut report: impl FnMut(Entity, Cruise),
) {
    let mut crossing = Vec::new();
    // `fold` walks whole tables, and unlike `for_each` lets a closure of this size be inlined.
    units.iter_mut().fold(
        (),
        #[inline(always)]
        |(), mut unit| {
            let pace = unit.follower.pace();
            let (travel, rest) = (tick.travel(pace), unit.motion.length - unit.motion.done);
            if unit.motion.is_displaced(&unit.transform) {
                report(unit.entity, Cruise::Unusual);
            } else if travel > 0 && travel < rest {
                unit.show(unit.motion.done + travel, pace, parents);
            } else if travel > rest && rest > 0 {
                if crossing.len() == crossing.capacity() {
                    cross_all(&mut crossing, maps, parents, &mut report);
                    crossing.reserve(CROSSING_BATCH);
                }
                crossing.push((unit, travel - rest));
            } else if !(unit.is_idle() || (travel == 0 && rest > 0 && unit.is_halted(pace))) {
                report(unit.entity, Cruise::Unusual);
            }
        },
    );
    cross_all(&mut crossing, maps, parents, &mut report);
}

#[inline(never)]
fn cross_all(
    crossing: &mut Vec<(CruiserItem, u64)>,
    maps: &NavMaps,
    parents: &ParentSpaces,
    report: &mut impl FnMut(Entity, Cruise),
) {
    // Reading them all in a short loop first lets their cache misses overlap.
    for (unit, _) in &*crossing {
        let grid_position = &unit.grid_position;
        let segment = grid_position
            .segment
            .map(|it| (it.from.offset, it.to.offset));
        let ahead = grid_position.ahead.after(0, default());
        let cursor = unit.cursor.as_ref().map(|it| (it.next_index(), it.joined));
        black_box((
            segment,
            ahead,
            cursor,
            grid_position.entered,
            grid_position.profile.size(),
            grid_position.buried,
        ));
    }
    let mut charts = Charts { maps, last: None };
    for (mut unit, travel) in crossing.drain(..) {
        let tile = unit.cross(travel, &mut charts);
        if tile.is_some() {
            unit.show(travel, unit.follower.pace(), parents);
        }
        report(unit.entity, tile.map_or(Cruise::Unusual, Cruise::Entered));
    }
}

/// Remembers the last map looked up, since followers come in runs on one map.
struct Charts<'a, 'w, 's> {
    maps: &'a NavMaps<'w, 's>,
    last: Option<(Entity, &'a MapGeometry)>,
}

impl<'a> Charts<'a, '_, '_> {
    #[inline]
    fn ready(&mut self, map: Entity) -> Option<&'a MapGeometry> {
        if self.last.is_none_or(|(last, _)| last != map) {
            self.last = Some((map, self.maps.ready(map).ok()?));
        }
        Some(self.last?.1)
    }
}

impl CruiserItem<'_, '_> {
    /// Puts the unit `done` into its segment.
    #[inline(always)]
    fn show(&mut self, done: u64, pace: f32, parents: &ParentSpaces) {
        // Working on a copy keeps the numbers in registers until all are known.
        let mut next = Motion {
            done,
            speed: pace * self.motion.scale,
            ..*self.motion
        };
        next.measure();
        let translation = next.translation(parents.of(self.child_of));
        let (motion, transform) = (&mut *self.motion, &mut *self.transform);
        (motion.done, motion.speed, motion.progress) = (done, next.speed, next.progress);
        motion.put(transform, translation);
    }

    /// Ends the segment and begins the next, if that is a plain step and `travel` does not
    /// complete it. Returns the tile that was reached.
    fn cross(&mut self, travel: u64, charts: &mut Charts) -> Option<MapTile> {
        let (grid_position, cursor) = (&mut *self.grid_position, &mut **self.cursor.as_mut()?);
        let (from, index) = (grid_position.segment?.to, cursor.next_index()?);
        let is_plain = !grid_position.buried && !self.follower.is_slowed_by_terrain();
        if !(is_plain && cursor.joined && !cursor.unverified) {
            return None;
        }
        let tile = grid_position.ahead.after(index, from.at.tile)?;
        let segment = Segment {
            from,
            to: TilePoint::centered(MapTile { tile, ..from.at }),
        };
        let line = Line::on(
            charts.ready(from.at.map)?,
            segment,
            grid_position.profile.size(),
        );
        if travel >= line.length {
            return None;
        }
        (grid_position.segment, grid_position.entered) = (Some(segment), Some(from.at));
        grid_position.ahead.pop();
        cursor.aim_at(index + 1);
        self.motion.lay(&line);
        self.motion.begin(&line, line.length);
        Some(from.at)
    }

    /// Whether a unit that is not moving in mid-step already shows that.
    #[inline(always)]
    fn is_halted(&self, pace: f32) -> bool {
        self.motion.speed == pace * self.motion.scale
            && self.child_of.is_none()
            && self.motion.translation(None) == self.transform.translation.truncate()
            && self.cursor.as_ref().is_none_or(|cursor| cursor.joined)
    }

    /// Whether the unit is at rest with nothing to do.
    #[inline(always)]
    fn is_idle(&self) -> bool {
        (self.motion.length, self.motion.carry) == (0, 0)
            && self
                .cursor
                .as_ref()
                .is_none_or(|cursor| cursor.is_finished() && cursor.joined)
            && !self.grid_position.buried
            && self.grid_position.at_link.is_none()
    }
}
