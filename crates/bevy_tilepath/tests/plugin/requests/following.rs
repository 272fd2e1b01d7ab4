//! How a `PathFollower` moves.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

/// World units a frame.
const STRIDE: f32 = TILE / 4.0;

/// Runs to the arrival, and returns how far the unit moved in each frame.
fn strides(game: &mut Game, unit: Entity) -> Vec<f32> {
    let (mut last, mut strides) = (game.position(unit), Vec::new());
    game.run_until(|game| {
        strides.push(game.position(unit).distance(last));
        last = game.position(unit);
        !game.events::<Arrived>().is_empty()
    });
    strides
}

#[test]
fn leftover_distance_is_carried_across_tiles_and_the_end_is_exact() {
    let mut game = Game::new("S...G");
    let unit = game.traveller();
    game.insert(
        unit,
        (PathFollower::new(7.0), Transform::from_xyz(0.0, 0.0, 5.0)),
    );
    assert_eq!(
        strides(&mut game, unit),
        [[7.0; 9].as_slice(), &[1.0]].concat()
    );
    assert_eq!(
        game.get::<Transform>(unit).unwrap().translation,
        Vec3::new(64.0, 0.0, 5.0)
    );
}

#[test]
fn speed_is_even_in_world_space_on_every_kind_of_map() {
    let types = [
        TilemapType::Square,
        TilemapType::Isometric(IsoCoordSystem::Diamond),
        TilemapType::Isometric(IsoCoordSystem::Staggered),
        TilemapType::Hexagon(HexCoordSystem::RowOdd),
        TilemapType::Hexagon(HexCoordSystem::Column),
    ];
    for map_type in types {
        let mut game = Game::new(&open(9, 9));
        let map = game.map;
        game.insert(map, (map_type, TilemapGridSize::new(32.0, 16.0)));
        let unit = game.walker(at(0, 0), PathRequest::to(at(7, 3)).then(at(1, 8)));
        game.run(1);
        let geometry = game.at_once(move |space| *space.geometry(map).unwrap());
        game.run_until(|game| {
            let motion = game.get::<Motion>(unit).unwrap();
            let speed = motion.velocity().length() / geometry.step_length();
            assert!(
                !motion.is_moving() || (speed - SPEED).abs() < 0.01,
                "{map_type:?}"
            );
            game.events::<Arrived>().len() == 2
        });
        assert!(game.position(unit).distance(geometry.center(at(1, 8))) < 1e-3);
    }
}

#[test]
fn terrain_slows_only_those_that_ask() {
    let mut game = Game::new("S3G");
    game.traveller();
    let slowed = game.traveller();
    game.insert(slowed, PathFollower::new(SPEED).slowed_by_terrain());
    assert_eq!((game.arrive(), game.arrive()), (8, 8));
}

#[test]
fn a_unit_pauses_resumes_and_changes_speed_in_mid_step() {
    let mut game = Game::new("S.G");
    let unit = game.traveller();
    game.run(1);
    game.follower(unit).pause();
    game.run(5);
    let motion = game.get::<Motion>(unit).unwrap();
    assert_eq!((motion.heading(), motion.progress()), (Vec2::X, 0.25));
    assert_eq!(
        (motion.velocity(), game.position(unit).x),
        (Vec2::ZERO, STRIDE)
    );
    game.follower(unit).resume();
    game.follower(unit).set_speed(2.0 * SPEED);
    game.run(1);
    assert_eq!(game.position(unit).x, 3.0 * STRIDE);
}

#[test]
fn a_new_order_in_mid_step_goes_on_or_turns_back_without_a_jump() {
    for (goal, frames) in [(at(2, 1), 7), (at(0, 0), 5)] {
        let mut game = Game::new("S...G/##.##");
        let unit = game.traveller();
        game.run(5);
        game.insert(unit, four_way(PathRequest::to(goal)));
        assert_eq!(strides(&mut game, unit), vec![STRIDE; frames]);
        assert_eq!(game.position(unit), center(goal));
    }
}

#[test]
fn a_unit_that_starts_off_centre_neither_jumps_nor_steps_back() {
    let mut game = Game::new("S.G");
    let unit = game.traveller();
    game.put(unit, Vec2::new(STRIDE, 0.0));
    assert_eq!(strides(&mut game, unit), [STRIDE; 7]);
}

#[test]
fn a_unit_jostled_every_frame_still_arrives_on_its_first_path() {
    let mut game = Game::new("...../S...G/.....");
    let unit = game.traveller();
    game.run_until(|game| {
        game.put(unit, game.position(unit) + Vec2::new(-0.2, 0.1));
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!(game.events::<PathFound>().len(), 1);
}

#[test]
fn a_huge_time_step_visits_every_tile_and_stops_at_the_goal() {
    let mut game = Game::new("S../##./G..");
    let hour = Duration::from_secs(3600);
    game.world()
        .resource_mut::<Time<Virtual>>()
        .set_max_delta(hour);
    game.world()
        .insert_resource(TimeUpdateStrategy::ManualDuration(hour));
    game.world()
        .insert_resource(Time::<Fixed>::from_duration(hour));
    let unit = game.traveller();
    assert_eq!(game.arrive(), 1);
    assert_eq!(
        (game.entered().len(), game.position(unit)),
        (6, center(at(0, 2)))
    );
}

#[test]
fn a_unit_moves_in_its_parents_space_on_a_transformed_map() {
    let mut game = Game::new("S../.#./..G");
    let placed = Transform::from_xyz(100.0, -40.0, 0.0)
        .with_rotation(Quat::from_rotation_z(0.7))
        .with_scale(Vec3::splat(3.0));
    game.insert(game.map, placed);
    let parent = Transform::from_xyz(-7.0, 3.0, 1.0).with_scale(Vec3::new(2.0, 0.5, 1.0));
    let in_parent = |tile| {
        let world = placed.transform_point(center(tile).extend(0.0));
        parent
            .compute_affine()
            .inverse()
            .transform_point3(world)
            .truncate()
    };
    let (unit, parent) = (game.traveller(), game.spawn(parent));
    game.insert(unit, ChildOf(parent));
    game.put(unit, in_parent(at(0, 0)));
    assert_eq!(game.arrive(), 16);
    assert!(game.position(unit).distance(in_parent(at(2, 2))) < 1e-3);
}

#[test]
fn a_walker_rides_a_moving_map() {
    let mut game = Game::new("S...G");
    let (map, unit) = (game.map, game.traveller());
    let frames = game.run_until(|game| {
        assert_eq!(game.position(unit).y, game.position(map).y);
        game.put(map, game.position(map) + Vec2::new(0.0, 20.0));
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!((frames, game.events::<PathFound>().len()), (16, 1));
}

#[test]
fn a_unit_that_was_disabled_finds_its_map_where_it_now_is() {
    let mut game = Game::new("SG");
    let unit = game.traveller();
    game.arrive();
    game.insert(unit, Disabled);
    game.put(game.map, Vec2::new(0.0, 50.0));
    game.run(2);
    game.world().entity_mut(unit).remove::<Disabled>();
    game.run(1);
    assert_eq!(game.position(unit), Vec2::new(TILE, 50.0));
}

#[test]
fn a_large_unit_is_drawn_at_its_footprints_centre() {
    let mut game = Game::new(&open(5, 2));
    let request = PathRequest::to(at(3, 0)).with_profile(Profile::default().with_size(2));
    let unit = game.walker(at(0, 0), request);
    game.put(unit, Vec2::splat(TILE / 2.0));
    assert_eq!(strides(&mut game, unit), [STRIDE; 12]);
    assert_eq!(game.position(unit), center(at(3, 0)) + TILE / 2.0);
}

#[test]
fn a_smoothed_path_is_walked_in_a_straight_line() {
    let mut game = Game::new(&open(9, 4));
    let unit = game.walker(at(0, 0), PathRequest::to(at(8, 3)).smoothed());
    let line = center(at(8, 3));
    let frames = game.run_until(|game| {
        assert!(game.position(unit).reject_from(line).length() < 0.01);
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!(frames, (line.length() / STRIDE).ceil() as usize);
    assert_eq!(game.result(unit).unwrap().waypoints().count(), 2);
}

#[test]
fn a_wall_on_a_smoothed_line_is_walked_round() {
    let mut game = Game::new(&open(13, 5));
    let unit = game.walker(at(0, 0), PathRequest::to(at(12, 4)).smoothed());
    game.run(6);
    game.wall(at(6, 2));
    game.run_until(|game| {
        assert_ne!(game.tile(unit), at(6, 2));
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!(game.events::<PathInvalidated>().len(), 1);
}

#[test]
fn a_follower_added_later_takes_up_the_path() {
    let mut game = Game::new("S.G");
    let unit = game.thing(at(0, 0));
    game.insert(unit, PathRequest::to(at(2, 0)));
    game.run(3);
    game.insert(unit, PathFollower::new(SPEED));
    assert_eq!(game.arrive(), 8);
}

#[test]
fn a_follower_added_after_a_teleport_walks_back_to_the_goal() {
    let mut game = Game::new("G..");
    let unit = game.walker(at(0, 0), PathRequest::to(at(0, 0)));
    game.arrive();
    game.world().entity_mut(unit).remove::<PathFollower>();
    game.put(unit, center(at(2, 0)));
    game.insert(unit, PathFollower::new(SPEED));
    game.arrive();
    assert_eq!(game.tile(unit), at(0, 0));
}

#[test]
fn a_long_winding_walk_is_the_same_with_or_without_terrain_slowing_on_plain_ground() {
    // Only the follower that ignores terrain reads its steps ahead.
    let mut game = Game::new(
        &["....#...#.....", ".#....#....#.."]
            .map(|row| row.repeat(6))
            .join("/"),
    );
    let [quick, careful] = [(); 2].map(|()| game.walker(at(0, 0), PathRequest::to(at(83, 1))));
    game.insert(quick, PathFollower::new(5.3));
    game.insert(careful, PathFollower::new(5.3).slowed_by_terrain());
    game.run_until(|game| {
        assert_eq!(game.get::<Motion>(quick), game.get::<Motion>(careful));
        game.events::<Arrived>().len() == 2
    });
}

#[test]
fn removing_a_follower_repeats_no_event() {
    let mut game = Game::new("S...G");
    let unit = game.traveller();
    game.run(9);
    game.world().entity_mut(unit).remove::<PathFollower>();
    game.run(3);
    game.insert(unit, PathFollower::new(SPEED));
    game.arrive();
    assert_eq!(game.entered(), [1, 2, 3, 4].map(|x| at(x, 0)));
}

#[test]
fn a_follower_that_is_thrown_off_the_map_after_a_named_start_says_so() {
    let mut game = Game::new("S...G");
    let unit = game.walker(at(0, 0), game.request(at(4, 0)));
    game.run(5);
    game.put(unit, Vec2::splat(-100.0));
    game.run(5);
    assert!(matches!(game.result(unit), Err(PathError::OffMap { .. })));
    assert_eq!(game.events::<PathInvalidated>().len(), 1);
}

#[test]
fn a_follower_is_put_on_a_named_start_and_replans_from_where_it_has_got_to() {
    let mut game = Game::new(".S...G/......");
    let unit = game.walker(at(0, 1), game.request(at(5, 0)));
    game.run(4);
    assert_eq!(game.position(unit), center(at(2, 0)));
    game.wall(at(4, 0));
    game.run(1);
    assert_eq!(game.result(unit).unwrap().start().tile, at(2, 0));
}

#[test]
fn it_works_in_fixed_update() {
    let mut game = Game::with(Game::unhurried().in_schedule(FixedUpdate), "S...G");
    game.world()
        .insert_resource(Time::<Fixed>::from_duration(FRAME / 4));
    game.traveller();
    assert_eq!(game.arrive(), 16);
}

#[test]
fn a_click_picks_the_tile_of_the_collision_layer_whatever_the_other_layers_are() {
    let mut game = Game::new(&open(4, 4));
    let fine = (
        TilemapGridSize::new(8.0, 8.0),
        TilemapTileSize::new(8.0, 8.0),
    );
    game.insert(game.map, (fine, Transform::from_xyz(4.0, 4.0, 0.0)));
    let coarse = (TilemapSize::new(2, 2), TilemapGridSize::new(16.0, 16.0));
    game.spawn((coarse, Transform::from_xyz(8.0, 8.0, 0.0)));
    let click = Vec2::new(12.0, 4.0);
    let unit = game.walker(at(1, 1), PathRequest::to(click));
    game.arrive();
    assert_eq!(game.result(unit).unwrap().end().tile, at(1, 0));
    assert_eq!(game.position(unit), click);
}

#[test]
fn a_unit_teleported_during_its_first_search_does_not_keep_the_old_tiles_failure() {
    let plugin = TilePathPlugin::lockstep(1).in_schedule(Update);
    let mut game = Game::with(plugin, &crate::common::open(24, 12));
    let request = PathRequest::to(at(22, 5))
        .with_heuristic(Heuristic::Zero)
        .with_algorithm(Algorithm::Plain)
        .with_max_cost(cost(8.0));
    let unit = game.walker(at(0, 5), request);
    game.run(30);
    assert!(game.get::<PathResult>(unit).is_none());
    game.put(unit, center(at(20, 5)));
    game.arrive();
    assert_eq!(game.tile(unit), at(22, 5));
}
