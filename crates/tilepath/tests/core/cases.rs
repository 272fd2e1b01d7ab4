//! Small maps that other pathfinders have got wrong.

use tilepath::{
    Atlas, Corners, Cost, Direction, Fixture, Goal, Grid, Marks, PathError, Profile, Progress,
    Request, Search, Terrain, Topology, Work,
};

use crate::model::TOPOLOGIES;
use crate::text::{Text, at, cells, costing};

fn cost(value: f64) -> Cost {
    Cost::new(value).unwrap()
}

#[test]
fn a_detour_may_lead_away_from_the_goal() {
    assert_eq!(
        Text("###..../....#S#/.....##/.######/.....G.")
            .path(Profile::four_way())
            .step_count(),
        15
    );
}

#[test]
fn of_two_ways_round_the_shorter_is_taken() {
    let path = Text("#####/S..../.###./.###./G....").path(Profile::four_way());
    assert_eq!(cells(&path), [(0, 1), (0, 2), (0, 3), (0, 4)]);
}

#[test]
fn the_corner_rule_holds_on_the_last_step() {
    assert_eq!(
        cells(&Text("S#/.G").path(Profile::default())),
        [(0, 0), (0, 1), (1, 1)]
    );
    let text = Text("S#/#G");
    assert_eq!(
        text.atlas().find_path(&text.request(Profile::default())),
        Err(PathError::Unreachable { start: at(0, 0) })
    );
}

#[test]
fn each_corner_rule_cuts_past_as_many_walls_as_it_says() {
    let steps = |text, corners| {
        let (text, profile) = (Text(text), Profile::default().with_corners(corners));
        let path = text.atlas().find_path(&text.request(profile));
        path.ok().map(|path| path.step_count())
    };
    let rules = [Corners::Never, Corners::PastOneWall, Corners::Always];
    assert_eq!(
        rules.map(|rule| steps("S#/.G", rule)),
        [Some(2), Some(1), Some(1)]
    );
    assert_eq!(
        rules.map(|rule| steps("S#/#G", rule)),
        [None, None, Some(1)]
    );
}

#[test]
fn booleans_and_text_with_any_line_ends_make_the_same_map() {
    let walls = |grid: Grid| {
        let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| at(x, y).cell));
        cells.map(|cell| grid.terrain(cell)).collect::<Vec<_>>()
    };
    let expected = walls(Grid::from_rows([[false, true, false], [true, false, false]]).unwrap());
    assert_eq!(expected[1], Some(Terrain::WALL));
    for text in [".#./#..", "\u{feff}.#.\r\n#..\r\n", "\n  .#.\n  #..\n\n"] {
        assert_eq!(walls(Grid::from_text(text).unwrap()), expected, "{text:?}");
    }
}

#[test]
fn a_start_at_the_goal_is_a_path_of_one_cell() {
    let path = Text("..")
        .atlas()
        .find_path(&Request::new(at(1, 0), at(1, 0)))
        .unwrap();
    assert_eq!(
        (cells(&path), path.cost(), path.is_partial()),
        (vec![(1, 0)], Cost::ZERO, false)
    );
}

#[test]
fn a_path_over_open_ground_turns_at_most_once() {
    for topology in [Topology::Square, Topology::HexAxial] {
        for profile in [
            Profile::default(),
            Profile::four_way(),
            costing(Profile::default(), 0, 2.0),
        ] {
            let mut atlas = Atlas::from(Grid::new(40, 40, topology).unwrap());
            for (goal, most) in [
                (at(37, 20), 2),
                (at(20, 2), 2),
                (at(35, 27), 3),
                (at(3, 31), 3),
                (at(12, 1), 3),
            ] {
                let path = atlas
                    .find_path(&Request::new(at(20, 20), goal).with_profile(profile.clone()))
                    .unwrap();
                assert!(
                    path.waypoints().count() <= most,
                    "{topology:?} {profile:?}: {:?}",
                    cells(&path)
                );
            }
        }
    }
}

#[test]
fn a_wall_built_on_a_path_breaks_it_and_the_next_goes_round() {
    let text = Text("S...G/.###./.....");
    let (mut atlas, request) = (text.atlas(), text.request(Profile::four_way()));
    let path = atlas.find_path(&request).unwrap();
    assert_eq!(
        atlas.cost_now(&path, &Profile::four_way(), 0),
        Some(cost(4.0))
    );
    atlas.set_terrain(at(2, 0), Terrain::WALL).unwrap();
    assert_eq!(atlas.cost_now(&path, &Profile::four_way(), 0), None);
    assert_eq!(
        atlas.cost_now(&path, &Profile::four_way(), 3),
        Some(cost(1.0))
    );
    assert_eq!(atlas.find_path(&request).unwrap().cost(), cost(8.0));
}

#[test]
fn a_unit_that_is_built_over_fails_or_walks_out() {
    let mut atlas = Text(".../.#./...").atlas();
    let request = Request::new(at(1, 1), at(2, 2)).with_profile(Profile::four_way());
    assert_eq!(
        atlas.find_path(&request),
        Err(PathError::StartBlocked { place: at(1, 1) })
    );
    let path = atlas.find_path(&request.escaping_walls()).unwrap();
    assert_eq!((path.start(), path.end()), (at(1, 1), at(2, 2)));
}

#[test]
fn a_goal_in_a_wall_gives_the_closest_and_then_cheapest_end() {
    for (text, goal, end) in [
        ("S..#", at(3, 0), at(2, 0)),
        ("...../S.#../.....", at(2, 1), at(1, 1)),
    ] {
        let (mut atlas, start) = (Text(text).atlas(), Text(text).place('S'));
        let request = |goal: Goal| Request::new(start, goal).with_profile(Profile::four_way());
        assert_eq!(
            atlas.find_path(&request(goal.into())),
            Err(PathError::GoalBlocked { place: goal })
        );
        let path = atlas
            .find_path(&request(Goal::at(goal).or_closest()))
            .unwrap();
        assert_eq!((path.end(), path.is_partial()), (end, true));
    }
}

#[test]
fn a_sealed_goal_fails_without_a_flood() {
    let mut atlas = Atlas::from(Grid::new(512, 512, Topology::Square).unwrap());
    atlas
        .find_path(&Request::new(at(0, 0), at(301, 301)))
        .unwrap();
    for index in [0, 1, 2, 3, 5, 6, 7, 8] {
        atlas
            .set_terrain(at(300 + index % 3, 300 + index / 3), Terrain::WALL)
            .unwrap();
    }
    let mut work = Work::unlimited();
    atlas.refresh_regions(&mut work);
    let mut search = Search::default();
    for start in (0..1000).map(|index| at(index % 500, index / 500)) {
        search.start(Request::new(start, at(301, 301)));
        assert_eq!(
            search.run(&atlas, &mut work),
            Progress::Done(Err(PathError::Unreachable { start }))
        );
        assert_eq!(search.expanded(), 0);
    }
}

#[test]
fn a_road_cheaper_than_ground_is_worth_a_detour() {
    assert_eq!(
        Text("S....G/111111")
            .path(costing(Profile::four_way(), 1, 0.25))
            .cost(),
        cost(2.5)
    );
}

#[test]
fn a_swamp_is_walked_round() {
    let path = Text("...../.999./S999G/.999./.....").path(costing(Profile::default(), 9, 9.0));
    assert!(
        path.cells().all(|cell| cell.x % 4 == 0 || cell.y % 4 == 0),
        "{:?}",
        cells(&path)
    );
}

#[test]
fn a_large_unit_takes_the_wide_gap() {
    let text = Text("S..#.G./......./...#.../......./.......");
    assert_eq!(
        [1, 2].map(|size| text.path(Profile::four_way().with_size(size)).cost()),
        [cost(7.0), cost(11.0)]
    );
}

#[test]
fn a_one_way_tile_is_crossed_one_way_only() {
    let mut atlas = Text("S>G/###").atlas();
    atlas
        .add_fixture(at(1, 0), Fixture::OneWay(Direction::East))
        .unwrap();
    assert_eq!(
        atlas
            .find_path(&Request::new(at(0, 0), at(2, 0)))
            .unwrap()
            .cost(),
        cost(2.0)
    );
    assert_eq!(
        atlas.find_path(&Request::new(at(2, 0), at(0, 0))),
        Err(PathError::Unreachable { start: at(2, 0) })
    );
}

#[test]
fn the_nearest_goal_is_the_nearest_by_walking() {
    let text = Text("A#S...B/.#.####/...####");
    let request = Request::new(
        text.place('S'),
        Goal::any_of([text.place('A'), text.place('B')]),
    );
    let path = text
        .atlas()
        .find_path(&request.with_profile(Profile::four_way()))
        .unwrap();
    assert_eq!((path.target(), path.cost()), (Some(1), cost(4.0)));
}

#[test]
fn asking_whether_a_wall_would_seal_a_maze_leaves_the_map_unchanged() {
    let text = Text("S#G/...");
    let (mut atlas, request) = (text.atlas(), text.request(Profile::four_way()));
    let before = (atlas.revision(), atlas.find_path(&request));
    assert_eq!(atlas.would_block(&request, [at(1, 1)]), Ok(true));
    assert_eq!(atlas.would_block(&request, [at(1, 0)]), Ok(false));
    assert_eq!((atlas.revision(), atlas.find_path(&request)), before);
}

#[test]
fn passing_an_ally_is_not_stopping_on_it() {
    let marks = Marks::default().pass_only([at(1, 0)]);
    let range = Text("Sa.G")
        .atlas()
        .range(at(0, 0), &Profile::four_way(), &marks, cost(2.0))
        .unwrap();
    assert_eq!(
        [1, 2, 3].map(|x| range.contains(at(x, 0))),
        [false, true, false]
    );
}

#[test]
fn a_hex_range_is_a_hexagon_in_every_layout() {
    for topology in TOPOLOGIES.into_iter().filter(|topology| topology.is_hex()) {
        let mut atlas = Atlas::from(Grid::new(7, 7, topology).unwrap());
        let mut count = |points| {
            atlas
                .range(
                    at(3, 3),
                    &Profile::default(),
                    &Marks::default(),
                    cost(points),
                )
                .unwrap()
                .len()
        };
        assert_eq!([count(1.0), count(2.0)], [7, 19], "{topology:?}");
    }
}
