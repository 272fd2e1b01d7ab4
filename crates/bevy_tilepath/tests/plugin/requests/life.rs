//! What the plugin does in answer to each thing that a game does to a request.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

const LOOP: &str = "S...G/.###./.....";

#[test]
fn a_different_request_removes_the_result_at_once() {
    let mut game = Game::new(LOOP);
    let question = game.spawn(game.request(at(4, 0)));
    game.run(1);
    game.insert(question, game.request(at(0, 2)));
    assert!(game.get::<PathResult>(question).is_none());
    game.run(1);
    assert_eq!(game.result(question).unwrap().end().tile, at(0, 2));
}

#[test]
fn an_order_repeated_every_frame_arrives_as_soon_as_one() {
    let mut once = Game::new("S...G");
    once.traveller();
    let mut game = Game::new("S...G");
    let unit = game.traveller();
    let mut x = 0.0;
    let frames = game.run_until(|game| {
        assert!(game.position(unit).x > x);
        x = game.position(unit).x;
        game.insert(
            unit,
            (
                four_way(PathRequest::to(at(4, 0))),
                PathFollower::new(SPEED),
            ),
        );
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!((frames, once.arrive()), (16, 16));
    assert_eq!(game.events::<PathFound>().len(), 1);
}

#[test]
fn an_equal_request_retries_a_failure() {
    let mut game = Game::new("S#G");
    let question = game.spawn(game.request(at(2, 0)));
    game.run(1);
    game.clear(at(1, 0));
    game.run(2);
    assert!(game.result(question).is_err());
    game.insert(question, game.request(at(2, 0)));
    game.run(1);
    assert_eq!(game.cost(question), 2.0);
}

#[test]
fn without_its_request_a_unit_finishes_its_step_and_stops() {
    let mut game = Game::new("S...G");
    let unit = game.traveller();
    game.run(5);
    game.world().entity_mut(unit).remove::<PathRequest>();
    assert!(game.get::<PathResult>(unit).is_none() && game.get::<PathCursor>(unit).is_none());
    game.run(20);
    assert_eq!(game.position(unit), center(at(2, 0)));
    assert!(game.events::<Arrived>().is_empty());
}

#[test]
fn a_request_removed_while_pending_is_never_answered() {
    let mut game = Game::new(LOOP);
    let question = game.spawn(game.request(at(4, 0)));
    game.world().entity_mut(question).remove::<PathRequest>();
    game.run(2);
    assert!(game.get::<PathResult>(question).is_none());
    assert_eq!(game.world().resource::<PathStats>().searches(), 0);
}

#[test]
fn a_wall_on_the_path_replans_only_those_it_blocks() {
    let mut game = Game::new(LOOP);
    let blocked = game.spawn(game.request(at(4, 0)));
    let spared = game.spawn(game.request(at(1, 0)));
    game.run(1);
    assert_eq!(game.cost(blocked), 4.0);
    game.wall(at(2, 0));
    game.run(1);
    assert_eq!((game.cost(blocked), game.cost(spared)), (8.0, 1.0));
    let invalidated = game.events::<PathInvalidated>().iter();
    assert!(invalidated.map(|event| event.entity).eq([blocked]));
}

#[test]
fn a_walker_never_enters_a_new_wall_whenever_it_is_built() {
    for frames in 1..=5 {
        let mut game = Game::new(LOOP);
        let unit = game.traveller();
        game.run(frames);
        game.wall(at(2, 0));
        game.run_until(|game| {
            assert_ne!(game.tile(unit), at(2, 0), "built after {frames} frames");
            !game.events::<Arrived>().is_empty()
        });
        assert_eq!(game.position(unit), center(at(4, 0)));
    }
}

#[test]
fn a_map_of_another_type_replans_paths_that_look_legal() {
    use bevy_ecs_tilemap::prelude::{HexCoordSystem, TilemapType};
    let mut game = Game::new(&open(4, 8));
    let question = game.spawn(PathRequest::between(at(2, 0), at(2, 7)));
    game.run(1);
    game.insert(game.map, TilemapType::Hexagon(HexCoordSystem::RowOdd));
    game.run(1);
    assert_eq!(game.events::<PathInvalidated>().len(), 1);
    assert_eq!(game.cost(question), 7.0);
}

#[test]
fn a_wall_behind_a_walker_changes_nothing() {
    let mut game = Game::new("S.....G");
    game.traveller();
    game.run(13);
    game.wall(at(1, 0));
    assert_eq!(game.arrive(), 11);
    assert!(game.events::<PathInvalidated>().is_empty());
}

#[test]
fn a_unit_that_is_built_on_walks_out_and_on() {
    let mut game = Game::new(".../.S./..G");
    let unit = game.traveller();
    game.follower(unit).pause();
    game.run(1);
    game.wall(at(1, 1));
    game.follower(unit).resume();
    game.arrive();
    assert_eq!(game.position(unit), center(at(2, 2)));
    assert!(game.events::<PathFailed>().is_empty());
}

#[test]
fn a_unit_built_on_at_its_goal_steps_out() {
    let mut game = Game::new(".../.S./...");
    let unit = game.walker(at(1, 1), four_way(PathRequest::to(at(1, 1))));
    game.arrive();
    game.wall(at(1, 1));
    game.run(20);
    assert_eq!(game.position(unit).distance(center(at(1, 1))), TILE);
    assert_eq!(
        game.result(unit),
        Err(PathError::GoalBlocked { tile: at(1, 1) })
    );
    assert_eq!(game.events::<PathFailed>().len(), 1);
}

#[test]
fn being_built_on_is_a_failure_if_asked_for_and_for_a_question() {
    let mut game = Game::new(".../.S./..G");
    let unit = game.walker(at(1, 1), PathRequest::to(at(2, 2)).failing_if_built_over());
    game.follower(unit).pause();
    game.run(1);
    game.wall(at(1, 1));
    game.follower(unit).resume();
    game.run(10);
    let blocked = Err(PathError::StartBlocked { tile: at(1, 1) });
    assert_eq!(
        (game.result(unit), game.tile(unit)),
        (blocked.clone(), at(1, 1))
    );
    assert_eq!(game.ask(game.request(at(2, 2))), blocked);
}

#[test]
fn a_teleported_unit_replans_from_where_it_stands() {
    let mut game = Game::new(LOOP);
    let unit = game.traveller();
    game.run(5);
    game.put(unit, center(at(2, 2)));
    game.run(1);
    assert_eq!(game.result(unit).unwrap().start().tile, at(2, 2));
    assert_eq!(game.arrive(), 15);
}

#[test]
fn a_unit_moved_out_of_a_sealed_room_tries_again() {
    let mut game = Game::new("S#..G");
    let unit = game.traveller();
    game.run(2);
    game.put(unit, center(at(2, 0)));
    game.arrive();
    assert_eq!(game.tile(unit), at(4, 0));
}

#[test]
fn a_shortcut_is_taken_only_by_those_that_asked() {
    let mut game = Game::new("S#G/.#./...");
    let request = game.request(at(2, 0));
    let content = game.spawn(request.clone());
    let retried = game.spawn(request.clone().retried());
    let keen = game.spawn(request.kept_cheapest());
    game.run(1);
    game.clear(at(1, 0));
    game.run(1);
    assert_eq!(
        [content, retried, keen].map(|entity| game.cost(entity)),
        [6.0, 6.0, 2.0]
    );
}

#[test]
fn a_retried_request_reports_a_failure_once_and_finds_the_opened_room() {
    let mut game = Game::new("S.#G/..##");
    let question = game.spawn(game.request(at(3, 0)).retried());
    game.run(1);
    game.wall(at(0, 1));
    game.run(1);
    game.clear(at(2, 0));
    game.run(1);
    assert_eq!(game.cost(question), 3.0);
    assert_eq!(game.events::<PathFailed>().len(), 1);
}

#[test]
fn arrival_fires_once_and_leaves_the_request_and_result() {
    let mut game = Game::new("S.G/...");
    let unit = game.walker(at(0, 0), PathRequest::to(at(2, 0)).kept_cheapest());
    game.arrive();
    game.wall(at(0, 1));
    game.insert(unit, PathRequest::to(at(2, 0)).kept_cheapest());
    game.run(10);
    let [arrived] = game.events::<Arrived>() else {
        panic!("{:?}", game.events::<Arrived>());
    };
    assert_eq!(
        (arrived.entity, arrived.partial, arrived.last),
        (unit, false, true)
    );
    assert_eq!(game.cost(unit), 2.0);
    assert_eq!(game.entered(), [at(1, 0), at(2, 0)]);
}

#[test]
fn a_disabled_unit_catches_up_on_edits_when_enabled() {
    let mut game = Game::new(LOOP);
    let unit = game.traveller();
    game.run(5);
    game.insert(unit, Disabled);
    game.wall(at(2, 0));
    game.run(3);
    game.world().entity_mut(unit).remove::<Disabled>();
    game.arrive();
    assert!(!game.entered().contains(&at(2, 0)));
}

#[test]
fn a_clone_walks_on_and_replans_like_its_original() {
    let mut game = Game::new(LOOP);
    let unit = game.traveller();
    game.run(2);
    let clone = game.world().entity_mut(unit).clone_and_spawn();
    game.run(1);
    game.wall(at(3, 0));
    game.run_until(|game| {
        assert_eq!(game.position(clone), game.position(unit));
        game.events::<Arrived>().len() == 2
    });
    assert_eq!(game.tile(clone), at(4, 0));
}

#[test]
fn observers_may_reorder_or_despawn_the_unit() {
    let mut game = Game::new("S.#G");
    let (turned, doomed) = (game.traveller(), game.traveller());
    game.app
        .add_observer(move |failed: On<PathFailed>, mut commands: Commands| {
            if failed.entity == doomed {
                commands.entity(doomed).despawn();
            } else {
                commands
                    .entity(failed.entity)
                    .insert(PathRequest::to(at(1, 0)));
            }
        });
    game.arrive();
    assert_eq!(game.tile(turned), at(1, 0));
    assert!(game.world().get_entity(doomed).is_err());
}

#[test]
fn a_retry_from_an_observer_of_the_result_is_answered() {
    let mut game = Game::new("S#G");
    let unit = game.traveller();
    game.world()
        .register_component_hooks::<PathResult>()
        .on_insert(|mut world, context| {
            let request = world.get::<PathRequest>(context.entity).unwrap().clone();
            world.commands().entity(context.entity).insert(request);
        });
    game.run(2);
    game.clear(at(1, 0));
    game.run(2);
    assert_eq!(game.cost(unit), 2.0);
}
