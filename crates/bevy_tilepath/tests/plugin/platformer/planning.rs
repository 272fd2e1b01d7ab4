//! Which moves a body finds.

use MoveKind::{Climb, Drop, Fall, Jump, Run, Swim};
use bevy_tilepath::NavWorld;
use bevy_tilepath::platformer::BodyError;

use super::*;

fn is_unreachable<T>(answer: Result<T, PathError>) -> bool {
    matches!(answer, Err(PathError::Unreachable { .. }))
}

#[test]
fn a_course_takes_every_kind_of_move_and_each_ability() {
    let moves = Level(COURSE).moves(body()).unwrap();
    for kind in [Run, Jump, Drop, Swim, Climb, Fall] {
        assert!(moves.contains(&kind), "{kind:?} in {moves:?}");
    }
    let plain = ROLES
        .into_iter()
        .fold(Body::new(0.75, 0.875).with_jump_height(1.5), |body, it| {
            body.with_role(it.1, it.2)
        });
    let lesser = [
        plain.clone().with_climb_speed(4.0),
        plain.with_swim_speed(4.0),
        body().with_jump_height(0.0),
        body().with_longest_fall(5.0),
    ];
    for body in lesser {
        assert!(
            is_unreachable(Level(COURSE).moves(body.clone())),
            "{body:?}"
        );
    }
}

#[test]
fn costs_are_seconds_and_a_jump_has_its_launch_velocity() {
    let level = Level("S.......G #########");
    assert_eq!(
        level.game().ask(level.request(body())).unwrap().cost(),
        cost(1.0)
    );
    let level = Level("..... ..... ..... S...G #...#");
    let path = level.game().ask(level.request(body())).unwrap();
    let jump = path.move_at(1).unwrap();
    let [across, up] = jump.launch_velocity().unwrap();
    // √(2 × 40 × 1.5), and four tiles in the 0.55 s until it is down again.
    assert!(
        (up - 10.95).abs() < 0.02 && (across - 7.3).abs() < 0.3,
        "{across}, {up}"
    );
    assert_eq!((path.step_count(), jump.duration()), (1, path.cost()));
    assert_eq!(path.steps().last().unwrap().link, None);
}

#[test]
fn ceilings_head_room_and_hazards_count() {
    assert_eq!(
        Level("..... ..... ..... S...G #...#").moves(body()),
        Ok(vec![Jump])
    );
    assert!(is_unreachable(Level("##### S...G #...#").moves(body())));
    let tunnel = Level("..#.. S...G #####");
    assert_eq!(tunnel.moves(body()), Ok(vec![Run]));
    assert!(is_unreachable(tunnel.moves(Body::new(0.75, 1.5))));
    let spikes = Level("..... ^^^^^ ..... S...G ##.##");
    assert!(is_unreachable(spikes.moves(body())));
    assert!(
        spikes
            .moves(body().with_variable_jump())
            .unwrap()
            .contains(&Jump)
    );
}

#[test]
fn a_leap_over_spikes_is_as_long_as_one_over_a_pit() {
    for level in [
        "...... ...... ...... S....G #....#",
        "...... ...... ...... S....G #^^^^#",
    ] {
        let moves = Level(level).moves(body().with_run_speed(7.0));
        assert_eq!(moves, Ok(vec![Jump]), "{level}");
    }
}

#[test]
fn a_jump_may_leave_a_ladder_between_two_cells() {
    let level = Level(
        "#####.....
         ###.......
         #H........
         #H......G.
         #H......--
         #H........
         #H........
         SH........
         ##........",
    );
    let moves = level.moves(body().with_jump_height(3.4));
    assert_eq!(moves.map(|it| it.last().copied()), Ok(Some(Jump)));
}

#[test]
fn a_platform_is_jumped_up_through_and_an_overhang_round() {
    let high = || body().with_jump_height(2.5);
    assert_eq!(
        Level("... ... .G. --- .S. ###").moves(high()),
        Ok(vec![Jump])
    );
    assert!(is_unreachable(
        Level("... ... .G. ### .S. ###").moves(high())
    ));
    assert!(Level("... ... ..G ..# ..S ###").moves(high()).is_ok());
}

#[test]
fn goals_in_mid_air_nearest_of_closest_and_ranges() {
    let level = Level("....G#... .....#... .....#... S....#..X #########");
    let (mut game, profile) = (level.game(), Profile::platformer(body()));
    let (start, high, beyond) = (level.find('S'), level.find('G'), level.find('X'));
    let mut ask =
        |goal: Goal| game.ask(PathRequest::between(start, goal).with_profile(profile.clone()));
    assert_eq!(ask(high.into()).unwrap().end().tile, at(4, 1));
    assert_eq!(ask(Goal::at(high).next_to()).unwrap().end().tile, at(3, 1));
    assert_eq!(
        ask(Goal::nearest_of([beyond, at(2, 3)])).unwrap().target(),
        Some(1)
    );
    let closest = ask(Goal::at(beyond).or_closest()).unwrap();
    assert_eq!((closest.end().tile, closest.is_partial()), (at(4, 1), true));
    assert_eq!(
        ask(at(5, 2).into()),
        Err(PathError::GoalBlocked { tile: at(5, 2) })
    );

    let request = PathRequest::starting_at(start).with_profile(profile);
    let range = game
        .at_once(move |it| it.range(&request, cost(0.25)))
        .unwrap();
    assert_eq!(
        Vec::from_iter(range.iter().map(|it| it.0.tile.x)),
        [0, 1, 2]
    );
    assert_eq!(kinds(&range.path_to(at(2, 1)).unwrap()), [Run]);
}

#[test]
fn a_jump_crosses_chunks_and_never_lands_on_one_that_is_missing() {
    let mut game = Game::without_map(Game::unhurried());
    let world = game.spawn(NavWorld::default());
    let mut chunk = |drawing, x: f32| {
        let layer = CollisionLayer::default().on_map(world);
        game.spawn((
            Level(drawing).grid(),
            layer,
            Transform::from_xyz(x * TILE, 0.0, 0.0),
        ))
    };
    chunk("... ... ... ... ##.", -3.0);
    let east = chunk("... ... ... ... .##", 0.0);
    let unit = game.spawn(
        PathRequest::between(ivec2(-2, 1), ivec2(1, 1)).with_profile(Profile::platformer(body())),
    );
    game.run(1);
    assert_eq!(kinds(&game.result(unit).unwrap()), [Jump]);
    game.world().despawn(east);
    game.run(1);
    let path = game.result(unit).unwrap();
    assert_eq!(
        (path.end().cell(), path.is_provisional()),
        (ivec2(-2, 1), true)
    );
}

#[test]
fn bad_bodies_and_settings_are_refused_with_their_cause() {
    let level = Level("S.G ###");
    let request = level.request(body());
    for (request, error) in [
        (level.request(Body::new(f32::NAN, 1.0)), BodyError::Size),
        (
            level.request(body().with_air_speed(f32::INFINITY)),
            BodyError::Speed,
        ),
        (level.request(body().with_gravity(-9.8)), BodyError::Gravity),
        (
            level.request(body().with_jump_height(17.0)),
            BodyError::JumpHeight,
        ),
        (
            level.request(body().with_longest_fall(1.0)),
            BodyError::LongestFall,
        ),
        (request.clone().smoothed(), BodyError::TopDown),
        (
            request
                .clone()
                .with_profile(Profile::platformer(body()).with_size(2)),
            BodyError::TopDown,
        ),
    ] {
        assert_eq!(level.game().ask(request), Err(PathError::BadBody { error }));
    }
    let mut game = level.game();
    game.insert(
        game.map,
        level
            .grid()
            .with_map_type(TilemapType::Hexagon(HexCoordSystem::Row)),
    );
    assert_eq!(
        game.ask(request),
        Err(PathError::BadBody {
            error: BodyError::NotSquare
        })
    );
}

#[test]
fn bodies_at_the_limits_find_their_way() {
    let level = Level("..........  ..........  ..........  ..........  S........G ##########");
    for (speed, gravity, jump) in [
        (0.25, 4.0, 16.0),
        (32.0, 4.0, 16.0),
        (32.0, 400.0, 16.0),
        (0.25, 400.0, 0.0),
    ] {
        let body = Body::new(0.25, 0.25)
            .with_run_speed(speed)
            .with_gravity(gravity)
            .with_jump_height(jump);
        assert!(
            level
                .moves(body.with_longest_fall(64.0).with_variable_jump())
                .is_ok()
        );
    }
}

#[test]
fn a_target_above_a_pit_means_its_nearest_edge() {
    let level = Level("......... ....G.... S........ ###^^^^##");
    let mut game = level.game();
    assert_eq!(
        game.ask(level.request(body())).unwrap().end().tile,
        at(2, 1)
    );
}

#[test]
fn walls_that_are_tried_out_stop_jumps_and_bear_feet() {
    let level = Level("..... ..... ..... S...G #####");
    let mut game = level.game();
    game.run(1);
    let blocks = [1, 4].map(|height| {
        game.at_once(move |it| {
            it.would_block(&level.request(body()), (1..=height).map(|y| at(2, y)))
        })
    });
    assert_eq!(blocks, [Ok(false), Ok(true)]);
}
