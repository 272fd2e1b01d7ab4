//! Random maps, orders and followers, for the tests that run a whole game.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use fastrand::Rng;

use crate::common::*;

pub const KEY: Key = Key(1);

pub fn drawing(rng: &mut Rng, side: u32) -> String {
    let symbols = "##r3..........";
    let mut row = || {
        String::from_iter(
            (0..side)
                .filter_map(|_| rng.choice(symbols.bytes()))
                .map(char::from),
        )
    };
    Vec::from_iter((0..side).map(|_| row())).join("/")
}

pub fn tile(rng: &mut Rng, side: u32) -> TilePos {
    at(rng.u32(..side), rng.u32(..side))
}

pub fn terrain(rng: &mut Rng) -> Terrain {
    [Terrain::WALL, Terrain::WALL, ROAD, Terrain(3)][rng.usize(..4)]
}

pub fn obstacle(rng: &mut Rng) -> Obstacle {
    match rng.u8(..4) {
        0 => Obstacle::door(KEY),
        1 => Obstacle::one_way(Direction::East),
        2 => Obstacle::thin_walls([Direction::North]),
        _ => Obstacle::default().with_size(2, 1),
    }
}

pub fn profile(rng: &mut Rng) -> Profile {
    match rng.u8(..8) {
        0 => Profile::default().with_size(2),
        1 => Profile::default()
            .with_corners(Corners::Always)
            .with_key(KEY),
        2 | 3 => Profile::four_way(),
        _ => Profile::default(),
    }
}

pub fn follower(rng: &mut Rng) -> PathFollower {
    let follower = PathFollower::new(rng.u8(20..140) as f32 / 10.0);
    if rng.u8(..4) == 0 {
        follower.slowed_by_terrain()
    } else {
        follower
    }
}

/// It has little patience, so that a short game sees it blocked.
pub fn occupant(rng: &mut Rng) -> Occupant {
    let mut occupant = Occupant::default().with_patience(FRAME * rng.u32(1..4));
    occupant.set_holding_ground(rng.bool());
    occupant
}

/// What an order can name.
pub struct Landmarks {
    pub side: u32,
    pub map: Entity,
    pub unit: Entity,
    pub field: Entity,
}

pub fn request(rng: &mut Rng, landmarks: &Landmarks) -> PathRequest {
    let [a, b, c] = [(); 3].map(|()| tile(rng, landmarks.side));
    let request = match rng.u8(..14) {
        0 => PathRequest::along(landmarks.field),
        1 => PathRequest::to(Goal::at(landmarks.unit).next_to()),
        2 => PathRequest::to(Goal::away_from([landmarks.unit], 4).or_closest()),
        3 => PathRequest::to(Goal::nearest_of([a, b, c])),
        4 => PathRequest::to(Goal::at(a).within(3).in_sight()),
        5 => PathRequest::to(Goal::at(a).or_closest()),
        6 => PathRequest::to(a).then(b).looping(),
        7 => PathRequest::to(a).then(b).avoiding([c]),
        8 => PathRequest::between(a, b).on_map(landmarks.map),
        9 | 10 => PathRequest::to(MapTile::new(landmarks.map, a)),
        _ => PathRequest::to(a),
    };
    let request = request
        .with_profile(profile(rng))
        .with_priority(rng.i8(-1..=1));
    match rng.u8(..10) {
        0 | 1 => request.smoothed(),
        2 => request.retried(),
        3 => request.kept_cheapest(),
        4 => request.with_algorithm(Algorithm::Plain),
        5 => request.failing_if_built_over(),
        _ => request,
    }
}
