//! Maps that are resized, retyped, respawned, disabled, cloned and despawned.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemIdMarker;

use super::*;

fn only_map(app: &mut App) -> Entity {
    app.world_mut()
        .query_filtered::<Entity, With<NavMap>>()
        .single(app.world())
        .unwrap()
}

#[test]
fn a_resized_map_takes_in_the_tiles_that_now_fit() {
    let mut app = app();
    let layer = spawn_walls(&mut app, "#.");
    spawn_tile(&mut app, layer, at(2, 1), 0);
    spawn_tile(&mut app, layer, at(u32::MAX, 65_536), 0);
    assert_eq!(app.picture(layer), "#.");
    let map = only_map(&mut app);
    *app.world_mut().get_mut(layer).unwrap() = TilemapSize::new(3, 2);
    assert_eq!(app.picture(map), "..#/#..");
    *app.world_mut().get_mut(layer).unwrap() = TilemapSize::new(1, 1);
    assert_eq!(app.picture(map), "#");
}

#[test]
fn a_retyped_map_has_its_new_neighbours() {
    let mut app = app();
    let layer = spawn_walls(&mut app, "../..");
    let request = four_way(at(1, 0), at(0, 1));
    assert_eq!(app.cost(&request), Ok(2.0));
    app.world_mut()
        .entity_mut(layer)
        .insert(TilemapType::Hexagon(HexCoordSystem::Row));
    assert_eq!(app.cost(&request), Ok(1.0));
}

#[test]
fn a_map_keeps_its_entity_when_its_layers_are_replaced() {
    let mut app = app();
    let first = spawn_walls(&mut app, "#..");
    app.update();
    let map = only_map(&mut app);
    let second = spawn_walls(&mut app, ".#.");
    assert_eq!(app.picture(map), "##.");
    app.world_mut().despawn(first);
    assert_eq!(app.picture(map), ".#.");
    app.world_mut().despawn(second);
    spawn_walls(&mut app, "..#");
    assert_eq!(app.picture(map), "..#");
}

#[test]
fn a_layer_counts_only_while_it_is_marked_and_enabled() {
    let mut app = app();
    let base = spawn_walls(&mut app, "#.");
    let layer = spawn_walls(&mut app, ".#");
    app.update();
    app.world_mut().entity_mut(layer).insert(Disabled);
    assert_eq!(app.picture(base), "#.");
    app.world_mut().entity_mut(layer).remove::<Disabled>();
    assert_eq!(app.picture(base), "##");
    app.world_mut()
        .entity_mut(layer)
        .insert(CollisionLayer::terrain(MUD));
    assert_eq!(app.picture(base), "#1");
    app.world_mut().entity_mut(layer).remove::<CollisionLayer>();
    assert_eq!(app.picture(base), "#.");
    assert_eq!(app.world().get::<MapStatus>(layer), None);
}

#[test]
fn clones_of_layers_and_maps_do_no_harm() {
    let mut app = app();
    let layer = spawn_walls(&mut app, "#.");
    app.update();
    let map = only_map(&mut app);
    app.world_mut().entity_mut(map).clone_and_spawn();
    let twin = app.world_mut().entity_mut(layer).clone_and_spawn();
    assert_eq!(app.picture(twin), "#.");
    assert_eq!(only_map(&mut app), map);
}

/// Spawns a map with all that can be on it, and despawns that in a random order.
fn come_and_go(app: &mut App, rng: &mut fastrand::Rng) {
    let layers = [spawn_walls(app, "..."), spawn_walls(app, "...")];
    let mut doomed = layers.to_vec();
    doomed.extend(layers.map(|layer| spawn_tile(app, layer, at(1, 0), 0)));
    let world = app.world_mut();
    doomed.push(world.spawn(Obstacle::door(Key(0)).at(at(1, 0))).id());
    doomed.push(world.spawn(NavLink::two_way(at(0, 0), at(2, 0))).id());
    let request = four_way(at(0, 0), at(2, 0));
    assert_eq!(app.cost(&request), Ok(1.0));
    doomed.push(only_map(app));
    rng.shuffle(&mut doomed);
    for entity in doomed {
        let _ = app.world_mut().try_despawn(entity);
        if rng.bool() {
            app.update();
        }
    }
    assert_eq!(app.cost(&request), Err(PathError::NoMap));
}

#[test]
fn despawns_in_any_order_leave_nothing_behind() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut app = app();
    let mut entities_after = |rounds| {
        (0..rounds).for_each(|_| come_and_go(&mut app, &mut rng));
        // Resources and cached systems are entities too, and appear on first use.
        let fixtures = count::<IsResource>(&mut app) + count::<SystemIdMarker>(&mut app);
        app.world().entities().count_spawned() as usize - fixtures
    };
    assert_eq!(entities_after(0), entities_after(100));
}

#[test]
fn a_fixed_schedule_hears_of_all_that_happened_between_its_runs() {
    let mut app = app_with(TilePathPlugin::default().in_schedule(FixedUpdate));
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
        std::time::Duration::ZERO,
    ));
    let layer = spawn_walls(&mut app, "...");
    let tile = spawn_tile(&mut app, layer, at(1, 0), 0);
    let obstacle = app.world_mut().spawn(Obstacle::default().at(at(1, 0))).id();
    app.world_mut().run_schedule(FixedUpdate);
    app.world_mut().despawn(tile);
    app.world_mut().despawn(obstacle);
    app.world_mut()
        .entity_mut(layer)
        .insert(Transform::from_xyz(5.0, 0.0, 0.0));
    (0..5).for_each(|_| app.update());
    assert_eq!(app.picture(layer), ".#.");
    app.world_mut().run_schedule(FixedUpdate);
    assert_eq!(app.cost(&four_way(at(0, 0), at(2, 0))), Ok(2.0));
    assert_eq!(app.geometry(layer).center(at(0, 0)), vec2(5.0, 0.0));
}
