//! What a follower does between two segments.

use bevy::prelude::*;
use tilepath::{Corners, Goal, Path, PathError, Progress, Request, Work};

use super::line::segment_toward;
use super::pace::slowed;
use super::walker::{Ground, WalkerItem};
use crate::agent::{Segment, TilePoint, jump};
use crate::map::prepare_view;
use crate::path::{LinkReached, MapTile, PathStep, TileEntered};
use crate::plan::{arrive, replan};

/// The most that a unit without a path searches for the way out of a wall.
const ESCAPE_WORK: Work = Work(20_000);

/// What came of looking for the next segment.
enum Next {
    /// The unit is striding, or has moved on without using any travel.
    Go,
    Stop,
}

impl WalkerItem<'_, '_> {
    /// Takes up a path that may start behind the unit, or off it.
    pub fn join_path(&mut self, ground: &mut Ground) {
        let Some(cursor) = &mut self.cursor else {
            return;
        };
        cursor.joined = true;
        self.grid_position.ahead = default();
        let (path, reached) = (cursor.path().clone(), cursor.reached());
        let Some(first) = cursor.last_waypoint() else {
            return;
        };
        let resized = self.grid_position.profile.size() != path.profile().size();
        self.grid_position.profile = path.profile().clone();
        let mut index = self.index_on_path().filter(|_| !resized);
        if path.has_named_start() && reached == 0 && index != Some(0) {
            self.stand_at(TilePoint::centered(first.map_tile()), ground);
            self.grid_position.entered = self.grid_position.tile();
            self.show(ground);
            index = Some(0);
        } else if index.is_none()
            && (resized || self.grid_position.tile().map(|at| at.map) != Some(first.map))
        {
            self.stand_where_shown(Some(first.map), ground);
            self.grid_position.entered = self.grid_position.tile();
            index = self.index_on_path();
        }
        let (Some(mut index), Some(segment)) = (index, self.grid_position.segment) else {
            return self.lose_path(ground);
        };
        let leads_back = |step: PathStep| {
            TilePoint::centered(step.map_tile()) == segment.from
                && jump(&ground.atlas, &step).is_none()
        };
        if self.motion.length > 0
            && !path.route().is_smoothed()
            && path.step(index + 1).is_some_and(leads_back)
        {
            self.turn_back();
            index += 1;
        }
        if let Some(cursor) = &mut self.cursor {
            cursor.aim_at(index);
        }
    }

    fn index_on_path(&self) -> Option<usize> {
        let here = self.grid_position.tile()?;
        self.cursor
            .as_ref()?
            .find_ahead(|step| step.map_tile() == here)
    }

    /// Spends `travel` on segments, and returns what is left if the unit has to stop.
    pub fn advance(&mut self, mut travel: u64, ground: &mut Ground) -> u64 {
        loop {
            let motion = &mut *self.motion;
            if motion.length > 0 {
                let rest = motion.length - motion.done;
                if travel < rest {
                    motion.done += travel;
                    return 0;
                }
                travel -= rest;
                self.end_segment(ground);
            }
            if let Next::Stop = self.begin_segment(travel > 0, ground) {
                return travel;
            }
        }
    }

    /// Writes the `Transform`, without marking it as changed if it is right already.
    pub fn show(&mut self, ground: &Ground) {
        self.motion.measure();
        let translation = self.motion.translation(ground.parents.of(self.child_of));
        if self.motion.shown != Some(translation) || self.motion.is_displaced(&self.transform) {
            self.motion.put(&mut self.transform, translation);
        }
    }

    fn end_segment(&mut self, ground: &mut Ground) {
        self.motion.stop();
        self.motion.from = self.motion.to;
        let grid_position = &mut *self.grid_position;
        let Some(segment) = &mut grid_position.segment else {
            return;
        };
        segment.from = segment.to;
        let tile = segment.to.at;
        if grid_position.entered.replace(tile) != Some(tile) && ground.observed.tile_entered {
            ground.commands.trigger(TileEntered::new(self.entity, tile));
        }
    }

    /// With no travel left a unit may still arrive, but commits itself to no further segment.
    fn begin_segment(&mut self, can_move: bool, ground: &mut Ground) -> Next {
        let Some(Segment { to: here, .. }) = self.grid_position.segment else {
            return Next::Stop;
        };
        let next = self
            .cursor
            .as_ref()
            .and_then(|cursor| cursor.next_waypoint());
        let is_held = self.cursor.as_ref().is_some_and(|cursor| cursor.unverified);
        let Some(next) = next.filter(|_| !is_held) else {
            if can_move && self.grid_position.at_link.is_some() {
                self.grid_position.at_link = None;
            }
            return self.leave_wall(here, can_move, ground);
        };
        let is_on_it = next.map_tile() == here.at;
        if is_on_it && (here.is_centered() || self.can_skip_center(ground)) {
            return self.pass_waypoint(ground);
        }
        if !can_move {
            return Next::Stop;
        }
        let waited_at = self.grid_position.at_link.take();
        if let Some(link) = jump(&ground.atlas, &next).filter(|_| !is_on_it) {
            return self.take_link(link, waited_at, here.at, next.map_tile(), ground);
        }
        let mut end = Some(TilePoint::centered(next.map_tile()));
        if self.is_on_smoothed_path() && next.link.is_none() {
            let size = self.grid_position.profile.size();
            let map = ground.maps.geometry(next.map);
            end = map.and_then(|map| segment_toward(here, next.map_tile(), map, size));
        }
        match end {
            Some(end) => self.segment(here, end, ground),
            None => {
                self.lose_path(ground);
                Next::Stop
            }
        }
    }

    fn pass_waypoint(&mut self, ground: &mut Ground) -> Next {
        let Some(cursor) = &mut self.cursor else {
            return Next::Stop;
        };
        cursor.advance();
        if !cursor.is_finished() {
            return Next::Go;
        }
        let (entity, partial) = (self.entity, cursor.path().is_partial());
        ground
            .commands
            .queue(move |world: &mut World| arrive(world, entity, partial));
        Next::Stop
    }

    /// Whether the unit can head for the following tile from anywhere on this one.
    fn can_skip_center(&self, ground: &Ground) -> bool {
        let following = self
            .cursor
            .as_ref()
            .and_then(|cursor| cursor.remaining().nth(1));
        following.is_some_and(|step| jump(&ground.atlas, &step).is_none())
            && self.grid_position.profile.corners() == Corners::Never
            && !self.is_on_smoothed_path()
    }

    /// The unit stops for a frame at the entrance, so that an observer can pause it.
    fn take_link(
        &mut self,
        link: Entity,
        waited_at: Option<Entity>,
        from: MapTile,
        to: MapTile,
        ground: &mut Ground,
    ) -> Next {
        if waited_at == Some(link) {
            self.stand_at(TilePoint::centered(to), ground);
            self.end_segment(ground);
            return Next::Go;
        }
        self.grid_position.at_link = Some(link);
        if self.follower.waits_at_links() {
            self.follower.pause();
        }
        self.grid_position.held_at_link = self.follower.is_paused();
        ground.commands.trigger(LinkReached {
            entity: self.entity,
            link,
            from,
            to,
        });
        Next::Stop
    }

    fn segment(&mut self, from: TilePoint, to: TilePoint, ground: &Ground) -> Next {
        if ground.maps.ready(to.at.map).is_err() {
            return Next::Stop;
        }
        self.grid_position.segment = Some(Segment { from, to });
        let Some(line) = self.place_segment(ground) else {
            self.grid_position.segment = Some(Segment { from, to: from });
            return Next::Stop;
        };
        if self.grid_position.buried {
            self.grid_position.buried = !self.fits(to, ground);
        }
        let mut length = line.length;
        if self.follower.is_slowed_by_terrain() {
            let place = to.at.place();
            let view = ground.atlas.view(place.map, &self.grid_position.profile);
            let weight = view.and_then(|view| view.weight(place.cell));
            length = weight.map_or(length, |weight| slowed(length, weight));
        }
        self.motion.begin(&line, length);
        Next::Go
    }

    /// Walks a unit that has no path, and none on its way, towards the nearest open tile.
    fn leave_wall(&mut self, here: TilePoint, can_move: bool, ground: &mut Ground) -> Next {
        let is_pending = self.state.is_some_and(|state| state.waiting().is_some());
        if !self.grid_position.buried || !can_move || is_pending || self.cursor.is_some() {
            return Next::Stop;
        }
        let escapes =
            self.state.is_none_or(|state| state.escapes_walls()) && !self.fits(here, ground);
        let way_out = match escapes.then(|| self.way_out(here, ground)) {
            Some(None) => return Next::Stop,
            way_out => way_out.flatten(),
        };
        let Some(step) = way_out.and_then(|path| path.ok()?.step(1)) else {
            self.grid_position.buried = false;
            return Next::Stop;
        };
        let next = self.segment(here, TilePoint::centered(MapTile::of(step.place)), ground);
        if !self.grid_position.buried {
            // What failed from inside the wall may succeed from there.
            let entity = self.entity;
            ground
                .commands
                .queue(move |world: &mut World| replan(world, entity));
        }
        next
    }

    /// `None` if the unit has to wait for its turn, or for its view.
    fn way_out(&self, here: TilePoint, ground: &mut Ground) -> Option<Result<Path, PathError>> {
        let Ground {
            atlas,
            allowance,
            search,
            ..
        } = ground;
        let (start, profile) = (here.at.place(), &self.grid_position.profile);
        // A unit that never had a request has no place in lockstep's order, so cannot take turns.
        let has_turn = allowance.allows_escape() || allowance.is_lockstep() && self.state.is_none();
        if !has_turn || prepare_view(atlas, allowance, here.at.map, profile) == Ok(false) {
            return None;
        }
        let request = Request::new(start, Goal::away_from([start], 1))
            .with_profile(profile.clone())
            .with_max_work(ESCAPE_WORK)
            .escaping_walls();
        search.start(request);
        let progress = search.run(atlas, &mut Work::unlimited());
        allowance.spend_on_escape(search.work_done());
        match progress {
            Progress::Done(found) => Some(found),
            Progress::Pending => None,
        }
    }
}
