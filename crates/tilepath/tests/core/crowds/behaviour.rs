//! What units do in each other's way.

use std::time::Duration;

use tilepath::{
    Atlas, Cost, Crowd, Direction, Fixture, Grid, Link, LinkId, MapId, Member, Place, Profile,
    Report, Stance, Terrain, Topology, Walker,
};

use super::stage::{Actor, Stage};
use crate::text::{Text, at};

/// A text map with four-way units on the given letters, each sent to its goal if it has one.
fn cast(map: &'static str, orders: &[(char, Option<Place>)]) -> (Atlas, Stage) {
    let (mut atlas, mut stage) = (Text(map).atlas(), Stage::default());
    for &(letter, goal) in orders {
        let actor = stage.spawn(&mut atlas, Text(map).place(letter), &Profile::four_way());
        if let Some(goal) = goal {
            actor.send(&mut atlas, goal);
        }
    }
    (atlas, stage)
}

fn places(stage: &Stage) -> Vec<Place> {
    stage.actors.iter().map(Actor::place).collect()
}

fn open_field(side: u32) -> Atlas {
    Grid::new(side, side, Topology::Square).unwrap().into()
}

#[test]
fn a_lone_unit_walks_its_path_without_losing_time() {
    let (mut atlas, mut stage) = cast("S..../####./G....", &[('S', Some(at(0, 2)))]);
    stage.actors[0].speed = 400;
    for _ in 0..25 {
        stage.tick(&mut atlas);
    }
    assert_eq!(
        (stage.actors[0].trail().len(), stage.actors[0].arrivals()),
        (10, 1)
    );
}

#[test]
fn head_on_in_a_lane_one_yields_in_the_pocket_at_any_speeds() {
    for speeds in [[200, 200], [50, 330], [330, 50], [170, 230], [3000, 100]] {
        let (mut atlas, mut stage) = cast(
            "A...B/##.##",
            &[('A', Some(at(4, 0))), ('B', Some(at(0, 0)))],
        );
        (stage.actors[0].speed, stage.actors[1].speed) = speeds.into();
        assert!(stage.comes_to_rest(&mut atlas, 30), "{speeds:?}");
        assert_eq!(places(&stage), [at(4, 0), at(0, 0)], "{speeds:?}");
        assert!(
            stage
                .actors
                .iter()
                .any(|actor| actor.trail().contains(&at(2, 1)))
        );
    }
}

#[test]
fn head_on_without_a_pocket_both_stand_and_name_each_other() {
    let (mut atlas, mut stage) = cast("A...B", &[('A', Some(at(4, 0))), ('B', Some(at(0, 0)))]);
    stage.run(&mut atlas, 1);
    assert!(stage.actors.iter().all(|actor| actor.blockers().is_empty()));
    stage.run(&mut atlas, 2);
    assert_eq!(
        [stage.actors[0].blockers(), stage.actors[1].blockers()],
        [[1], [0]]
    );
    assert!(stage.comes_to_rest(&mut atlas, 6));
}

#[test]
fn a_group_queues_rather_than_take_the_long_way() {
    let orders = ['A', 'B', 'C'].map(|letter| (letter, Some(at(3, 4))));
    let (mut atlas, mut stage) = cast("CBA...../###.###./###.###./###.###./###.....", &orders);
    stage.actors[0].speed = 30;
    assert!(stage.comes_to_rest(&mut atlas, 40));
    for actor in &stage.actors {
        assert!(actor.trail().contains(&at(3, 2)) && actor.blockers().is_empty());
        assert_eq!(actor.arrivals(), 1);
    }
    let mut ends = places(&stage);
    ends.sort();
    assert_eq!(ends, [at(3, 3), at(3, 4), at(4, 4)]);
}

#[test]
fn an_idle_unit_is_nudged_aside_and_returns() {
    let (mut atlas, mut stage) = cast("S.i...G/####.##", &[('S', Some(at(6, 0))), ('i', None)]);
    assert!(stage.comes_to_rest(&mut atlas, 20));
    assert_eq!(places(&stage), [at(6, 0), at(2, 0)]);
    assert!(stage.actors[1].trail().contains(&at(4, 1)));
    assert_eq!(stage.actors[1].arrivals(), 0);
}

#[test]
fn an_idle_unit_comes_out_of_a_dead_end_to_let_another_in() {
    let (mut atlas, mut stage) = cast(
        "..####/S..i.G/..####",
        &[('S', Some(at(5, 1))), ('i', None)],
    );
    assert!(stage.comes_to_rest(&mut atlas, 20));
    assert_eq!(places(&stage), [at(5, 1), at(3, 1)]);
}

#[test]
fn a_unit_that_holds_its_ground_is_walked_round() {
    let (mut atlas, mut stage) = cast("...../S.h.G/.....", &[('S', Some(at(4, 1))), ('h', None)]);
    stage.actors[1].stance = Stance::HoldingGround;
    assert!(stage.comes_to_rest(&mut atlas, 20));
    assert_eq!(places(&stage), [at(4, 1), at(2, 1)]);
    assert!(stage.actors[1].trail().is_empty() && stage.actors[0].blockers().is_empty());
}

#[test]
fn a_unit_blocked_by_a_guard_names_it_and_takes_a_far_route() {
    let rows: Vec<Vec<bool>> = (0..150)
        .map(|y| vec![false, y > 0 && y < 149, false])
        .collect();
    let (mut atlas, mut stage) = (
        Atlas::from(Grid::from_rows(rows).unwrap()),
        Stage::default(),
    );
    stage
        .spawn(&mut atlas, at(0, 0), &Profile::default())
        .send(&mut atlas, at(2, 1));
    stage
        .spawn(&mut atlas, at(1, 0), &Profile::default())
        .stance = Stance::HoldingGround;
    assert!(stage.comes_to_rest(&mut atlas, 100));
    assert_eq!(stage.actors[0].blockers(), [1]);
    assert_eq!(places(&stage), [at(2, 1), at(1, 0)]);
}

#[test]
fn a_group_fills_the_cells_nearest_to_its_goal_and_rests() {
    let (mut atlas, mut stage) = (open_field(40), Stage::default());
    for index in 0..61 {
        let actor = stage.spawn(&mut atlas, at(index % 8, index / 8), &Profile::four_way());
        actor.speed = 120 + u64::from(index % 5) * 40;
        actor.send(&mut atlas, at(25, 25));
    }
    assert!(stage.comes_to_rest(&mut atlas, 60));
    // Exactly 61 cells lie within five steps.
    for actor in &stage.actors {
        let cell = actor.place().cell;
        assert!(cell.x.abs_diff(25) + cell.y.abs_diff(25) <= 5, "{cell:?}");
        assert_eq!((actor.arrivals(), actor.blockers().len()), (1, 0));
    }
}

#[test]
fn large_and_small_units_get_out_of_each_others_lanes() {
    for profile in [Profile::four_way(), Profile::default()] {
        for (walker, idler) in [(3, 1), (1, 3), (3, 3), (2, 2)] {
            let (mut atlas, mut stage) = (open_field(30), Stage::default());
            let home = at(10, 11 - u32::from(idler) / 2);
            let row = 11 - u32::from(walker) / 2;
            stage
                .spawn(&mut atlas, at(0, row), &profile.clone().with_size(walker))
                .send(&mut atlas, at(25, row));
            stage.spawn(&mut atlas, home, &profile.clone().with_size(idler));
            assert!(stage.comes_to_rest(&mut atlas, 30));
            assert_eq!(
                places(&stage),
                [at(25, row), home],
                "{walker} meets {idler}"
            );
            assert!(
                stage.actors[1].trail().len() <= 10,
                "{walker} shoved {idler} along"
            );
        }
    }
}

#[test]
fn units_spawned_on_one_cell_get_the_nearest_free_ones() {
    let (mut atlas, mut stage) = cast("..../.S../....", &[('S', None); 5]);
    stage.tick(&mut atlas);
    let mut cells = places(&stage);
    assert_eq!(cells[0], at(1, 1));
    cells.sort();
    let mut cross = [at(1, 1), at(0, 1), at(2, 1), at(1, 0), at(1, 2)];
    cross.sort();
    assert_eq!(cells, cross);
}

#[test]
fn a_unit_without_room_is_blocked_until_there_is_some() {
    let (mut atlas, mut stage) = cast("S#.", &[('S', None); 2]);
    stage.run(&mut atlas, 3);
    assert_eq!(
        (
            stage.actors[1].member.position(),
            stage.actors[1].blockers()
        ),
        (None, vec![0])
    );
    stage.actors.remove(0);
    stage.tick(&mut atlas);
    assert_eq!(stage.actors[0].member.position(), Some(at(0, 0)));
}

#[test]
fn a_unit_that_vanishes_or_teleports_in_mid_step_frees_both_cells() {
    for teleports in [false, true] {
        let (mut atlas, mut stage) =
            cast("BA..#.", &[('B', Some(at(3, 0))), ('A', Some(at(2, 0)))]);
        stage.tick(&mut atlas);
        assert!(stage.actors[1].member.step().is_some());
        stage.actors.pop();
        if teleports {
            stage
                .spawn(&mut atlas, at(1, 0), &Profile::four_way())
                .member = Member::new(at(5, 0));
        }
        stage.run(&mut atlas, 1);
        assert_eq!(stage.actors[0].place(), at(3, 0));
    }
}

#[test]
fn a_train_turns_back_from_a_wall_built_in_front_of_it() {
    let (mut atlas, mut stage) = cast("BA...", &[('B', Some(at(3, 0))), ('A', Some(at(4, 0)))]);
    stage.tick(&mut atlas);
    atlas.set_terrain(at(2, 0), Terrain::WALL).unwrap();
    stage.run(&mut atlas, 1);
    assert_eq!(places(&stage), [at(0, 0), at(1, 0)]);
    assert!(stage.actors[1].trail().is_empty());
}

#[test]
fn a_unit_that_is_built_over_pushes_its_way_out() {
    let (mut atlas, mut stage) = cast("Si../##.#", &[('S', None), ('i', None)]);
    atlas.set_terrain(at(0, 0), Terrain::WALL).unwrap();
    stage.actors[0].send(&mut atlas, at(3, 0));
    assert!(stage.comes_to_rest(&mut atlas, 20));
    assert_eq!(places(&stage), [at(3, 0), at(1, 0)]);
}

#[test]
fn an_idle_unit_walks_out_from_under_a_building() {
    let (mut atlas, mut stage) = cast("...#/.S.#/...#/....", &[('S', None)]);
    stage.tick(&mut atlas);
    for cell in (0..9).map(|index| at(index % 3, index / 3)) {
        atlas.set_terrain(cell, Terrain::WALL).unwrap();
    }
    assert!(stage.comes_to_rest(&mut atlas, 10));
    assert_eq!(
        (
            stage.actors[0].place().cell.y,
            stage.actors[0].trail().len() <= 3
        ),
        (3, true)
    );
}

#[test]
fn nobody_is_pushed_down_a_one_way_tile() {
    let (mut atlas, mut stage) = cast("S.i.G/##.##/##.##", &[('S', Some(at(4, 0))), ('i', None)]);
    atlas
        .add_fixture(at(2, 1), Fixture::OneWay(Direction::North))
        .unwrap();
    stage.run(&mut atlas, 10);
    assert!(
        stage.actors[1]
            .trail()
            .iter()
            .all(|place| place.cell.y == 0)
    );
}

#[test]
fn units_take_turns_through_a_link_in_both_directions() {
    let (mut atlas, mut stage) = (Text("...#.../...#.../...#...").atlas(), Stage::default());
    atlas
        .insert_link(LinkId(1), Link::two_way(at(2, 1), at(4, 1), Cost::STEP))
        .unwrap();
    let ends: Vec<_> = (0..6)
        .map(|index| {
            (
                at(index % 2 * 6, index / 2),
                at(6 - index % 2 * 6, index / 2),
            )
        })
        .collect();
    for &(start, goal) in &ends {
        stage
            .spawn(&mut atlas, start, &Profile::default())
            .send(&mut atlas, goal);
    }
    assert!(stage.comes_to_rest(&mut atlas, 30));
    for (actor, (_, goal)) in stage.actors.iter().zip(ends) {
        assert_eq!(actor.place(), goal);
        assert_eq!(
            actor
                .reports
                .iter()
                .filter(|report| matches!(report, Report::AtLink { .. }))
                .count(),
            1
        );
    }
}

#[test]
fn a_unit_lets_in_the_one_behind_that_has_further_to_go_in_a_dead_end() {
    let orders = [('A', Some(at(3, 1))), ('B', Some(at(5, 1)))];
    let (mut atlas, mut stage) = cast("#B#####/.A...../#.#####", &orders);
    assert!(stage.comes_to_rest(&mut atlas, 15));
    assert_eq!(places(&stage), [at(3, 1), at(5, 1)]);
    assert!(stage.actors.iter().all(|actor| actor.blockers().is_empty()));
}

#[test]
fn two_units_change_sides_at_the_end_of_a_wide_dead_end() {
    let orders = [('A', Some(at(1, 3))), ('B', Some(at(0, 3)))];
    let (mut atlas, mut stage) = cast("../../AB/..", &orders);
    assert!(stage.comes_to_rest(&mut atlas, 15));
    assert_eq!(places(&stage), [at(1, 3), at(0, 3)]);
}

#[test]
fn a_pile_of_thousands_is_spread_out_in_one_tick() {
    let (mut atlas, mut stage) = (open_field(80), Stage::default());
    for _ in 0..3000 {
        stage.spawn(&mut atlas, at(40, 40), &Profile::default());
    }
    stage.tick(&mut atlas);
    assert!(
        stage
            .actors
            .iter()
            .all(|actor| actor.member.position().is_some())
    );
}

#[test]
fn units_off_the_maps_or_of_a_refused_size_stand_still() {
    let (mut atlas, profile) = (open_field(4), Profile::default());
    crate::text::prepare(&mut atlas, &profile);
    let nowhere = Place::new(MapId(7), at(1, 1).cell);
    let spots = [
        at(u32::MAX, u32::MAX),
        at(1 << 31, 0),
        at(900, 900),
        nowhere,
    ];
    for profile in [1, 0, 2, 255].map(|size| profile.clone().with_size(size)) {
        for spot in spots {
            let (mut crowd, mut members) = (Crowd::default(), [spot; 2].map(Member::new));
            for _ in 0..3 {
                let mut walkers = members
                    .each_mut()
                    .map(|member| Walker::new(member, &profile, 1));
                crowd.advance(&atlas, &mut walkers, Duration::MAX, |_, _, _| 0);
            }
            assert_eq!(members.map(|member| member.destination()), [spot; 2]);
        }
    }
}

#[test]
fn a_unit_that_was_stopped_on_the_way_is_not_where_its_group_gathers() {
    let orders = ['A', 'B'].map(|letter| (letter, Some(at(11, 0))));
    let (mut atlas, mut stage) = cast("BA........../#.########.#/#..........#", &orders);
    stage.run(&mut atlas, 1);
    stage.actors[0].stop();
    stage.actors[0].stance = Stance::HoldingGround;
    assert!(stage.comes_to_rest(&mut atlas, 30));
    assert_eq!(stage.actors[1].place(), at(11, 0));
}
