//! The README's API in apps that lack Bevy's usual plugins.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::{FRAME, Game, SPEED, TILE, at, center};

/// A 3×3 tilemap whose middle column is walled but for its top tile.
fn spawn_walls(world: &mut World) -> Entity {
    let walls = world.spawn_empty().id();
    let size = TilemapSize::new(3, 3);
    let mut storage = TileStorage::empty(size);
    for position in [at(1, 0), at(1, 1)] {
        let tile = world.spawn(TileBundle {
            position,
            tilemap_id: TilemapId(walls),
            ..default()
        });
        storage.set(&position, tile.id());
    }
    let grid_size = TilemapGridSize::new(TILE, TILE);
    (world.entity_mut(walls)).insert((size, grid_size, storage, CollisionLayer::default()));
    walls
}

fn end_of_path(app: &App, entity: Entity) -> TilePos {
    let result = app.world().get::<PathResult>(entity);
    result.expect("it is pending").path().unwrap().end().tile
}

#[test]
fn an_app_with_no_other_plugin_answers_in_the_frame_that_spawns_the_map() {
    let mut app = App::new();
    app.add_plugins(Game::unhurried());
    let walls = spawn_walls(app.world_mut());
    let request = PathRequest::between(at(0, 0), at(2, 0)).with_profile(Profile::four_way());
    let question = app.world_mut().spawn(request.on_map(walls)).id();
    let unit = (PathRequest::to(at(2, 0)), PathFollower::new(SPEED));
    let unit = app.world_mut().spawn(unit).id();
    app.update();
    let result = app.world().get::<PathResult>(question).unwrap();
    assert_eq!(result.path().unwrap().cost().as_f64(), 6.0);
    assert_eq!(end_of_path(&app, unit), at(2, 0));
}

#[test]
fn without_a_clock_a_chase_is_not_throttled() {
    let mut app = App::new();
    app.add_plugins(Game::unhurried());
    spawn_walls(app.world_mut());
    let on = |tile| Transform::from_translation(center(tile).extend(0.0));
    let prey = app.world_mut().spawn(on(at(2, 0))).id();
    let hunter = (on(at(0, 0)), PathRequest::to(prey));
    let hunter = app.world_mut().spawn(hunter).id();
    app.update();
    app.world_mut().entity_mut(prey).insert(on(at(2, 2)));
    app.update();
    assert_eq!(end_of_path(&app, hunter), at(2, 2));
}

#[test]
fn units_that_were_spawned_before_the_plugin_was_added_walk() {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    let world = app.world_mut();
    spawn_walls(world);
    let orders = (PathRequest::to(at(2, 0)), PathFollower::new(SPEED));
    let units = [
        world.spawn(orders.clone()).id(),
        world.spawn((orders, Occupant::default())).id(),
    ];
    app.add_plugins(TilePathPlugin::default());
    (0..200).for_each(|_| app.update());
    for unit in units {
        let position = app.world().get::<Transform>(unit).unwrap().translation;
        assert_eq!(position.truncate(), center(at(2, 0)));
    }
}
