//! What is not loaded.

use tilepath::engine::{Outline, ViewJob};
use tilepath::{
    Bounds, Fixture, Goal, MapError, PathError, Profile, Progress, Request, Search, Terrain,
    Topology, Weight, Work, WorldGrid,
};

use super::{MAP, atlas_of, cell, chunk, open_world};
use crate::model::for_seeds;

const FOG: Terrain = Terrain(9);

#[test]
fn a_goal_beyond_the_edge_is_approached_where_the_way_may_go_on() {
    let mut atlas = open_world([(0, 0), (1, 0)]);
    atlas
        .load(MAP, Bounds::new(cell(40, 0), 1, 32), |_| Terrain::WALL)
        .unwrap();
    let request = Request::new(cell(3, 20), cell(500, 20));
    let path = atlas.find_path(&request).unwrap();
    // The nearest cell of all is (39, 20), from which no chunk could lead on.
    assert_eq!(
        (path.end().cell, path.ends_at_edge(), path.is_partial()),
        (cell(39, 31), true, true)
    );
    assert_eq!(atlas.is_reachable(&request), Ok(false));

    for x in 0..16 {
        atlas.load(MAP, chunk(x, 1), |_| Terrain::GROUND).unwrap();
    }
    atlas.load(MAP, chunk(15, 0), |_| Terrain::GROUND).unwrap();
    assert!(!atlas.find_path(&request).unwrap().is_provisional());
}

#[test]
fn a_goal_in_another_area_or_at_the_limit_is_approached_too() {
    let mut atlas = open_world([(0, 0), (40_000, 0), (2, 0)]);
    let far = WorldGrid::LIMIT - 1;
    for (goal, end) in [
        (cell(70, 5), cell(31, 5)),
        (cell(1_280_003, 5), cell(31, 5)),
        (cell(-far, -far), cell(0, 0)),
    ] {
        let path = atlas.find_path(&Request::new(cell(5, 5), goal)).unwrap();
        assert_eq!((path.end().cell, path.ends_at_edge()), (end, true));
    }
}

#[test]
fn a_unit_or_a_goal_that_is_walled_in_waits_for_no_chunk() {
    let mut atlas = open_world([(0, 0)]);
    let room = |at| {
        if at == cell(5, 5) {
            Terrain::GROUND
        } else {
            Terrain::WALL
        }
    };
    atlas
        .load(MAP, Bounds::new(cell(4, 4), 3, 3), room)
        .unwrap();
    for (start, goal) in [(cell(5, 5), cell(900, 0)), (cell(20, 20), cell(5, 5))] {
        let answer = atlas.find_path(&Request::new(start, goal));
        assert_eq!(
            answer,
            Err(PathError::Unreachable {
                start: start.into()
            })
        );
    }
}

#[test]
fn the_edge_is_the_same_with_and_without_regions() {
    for_seeds(150, |rng| {
        let mut atlas = open_world([]);
        for _ in 0..5 {
            let terrain = |_| {
                if rng.u8(..12) == 0 {
                    Terrain::WALL
                } else {
                    Terrain::GROUND
                }
            };
            let terrain: Vec<_> = (0..1024).map(terrain).collect();
            let at = chunk(rng.i32(-1..2), rng.i32(-1..1));
            atlas
                .load(MAP, at, |it| terrain[(it.x % 32 + it.y % 32 * 32) as usize])
                .unwrap();
        }
        let goal = Goal::at(cell(rng.i32(-200..200), rng.i32(-200..200))).within(rng.u32(..3));
        let profile = Profile::default().with_size(rng.u8(1..3));
        let request = Request::new(cell(rng.i32(-32..64), rng.i32(-32..32)), goal)
            .with_profile(profile.clone());
        atlas
            .prepare(MAP, &profile, &mut Work::unlimited())
            .unwrap();
        // A search with a limit floods, and one without brings its own regions up to date.
        let outcome = |path: tilepath::Path| (path.cost(), path.ends_at_edge());
        let answers = [Work(1 << 40), Work::unlimited()].map(|limit| {
            let mut search = Search::default();
            search.start(request.clone().with_max_work(limit));
            let Progress::Done(answer) = search.run(&atlas, &mut Work::unlimited()) else {
                panic!("the slice had no limit");
            };
            answer.map(outcome).ok()
        });
        assert_eq!(answers, [atlas.find_path(&request).map(outcome).ok(); 2]);
    });
}

#[test]
fn new_chunks_do_not_make_a_search_for_the_edge_flood_the_world() {
    let (mut atlas, profile) = (
        open_world([(0, 0), (1, 0), (0, 1), (1, 1)]),
        Profile::default(),
    );
    atlas
        .prepare(MAP, &profile, &mut Work::unlimited())
        .unwrap();
    let mut search = Search::default();
    search.start(Request::new(cell(5, 5), cell(500, 5)));
    let progress = search.run(&atlas, &mut Work::unlimited());
    assert!(matches!(progress, Progress::Done(Ok(path)) if path.end().cell == cell(63, 5)));
    assert!(search.expanded() < 100, "{}", search.expanded());

    // A limited search gets nearer to its goal, although the edge behind it is all that it has seen.
    let goal = Goal::at(cell(500, 32)).or_closest();
    search.start(Request::new(cell(5, 32), goal).with_max_work(Work(1000)));
    let progress = search.run(&atlas, &mut Work::unlimited());
    assert!(
        matches!(progress, Progress::Done(Ok(path)) if path.end().cell.x > 5 && !path.ends_at_edge())
    );
}

#[test]
fn regions_from_the_background_heed_the_chunks_and_walls_that_came_meanwhile() {
    let (mut atlas, profile) = (open_world([(0, 0), (2, 0), (0, 2)]), Profile::default());
    atlas
        .prepare(MAP, &profile, &mut Work::unlimited())
        .unwrap();
    let mut job = ViewJob::new(&atlas).unwrap();
    assert!(job.run(&mut Work::unlimited()));
    atlas.load(MAP, chunk(1, 0), |_| Terrain::GROUND).unwrap();
    for x in 0..32 {
        atlas.set_terrain(cell(x, 80), Terrain::WALL).unwrap();
    }
    job.apply(&mut atlas);
    atlas.refresh_regions(&mut Work::unlimited());
    let region = |x, y| atlas.region(cell(x, y), &profile).unwrap();
    assert_eq!(region(5, 5), region(70, 5));
    assert_ne!(region(5, 70), region(5, 90));
}

#[test]
fn nothing_starts_on_enters_or_sees_across_a_cell_that_is_not_loaded() {
    let mut atlas = open_world([(0, 0), (2, 0)]);
    let ghost = Profile::default().with_cost(Terrain::WALL, Weight::ONE);
    let request = Request::new(cell(5, 5), cell(70, 5)).with_profile(ghost);
    assert!(atlas.find_path(&request).unwrap().ends_at_edge());
    assert_eq!(
        atlas.has_line_of_sight(MAP, cell(31, 5), cell(64, 5)),
        Ok(false)
    );
    let (place, request) = (cell(33, 5).into(), Request::new(cell(33, 5), cell(5, 5)));
    assert!(
        matches!(atlas.find_path(&request.escaping_walls()), Err(PathError::NotLoaded { place: it, .. }) if it == place)
    );
    assert!(
        matches!(atlas.set_terrain(place, Terrain::GROUND), Err(MapError::NotLoaded { cell: it, .. }) if it == place.cell)
    );
}

#[test]
fn a_fixture_waits_for_its_chunk_and_outlasts_it() {
    let mut atlas = open_world([]);
    atlas.add_fixture(cell(-900, 7), Fixture::Obstacle).unwrap();
    for _ in 0..2 {
        atlas.load(MAP, chunk(-29, 0), |_| Terrain::GROUND).unwrap();
        let answer = atlas.find_path(&Request::new(cell(-905, 7), cell(-900, 7)));
        assert!(matches!(answer, Err(PathError::GoalBlocked { .. })));
        atlas.unload(MAP, chunk(-29, 0)).unwrap();
    }
    let removed = [(); 2].map(|()| atlas.remove_fixture(cell(-900, 7), Fixture::Obstacle));
    assert_eq!(removed, [Ok(true), Ok(false)]);
}

#[test]
fn assumed_cells_have_their_price_and_go_with_the_chunks_near_them() {
    let mut atlas = atlas_of(WorldGrid::assuming(Topology::Square, FOG), [(0, 0), (4, 0)]);
    atlas
        .set_weight(MAP, FOG, Weight::new(3.0).unwrap())
        .unwrap();
    let request = Request::new(cell(31, 5), cell(128, 5));
    let path = atlas.find_path(&request).unwrap();
    assert_eq!(
        (
            path.cost().as_f64(),
            path.is_partial(),
            path.is_provisional()
        ),
        (289.0, false, true)
    );

    atlas
        .load(MAP, Bounds::new(cell(32, 0), 96, 32), |_| Terrain::GROUND)
        .unwrap();
    let path = atlas.find_path(&request).unwrap();
    assert_eq!((path.cost().as_f64(), path.is_provisional()), (97.0, false));

    atlas
        .unload(MAP, Bounds::new(cell(32, 0), 128, 32))
        .unwrap();
    assert_eq!(atlas.find_path(&request).unwrap().end().cell, cell(95, 5));
    let mut fresh = atlas_of(WorldGrid::assuming(Topology::Square, FOG), [(0, 0)]);
    fresh
        .set_weight(MAP, FOG, Weight::new(3.0).unwrap())
        .unwrap();
    assert_eq!(atlas.version(), fresh.version());
}

#[test]
fn a_chunk_touches_only_the_paths_near_it() {
    let mut atlas = open_world([(0, 0), (1, 0)]);
    let request = Request::new(cell(5, 5), cell(20, 9));
    let (path, revision) = (atlas.find_path(&request).unwrap(), atlas.revision());
    for x in 2..40 {
        atlas.load(MAP, chunk(x, 0), |_| Terrain::GROUND).unwrap();
        atlas.unload(MAP, chunk(x - 1, 0)).unwrap();
        // The view is carried over as the areas are cut anew.
        assert_eq!(
            atlas.cost_now(&path, request.profile(), 0),
            Some(path.cost())
        );
    }
    let outline = Outline::new(&path, request.profile());
    assert!(
        !atlas
            .changes_since(revision)
            .unwrap()
            .any(|it| outline.is_touched(it))
    );
}

#[test]
fn a_link_made_before_its_cells_are_loaded_works_once_they_are() {
    let mut atlas = open_world([(0, 0)]);
    let request = Request::new(cell(0, 0), cell(40, 40));
    assert!(atlas.find_path(&request).unwrap().ends_at_edge());
    let link = tilepath::Link::one_way(cell(32, 0), cell(40, 40), tilepath::Cost::STEP);
    atlas.insert_link(tilepath::LinkId(0), link).unwrap();
    for part in [chunk(1, 0), chunk(1, 1)] {
        atlas.load(MAP, part, |_| Terrain::GROUND).unwrap();
    }
    assert_eq!(atlas.find_path(&request).unwrap().cost().as_f64(), 33.0);
}

#[test]
fn a_fields_path_over_assumed_cells_is_provisional() {
    let mut atlas = atlas_of(WorldGrid::assuming(Topology::Square, FOG), [(0, 0)]);
    for (goal, is_provisional) in [(cell(31, 0), false), (cell(40, 0), true)] {
        let mut field = tilepath::FlowField::new([goal], Profile::default());
        crate::flow::complete(&mut field, &mut atlas);
        let path = field.path_from(&atlas, cell(0, 0)).unwrap();
        assert_eq!(path.is_provisional(), is_provisional);
    }
}
