//! Puts each occupant's `Transform`, `Motion` and cursor where the crowd has moved it.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use tilepath::{Member, Place};

use super::advance::Outcome;
use super::membership::Membership;
use crate::agent::{GridPosition, PathCursor, is_jump};
use crate::follow::{Motion, ParentSpaces, PathFollower};
use crate::map::{self, MapGeometry, NavAtlas, NavMaps};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Unit {
    membership: &'static Membership,
    follower: &'static PathFollower,
    grid_position: &'static mut GridPosition,
    motion: &'static mut Motion,
    transform: &'static mut Transform,
    child_of: Option<&'static ChildOf>,
    cursor: Option<&'static mut PathCursor>,
}

pub(super) fn show(
    In(outcome): In<Outcome>,
    mut units: Query<Unit>,
    maps: NavMaps,
    atlas: Res<NavAtlas>,
    parents: Res<ParentSpaces>,
    time: Option<Res<Time>>,
) -> Outcome {
    let seconds = time.map_or(0.0, |time| time.delta_secs());
    let per_second = seconds.recip();
    let mut last_map = None;
    let mut geometry = |place: Place| -> Option<&MapGeometry> {
        if last_map.is_none_or(|(map, _)| map != place.map) {
            last_map = Some((place.map, maps.ready(map::map_entity(place.map)).ok()));
        }
        last_map?.1
    };
    units.iter_mut().fold(
        (),
        #[inline(always)]
        |(), mut unit| {
            let Some(member) = &unit.membership.member else {
                unit.halt();
                return;
            };
            let was_placed = unit.grid_position.segment.is_some();
            let jump = member
                .link()
                .map(map::link_entity)
                .filter(|&link| is_jump(&atlas, link));
            // The game has moved it: at a link as it likes, and otherwise too late for this tick.
            let is_left_alone = was_placed
                && unit.motion.is_displaced(&unit.transform)
                && (unit.grid_position.at_link.is_none() || unit.grid_position.at_link == jump);
            let is_new_step = unit.note_progress(member, jump);
            if is_left_alone {
                return;
            }

            let (from, to, fraction) = match member.step().filter(|_| jump.is_none()) {
                Some((to, fraction)) if to == member.destination() => {
                    (member.place(), to, fraction)
                }
                Some((left, fraction)) => (left, member.place(), 1.0 - fraction),
                None => {
                    let here = member.position().unwrap_or(member.place());
                    (here, here, 0.0)
                }
            };
            let size = unit.membership.profile.size();
            let (Some(from_map), Some(to_map)) = (geometry(from), geometry(to)) else {
                unit.halt();
                return;
            };
            let start = from_map.footprint_center(map::tile(from.cell), size);
            let end = to_map.footprint_center(map::tile(to.cell), size);
            let to_parent = parents.of(unit.child_of);
            if from == to && unit.motion.rests_at(end, to_parent) && was_placed {
                return;
            }
            // Speed is measured within a step, since terrain or the unit ahead may hold this one back.
            let pace = unit.follower.pace();
            let speed = if from == to || seconds == 0.0 || pace == 0.0 {
                0.0
            } else if !is_new_step {
                (fraction - unit.motion.progress()).max(0.0) * start.distance(end) * per_second
            } else if unit.motion.is_moving() && pace * seconds < 1.0 {
                unit.motion.velocity().length()
            } else {
                pace * to_map.step_length()
            };
            unit.motion
                .show(&mut unit.transform, start, end, fraction, to_parent, speed);
        },
    );
    outcome
}

impl UnitItem<'_, '_> {
    fn halt(&mut self) {
        if self.motion.is_moving() {
            self.motion.stop();
        }
    }

    /// Returns whether the unit has begun or ended a step.
    #[inline(always)]
    fn note_progress(&mut self, member: &Member, jump: Option<Entity>) -> bool {
        if self.grid_position.at_link != jump {
            self.grid_position.at_link = jump;
        }
        let is_news = self
            .membership
            .update_grid_position(&mut self.grid_position);
        // The cursor is finished only by arriving, which the crowd may put off at the last tile.
        if is_news && let Some(cursor) = self.cursor.as_mut().filter(|cursor| !cursor.is_finished())
        {
            let next = cursor.path().step_count().min(member.reached() + 1);
            cursor.aim_at(next);
        }
        is_news
    }
}
