//! The paths that small maps must give.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

fn solve(drawing: &str, profile: Profile) -> Result<TilePath, PathError> {
    let mut game = Game::new(drawing);
    game.ask(game.request(game.find('G')).with_profile(profile))
}

#[test]
fn a_detour_may_lead_away_from_the_goal() {
    let path = solve(
        "###..../....#S#/.....##/.######/.....G.",
        Profile::four_way(),
    );
    assert_eq!(path.unwrap().step_count(), 15);
}

#[test]
fn of_two_ways_round_the_shorter_is_taken() {
    let path = solve("#####/S..../.###./.###./G....", Profile::four_way()).unwrap();
    assert!(path.tiles().eq((1..=4).map(|y| at(0, y))));
}

#[test]
fn the_corner_rule_holds_on_the_last_step() {
    assert_eq!(
        solve("S#/.G", Profile::default()).unwrap().cost(),
        cost(2.0)
    );
    let squeezed = solve("S#/#G", Profile::default());
    assert!(matches!(squeezed, Err(PathError::Unreachable { .. })));
    let cutting = Profile::default().with_corners(Corners::Always);
    assert_eq!(solve("S#/#G", cutting).unwrap().step_count(), 1);
}

#[test]
fn a_start_on_the_goal_is_one_tile_for_nothing() {
    let mut game = Game::new("S.");
    let path = game.ask(game.request(at(0, 0))).unwrap();
    assert_eq!((path.tiles().count(), path.cost()), (1, Cost::ZERO));
}

#[test]
fn a_road_is_worth_going_out_of_the_way_for() {
    let path = solve("S....G/rrrrrr", Profile::four_way());
    assert_eq!(path.unwrap().cost(), cost(2.5));
}

#[test]
fn a_swamp_is_walked_round() {
    let path = solve("...../.999./S999G/.999./.....", Profile::default()).unwrap();
    let in_swamp = |value| (1..=3).contains(&value);
    assert!(
        !path
            .tiles()
            .any(|tile| in_swamp(tile.x) && in_swamp(tile.y))
    );
}

#[test]
fn a_large_unit_takes_the_wide_gap() {
    let map = "S..#.G./......./...#.../......./.......";
    let cost_for = |size| {
        solve(map, Profile::four_way().with_size(size))
            .unwrap()
            .cost()
    };
    assert_eq!((cost_for(1), cost_for(2)), (cost(7.0), cost(11.0)));
}

#[test]
fn a_one_way_tile_is_crossed_one_way() {
    let mut game = Game::new("S.G/###");
    game.spawn(Obstacle::one_way(Direction::East).at(at(1, 0)));
    let forth = game.ask(PathRequest::between(at(0, 0), at(2, 0)));
    assert_eq!(forth.unwrap().cost(), cost(2.0));
    let back = game.ask(PathRequest::between(at(2, 0), at(0, 0)));
    assert_eq!(back, Err(PathError::Unreachable { start: at(2, 0) }));
}

#[test]
fn a_sealed_goal_fails_a_thousand_requests_without_a_flood() {
    let mut game = Game::with(TilePathPlugin::lockstep(100_000), &open(512, 512));
    let ring = (299..=301).flat_map(|x| (299..=301).map(move |y| at(x, y)));
    for tile in ring.filter(|&tile| tile != at(300, 300)) {
        game.wall(tile);
    }
    let request = |n: u32| PathRequest::between(at(n % 250, n / 250), at(300, 300));
    let plain = |n| request(n).with_algorithm(Algorithm::Plain);
    let questions: Vec<Entity> = (0..1000).map(|n| game.spawn(plain(n))).collect();
    // One flood would take more work than this tick has.
    game.run(1);
    for question in questions {
        assert!(matches!(
            game.result(question),
            Err(PathError::Unreachable { .. })
        ));
    }
}

#[test]
fn marks_apply_to_one_request_only() {
    let mut game = Game::new("S.G/...");
    let request = game.request(at(2, 0));
    let mut cost_of = |request: PathRequest| game.ask(request).unwrap().cost().as_f64();
    assert_eq!(cost_of(request.clone().avoiding([at(1, 0)])), 4.0);
    assert_eq!(
        cost_of(request.clone().paying_extra([at(1, 0)], cost(0.5))),
        2.5
    );
    assert_eq!(cost_of(request), 2.0);
}

#[test]
fn limits_on_cost_and_work_are_failures_of_their_own() {
    let mut game = Game::new("S.#..../..#.##./..#.#G./....##.");
    let request = game.request(game.find('G'));
    let limit = cost(8.0);
    let dear = game.ask(request.clone().with_max_cost(limit));
    assert_eq!(dear, Err(PathError::OverCostLimit { limit }));
    let slow = game.ask(request.with_max_work(2));
    assert_eq!(slow, Err(PathError::OverWorkLimit { limit: 2 }));
}
