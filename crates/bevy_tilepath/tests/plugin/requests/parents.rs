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
