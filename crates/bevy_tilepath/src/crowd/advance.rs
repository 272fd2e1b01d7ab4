//! Hands the occupants to the core's crowd for a tick.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use tilepath::{Atlas, Crowd, MapId, Member, Place, Profile, Report, Stance, Walker};

use super::membership::Membership;
use super::occupant::Occupant;
use crate::agent::{GridPosition, PathCursor, is_linked};
use crate::follow::{PathFollower, Tick, length_between, slowed};
use crate::map::{self, NavAtlas, NavMaps};
use crate::path::{MapTile, RequestState};

/// What happened in a tick. The reports name units by their index in `units`.
#[derive(Default)]
pub(super) struct Outcome {
    pub units: Vec<Entity>,
    pub reports: Vec<(usize, Report)>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Unit {
    entity: Entity,
    occupant: &'static Occupant,
    membership: &'static mut Membership,
    walking: Option<(&'static PathFollower, &'static mut GridPosition)>,
    cursor: Option<&'static mut PathCursor>,
    state: Option<&'static RequestState>,
}

pub(super) fn advance(
    mut units: Query<Unit>,
    maps: NavMaps,
    atlas: Res<NavAtlas>,
    time: Option<Res<Time>>,
    mut crowd: Local<Crowd>,
) -> Outcome {
    let _span = info_span!("tilepath crowd").entered();
    let elapsed = time.as_ref().map(|time| time.delta()).unwrap_or_default();
    let tick = time.map(|time| Tick::of(&time)).unwrap_or_default();
    let mut ready: Vec<MapId> = maps.iter().map(|(map, _)| map::map_id(map)).collect();
    ready.sort_unstable();

    let units = units.iter_mut();
    let count = units.len();
    let (mut entities, mut walkers) = (Vec::with_capacity(count), Vec::with_capacity(count));
    // The profiles of the units that terrain slows.
    let mut slowed_as = Vec::with_capacity(count);
    units.fold(
        (),
        #[inline(always)]
        |(), mut unit| {
            if unit.cursor.as_ref().is_some_and(|cursor| !cursor.joined) {
                unit.take_up_path(&atlas);
            }
            let (entity, stance) = (unit.entity, unit.stance(&ready));
            let Membership {
                member: Some(member),
                profile,
                serial,
            } = unit.membership.into_inner()
            else {
                return;
            };
            let follower = unit.walking.map(|(follower, _)| follower);
            let cursor = follower
                .and(unit.cursor)
                .map(Ref::from)
                .map(Ref::into_inner);
            let path = cursor.map(PathCursor::path);
            let travel = follower.map_or(0, |follower| follower.travel(tick));
            entities.push(entity);
            slowed_as.push(
                follower
                    .is_some_and(PathFollower::is_slowed_by_terrain)
                    .then_some(&*profile),
            );
            walkers.push(
                Walker::new(member, profile, travel)
                    .with_path(path.map(|path| path.route()))
                    .with_marks(path.map(|path| path.marks()))
                    .with_stance(stance)
                    .with_patience(unit.occupant.patience)
                    .with_order(*serial),
            );
        },
    );
    let reports = crowd.advance(&atlas, &mut walkers, elapsed, |unit, from, to| {
        step_length(&maps, &atlas, slowed_as[unit], from, to)
    });
    Outcome {
        units: entities,
        reports,
    }
}

fn step_length(
    maps: &NavMaps,
    atlas: &Atlas,
    slowed_as: Option<&Profile>,
    from: Place,
    to: Place,
) -> u64 {
    let length = length_between(maps, MapTile::of(from), MapTile::of(to));
    let weight = slowed_as.and_then(|profile| atlas.view(to.map, profile)?.weight(to.cell));
    weight.map_or(length, |weight| slowed(length, weight))
}

impl UnitItem<'_, '_> {
    /// Sets the unit on its new path.
    #[cold]
    fn take_up_path(&mut self, atlas: &Atlas) {
        let (Some(cursor), Some((_, grid_position))) = (&mut self.cursor, &mut self.walking) else {
            return;
        };
        cursor.joined = true;
        let (path, membership) = (cursor.path(), &mut *self.membership);
        membership.set_profile(path.profile(), Some(grid_position));
        let start = path.start().place();
        // The unit may have walked on during the search, even through a link.
        let can_reach_start = |member: &Member| {
            let here = member.destination();
            here == start
                || !path.has_named_start()
                    && (here.map == start.map || is_linked(atlas, map::map_entity(here.map)))
        };
        let member = membership.member.take().filter(can_reach_start);
        let member = membership
            .member
            .insert(member.unwrap_or_else(|| Member::new(start)));
        if !cursor.is_finished() {
            member.set_out();
        }
    }

    #[inline(always)]
    fn stance(&self, ready_maps: &[MapId]) -> Stance {
        let (Some(member), Some((follower, _))) = (&self.membership.member, &self.walking) else {
            return Stance::Frozen;
        };
        let stays_buried = member.is_buried()
            && member.step().is_none()
            && self.state.is_some_and(|state| !state.escapes_walls());
        if follower.pace() == 0.0
            || stays_buried
            || ready_maps.binary_search(&member.destination().map).is_err()
        {
            Stance::Frozen
        } else if self.occupant.is_holding_ground() {
            Stance::HoldingGround
        } else {
            Stance::Yielding
        }
    }
}
