//! All that the game does.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

use super::{Chaos, SIDE};
use crate::common::*;
use crate::requests::random::{self, Landmarks};

const MAP_TYPES: [TilemapType; 6] = [
    TilemapType::Square,
    TilemapType::Square,
    TilemapType::Isometric(IsoCoordSystem::Diamond),
    TilemapType::Isometric(IsoCoordSystem::Staggered),
    TilemapType::Hexagon(HexCoordSystem::RowOdd),
    TilemapType::Hexagon(HexCoordSystem::Column),
];

impl Chaos {
    pub(super) fn operate(&mut self) {
        match self.rng.u8(..100) {
            0..=54 => self.trouble_unit(),
            55..=84 => self.edit_tile(),
            85..=92 => self.replace_fixture(),
            93..=95 => self.trouble_map(),
            _ => self.trouble_time(),
        }
    }

    /// Undoes what would keep the game from coming to rest.
    pub(super) fn calm_down(&mut self) {
        self.set_frame(FRAME * 4);
        self.game.world().resource_mut::<Time<Virtual>>().unpause();
        for entity in self.maps.into_iter().chain(self.units) {
            let Ok(mut entity) = self.game.world().get_entity_mut(entity) else {
                continue;
            };
            entity.remove::<Disabled>();
            if let Some(mut follower) = entity.get_mut::<PathFollower>() {
                follower.resume();
                follower.set_speed(16.0);
            }
        }
    }

    fn landmarks(&mut self) -> Landmarks {
        Landmarks {
            side: SIDE,
            map: self.maps[self.rng.usize(..3) / 2],
            unit: self.units[self.rng.usize(..self.units.len())],
            field: self.field,
        }
    }

    /// The centre of a random tile, or a point near it.
    fn position_on(&mut self, map: Entity) -> Vec2 {
        let tile = random::tile(&mut self.rng, SIDE);
        let center = self
            .game
            .at_once(move |space| space.position_of(MapTile::new(map, tile)));
        let spread = if self.rng.bool() { TILE } else { 0.0 };
        center.unwrap_or_default() + (Vec2::new(self.rng.f32(), self.rng.f32()) - 0.5) * spread
    }

    fn trouble_unit(&mut self) {
        let (landmarks, slot) = (self.landmarks(), self.rng.usize(..self.units.len()));
        let (unit, request) = (self.units[slot], random::request(&mut self.rng, &landmarks));
        let choice = self.rng.u8(..40);
        let is_gone = self.game.world().get_entity(unit).is_err();
        if is_gone || choice < 3 {
            let place = Transform::from_translation(self.position_on(landmarks.map).extend(0.0));
            if is_gone {
                self.units[slot] = self.game.spawn((request, random::follower(&mut self.rng)));
            }
            self.game.insert(self.units[slot], place);
            return self.referee.lose_track_of(unit);
        }
        let mut unit = self.game.app.world_mut().entity_mut(unit);
        match choice {
            3 => unit.despawn(),
            4 | 5 => _ = unit.remove::<PathRequest>(),
            6 => _ = unit.insert(Disabled),
            7..=10 => _ = unit.remove::<Disabled>(),
            11 => {
                self.referee.lose_track_of(unit.id());
                unit.remove::<PathFollower>();
            }
            12..=15 => _ = unit.insert(random::follower(&mut self.rng)),
            16 => {
                _ = unit.insert(PathFollower::new(
                    [0.0, -1.0, f32::NAN, 1e9][self.rng.usize(..4)],
                ))
            }
            17 => _ = unit.get_mut::<PathFollower>().map(|mut it| it.pause()),
            18 | 19 => {
                _ = unit
                    .get::<PathRequest>()
                    .cloned()
                    .map(|same| unit.insert(same))
            }
            20 => _ = unit.remove::<PathResult>(),
            21 => {
                let (clone, slot) = (unit.clone_and_spawn(), self.rng.usize(..self.units.len()));
                self.despawn(self.units[slot]);
                self.units[slot] = clone;
            }
            22 | 23 => {
                self.referee.lose_track_of(unit.id());
                unit.insert(random::occupant(&mut self.rng));
            }
            24 => {
                self.referee.lose_track_of(unit.id());
                unit.remove::<Occupant>();
                // It may have arrived beside its goal, which only an occupant does.
                if unit.get().is_some_and(PathCursor::is_finished) {
                    unit.remove::<PathResult>();
                }
            }
            _ => _ = unit.insert(request),
        }
    }

    fn edit_tile(&mut self) {
        let (map, tile) = (self.landmarks().map, random::tile(&mut self.rng, SIDE));
        let (rng, world) = (&mut self.rng, self.game.app.world_mut());
        if rng.u8(..8) == 0 {
            let mut tiles = world.query::<&mut TilePos>();
            let nth = rng.usize(..50);
            _ = tiles
                .iter_mut(world)
                .nth(nth)
                .map(|mut moved| *moved = tile);
        } else {
            clear(world, map, tile);
            if rng.u8(..3) == 0 {
                world.spawn((
                    tile,
                    TilemapId(map),
                    TileTextureIndex(0),
                    random::terrain(rng),
                ));
            }
        }
    }

    fn replace_fixture(&mut self) {
        let [map, other] = [(); 2].map(|()| self.landmarks().map);
        let [from, to] = [(); 2].map(|()| random::tile(&mut self.rng, SIDE));
        let slot = self.rng.usize(..=self.fixtures.len());
        let Some(&old) = self.fixtures.get(slot) else {
            let field = FlowField::to([from, to]).on_map(map);
            let field = field.with_profile(random::profile(&mut self.rng));
            match self.game.app.world_mut().get_entity_mut(self.field) {
                Ok(old) if self.rng.u8(..4) == 0 => old.despawn(),
                Ok(mut old) => _ = old.insert(field),
                Err(_) => self.field = self.game.spawn(field),
            }
            return;
        };
        self.despawn(old);
        self.fixtures[slot] = match self.rng.u8(..3) {
            0 => self
                .game
                .spawn(NavLink::one_way(from, to).between_maps(map, other)),
            1 => self
                .game
                .spawn(NavLink::two_way(from, to).between_maps(map, other)),
            _ => self
                .game
                .spawn(random::obstacle(&mut self.rng).at(from).on_map(map)),
        };
    }

    fn trouble_map(&mut self) {
        let slot = self.rng.usize(..2);
        let place = Transform::from_xyz(slot as f32 * 40.0 * TILE, 0.0, 0.0);
        self.referee.lose_track();
        let rng = &mut self.rng;
        let Ok(mut map) = self.game.app.world_mut().get_entity_mut(self.maps[slot]) else {
            self.maps[slot] = self.game.add_map(&random::drawing(rng, SIDE), place);
            return;
        };
        match rng.u8(..16) {
            0 => {
                let map = map.id();
                self.despawn(map);
                let world = self.game.world();
                let tiles = Vec::from_iter(
                    world
                        .query::<(Entity, &TilemapId)>()
                        .iter(world)
                        .filter(|it| it.1.0 == map)
                        .map(|it| it.0),
                );
                tiles.into_iter().for_each(|tile| self.despawn(tile));
            }
            1 => _ = map.insert(TilemapSize::new(0, SIDE)),
            2 => _ = map.insert(Disabled),
            3..=5 => _ = map.insert(MAP_TYPES[rng.usize(..MAP_TYPES.len())]),
            6 => _ = map.insert(place.with_rotation(Quat::from_rotation_z(rng.f32() / 8.0))),
            7 => _ = map.insert(NavMap::default().with_cost(ROAD, 0.1 + rng.f64())),
            _ => {
                let size =
                    TilemapSize::new(rng.u32(SIDE - 2..SIDE + 3), rng.u32(SIDE - 2..SIDE + 3));
                map.insert(size).remove::<Disabled>();
            }
        }
    }

    fn trouble_time(&mut self) {
        let mut time = self.game.app.world_mut().resource_mut::<Time<Virtual>>();
        time.unpause();
        match self.rng.u8(..10) {
            0 => time.pause(),
            1 => {
                self.set_frame(Duration::from_secs(3600));
                self.frame();
                self.set_frame(FRAME);
            }
            tenths => self.set_frame(FRAME * u32::from(tenths - 2) / 3),
        }
    }

    /// A frame has at most four fixed steps, which grow with it.
    fn set_frame(&mut self, frame: Duration) {
        let world = self.game.world();
        world.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        world
            .resource_mut::<Time<Virtual>>()
            .set_max_delta(Duration::MAX);
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        fixed.discard_overstep(Duration::MAX);
        fixed.set_timestep(FRAME.max(frame / 2));
    }

    fn despawn(&mut self, entity: Entity) {
        _ = self.game.world().try_despawn(entity);
    }
}
