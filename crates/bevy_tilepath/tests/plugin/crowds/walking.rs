//! An occupant that is alone walks as any follower does.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

/// Plays a scene with and without an `Occupant`, and compares each frame and the events.
#[track_caller]
fn assert_walks_alike(drawing: &str, mut direct: impl FnMut(&mut Game, Entity, usize)) {
    let mut games = [false, true].map(|takes_room| {
        let mut game = Game::new(drawing);
        let unit = game.traveller();
        if takes_room {
            game.insert(unit, Occupant::default());
        }
        (game, unit)
    });
    for frame in 0..80 {
        let [plain, occupant] = games.each_mut().map(|(game, unit)| {
            direct(game, *unit, frame);
            game.run(1);
            game.position(*unit)
        });
        assert!(
            plain.distance(occupant) < 0.01,
            "{plain} and {occupant} on frame {frame}"
        );
    }
    let [plain, occupant] = games.map(|(game, unit)| {
        let is_finished = game.get::<PathCursor>(unit).map(PathCursor::is_finished);
        let is_moving = game.get::<Motion>(unit).unwrap().is_moving();
        (
            game.entered(),
            game.events::<Arrived>().len(),
            is_finished,
            is_moving,
        )
    });
    assert_eq!(plain, occupant);
    assert!(!plain.0.is_empty());
}

#[test]
fn straight_and_diagonal_steps_take_as_long() {
    assert_walks_alike("S..../####./G....", |_, _, _| {});
    assert_walks_alike("S.../..../...G", |game, unit, _| {
        game.insert(unit, PathRequest::to(at(3, 2)))
    });
}

#[test]
fn it_pauses_changes_speed_and_is_slowed_by_terrain() {
    assert_walks_alike("S.3.r.G", |game, unit, frame| match frame {
        0 => game.insert(unit, PathFollower::new(SPEED).slowed_by_terrain()),
        2 => game.follower(unit).pause(),
        9 => game.follower(unit).resume(),
        14 => game.follower(unit).set_speed(2.5),
        _ => {}
    });
}

#[test]
fn it_finishes_its_step_when_its_request_is_removed() {
    assert_walks_alike("S....G", |game, unit, frame| {
        if frame == 5 {
            game.world().entity_mut(unit).remove::<PathRequest>();
        }
    });
}

#[test]
fn it_goes_to_a_start_that_its_request_names() {
    assert_walks_alike("S#...G", |game, unit, _| {
        game.insert(unit, PathRequest::between(at(2, 0), at(5, 0)))
    });
}

#[test]
fn it_rides_a_moving_map_and_walks_in_its_parents_space() {
    assert_walks_alike("S....G", |game, unit, frame| {
        if frame == 0 {
            let parent = game.spawn(Transform::from_scale(Vec3::splat(2.0)));
            game.insert(unit, ChildOf(parent));
        }
        game.put(game.map, Vec2::new(0.0, frame as f32));
    });
}

#[test]
fn it_visits_queued_goals_and_catches_what_it_chases() {
    let mut game = Game::new("S...../.....p");
    let [unit, prey] = game.cast(['S', 'p']);
    game.insert(
        unit,
        four_way(PathRequest::to(at(2, 0)).then(at(0, 1)).then(prey)),
    );
    game.run_apart(30);
    game.send(prey, at(5, 0));
    game.come_to_rest();
    let arrivals = game
        .events::<Arrived>()
        .iter()
        .filter(|it| it.entity == unit);
    assert!(
        arrivals
            .map(|it| (it.goal_index, it.partial))
            .eq([(0, false), (1, false), (2, true)])
    );
    assert_eq!(game.tile(prey), at(5, 0));
    assert_eq!(game.position(unit).distance(game.position(prey)), TILE);
}

#[test]
fn it_waits_at_a_link_while_the_game_animates_it() {
    let mut game = Game::new("S#.G");
    game.spawn(NavLink::one_way(at(0, 0), at(2, 0)));
    let unit = game.traveller();
    game.insert(
        unit,
        (
            Occupant::default(),
            PathFollower::new(SPEED).waiting_at_links(),
        ),
    );
    game.run(2);
    game.put(unit, Vec2::new(TILE, 50.0));
    game.run(10);
    assert_eq!(game.position(unit), Vec2::new(TILE, 50.0));
    game.follower(unit).resume();
    game.run(1);
    assert_eq!(game.tile(unit), at(2, 0));
    game.arrive();
    assert_eq!(
        (
            game.events::<LinkReached>().len(),
            game.events::<PathFound>().len()
        ),
        (1, 1)
    );
}

#[test]
fn it_joins_and_leaves_the_crowd_in_mid_walk() {
    let mut game = Game::new(&format!("S{}G", ".".repeat(30)));
    let unit = game.traveller();
    for frame in 1..110 {
        let before = game.position(unit);
        match frame % 14 {
            0 => _ = game.world().entity_mut(unit).remove::<Occupant>(),
            7 => game.insert(unit, Occupant::default()),
            _ => {}
        }
        game.run(1);
        assert!(
            game.position(unit).distance(before) <= 0.76 * TILE,
            "on frame {frame}"
        );
    }
    game.run(60);
    assert_eq!(
        (game.tile(unit), game.events::<Arrived>().len()),
        (at(31, 0), 1)
    );
}

#[test]
fn an_idle_unit_is_not_marked_as_changed() {
    let mut game = Game::new("S.G");
    let unit = game.traveller();
    game.insert(unit, Occupant::default());
    game.run(20);
    let last_changes = |game: &mut Game| {
        let unit = game.world().entity(unit);
        (
            unit.get_ref::<Transform>().unwrap().last_changed(),
            unit.get_ref::<Motion>().unwrap().last_changed(),
        )
    };
    let before = last_changes(&mut game);
    game.run(5);
    assert_eq!(last_changes(&mut game), before);
}
