//! Units that share a flow field.

use bevy_tilepath::prelude::*;

use crate::common::*;

#[test]
fn each_unit_goes_to_its_nearest_goal() {
    let mut game = Game::new(".......");
    let field = game.spawn(FlowField::to([at(0, 0), at(6, 0)]));
    let units = [2, 4].map(|x| game.walker(at(x, 0), PathRequest::along(field)));
    assert_eq!(game.arrive(), 8);
    assert_eq!(units.map(|unit| game.tile(unit)), [at(0, 0), at(6, 0)]);
    game.at_once(move |pathfinder| {
        assert_eq!(pathfinder.flow_cost(field, at(4, 0)), Some(cost(2.0)));
        assert_eq!(
            pathfinder.flow_step(field, at(4, 0)).unwrap().tile,
            at(5, 0)
        );
    });
}

#[test]
fn units_follow_the_field_round_new_walls_and_through_new_gaps() {
    let mut game = Game::new("S...G/.###./.....");
    let field = game.spawn(FlowField::to([at(4, 0)]).with_profile(Profile::four_way()));
    let unit = game.walker(at(0, 0), PathRequest::along(field));
    game.follower(unit).pause();
    game.run(1);
    game.wall(at(2, 0));
    game.run(1);
    assert_eq!(game.cost(unit), 8.0);
    game.clear(at(2, 0));
    game.run(1);
    assert_eq!(game.cost(unit), 4.0);
}

#[test]
fn a_field_follows_a_moving_goal() {
    let mut game = Game::new("...S...");
    let player = game.thing(at(6, 0));
    let field = game.spawn(FlowField::to([player]));
    let unit = game.walker(at(3, 0), PathRequest::along(field));
    game.run(3);
    game.put(player, center(at(0, 0)));
    game.arrive();
    assert_eq!(game.tile(unit), at(0, 0));
}

#[test]
fn a_unit_that_is_built_on_finds_its_way_back_to_the_field() {
    let mut game = Game::new("S..G");
    game.wall(at(0, 0));
    let field = game.spawn(FlowField::to([at(3, 0)]));
    game.walker(at(0, 0), PathRequest::along(field));
    assert_eq!(game.arrive(), 12);
}

#[test]
fn a_sealed_or_despawned_field_fails_its_units() {
    let mut game = Game::new("S.#...G");
    let target = game.spawn(FlowField::to([at(6, 0)]));
    let unit = game.walker(at(0, 0), PathRequest::along(target));
    game.run(1);
    assert!(matches!(
        game.result(unit),
        Err(PathError::Unreachable { .. })
    ));
    game.clear(at(2, 0));
    game.run(1);
    assert_eq!(game.cost(unit), 6.0);
    game.world().despawn(target);
    game.run(1);
    assert_eq!(game.result(unit), Err(PathError::TargetGone { target }));
}
