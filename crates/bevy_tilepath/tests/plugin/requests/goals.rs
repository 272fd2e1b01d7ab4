//! Goals as games state them.

use std::time::Duration;

use bevy_tilepath::prelude::*;

use crate::common::*;

#[test]
fn a_click_on_a_wall_ends_at_the_closest_tile_and_says_so() {
    let mut game = Game::new("S..#");
    let unit = game.walker(at(0, 0), PathRequest::to(Goal::at(at(3, 0)).or_closest()));
    game.arrive();
    assert!(game.events::<Arrived>()[0].partial && game.result(unit).unwrap().is_partial());
    assert_eq!(game.tile(unit), at(2, 0));
    assert_eq!(
        game.ask(game.request(at(3, 0))),
        Err(PathError::GoalBlocked { tile: at(3, 0) })
    );
}

#[test]
fn of_equally_close_ends_the_cheapest_is_taken() {
    let mut game = Game::new("...../S.#../.....");
    let path = game.ask(game.request(Goal::at(at(2, 1)).or_closest()));
    assert_eq!(path.unwrap().end().tile, at(1, 1));
}

#[test]
fn the_nearest_by_walking_is_named_even_when_another_target_is_gone() {
    let mut game = Game::new("A#S...B/.#.####/...####");
    let targets = ['S', 'A', 'B'].map(|letter| game.thing(game.find(letter)));
    game.world().despawn(targets[0]);
    let path = game.ask(game.request(Goal::nearest_of(targets))).unwrap();
    assert_eq!((path.target(), path.cost()), (Some(2), cost(4.0)));
}

#[test]
fn goals_may_be_beside_within_sight_of_or_away_from_a_place() {
    let mut game = Game::new("S..#.T/...#../......");
    let target = game.find('T');
    let mut end = |goal: Goal| game.ask(game.request(goal)).unwrap().end().tile;
    assert_eq!(end(Goal::at(at(3, 0)).next_to()), at(2, 0));
    assert_eq!(end(Goal::at(target).within(4)), at(1, 0));
    assert!(end(Goal::at(target).within(4).in_sight()).x >= 3);
    let fled = end(Goal::away_from([at(0, 1)], 3));
    assert_eq!(fled, at(2, 0));
}

#[test]
fn queued_goals_fire_an_event_each_and_lose_no_distance() {
    let mut game = Game::new("S..../.....");
    let request = four_way(PathRequest::to(at(2, 0)).then(at(2, 1)).then(at(0, 1)));
    let unit = game.walker(at(0, 0), request);
    game.insert(unit, PathFollower::new(7.0));
    assert_eq!(game.arrive() + game.arrive() + game.arrive(), 12);
    let arrivals = game
        .events::<Arrived>()
        .iter()
        .map(|event| (event.goal_index, event.last));
    assert!(arrivals.eq([(0, false), (1, false), (2, true)]));
}

#[test]
fn a_patrol_loops() {
    let mut game = Game::new("S..");
    game.walker(at(0, 0), PathRequest::to(at(2, 0)).then(at(0, 0)).looping());
    game.run(40);
    let goals = game
        .events::<Arrived>()
        .iter()
        .map(|event| event.goal_index);
    assert!(goals.eq([0, 1, 0, 1, 0]));
}

#[test]
fn a_chaser_catches_a_slower_walker_and_arrives_only_beside_it() {
    let mut game = Game::new(&open(30, 3));
    let prey = game.walker(at(6, 1), PathRequest::to(at(29, 1)));
    game.insert(prey, PathFollower::new(2.0));
    let hunter = game.walker(at(0, 1), PathRequest::to(Goal::at(prey).next_to()));
    let frames = game.arrive();
    assert_eq!(game.events::<Arrived>()[0].entity, hunter);
    assert!(game.position(hunter).distance(game.position(prey)) <= 1.75 * TILE);
    assert!(frames <= 48, "it stopped on the way: {frames}");
}

#[test]
fn chasing_is_throttled() {
    let mut game = Game::new(&open(60, 2));
    let prey = game.thing(at(20, 0));
    let request = PathRequest::to(prey).with_chase_interval(Duration::from_secs(1));
    game.walker(at(0, 0), request);
    for x in 21..=53 {
        game.put(prey, center(at(x, 0)));
        game.run(1);
    }
    assert_eq!(game.events::<PathFound>().len(), 3);
}

#[test]
fn a_chaser_that_has_arrived_sets_off_again_when_its_target_moves() {
    let mut game = Game::new("S....");
    let prey = game.thing(at(1, 0));
    let hunter = game.walker(at(0, 0), PathRequest::to(prey));
    game.arrive();
    game.put(prey, center(at(4, 0)));
    game.arrive();
    assert_eq!(game.tile(hunter), at(4, 0));
}

#[test]
fn a_despawned_target_is_an_outcome() {
    let mut game = Game::new("S....");
    let target = game.thing(at(4, 0));
    let hunter = game.walker(at(0, 0), PathRequest::to(target));
    game.run(1);
    game.world().despawn(target);
    game.run(1);
    assert_eq!(game.result(hunter), Err(PathError::TargetGone { target }));
    game.run(20);
    assert_eq!(
        (game.events::<PathFailed>().len(), game.tile(hunter)),
        (1, at(1, 0))
    );
}

#[test]
fn a_wall_that_hides_the_target_from_the_paths_end_replans() {
    let mut game = Game::new("S......G/......../........");
    let target = game.find('G');
    let archer = game.walker(
        at(0, 0),
        PathRequest::to(Goal::at(target).within(3).in_sight()),
    );
    game.run(1);
    assert_eq!(game.result(archer).unwrap().end().tile, at(4, 0));
    let answers = |game: &mut Game| game.world().resource::<PathStats>().searches();
    let before = answers(&mut game);
    game.wall(at(0, 2));
    game.run(1);
    assert_eq!(answers(&mut game), before, "this wall hides nothing");
    game.wall(at(5, 0));
    game.arrive();
    let sees = game.at_once(move |pathfinder| pathfinder.has_line_of_sight(archer, target));
    assert_eq!(sees, Ok(true));
}
