//! Units that the game moves get the same replanning and events.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

fn move_by_cursor(mut units: Query<(&mut Transform, &mut PathCursor)>, space: TileSpace) {
    for (mut transform, mut cursor) in &mut units {
        let Some(target) = cursor
            .next_waypoint()
            .and_then(|step| space.position_of(step))
        else {
            continue;
        };
        transform.translation = transform.translation.move_towards(target.extend(0.0), 5.0);
        if transform.translation.truncate() == target {
            cursor.advance();
        }
    }
}

fn game_with_mover(drawing: &str) -> (Game, Entity) {
    let mut game = Game::new(drawing);
    game.app
        .add_systems(Update, move_by_cursor.after(TilePathSystems::Search));
    let unit = game.thing(game.find('S'));
    game.insert(unit, PathRequest::to(game.find('G')));
    (game, unit)
}

#[test]
fn advancing_the_cursor_sends_the_events() {
    let (mut game, _) = game_with_mover("S../.../..G");
    game.arrive();
    game.run(5);
    assert_eq!(game.entered(), [at(1, 1), at(2, 2)]);
    assert_eq!(
        (
            game.events::<Arrived>().len(),
            game.events::<PathFound>().len()
        ),
        (1, 1)
    );
}

#[test]
fn a_wall_resets_the_cursor_to_a_new_path() {
    let (mut game, unit) = game_with_mover("S...G/.###./.....");
    game.run(5);
    game.wall(at(3, 0));
    game.run(1);
    assert_eq!(
        game.get::<PathCursor>(unit).unwrap().path().start().tile,
        at(1, 0)
    );
    game.arrive();
    assert_eq!(game.tile(unit), at(4, 0));
}

#[test]
fn a_knockback_replans() {
    let (mut game, unit) = game_with_mover("S...G/.###./.....");
    game.run(5);
    game.put(unit, center(at(3, 2)));
    game.run(1);
    assert_eq!(game.result(unit).unwrap().start().tile, at(3, 2));
}

#[test]
fn a_game_that_walks_the_result_and_ignores_the_cursor_keeps_its_path() {
    let mut game = Game::new("S...G");
    let unit = game.thing(at(0, 0));
    game.insert(unit, PathRequest::to(at(4, 0)));
    game.run(1);
    for tile in game.result(unit).unwrap().tiles() {
        game.put(unit, center(tile));
        game.run(1);
    }
    assert_eq!(game.events::<PathFound>().len(), 1);
}

#[test]
fn a_steering_follower_only_says_where_to_go() {
    let mut game = Game::new("S.#/#.G");
    let unit = game.traveller();
    game.insert(unit, PathFollower::new(SPEED).steering());
    game.run(3);
    let velocity = |game: &Game| game.get::<Motion>(unit).unwrap().velocity();
    assert_eq!(
        (game.position(unit), velocity(&game)),
        (Vec2::ZERO, Vec2::X * SPEED * TILE)
    );
    game.run_until(|game| {
        game.put(
            unit,
            game.position(unit) + velocity(game) * FRAME.as_secs_f32(),
        );
        !game.events::<Arrived>().is_empty()
    });
    assert_eq!(game.entered(), [at(1, 0), at(1, 1), at(2, 1)]);
    assert_eq!(velocity(&game), Vec2::ZERO);
}
