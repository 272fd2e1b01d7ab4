//! Loading, reloading and editing under walkers.

use super::*;

#[test]
fn a_walker_waits_for_the_map_and_walks_on_through_a_hot_reload() {
    let folder = Folder::new();
    let text = |rows| tmx(&[&tileset(""), &walls(rows)]);
    let (mut app, map) = start(
        &folder,
        &text("00000/00000/00000"),
        TiledNav::walls("Walls"),
    );
    let order = PathRequest::to(TilePos::new(4, 0)).with_profile(Profile::four_way());
    let unit = app
        .world_mut()
        .spawn((Transform::default(), order, PathFollower::new(2.0)))
        .id();
    run_until(&mut app, |app| {
        assert_eq!(failure(app, unit), None);
        position(app, unit).x > 8.0
    });

    app.world_mut()
        .get_mut::<PathFollower>(unit)
        .unwrap()
        .pause();
    folder.write("map.tmx", text("00000/00010/00010"));
    app.world().resource::<AssetServer>().reload("map.tmx");
    run_until(&mut app, |app| all::<TiledTile>(app).len() == 2);
    app.world_mut()
        .get_mut::<PathFollower>(unit)
        .unwrap()
        .resume();
    assert_eq!(app.picture(map), "...../...#./...#.");
    let mut highest = 0.0_f32;
    run_until(&mut app, |app| {
        assert_eq!(failure(app, unit), None);
        highest = highest.max(position(app, unit).y);
        position(app, unit) == vec2(64.0, 0.0)
    });
    assert_eq!(highest, 32.0);
}

#[test]
fn tiles_edited_at_run_time_count() {
    let text = tmx(&[
        &tileset(r#"<tile id="1" type="Mud"/>"#),
        &walls("10000/00000/00000"),
    ]);
    let (mut app, map) = load(&text, TiledNav::default().with_class("Mud", Terrain(1)));
    let (tile, tilemap) = (
        all::<TiledTile>(&mut app)[0],
        all::<TiledTilemap>(&mut app)[0],
    );
    app.world_mut().get_mut::<TileTextureIndex>(tile).unwrap().0 = 1;
    app.world_mut()
        .spawn((TilePos::new(2, 0), TilemapId(tilemap), TileTextureIndex(1)));
    assert_eq!(app.picture(map), "1..../...../..1..");
    app.world_mut().despawn(tile);
    assert_eq!(app.picture(map), "...../...../..1..");

    app.world_mut()
        .entity_mut(map)
        .insert(TiledNav::walls("Walls").declared_static());
    assert_eq!(app.picture(map), "...../...../..#..");
    app.world_mut().entity_mut(map).remove::<TiledNav>();
    assert_eq!(app.cost(&across()), Err(PathError::NoMap));
    assert_eq!(all::<MapStatus>(&mut app), []);
}

#[test]
fn an_object_stops_blocking_when_it_is_despawned() {
    let gate = r#"<objectgroup id="1" name="Gates"><object id="1" x="32" y="0" width="16" height="48"/></objectgroup>"#;
    let (mut app, _) = load(&tmx(&[gate]), TiledNav::walls("Gates"));
    assert!(app.cost(&across()).is_err());
    let gate = all::<TiledObject>(&mut app)[0];
    app.world_mut().despawn(gate);
    assert_eq!(app.cost(&across()), Ok(4.0));
}

#[test]
fn a_unit_that_the_loader_spawns_walks_in_its_layers_space() {
    let units = r#"<objectgroup id="2" name="Units" offsetx="7" offsety="-3"><object id="1" x="1" y="43"><point/></object></objectgroup>"#;
    let (mut app, map) = load(
        &tmx(&[&tileset(""), &walls("00000/01110/00100"), units]),
        TiledNav::walls("Walls"),
    );
    let place = Transform::from_xyz(100.0, 50.0, 0.0).with_scale(Vec3::splat(2.0));
    app.world_mut().entity_mut(map).insert(place);
    let unit = all::<TiledObject>(&mut app)[0];
    app.world_mut()
        .entity_mut(unit)
        .insert((PathRequest::to(TilePos::new(4, 0)), PathFollower::new(4.0)));
    run_until(&mut app, |app| {
        position(app, unit).distance(vec2(228.0, 50.0)) < 0.01
    });
}

#[test]
fn an_object_that_moves_is_an_edit_and_not_a_new_load() {
    let cart = r#"<objectgroup id="1" name="Carts"><object id="1" x="0" y="0" width="32" height="16"/></objectgroup>"#;
    let text = tmx(&[cart]).replace(r#"width="5" height="3""#, r#"width="200" height="200""#);
    let (mut app, map) = load(&text, TiledNav::walls("Carts"));
    app.insert_resource(FrameBudget::Time(std::time::Duration::ZERO));
    let cart = all::<TiledObject>(&mut app)[0];
    for step in 1..4 {
        let mut place = app.world_mut().get_mut::<Transform>(cart).unwrap();
        place.translation.x += 16.0;
        app.update();
        assert_eq!(app.status(map), MapStatus::Ready);
        let is_wall =
            |x| app.ask(|paths| paths.terrain_at(TilePos::new(x, 199))) == Ok(Terrain::WALL);
        let walls = [step - 1, step, step + 1, step + 2].map(is_wall);
        assert_eq!(walls, [false, true, true, false]);
    }
}
