//! Followers whose parent is no map.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::{Game, at, center};

#[test]
fn an_idle_unit_that_its_parent_has_carried_starts_from_where_it_now_is() {
    let mut game = Game::new("........");
    let boat = game.thing(at(0, 0));
    let unit = game.walker(at(0, 0), PathRequest::to(at(1, 0)));
    game.insert(unit, ChildOf(boat));
    game.arrive();
    game.world().entity_mut(unit).remove::<PathRequest>();
    game.run(2);
    game.put(boat, center(at(4, 0)));
    game.insert(unit, PathRequest::to(at(7, 0)));
    game.run(1);
    assert_eq!(game.result(unit).unwrap().start().tile, at(5, 0));
    game.arrive();
    assert_eq!(game.position(unit), center(at(3, 0)));
}

#[test]
fn a_parent_with_no_depth_can_be_walked_in() {
    let mut game = Game::new("S...G");
    let flat = game.spawn(Transform::from_scale(Vec2::splat(2.0).extend(0.0)));
    let unit = game.traveller();
    game.insert(unit, ChildOf(flat));
    game.run(20);
    assert_eq!(game.position(unit), center(at(2, 0)));
}

#[test]
fn a_paused_unit_that_loses_its_parent_stays_where_it_is_in_the_world() {
    let mut game = Game::new("S.G");
    let unit = game.traveller();
    game.run(1);
    game.follower(unit).pause();
    let in_the_world = game.position(unit);
    let boat = game.thing(at(2, 0));
    game.insert(unit, ChildOf(boat));
    game.run(2);
    assert_eq!(game.position(unit), in_the_world - center(at(2, 0)));
    game.world().entity_mut(unit).remove::<ChildOf>();
    game.run(1);
    assert_eq!(game.position(unit), in_the_world);
}

#[test]
fn a_unit_off_the_map_gets_a_path_when_the_map_moves_under_it() {
    for plugin in [Game::unhurried(), TilePathPlugin::lockstep(1000)] {
        let mut game = Game::with(plugin, "...");
        let unit = game.walker(at(10, 0), PathRequest::to(at(2, 0)).retried());
        game.run(2);
        assert!(matches!(game.result(unit), Err(PathError::OffMap { .. })));
        game.put(game.map, center(at(10, 0)));
        game.run(2);
        assert_eq!(game.cost(unit), 2.0);
    }
}

#[test]
fn a_link_or_an_obstacle_with_a_new_parent_is_on_that_parents_map() {
    let mut game = Game::new("S.G");
    let maps = [game.map, game.add_map("S.G", Transform::IDENTITY)];
    let costs = |game: &mut Game| {
        maps.map(|map| {
            let path = game.ask(PathRequest::between(at(0, 0), at(2, 0)).on_map(map));
            path.ok().map(|path| path.cost().as_f64())
        })
    };
    let boulder = game.spawn(Obstacle::default().at(at(1, 0)));
    game.run(1);
    for (map, expected) in maps.into_iter().zip([[None, Some(2.0)], [Some(2.0), None]]) {
        game.insert(boulder, ChildOf(map));
        assert_eq!(costs(&mut game), expected);
    }
    game.world().despawn(boulder);
    let ladder = game.spawn(NavLink::two_way(at(0, 0), at(2, 0)).with_cost(1.0));
    game.run(1);
    for (map, expected) in maps.into_iter().zip([[1.0, 2.0], [2.0, 1.0]]) {
        game.insert(ladder, ChildOf(map));
        assert_eq!(costs(&mut game), expected.map(Some));
    }
}
