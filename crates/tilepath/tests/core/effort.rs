//! Work is counted honestly, and grows no faster than the question.

use tilepath::{
    Algorithm, Atlas, Cell, Cost, Goal, Grid, Link, LinkId, MapId, Place, Profile, Progress,
    Request, Search, Terrain, Topology, Work,
};

use crate::text::{at, prepare};

fn finished(atlas: &mut Atlas, request: Request) -> Search {
    prepare(atlas, request.profile());
    atlas.refresh_regions(&mut Work::unlimited());
    let mut search = Search::default();
    search.start(request);
    let progress = search.run(atlas, &mut Work::unlimited());
    assert!(matches!(progress, Progress::Done(Ok(_))), "{progress:?}");
    search
}

#[test]
fn a_link_is_planned_once_however_many_ways_a_large_unit_covers_it() {
    let mut atlas = Atlas::from(Grid::new(96, 64, Topology::Square).unwrap());
    let link = Link::two_way(at(30, 30), at(70, 30), Cost::STEP);
    atlas.insert_link(LinkId(0), link).unwrap();
    let request = Request::new(at(0, 0), at(1, 0)).with_profile(Profile::default().with_size(16));
    let work = finished(&mut atlas, request).work_done();
    assert!(work < Work(1000), "{work:?}");
}

#[test]
fn planning_grows_with_the_number_of_maps_and_not_its_square() {
    let [few, many] = [100, 1000].map(|maps| {
        let mut atlas = Atlas::default();
        let on = |map, x| Place::new(MapId(map), Cell::new(x, 0));
        for map in 0..maps {
            atlas.insert_map(MapId(map), Grid::new(4, 1, Topology::Square).unwrap());
            let seam = Link::seam(on(map, 3), on(map + 1, 0));
            atlas.insert_link(LinkId(map), seam).unwrap();
        }
        finished(&mut atlas, Request::new(on(0, 0), on(1, 1))).work_done()
    });
    assert!(many.0 < 12 * few.0, "{few:?}, then {many:?}");
}

#[test]
fn the_work_for_a_range_grows_with_its_rim_and_not_its_area() {
    let mut atlas = Atlas::from(Grid::new(256, 256, Topology::Square).unwrap());
    let [near, far] = [10, 80].map(|range| {
        let goal = Goal::at(at(128, 128)).within(range);
        finished(&mut atlas, Request::new(at(125 - range, 128), goal)).work_done()
    });
    assert!(far.0 < 10 * near.0, "{near:?}, then {far:?}");
}

#[test]
fn a_long_line_of_sight_counts_as_work() {
    let mut atlas = Atlas::from(Grid::new(4000, 1, Topology::Square).unwrap());
    let goal = Goal::at(at(3999, 0)).within(4000).in_sight();
    let work = finished(&mut atlas, Request::new(at(0, 0), goal)).work_done();
    assert!(work > Work(1000), "{work:?}");
}

#[test]
fn a_view_of_the_widest_map_compiles_in_small_slices() {
    let mut atlas = Atlas::from(Grid::new(Grid::MAX_SIDE, 1, Topology::Square).unwrap());
    let profile = Profile::default().with_size(16);
    let slices = (0..).position(|_| atlas.prepare(MapId(0), &profile, &mut Work(512)).unwrap());
    assert!(slices > Some(500), "{slices:?}");
}

#[test]
fn an_overtaken_search_ends_when_its_only_link_is_too_dear_to_count() {
    let mut atlas = Atlas::from(Grid::new(200, 1, Topology::Square).unwrap());
    let link = |cost| Link::one_way(at(197, 0), at(199, 0), cost);
    atlas.set_terrain(at(198, 0), Terrain::WALL).unwrap();
    atlas.insert_link(LinkId(0), link(Cost::STEP)).unwrap();
    prepare(&mut atlas, &Profile::default());
    let mut search = Search::default();
    search.start(Request::new(at(0, 0), at(199, 0)).with_algorithm(Algorithm::Plain));
    for cost in [Cost::ZERO, Cost::MAX] {
        assert_eq!(search.run(&atlas, &mut Work(1)), Progress::Pending);
        atlas.insert_link(LinkId(0), link(cost)).unwrap();
    }
    atlas.refresh_regions(&mut Work::unlimited());
    assert_ne!(search.run(&atlas, &mut Work(100_000)), Progress::Pending);
}

#[test]
fn ledges_that_can_only_be_left_do_not_spoil_the_landmarks() {
    let mut grid = Grid::new(96, 96, Topology::Square).unwrap();
    for y in 0..90 {
        grid.set_terrain(at(48, y).cell, Terrain::WALL).unwrap();
    }
    for cell in grid
        .bounds()
        .cells()
        .filter(|it| it.x % 3 == 1 && it.y % 3 == 1)
    {
        grid.set_elevation(cell, 2).unwrap();
    }
    let profile = Profile::default().with_climb(1, Cost::ZERO);
    let (mut atlas, request) = (
        Atlas::from(grid),
        Request::new(at(44, 0), at(51, 0)).with_profile(profile),
    );
    let before = finished(&mut atlas, request.clone()).expanded();
    atlas.settle();
    let after = finished(&mut atlas, request).expanded();
    assert!(after < before / 4, "{after} of {before}");
}
