//! First loads, and maps that cannot load.

use std::time::Duration;

use super::*;

const READING: MapStatus = MapStatus::Loading(MapLoading::ReadingTiles);

/// Every cell of a 200 by 100 map has a tile, and those in even columns are walls.
fn spawn_large(app: &mut App) -> (Entity, Vec<Entity>) {
    let rule = CollisionLayer::by_texture([(0, Terrain::WALL)]);
    let layer = app.world_mut().spawn((tilemap(200, 100), rule)).id();
    let tile = |n: u32| {
        (
            at(n % 200, n / 200),
            TilemapId(layer),
            TileTextureIndex(n % 2),
        )
    };
    (
        layer,
        app.world_mut().spawn_batch((0..20_000).map(tile)).collect(),
    )
}

#[test]
fn a_large_load_is_spread_over_frames_and_misses_no_edit_made_meanwhile() {
    let mut app = app_with(TilePathPlugin::default().with_budget(Duration::ZERO));
    let (layer, mut tiles) = spawn_large(&mut app);
    let request = app.world_mut().spawn(four_way(at(1, 0), at(1, 0))).id();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut frames = 0;
    while {
        app.update();
        app.status(layer) == READING
    } {
        assert!(app.world().get::<PathResult>(request).is_none());
        for _ in 0..100 {
            // Despawns and new components both move other tiles within their table.
            app.world_mut()
                .despawn(tiles.swap_remove(rng.usize(..tiles.len())));
            let mut tile = app.world_mut().entity_mut(tiles[rng.usize(..tiles.len())]);
            tile.insert(Name::new("moved"))
                .get_mut::<TileTextureIndex>()
                .unwrap()
                .0 ^= 1;
        }
        frames += 1;
    }
    assert!((5..20).contains(&frames), "{frames} frames");

    let mut rows = vec![vec!['.'; 200]; 100];
    for (tile, texture) in app
        .world_mut()
        .query::<(&TilePos, &TileTextureIndex)>()
        .iter(app.world())
    {
        rows[99 - tile.y as usize][tile.x as usize] = if texture.0 == 0 { '#' } else { '.' };
    }
    let rows: Vec<_> = rows.iter().map(String::from_iter).collect();
    assert!(app.picture(layer) == rows.join("/"));
    (0..20).for_each(|_| app.update());
    assert!(app.world().get::<PathResult>(request).is_some());
}

#[test]
fn maps_spawned_together_become_ready_together() {
    let mut app = app_with(TilePathPlugin::default().with_budget(Duration::ZERO));
    let small = spawn_walls(&mut app, "..");
    let (large, _) = spawn_large(&mut app);
    for _ in 0..20 {
        app.update();
        assert_eq!(app.status(small), app.status(large));
    }
    assert_eq!(app.status(small), MapStatus::Ready);
}

#[test]
fn lockstep_loads_a_map_at_once() {
    let mut app = app();
    app.insert_resource(FrameBudget::Lockstep { work: 1 });
    let (layer, _) = spawn_large(&mut app);
    app.update();
    assert_eq!(app.status(layer), MapStatus::Ready);
}

#[test]
fn a_map_says_what_it_waits_for() {
    let mut app = app();
    let map = app.world_mut().spawn(NavMap::default()).id();
    app.update();
    assert_eq!(app.status(map), MapStatus::Loading(MapLoading::NoLayers));
    let layer = app
        .world_mut()
        .spawn(CollisionLayer::default().on_map(map))
        .id();
    spawn_tile(&mut app, layer, at(1, 0), 0);
    app.update();
    assert_eq!(app.status(layer), MapStatus::Loading(MapLoading::NoTilemap));
    app.world_mut().entity_mut(layer).insert(tilemap(2, 1));
    assert_eq!(app.picture(map), ".#");
}

#[test]
fn empty_and_oversized_maps_are_refused_and_fail_their_requests() {
    for (width, height) in [
        (0, 4),
        (4, 0),
        (16_385, 1),
        (8193, 8192),
        (u32::MAX, u32::MAX),
    ] {
        let mut app = app();
        let layer = (
            tilemap(width, height),
            TilemapAnchor::Center,
            CollisionLayer::default(),
        );
        let layer = app.world_mut().spawn(layer).id();
        let answer = app.cost(&four_way(at(0, 0), at(0, 0)));
        assert!(
            matches!(answer, Err(PathError::MapFailed { .. })),
            "{answer:?}"
        );
        assert_eq!(app.error(layer), MapError::BadSize { width, height });
    }
}

#[test]
fn the_largest_map_is_accepted() {
    let mut app = app();
    let layer = app
        .world_mut()
        .spawn((tilemap(8192, 8192), CollisionLayer::default()))
        .id();
    app.update();
    assert_eq!(app.status(layer), READING);
}

#[test]
fn a_bad_cost_fails_the_map_until_it_is_mended() {
    let mut app = app();
    let map = spawn_layer(&mut app, ".#", CollisionLayer::terrain(MUD));
    for cost in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e9] {
        app.world_mut()
            .entity_mut(map)
            .insert(NavMap::default().with_cost(MUD, cost));
        app.update();
        assert_eq!(
            app.error(map),
            MapError::BadCost {
                terrain: MUD,
                cost: cost.to_string()
            }
        );
    }
    app.world_mut()
        .entity_mut(map)
        .insert(NavMap::default().with_cost(Terrain::WALL, 2.0));
    app.update();
    assert_eq!(app.error(map), MapError::PricedWall);
    app.world_mut()
        .entity_mut(map)
        .insert(NavMap::default().with_cost(MUD, 2.5));
    assert_eq!(app.cost(&four_way(at(0, 0), at(1, 0))), Ok(2.5));
}

#[test]
fn bad_layers_say_what_is_wrong() {
    let mut app = app();
    let flat = spawn_layer(
        &mut app,
        "..",
        (
            CollisionLayer::default(),
            TilemapGridSize::new(0.0, f32::NAN),
        ),
    );
    let orphan = spawn_layer(
        &mut app,
        "..",
        CollisionLayer::default().on_map(Entity::PLACEHOLDER),
    );
    let map = spawn_layer(&mut app, "...", NavMap::default());
    spawn_layer(&mut app, "....", CollisionLayer::default().on_map(map));
    app.update();
    assert_eq!(app.error(flat), MapError::BadGridSize);
    assert_eq!(app.error(orphan), MapError::NotAMap);
    assert!(
        app.error(map)
            .to_string()
            .starts_with("a 4x1 Square layer names a 3x1 Square map")
    );
}
