//! Bad input gets an error that names its cause.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

#[test]
fn places_off_the_map_are_named() {
    let mut game = Game::new("S..");
    let (tile, size) = (at(u32::MAX, 0), UVec2::new(3, 1));
    assert_eq!(
        game.ask(game.request(tile)),
        Err(PathError::OutOfBounds { tile, size })
    );
    let from_outside = game.ask(PathRequest::between(tile, at(0, 0)));
    assert_eq!(from_outside, Err(PathError::OutOfBounds { tile, size }));
    for position in [
        Vec2::NAN,
        Vec2::INFINITY,
        Vec2::splat(-1e30),
        Vec2::new(99.0, 0.0),
    ] {
        let error = game.ask(game.request(position)).unwrap_err();
        assert!(matches!(error, PathError::OffMap { .. }), "{error}");
    }
}

#[test]
fn a_unit_at_no_position_fails_until_it_is_put_on_the_map() {
    let mut game = Game::new("S.G");
    let unit = game.traveller();
    game.run(2);
    game.put(unit, Vec2::NAN);
    game.run(5);
    assert!(matches!(game.result(unit), Err(PathError::OffMap { .. })));
    assert_eq!(game.events::<PathFailed>().len(), 1);
    game.put(unit, Vec2::ZERO);
    game.arrive();
    assert_eq!(game.tile(unit), at(2, 0));
}

#[test]
fn a_unit_needs_a_transform() {
    let mut game = Game::new("S.G");
    let entity = game.spawn(PathRequest::to(at(2, 0)));
    game.run(1);
    assert_eq!(game.result(entity), Err(PathError::NoPosition { entity }));
}

#[test]
fn a_bad_speed_fails_the_request_until_it_is_mended() {
    for speed in [-1.0, f32::NAN] {
        let mut game = Game::new("S.G");
        let unit = game.traveller();
        game.insert(unit, PathFollower::new(speed));
        game.run(5);
        assert_eq!(game.result(unit), Err(PathError::BadSpeed));
        assert_eq!(game.position(unit), Vec2::ZERO);
        game.follower(unit).set_speed(f32::INFINITY);
        game.arrive();
        assert_eq!(game.position(unit), center(at(2, 0)));
    }
}

#[test]
fn without_a_map_a_request_fails_and_is_retried_when_one_appears() {
    let mut game = Game::without_map(Game::unhurried());
    let question = game.spawn(PathRequest::between(at(0, 0), at(2, 0)));
    game.run(1);
    assert_eq!(game.result(question), Err(PathError::NoMap));
    game.add_map("...", Transform::IDENTITY);
    game.run(1);
    assert_eq!(game.cost(question), 2.0);
}

#[test]
fn a_loading_map_keeps_its_requests_pending_and_says_so() {
    let mut game = Game::without_map(Game::unhurried());
    let map = game.spawn((NavMap::default(), CollisionLayer::default()));
    let question = game.spawn(PathRequest::between(at(0, 0), at(2, 0)));
    game.run(3);
    assert!(game.get::<PathResult>(question).is_none());
    let waiting = game.get::<RequestState>(question).unwrap().waiting();
    assert!(matches!(waiting, Some(&Waiting::MapLoading { map: named, .. }) if named == map));
    game.insert(
        map,
        (TilemapSize::new(3, 1), TilemapGridSize::new(TILE, TILE)),
    );
    game.run(1);
    assert_eq!(game.cost(question), 2.0);
}

#[test]
fn with_several_maps_a_question_names_one_and_a_unit_uses_the_one_under_it() {
    let mut game = Game::new("S#.");
    let other = game.add_map("...", Transform::from_xyz(10.0 * TILE, 0.0, 0.0));
    assert_eq!(
        game.ask(game.request(at(2, 0))),
        Err(PathError::SeveralMaps)
    );
    assert!(game.ask(game.request(at(2, 0)).on_map(other)).is_ok());
    let unit = game.walker(at(10, 0), PathRequest::to(at(2, 0)));
    game.arrive();
    assert_eq!(game.tile(unit), at(12, 0));
    let between_maps = game.walker(at(6, 0), PathRequest::to(at(2, 0)));
    game.run(1);
    let position = center(at(6, 0));
    assert_eq!(
        game.result(between_maps),
        Err(PathError::OffMap { position })
    );
    let not_a_map = game.ask(game.request(at(2, 0)).on_map(unit));
    assert_eq!(not_a_map, Err(PathError::NotAMap { entity: unit }));
}

#[test]
fn a_despawned_map_is_reported_as_gone() {
    let mut game = Game::new("S....G");
    let (map, unit) = (game.map, game.traveller());
    let question = game.spawn(game.request(at(5, 0)).on_map(map));
    game.run(6);
    let position = game.position(unit);
    game.world().despawn(map);
    game.run(3);
    assert_eq!(game.result(unit), Err(PathError::MapGone { map }));
    assert_eq!(game.result(question), Err(PathError::MapGone { map }));
    assert_eq!(game.position(unit), position);
}

#[test]
fn a_map_of_no_size_or_too_large_fails_its_requests() {
    for side in [0, 100_000] {
        let mut game = Game::new("S.");
        game.insert(game.map, TilemapSize::new(side, side));
        let error = game.ask(game.request(at(1, 0))).unwrap_err();
        let is_bad_size = |error: &MapError| matches!(error, MapError::BadSize { .. });
        assert!(matches!(&error, PathError::MapFailed { error, .. } if is_bad_size(error)));
    }
}

#[test]
fn a_unit_despawned_in_mid_request_leaves_nothing_pending() {
    let mut game = Game::with(TilePathPlugin::lockstep(1), &open(30, 30));
    let unit = game.walker(
        at(0, 0),
        PathRequest::to(at(29, 17)).with_algorithm(Algorithm::Plain),
    );
    game.run(2);
    assert_eq!(game.world().resource::<PathStats>().pending(), 1);
    game.world().despawn(unit);
    game.run(1);
    assert_eq!(game.world().resource::<PathStats>().pending(), 0);
}

#[test]
fn goals_and_profiles_beyond_their_limits_are_refused() {
    let mut game = Game::new("S.");
    let among = |count| Goal::nearest_of(vec![at(1, 0); count]);
    assert_eq!(game.ask(game.request(among(0))), Err(PathError::NoTargets));
    let count = 65_537;
    assert_eq!(
        game.ask(game.request(among(count))),
        Err(PathError::TooManyTargets { count })
    );
    for size in [0, 17] {
        let request = game
            .request(at(1, 0))
            .with_profile(Profile::default().with_size(size));
        assert_eq!(game.ask(request), Err(PathError::BadProfile { size }));
    }
}

#[test]
fn only_profiles_in_use_count_against_the_limit() {
    let mut game = Game::new("S.");
    let request = game.request(at(1, 0));
    let priced = |n: u32| {
        let weight = Weight::new(f64::from(n) + 2.0).unwrap();
        request
            .clone()
            .with_profile(Profile::default().with_cost(ROAD, weight))
    };
    let held: Vec<Entity> = (0..256).map(|n| game.spawn(priced(n))).collect();
    game.run(1);
    assert_eq!(game.ask(priced(256)), Err(PathError::TooManyProfiles));
    game.world().despawn(held[0]);
    let question = game.spawn(priced(257));
    game.run(2);
    assert_eq!(game.cost(question), 1.0);
}
