//! What occupants do in each other's way.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use super::referee::Size;
use crate::common::*;

fn head_on(drawing: &str) -> (Game, [Entity; 2]) {
    let mut game = Game::new(drawing);
    let [a, b] = game.cast(['A', 'B']);
    game.send(a, game.find('B'));
    game.send(b, game.find('A'));
    (game, [a, b])
}

#[test]
fn head_on_in_a_lane_one_yields_in_the_pocket() {
    for speed in [1.3, SPEED, 11.0] {
        let (mut game, [a, b]) = head_on("A...B/##.##");
        game.follower(a).set_speed(speed);
        game.come_to_rest();
        assert_eq!([game.tile(a), game.tile(b)], [at(4, 0), at(0, 0)]);
        assert!(game.entered().contains(&at(2, 1)));
        assert!(
            game.events::<Arrived>()
                .iter()
                .map(|it| it.partial)
                .eq([false; 2])
        );
    }
}

#[test]
fn head_on_without_a_pocket_each_names_the_other_once_its_patience_is_over() {
    let (mut game, [a, b]) = head_on("A...B");
    game.insert(b, Occupant::default().with_patience(Duration::from_secs(3)));
    game.run_apart(30);
    assert_eq!(game.blocks(), []);
    game.run_apart(15);
    assert_eq!(game.blocks(), [(a, b)]);
    game.run_apart(15);
    assert_eq!(game.blocks(), [(a, b), (b, a)]);
    assert!(game.result(a).is_ok() && game.events::<PathFailed>().is_empty());

    game.world().despawn(b);
    game.arrive();
    assert_eq!(game.tile(a), at(4, 0));
}

#[test]
fn a_group_queues_rather_than_take_the_long_way() {
    let mut game = Game::new("CBA...../###.###./###.###./###.###./###.....");
    let units = game.cast(['A', 'B', 'C']);
    units.into_iter().for_each(|unit| game.send(unit, at(3, 4)));
    game.follower(units[0]).set_speed(0.7);
    game.come_to_rest();
    assert!(
        units
            .iter()
            .all(|&unit| game.trail(unit).contains(&at(3, 2)))
    );
    assert_eq!((game.events::<Arrived>().len(), game.blocks()), (3, vec![]));
}

#[test]
fn a_unit_that_is_held_up_reports_the_speed_that_it_makes() {
    let mut game = Game::new("BA........");
    let [a, b] = game.cast(['A', 'B']);
    game.follower(a).set_speed(1.0);
    game.send(a, at(9, 0));
    game.send(b, at(8, 0));
    game.run_apart(3);
    for _ in 0..40 {
        game.run_apart(1);
        let velocity = game.get::<Motion>(b).unwrap().velocity();
        assert!(velocity.abs_diff_eq(Vec2::X * TILE, 0.01), "{velocity}");
    }
}

#[test]
fn an_idle_unit_is_nudged_aside_and_returns() {
    let mut game = Game::new("S.i...G/####.##");
    let [walker, idler] = game.cast(['S', 'i']);
    game.send(walker, game.find('G'));
    game.come_to_rest();
    assert_eq!([game.tile(walker), game.tile(idler)], [at(6, 0), at(2, 0)]);
    assert!(game.trail(idler).contains(&at(4, 1)));
    assert_eq!(game.events::<Arrived>().len(), 1);
}

#[test]
fn units_that_will_not_move_are_walked_round() {
    let makers: [fn(&mut EntityWorldMut); 4] = [
        |unit| _ = unit.insert(Occupant::default().holding_ground()),
        |unit| unit.get_mut::<PathFollower>().unwrap().pause(),
        |unit| _ = unit.insert(PathFollower::new(SPEED).steering()),
        |unit| _ = unit.remove::<PathFollower>(),
    ];
    for make_firm in makers {
        let mut game = Game::new("...../S.h.G/.....");
        let [walker, guard] = game.cast(['S', 'h']);
        make_firm(&mut game.world().entity_mut(guard));
        game.send(walker, game.find('G'));
        game.come_to_rest();
        assert_eq!([game.tile(walker), game.tile(guard)], [at(4, 1), at(2, 1)]);
        assert_eq!((game.trail(walker).len(), game.trail(guard).len()), (6, 0));
    }
}

#[test]
fn a_unit_that_the_game_moves_takes_its_room_along_and_keeps_its_own_events() {
    let mut game = Game::new("S...G/##.##/##p##");
    let [walker] = game.cast(['S']);
    let player = game.thing(game.find('p'));
    game.insert(player, (Occupant::default(), PathRequest::to(at(2, 0))));
    for tile in [at(2, 1), at(2, 0)] {
        game.run(1);
        game.put(player, center(tile) + 3.0);
        game.world()
            .get_mut::<PathCursor>(player)
            .unwrap()
            .advance();
    }
    game.send(walker, game.find('G'));
    game.run(45);
    assert_eq!(game.events::<Arrived>()[0].entity, player);
    assert_eq!(game.position(player), center(at(2, 0)) + 3.0);
    assert_eq!(
        (game.tile(walker), game.blocks()),
        (at(1, 0), vec![(walker, player)])
    );

    game.world().entity_mut(player).remove::<PathRequest>();
    game.put(player, center(at(2, 1)));
    game.arrive();
    assert_eq!(game.tile(walker), at(4, 0));
}

#[test]
fn a_blocked_unit_takes_a_far_route_even_off_a_flow_field() {
    for by_field in [false, true] {
        let mut game = Game::new(&format!("Sh./.#G/{}...", ".#./".repeat(140)));
        let [walker, guard] = game.cast(['S', 'h']);
        game.insert(guard, Occupant::default().holding_ground());
        game.follower(walker).set_speed(40.0);
        game.send(walker, game.find('G'));
        if by_field {
            let field = game.spawn(FlowField::to([game.find('G')]));
            game.insert(walker, PathRequest::along(field));
        }
        game.arrive();
        assert_eq!(
            (game.tile(walker), game.blocks()),
            (at(2, 1), vec![(walker, guard)])
        );
    }
}

#[test]
fn a_group_spreads_round_its_goal_by_path_or_by_flow_field() {
    for by_field in [false, true] {
        let mut game = Game::new(&open(20, 20));
        let field = game.spawn(FlowField::to([at(14, 14)]).with_profile(Profile::four_way()));
        let units = Vec::from_iter((0..25).map(|index| game.occupant(at(index % 5, index / 5))));
        for &unit in &units {
            game.send(unit, at(14, 14));
            if by_field {
                game.insert(unit, PathRequest::along(field));
            }
        }
        game.come_to_rest();
        // Exactly 25 tiles lie within three steps.
        for tile in units.iter().map(|&unit| game.tile(unit)) {
            assert!(tile.x.abs_diff(14) + tile.y.abs_diff(14) <= 3, "{tile:?}");
        }
        let arrivals = game.events::<Arrived>();
        let exact = arrivals.iter().filter(|it| !it.partial).count();
        assert_eq!((arrivals.len(), game.blocks().len()), (25, 0));
        assert!((1..25).contains(&exact), "{exact} stood on the goal");
    }
}

#[test]
fn a_large_unit_has_its_size_from_its_settings_its_request_or_its_flow_field() {
    let large = Profile::four_way().with_size(2);
    for source in 0..3 {
        let mut game = Game::new(&open(12, 6));
        let field = game.spawn(FlowField::to([at(9, 2)]).with_profile(large.clone()));
        let (giant, dwarf) = (game.occupant(at(0, 0)), game.occupant(at(5, 3)));
        game.put(giant, center(at(0, 2)) + TILE / 2.0);
        let request = PathRequest::to(at(9, 2)).with_profile(large.clone());
        game.insert(giant, (Size(2), Occupant::default()));
        if source == 0 {
            game.insert(giant, Occupant::default().with_profile(large.clone()));
            game.run_apart(3);
            assert_eq!(game.position(giant), center(at(0, 2)) + TILE / 2.0);
        }
        game.insert(
            giant,
            if source == 2 {
                PathRequest::along(field)
            } else {
                request
            },
        );
        game.come_to_rest();
        assert_eq!(game.position(giant), center(at(9, 2)) + TILE / 2.0);
        assert_eq!(game.tile(dwarf), at(5, 3));
        assert_eq!(game.result(giant).unwrap().start().tile, at(0, 2));
    }
}

#[test]
fn units_take_turns_through_a_link_between_maps() {
    let mut game = Game::new(".../.../...");
    let far = game.add_map(".../.../...", Transform::from_xyz(10.0 * TILE, 0.0, 0.0));
    let maps = [game.map, far];
    game.spawn(NavLink::two_way(at(2, 1), at(0, 1)).between_maps(maps[0], maps[1]));
    let units = Vec::from_iter((0..6).map(|index| {
        let (side, y) = (index % 2, index / 2);
        let unit = game.occupant(at(12 * side, y));
        let goal = MapTile::new(maps[1 - side as usize], at(2 - 2 * side, y));
        game.insert(unit, PathRequest::to(goal));
        (unit, at(12 - 12 * side, y))
    }));
    game.come_to_rest();
    assert!(units.iter().all(|&(unit, end)| game.tile(unit) == end));
    assert_eq!(game.events::<LinkReached>().len(), 6);
}

#[test]
fn units_on_stacked_maps_do_not_meet() {
    let mut game = Game::new("...");
    let upstairs = game.add_map("...", Transform::from_xyz(0.0, 0.0, 1.0));
    let units = [game.map, upstairs, upstairs].map(|map| {
        let unit = game.occupant(at(0, 0));
        game.insert(unit, Occupant::default().on_map(map));
        unit
    });
    game.run(2);
    assert_eq!(units.map(|unit| game.tile(unit).x), [0, 0, 1]);
}
