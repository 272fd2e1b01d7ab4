//! One body, and the map.

use bevy_tilepath::{NavWorld, TerrainGrid, Wrap};

use super::*;

#[test]
fn a_body_walks_straight_to_the_exact_point_at_its_speed() {
    for rate in [4, 16, 144] {
        let mut field = Field::new(&open(16, 8)).at_rate(rate);
        let (from, to) = (vec2(0.2, 0.3), vec2(13.37, 5.81));
        let (body, mut frames) = (field.send(from, to), 0.0);
        while field.arrivals(body).is_empty() {
            field.step();
            frames += 1.0;
            assert!(
                (field.place(body) - from)
                    .perp_dot((to - from).normalize())
                    .abs()
                    < 0.01
            );
        }
        let due = from.distance(to) / SPEED * rate as f32;
        assert!((due..due + 3.0).contains(&frames), "{frames} for {due}");
        assert_eq!(field.rest(1.0), 0.0);
        field.assert_on(body, to);
        assert_eq!(field.arrivals(body), [false]);
        assert!(!field.get::<Motion>(body).unwrap().is_moving());
        assert_eq!(field.entered().last(), Some(&at(13, 6)));
    }
}

#[test]
fn a_body_stops_within_its_radius_and_short_of_a_wall() {
    let mut field = Field::new("..........#/..........#/..........#/..........#");
    let early = field.send(vec2(0.0, 0.0), vec2(8.0, 0.0));
    field.insert(early, FreeBody::new(RADIUS).stopping_within(2.0));
    let hugging = field.send(vec2(0.0, 2.0), vec2(9.45, 2.0));
    field.rest(4.0);
    assert!((6.0..6.3).contains(&field.place(early).x));
    assert!((9.09..=9.1).contains(&field.place(hugging).x));
    assert_eq!([early, hugging].map(|it| field.arrivals(it)), [[false]; 2]);
}

#[test]
fn bodies_of_any_radius_wind_through_a_maze_without_replanning() {
    for radius in [0.05, 0.25, 0.49] {
        let mut field = Field::new(".#...#.../.#.#.#.#./.#.#...#./...####../######..#/........#");
        let body = field.send(Vec2::ZERO, vec2(0.0, 5.0));
        field.insert(body, FreeBody::new(radius));
        let seconds = field.rest(12.0);
        field.assert_on(body, vec2(0.0, 5.0));
        assert!(seconds * SPEED < field.cost(body) as f32 * 1.1, "{seconds}");
        assert_eq!(field.events::<PathFound>().len(), 1);
    }
}

#[test]
fn a_body_keeps_off_walls_on_every_type_of_map() {
    for map_type in MAP_TYPES {
        // On a staggered map the way round takes two rows.
        let mut game =
            Game::new("........./..#..#.../..#..#.../..#..#.#./.....#.../........./.........");
        game.insert(game.map, map_type);
        game.run(2);
        let id = game.map;
        let map = game.at_once(move |it| *it.geometry(id).unwrap());
        // To the ground, on which tiles are regular.
        let corners: Vec<_> = map
            .corners(at(0, 0))
            .map(|it| it - map.center(at(0, 0)))
            .collect();
        let turn = Vec2::from_angle(std::f32::consts::TAU / corners.len() as f32);
        let reach = Vec2::X / if corners.len() == 6 { 3.0_f32 } else { 2.0 }.sqrt();
        let to_ground = Mat2::from_cols(reach, turn.rotate(reach))
            * Mat2::from_cols(corners[0], corners[1]).inverse();
        let mut tiles = game.world().query::<&TilePos>();
        let walls = tiles
            .iter(game.world())
            .map(|&it| map.corners(it).map(|it| to_ground * it).collect());
        let walls: Vec<Vec<Vec2>> = walls.collect();
        let goals = [
            (at(0, 2), at(8, 2)),
            (at(8, 3), at(0, 3)),
            (at(3, 2), at(6, 2)),
        ];
        let bodies = goals.map(|(from, to)| {
            let transform = Transform::from_translation(map.center(from).extend(0.0));
            game.spawn((
                transform,
                FreeBody::new(0.28),
                PathFollower::new(SPEED),
                PathRequest::to(to),
            ))
        });
        game.run_until(|game| {
            for (wall, body) in walls.iter().flat_map(|it| bodies.map(|body| (it, body))) {
                let at = to_ground * game.position(body);
                for (&a, &b) in wall.iter().zip(wall.iter().cycle().skip(1)) {
                    let room = Segment2d::new(a, b).closest_point(at).distance(at);
                    assert!(room > 0.279, "{room} on {map_type:?}");
                }
            }
            game.events::<Arrived>().len() == 3
        });
        game.run(40);
        for (body, (_, goal)) in bodies.into_iter().zip(goals) {
            assert!(
                game.position(body).distance(map.center(goal)) < 0.01,
                "{map_type:?}"
            );
        }
    }
}

#[test]
fn a_large_body_takes_the_wide_gate_and_nudges_a_small_one() {
    let mut field = Field::new(&gated(13, 9, &[1, 6, 7]));
    let large = field.idler(vec2(1.5, 1.5));
    let request =
        PathRequest::to(vec2(10.3, 1.6) * TILE).with_profile(Profile::default().with_size(2));
    field.insert(large, (FreeBody::new(0.9), request));
    let small = field.idler(vec2(6.0, 6.4));
    field.rest(12.0);
    field.assert_on(large, vec2(10.3, 1.6));
    field.assert_on(small, vec2(6.0, 6.4));
}

#[test]
fn a_body_keeps_off_thin_walls_and_is_not_pushed_back_through_a_one_way_tile() {
    let mut field = Field::new(&open(6, 3));
    field.spawn(Obstacle::thin_walls([Direction::East]).at(at(2, 0)));
    field.spawn(Obstacle::thin_walls([Direction::East]).at(at(2, 1)));
    let body = field.send(Vec2::ZERO, vec2(5.0, 0.0));
    field.run_until(|game| {
        let at = game.position(body) / TILE;
        let nearest = Segment2d::new(vec2(2.5, -0.5), vec2(2.5, 1.5)).closest_point(at);
        assert!(nearest.distance(at) >= RADIUS);
        !game.events::<Arrived>().is_empty()
    });

    let mut field = Field::new(&open(8, 1));
    field.spawn(Obstacle::one_way(Direction::East).at(at(2, 0)));
    let through = field.send(Vec2::ZERO, vec2(3.5, 0.0));
    field.rest(2.0);
    field.assert_on(through, vec2(3.5, 0.0));
    field.idler(vec2(4.4, 0.0));
    field.send(vec2(7.0, 0.0), vec2(2.7, 0.0));
    field.rest(9.0);
    assert!(field.place(through).x >= 1.5);
}

#[test]
fn a_body_leaves_a_lane_of_arrows_by_a_diagonal_step() {
    let mut field = Field::new(&open(8, 3));
    for x in 0..8 {
        field.spawn(Obstacle::one_way(Direction::East).at(at(x, 1)));
    }
    let body = field.send(vec2(1.0, 1.0), vec2(2.0, 2.0));
    field.rest(2.0);
    field.assert_on(body, vec2(2.0, 2.0));
    assert_eq!(field.events::<PathFound>().len(), 1);
}

#[test]
fn a_steered_body_leaves_a_lane_of_arrows_too() {
    let mut field = Field::new(&open(8, 3));
    for x in 0..8 {
        field.spawn(Obstacle::one_way(Direction::East).at(at(x, 1)));
    }
    let body = field.send(vec2(1.0, 1.0), vec2(2.0, 2.0));
    field.insert(body, PathFollower::new(SPEED).steering());
    field.run_until(|game| {
        let moved = game.get::<Motion>(body).unwrap().velocity() * FRAME.as_secs_f32();
        game.world().get_mut::<Transform>(body).unwrap().translation += moved.extend(0.0);
        !game.events::<Arrived>().is_empty()
    });
    assert!(field.place(body).distance(vec2(2.0, 2.0)) < 0.25);
}

#[test]
fn a_body_keeps_out_of_mud_and_of_what_it_avoids_and_is_slowed_if_asked() {
    let mut field = Field::new("..999../..999../.......");
    let request = PathRequest::to(at(6, 0)).avoiding([at(5, 1)]);
    let body = field.idler(Vec2::ZERO);
    field.insert(body, request);
    field.rest(5.0);
    let is_shunned = |it: &TilePos| (2..5).contains(&it.x) && it.y < 2 || *it == at(5, 1);
    assert!(
        !field.entered().iter().any(is_shunned),
        "{:?}",
        field.entered()
    );
    field.assert_on(body, vec2(6.0, 0.0));

    let mut field = Field::new("222222222");
    let body = field.send(Vec2::ZERO, vec2(8.0, 0.0));
    field.insert(body, PathFollower::new(SPEED).slowed_by_terrain());
    assert!((4.0..4.2).contains(&field.rest(5.0)));
}

#[test]
fn a_body_waits_at_a_link_and_comes_out_at_its_exit() {
    let mut field = Field::new("...#...");
    field.spawn(NavLink::one_way(at(2, 0), at(4, 0)));
    let body = field.send(Vec2::ZERO, vec2(6.0, 0.05));
    field.insert(body, PathFollower::new(SPEED).waiting_at_links());
    field.run_until(|game| game.follower(body).is_paused());
    // An animation.
    field.put(body, vec2(3.0, 5.0) * TILE);
    field.run(60);
    field.assert_on(body, vec2(3.0, 5.0));
    field.follower(body).resume();
    field.rest(2.0);
    field.assert_on(body, vec2(6.0, 0.05));
    assert_eq!(field.events::<LinkReached>().len(), 1);
    assert_eq!(field.events::<PathFound>().len(), 1);
    assert_eq!(field.entered(), [1, 2, 4, 5, 6].map(|x| at(x, 0)));
}

#[test]
fn a_body_walks_over_a_seam_onto_another_map() {
    let mut field = Field::new(&open(4, 2));
    let west = field.map;
    let east = field.add_map(&open(4, 2), Transform::from_xyz(4.0 * TILE, 0.0, 0.0));
    field.spawn(NavLink::seam(at(3, 1), at(0, 1)).between_maps(west, east));
    let body = field.send(Vec2::ZERO, vec2(6.8, 0.1));
    let mut last = Vec2::ZERO;
    field.run_until(|game| {
        let now = game.position(body) / TILE;
        assert!(std::mem::replace(&mut last, now).distance(now) < 0.51);
        !game.events::<Arrived>().is_empty()
    });
    field.assert_on(body, vec2(6.8, 0.1));
    assert!(field.events::<LinkReached>().is_empty());
}

#[test]
fn bodies_see_each_other_over_a_joined_edge() {
    let mut game = Game::new(&open(12, 3));
    game.insert(game.map, NavMap::default().wrapping(Wrap::X));
    let mut field = Field::of(game);
    let goals = [vec2(2.0, 1.0), vec2(9.0, 1.0)];
    let bodies = [
        field.send(goals[1], goals[0]),
        field.send(goals[0], goals[1]),
    ];
    let frames = field.run_until(|game| {
        let apart = (game.position(bodies[0]) - game.position(bodies[1])).abs() / TILE;
        assert!(apart.with_x(apart.x.min(12.0 - apart.x)).length() > 0.79);
        game.events::<Arrived>().len() == 2
    });
    assert!(frames < 28, "{frames}");
    field.assert_on(bodies[0], goals[0]);
}

#[test]
fn a_body_walks_over_the_chunks_of_a_world() {
    let mut game = Game::without_map(Game::unhurried());
    let world = game.spawn((NavWorld::default(), NavMap::default()));
    for x in [-8.0, 0.0] {
        let terrain = |it: TilePos| {
            if it.x == 0 && it.y < 6 {
                Terrain::WALL
            } else {
                Terrain::GROUND
            }
        };
        game.spawn((
            TerrainGrid::from_fn(UVec2::splat(8), Vec2::splat(TILE), terrain),
            CollisionLayer::default().on_map(world),
            Transform::from_xyz(x * TILE, -4.0 * TILE, 0.0),
        ));
    }
    game.map = world;
    let mut field = Field::of(game);
    let body = field.send(vec2(5.0, -3.0), vec2(-5.2, -3.3));
    assert!(field.arrive() > 55);
    field.assert_on(body, vec2(-5.2, -3.3));
}

#[test]
fn a_body_visits_queued_goals_and_stops_against_what_it_chases() {
    let mut field = Field::new(&open(12, 6));
    let quarry = field.idler(vec2(4.0, 4.0));
    field.insert(
        quarry,
        PathRequest::to(at(10, 4)).then(vec2(10.2, 1.2) * TILE),
    );
    let hunter = field.idler(Vec2::ZERO);
    field.insert(hunter, (PathRequest::to(quarry), PathFollower::new(2.0)));
    field.rest(9.0);
    assert_eq!(field.arrivals(quarry), [false, false]);
    field.assert_on(quarry, vec2(10.2, 1.2));
    assert_eq!(field.arrivals(hunter), [true]);
    assert!(field.place(hunter).distance(field.place(quarry)) < 1.0);
}
