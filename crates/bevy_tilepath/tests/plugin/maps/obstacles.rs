//! Crates, doors, thin walls and one-way tiles.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

/// Runs a frame, then draws a map with `x` where a unit cannot stand.
fn blocked(app: &mut App, map: Entity) -> String {
    app.update();
    let size = app.geometry(map).size();
    let mut symbol = |x, y| {
        let is_open =
            app.ask(|paths| paths.is_open(MapTile::new(map, at(x, y)), &Profile::default()));
        if is_open.unwrap() { '.' } else { 'x' }
    };
    let rows: Vec<String> = (0..size.y)
        .rev()
        .map(|y| (0..size.x).map(|x| symbol(x, y)).collect())
        .collect();
    rows.join("/")
}

#[test]
fn a_footprint_moves_with_its_transform_and_its_parents() {
    let mut app = app();
    let map = spawn_walls(&mut app, "..../..../....");
    let cart = app.world_mut().spawn(Transform::default()).id();
    let load = (
        Obstacle::default().with_size(2, 1),
        Transform::from_xyz(8.0, 0.0, 0.0),
        ChildOf(cart),
    );
    let load = app.world_mut().spawn(load).id();
    assert_eq!(blocked(&mut app, map), "..../..../xx..");
    app.world_mut()
        .get_mut::<Transform>(load)
        .unwrap()
        .translation
        .y = 30.0;
    assert_eq!(blocked(&mut app, map), "xx../..../....");
    app.world_mut()
        .get_mut::<Transform>(cart)
        .unwrap()
        .translation
        .x = 48.0;
    assert_eq!(blocked(&mut app, map), "...x/..../....");
    app.world_mut()
        .get_mut::<Transform>(map)
        .unwrap()
        .translation
        .x = 32.0;
    assert_eq!(blocked(&mut app, map), ".xx./..../....");
}

#[test]
fn a_cell_is_free_again_only_when_its_last_obstacle_has_left() {
    let mut app = app();
    let map = spawn_walls(&mut app, "..#");
    let wide = app
        .world_mut()
        .spawn(Obstacle::default().with_size(3, 1).at(at(0, 0)))
        .id();
    let small = app.world_mut().spawn(Obstacle::default().at(at(1, 0))).id();
    let twin = app.world_mut().entity_mut(small).clone_and_spawn();
    assert_eq!(blocked(&mut app, map), "xxx");
    app.world_mut().despawn(wide);
    app.world_mut().entity_mut(small).remove::<Obstacle>();
    assert_eq!(blocked(&mut app, map), ".xx");
    app.world_mut().entity_mut(twin).insert(Disabled);
    assert_eq!(blocked(&mut app, map), "..x");
    app.world_mut().entity_mut(twin).remove::<Disabled>();
    assert_eq!(blocked(&mut app, map), ".xx");
}

#[test]
fn obstacles_outlast_a_reload_and_leave_nothing_behind() {
    let mut app = app();
    let map = spawn_walls(&mut app, "...");
    let crate_ = app
        .world_mut()
        .spawn((Obstacle::default(), Transform::default()))
        .id();
    app.update();
    spawn_walls(&mut app, "..#");
    assert_eq!(blocked(&mut app, map), "x.x");
    app.world_mut().despawn(crate_);
    assert_eq!(blocked(&mut app, map), "..x");
}

#[test]
fn an_obstacle_finds_its_map_by_position_tile_or_name() {
    let mut app = app();
    let west = spawn_walls(&mut app, "...");
    let east = (
        CollisionLayer::by_component(),
        Transform::from_xyz(100.0, 0.0, 0.0),
    );
    let east = spawn_layer(&mut app, "...", east);
    app.world_mut()
        .spawn((Obstacle::default(), Transform::from_xyz(100.0, 0.0, 0.0)));
    app.world_mut()
        .spawn((Obstacle::default(), at(2, 0), TilemapId(east)));
    app.world_mut()
        .spawn(Obstacle::default().at(at(1, 0)).on_map(west));
    let adrift = app
        .world_mut()
        .spawn((Obstacle::default(), Transform::from_xyz(0.0, 99.0, 0.0)))
        .id();
    let vague = app.world_mut().spawn(Obstacle::default().at(at(0, 0))).id();
    assert_eq!(blocked(&mut app, west), ".x.");
    assert_eq!(blocked(&mut app, east), "x.x");
    assert_eq!(app.world().get::<MapError>(adrift), None);
    assert_eq!(app.world().get(vague), Some(&MapError::SeveralMaps));
}

#[test]
fn doors_open_only_to_their_key() {
    for door in [
        Obstacle::door(Key(7)),
        Obstacle::thin_door(Direction::East, Key(7)),
    ] {
        let mut app = app();
        spawn_walls(&mut app, ".../.#./...");
        app.world_mut().spawn(door.at(at(1, 0)));
        for (key, cost) in [(Key(7), 2.0), (Key(8), 6.0)] {
            let request =
                four_way(at(0, 0), at(2, 0)).with_profile(Profile::four_way().with_key(key));
            assert_eq!(app.cost(&request), Ok(cost));
        }
    }
}

#[test]
fn thin_walls_block_both_ways_and_leave_the_tile_free() {
    let mut app = app();
    spawn_walls(&mut app, ".../...");
    app.world_mut()
        .spawn(Obstacle::thin_walls([Direction::West, Direction::East]).at(at(1, 0)));
    assert_eq!(app.cost(&four_way(at(0, 0), at(1, 0))), Ok(3.0));
    assert_eq!(app.cost(&four_way(at(1, 0), at(2, 0))), Ok(3.0));
    assert_eq!(app.cost(&four_way(at(1, 1), at(1, 0))), Ok(1.0));
}

#[test]
fn a_one_way_tile_is_crossed_only_along_its_arrow() {
    let mut app = app();
    spawn_walls(&mut app, ".../###");
    app.world_mut()
        .spawn(Obstacle::one_way(Direction::East).at(at(1, 1)));
    assert_eq!(app.cost(&PathRequest::between(at(0, 1), at(2, 1))), Ok(2.0));
    let back = app.cost(&PathRequest::between(at(2, 1), at(0, 1)));
    assert!(matches!(back, Err(PathError::Unreachable { .. })));
}

#[test]
fn a_bad_obstacle_says_why_until_it_is_mended() {
    let mut app = app();
    let map = spawn_walls(&mut app, "..");
    let sound = || Obstacle::default().at(at(0, 0));
    let direction = Direction::NorthEast;
    for (obstacle, error) in [
        (Obstacle::default(), MapError::NoPosition),
        (
            sound().with_size(0, 1),
            MapError::BadFootprint {
                width: 0,
                height: 1,
            },
        ),
        (
            sound().with_size(1, u32::MAX),
            MapError::BadFootprint {
                width: 1,
                height: u32::MAX,
            },
        ),
        (
            sound().at(at(2, 0)),
            MapError::OutOfBounds {
                tile: at(2, 0),
                size: uvec2(2, 1),
            },
        ),
        (sound().on_map(Entity::PLACEHOLDER), MapError::NotAMap),
        (
            Obstacle::thin_walls([direction]).at(at(0, 0)),
            MapError::BadDirection { direction },
        ),
    ] {
        let entity = app
            .world_mut()
            .spawn((obstacle, Transform::from_translation(Vec3::NAN)))
            .id();
        assert_eq!(blocked(&mut app, map), "..");
        assert_eq!(app.world().get(entity), Some(&error));
        app.world_mut().entity_mut(entity).insert(sound());
        assert_eq!(blocked(&mut app, map), "x.");
        assert_eq!(app.world().get::<MapError>(entity), None);
        app.world_mut().despawn(entity);
    }
}
