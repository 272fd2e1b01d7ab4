//! Rules, overlaps and edits.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

#[test]
fn each_rule_gives_its_terrain() {
    let by_texture = CollisionLayer::by_texture([(2, Terrain::WALL), (1, MUD)]);
    for (rule, expected) in [
        (CollisionLayer::default(), ".###"),
        (CollisionLayer::floor(), "#..."),
        (CollisionLayer::terrain(WATER), ".222"),
        (by_texture.clone(), "..1#"),
        (by_texture.with_empty(WATER), "221#"),
        (CollisionLayer::by_component(), "...."),
    ] {
        let mut app = app();
        let layer = spawn_layer(&mut app, ".012", rule);
        assert_eq!(app.picture(layer), expected);
    }
}

#[test]
fn a_terrain_component_overrides_the_rule_while_it_is_there() {
    let mut app = app();
    let layer = spawn_walls(&mut app, "..");
    let tile = spawn_tile(&mut app, layer, at(1, 0), 0);
    assert_eq!(app.picture(layer), ".#");
    app.world_mut().entity_mut(tile).insert(MUD);
    assert_eq!(app.picture(layer), ".1");
    app.world_mut().entity_mut(tile).insert(WATER);
    assert_eq!(app.picture(layer), ".2");
    app.world_mut().entity_mut(tile).remove::<Terrain>();
    assert_eq!(app.picture(layer), ".#");
}

#[test]
fn order_and_then_terrain_decide_overlaps_whichever_layer_came_first() {
    let mut layers = [
        ("##..", CollisionLayer::default()),
        (".###", CollisionLayer::terrain(WATER)),
        ("#..#", CollisionLayer::terrain(MUD).with_order(1)),
    ];
    for _ in 0..layers.len() {
        layers.rotate_left(1);
        let mut app = app();
        let spawned = layers
            .clone()
            .map(|(rows, rule)| spawn_layer(&mut app, rows, rule));
        assert_eq!(app.picture(spawned[0]), "1#21");
        assert_eq!(count::<NavMap>(&mut app), 1);
    }
}

#[test]
fn two_floor_layers_add_up() {
    let mut app = app();
    let ground = spawn_layer(&mut app, "#...", CollisionLayer::floor());
    spawn_layer(&mut app, ".#..", CollisionLayer::floor());
    assert_eq!(app.picture(ground), "..##");
}

#[test]
fn layers_form_one_map_only_where_they_agree() {
    let mut app = app();
    let rule = CollisionLayer::default;
    let walls = spawn_walls(&mut app, "#..");
    spawn_layer(
        &mut app,
        ".#.",
        (rule(), Transform::from_xyz(0.0, 0.0, 5.0)),
    );
    let beside = spawn_layer(
        &mut app,
        "..#",
        (rule(), Transform::from_xyz(48.0, 0.0, 0.0)),
    );
    spawn_layer(
        &mut app,
        "..#",
        (rule(), TilemapType::Hexagon(HexCoordSystem::Row)),
    );
    spawn_walls(&mut app, "..#.");
    assert_eq!(app.picture(walls), "##.");
    assert_eq!(count::<NavMap>(&mut app), 4);

    app.world_mut()
        .entity_mut(beside)
        .insert(Transform::default());
    assert_eq!(app.picture(walls), "###");
    assert_eq!(count::<NavMap>(&mut app), 3);
}

#[test]
fn floors_in_one_place_stay_apart_with_a_nav_map_each() {
    let mut app = app();
    let storey = |z| (CollisionLayer::default(), Transform::from_xyz(0.0, 0.0, z));
    let lower = spawn_layer(&mut app, "#...", (storey(0.0), NavMap::default()));
    let upper = spawn_layer(&mut app, ".#..", (storey(10.0), NavMap::default()));
    spawn_layer(&mut app, "..#.", storey(11.0));
    spawn_layer(&mut app, "...#", CollisionLayer::default().on_map(lower));
    assert_eq!(app.picture(lower), "#..#");
    assert_eq!(app.picture(upper), ".##.");
}

#[test]
fn a_layer_can_name_another_that_is_drawn_elsewhere() {
    let mut app = app();
    let walls = spawn_walls(&mut app, "#..");
    let raised = (
        CollisionLayer::default().on_map(walls),
        Transform::from_xyz(0.0, 6.0, 1.0),
    );
    let roofs = spawn_layer(&mut app, "..#", raised);
    assert_eq!(app.picture(roofs), "#.#");
    assert_eq!(app.geometry(roofs).center(at(0, 0)), Vec2::ZERO);
}

#[test]
fn a_maps_costs_apply_and_can_change() {
    let mut app = app();
    let road = spawn_layer(&mut app, "....../######", CollisionLayer::terrain(MUD));
    let request = four_way(at(0, 1), at(5, 1));
    for (costs, expected) in [
        (NavMap::default().with_cost(MUD, 0.25), 2.5),
        (NavMap::default(), 5.0),
    ] {
        app.world_mut().entity_mut(road).insert(costs);
        assert_eq!(app.cost(&request), Ok(expected));
    }
}

#[test]
fn a_static_layer_sees_inserts_and_despawns_but_not_writes() {
    let mut app = app();
    let layer = spawn_layer(
        &mut app,
        "....",
        CollisionLayer::default().declared_static(),
    );
    let lively = spawn_walls(&mut app, "....");
    let tile = spawn_tile(&mut app, layer, at(0, 0), 0);
    assert_eq!(app.picture(layer), "#...");
    app.world_mut().get_mut::<TilePos>(tile).unwrap().x = 1;
    assert_eq!(app.picture(layer), "#...");
    app.world_mut().entity_mut(tile).insert(at(2, 0));
    spawn_tile(&mut app, layer, at(3, 0), 0);
    assert_eq!(app.picture(layer), "..##");

    app.world_mut().entity_mut(tile).insert(TilemapId(lively));
    app.update();
    app.world_mut().get_mut::<TilePos>(tile).unwrap().x = 0;
    assert_eq!(app.picture(layer), "#..#");
    app.world_mut().despawn(tile);
    assert_eq!(app.picture(layer), "...#");
}

#[test]
fn a_static_layer_stays_out_of_a_scan_that_a_later_layer_starts() {
    let mut app = app();
    let layer = spawn_layer(&mut app, "..", CollisionLayer::default().declared_static());
    let tile = spawn_tile(&mut app, layer, at(0, 0), 0);
    app.update();
    spawn_walls(&mut app, "...");
    app.update();
    app.world_mut().get_mut::<TilePos>(tile).unwrap().x = 1;
    assert_eq!(app.picture(layer), "#.");
}

#[test]
fn a_static_layer_alone_sees_tiles_come_and_go() {
    let mut app = app();
    let layer = spawn_layer(
        &mut app,
        "#...",
        CollisionLayer::default().declared_static(),
    );
    let decor = spawn_layer(&mut app, "....", ());
    let borrowed = spawn_tile(&mut app, decor, at(1, 0), 0);
    assert_eq!(app.picture(layer), "#...");
    app.world_mut()
        .entity_mut(borrowed)
        .insert(TilemapId(layer));
    let tile = spawn_tile(&mut app, layer, at(2, 0), 0);
    assert_eq!(app.picture(layer), "###.");
    app.world_mut().entity_mut(tile).remove::<TilePos>();
    assert_eq!(app.picture(layer), "##..");
    app.world_mut().entity_mut(tile).insert(at(3, 0));
    app.world_mut().despawn(borrowed);
    assert_eq!(app.picture(layer), "#..#");
}

/// Tiles share cells, leave the map, change layer and come back, in any order within a frame.
#[test]
fn the_grid_equals_the_tile_entities_under_random_edits() {
    const SIDE: u32 = 4;
    let table = [(0, Terrain::WALL), (1, MUD), (2, WATER)];
    let mut rng = fastrand::Rng::with_seed(11);
    let mut app = app();
    let world = app.world_mut();
    let layers = [
        world
            .spawn((tilemap(SIDE, SIDE), CollisionLayer::by_texture(table)))
            .id(),
        world
            .spawn((
                tilemap(SIDE, SIDE),
                CollisionLayer::terrain(MUD).with_order(1),
            ))
            .id(),
        world.spawn(tilemap(SIDE, SIDE)).id(),
    ];
    let mut tiles = Vec::new();
    for frame in 0..400 {
        for _ in 0..rng.usize(..6) {
            let position = at(rng.u32(..=SIDE), rng.u32(..=SIDE));
            let (layer, texture) = (layers[rng.usize(..3)], rng.u32(..4));
            if tiles.len() < 30 {
                tiles.push(spawn_tile(&mut app, layer, position, texture));
            }
            let index = rng.usize(..tiles.len());
            let mut tile = app.world_mut().entity_mut(tiles[index]);
            match rng.u8(..10) {
                0 => *tile.get_mut::<TilePos>().unwrap() = position,
                1 => tile.get_mut::<TilemapId>().unwrap().0 = layer,
                2 => tile.get_mut::<TileTextureIndex>().unwrap().0 = texture,
                3 => _ = tile.insert(Disabled),
                4 | 5 => _ = tile.remove::<(Disabled, Terrain)>(),
                6 => _ = tile.insert(Terrain(rng.u8(..4))),
                7 => tiles.push(tile.clone_and_spawn()),
                _ => {
                    tile.despawn();
                    tiles.swap_remove(index);
                }
            }
        }
        let mut query = app
            .world_mut()
            .query::<(&TilePos, &TilemapId, &TileTextureIndex, Option<&Terrain>)>();
        let mut symbol = |x, y| {
            let here = query.iter(app.world()).filter(|tile| *tile.0 == at(x, y));
            let claims = here.filter_map(|(_, layer, texture, own)| {
                let order = layers[..2].iter().position(|&known| known == layer.0)?;
                let by_rule = [table.get(texture.0 as usize).map(|row| row.1), Some(MUD)][order];
                Some((order, own.copied().or(by_rule)?))
            });
            match claims.max().map_or(Terrain::GROUND, |claim| claim.1) {
                Terrain::WALL => '#',
                Terrain::GROUND => '.',
                Terrain(id) => char::from(b'0' + id),
            }
        };
        let rows: Vec<String> = (0..SIDE)
            .rev()
            .map(|y| (0..SIDE).map(|x| symbol(x, y)).collect())
            .collect();
        assert_eq!(app.picture(layers[0]), rows.join("/"), "frame {frame}");
    }
}
