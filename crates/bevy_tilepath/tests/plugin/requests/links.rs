//! Walking through links, and from one map to another.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

#[test]
fn a_link_is_announced_and_then_jumped() {
    let mut game = Game::new("S.#.G");
    let link = game.spawn(NavLink::one_way(at(1, 0), at(3, 0)));
    let unit = game.traveller();
    assert_eq!(game.arrive(), 9);
    let [event] = game.events::<LinkReached>() else {
        panic!("{:?}", game.events::<LinkReached>());
    };
    assert_eq!(
        (event.link, event.from.tile, event.to.tile),
        (link, at(1, 0), at(3, 0))
    );
    assert_eq!(game.entered(), [at(1, 0), at(3, 0), at(4, 0)]);
    assert!(
        game.result(unit)
            .unwrap()
            .steps()
            .any(|step| step.link == Some(link))
    );
}

#[test]
fn a_unit_waits_at_a_link_while_the_game_animates_it() {
    let waiting = PathFollower::new(SPEED).waiting_at_links();
    for follower in [waiting.clone(), waiting.steering()] {
        let mut game = Game::new("S#.G");
        game.spawn(NavLink::one_way(at(0, 0), at(2, 0)));
        let unit = game.traveller();
        game.insert(unit, follower);
        game.run(2);
        game.put(unit, Vec2::new(TILE, 50.0));
        game.run(10);
        assert_eq!(game.position(unit), Vec2::new(TILE, 50.0));
        game.follower(unit).resume();
        game.run(1);
        assert_eq!(game.tile(unit), at(2, 0));
        assert_eq!(
            (
                game.events::<LinkReached>().len(),
                game.events::<PathFound>().len()
            ),
            (1, 1)
        );
    }
}

#[test]
fn a_unit_knocked_away_from_a_link_does_not_take_it() {
    let mut game = Game::new("..S#G");
    game.spawn(NavLink::one_way(at(2, 0), at(4, 0)));
    let unit = game.traveller();
    game.run(1);
    game.put(unit, center(at(0, 0)));
    game.arrive();
    assert_eq!(game.entered(), [at(1, 0), at(2, 0), at(4, 0)]);
}

#[test]
fn a_despawned_link_fails_the_paths_through_it() {
    let mut game = Game::new("S..#G");
    let link = game.spawn(NavLink::two_way(at(2, 0), at(4, 0)));
    let unit = game.traveller();
    game.run(2);
    game.world().despawn(link);
    game.run(1);
    assert!(matches!(
        game.result(unit),
        Err(PathError::Unreachable { .. })
    ));
}

#[test]
fn a_unit_keeps_to_its_floor_where_two_overlap() {
    let mut game = Game::new("S....");
    let (below, above) = (game.map, game.add_map("...../.....", Transform::IDENTITY));
    game.spawn(NavLink::two_way(at(1, 0), at(1, 0)).between_maps(below, above));
    let goal = MapTile::new(above, at(4, 0));
    let unit = game.walker(at(0, 0), PathRequest::to(goal).on_map(below));
    game.run(7);
    game.spawn(Obstacle::default().at(at(3, 0)).on_map(above));
    game.arrive();
    assert_eq!(game.result(unit).unwrap().start().map, above);
    game.insert(unit, PathRequest::to(at(4, 0)).on_map(below));
    game.arrive();
    assert_eq!(game.events::<LinkReached>().len(), 2);
    assert_eq!(
        game.result(unit).unwrap().end(),
        MapTile::new(below, at(4, 0))
    );
}

#[test]
fn a_seam_between_maps_is_walked_like_any_step() {
    let mut game = Game::new("S..");
    let (west, east) = (
        game.map,
        game.add_map("...", Transform::from_xyz(3.0 * TILE, 0.0, 0.0)),
    );
    game.spawn(NavLink::seam(at(2, 0), at(0, 0)).between_maps(west, east));
    let unit = game.walker(at(0, 0), PathRequest::to(center(at(5, 0))));
    for frame in 1..=20 {
        game.run(1);
        assert_eq!(game.position(unit).x, frame as f32 * TILE / 4.0);
    }
    assert!(game.events::<LinkReached>().is_empty());
}
