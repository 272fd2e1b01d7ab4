//! Other people's LDtk projects, against a reading of their JSON that shares nothing with the loader.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use serde_json::Value;

use crate::harness::*;
use crate::probe::Probe;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn int(value: &Value) -> i32 {
    value.as_i64().unwrap() as i32
}

fn bounds(level: &Value) -> IRect {
    let corner = ivec2(int(&level["worldX"]), int(&level["worldY"]));
    IRect::from_corners(
        corner,
        corner + ivec2(int(&level["pxWid"]), int(&level["pxHei"])),
    )
}

/// The pixels of border that levels of one depth share.
fn shared_border(levels: &[&Value]) -> i32 {
    let pairs = levels
        .iter()
        .enumerate()
        .flat_map(|(n, a)| levels[..n].iter().map(move |b| (a, b)));
    let peers = pairs.filter(|(a, b)| a["worldDepth"] == b["worldDepth"]);
    let overlaps =
        peers.map(|(a, b)| bounds(a).max.min(bounds(b).max) - bounds(a).min.max(bounds(b).min));
    overlaps
        .filter(|overlap| overlap.min_element() == 0)
        .map(IVec2::max_element)
        .sum()
}

fn check_level(app: &mut App, level: Entity, layer: &Value) {
    let (width, height) = (int(&layer["__cWid"]), int(&layer["__cHei"]));
    let expected = draw(width, height, |x, y| {
        match int(&layer["intGridCsv"][(y * width + x) as usize]) {
            0 => '.',
            1 => '#',
            _ => '2',
        }
    });
    assert_eq!(app.picture(level), expected);
    let geometry = app.geometry(level);
    let children = app.world().get::<Children>(level).unwrap().to_vec();
    let is_named = |child: &Entity| {
        app.world()
            .get::<LayerMetadata>(*child)
            .is_some_and(|own| own.iid == layer["iid"])
    };
    let tilemap = children.into_iter().find(is_named).unwrap();
    for tile in (0..height as u32).flat_map(|y| (0..width as u32).map(move |x| TilePos::new(x, y)))
    {
        assert!(
            geometry.center(tile).distance(drawn_at(app, tilemap, tile)) < 0.01,
            "{tile:?}"
        );
    }
}

#[test]
#[ignore = "needs TILEPATH_DATA"]
fn every_ldtk_project_has_the_grids_that_its_file_describes() {
    let root = corpus("ldtk");
    let mut paths: Vec<_> = root
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "ldtk")
    });
    assert!(!paths.is_empty());
    for path in paths {
        println!("{}", path.display());
        let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let levels: Vec<_> = items(&file["levels"]).collect();
        let int_grid = items(&file["defs"]["layers"]).find(|layer| layer["type"] == "IntGrid");
        let name = int_grid.map_or("Walls", |layer| layer["identifier"].as_str().unwrap());

        let mut app = app_in(&root);
        app.world_mut()
            .resource_mut::<LdtkSettings>()
            .level_spawn_behavior = LevelSpawnBehavior::UseWorldTranslation {
            load_level_neighbors: false,
        };
        let asset = path.strip_prefix(&root).unwrap().to_owned();
        let bundle = LdtkWorldBundle {
            ldtk_handle: app.world().resource::<AssetServer>().load(asset).into(),
            level_set: LevelSet::from_iids(
                levels.iter().map(|level| level["iid"].as_str().unwrap()),
            ),
            transform: Transform::from_xyz(30.0, -20.0, 0.0).with_scale(Vec3::splat(1.5)),
            ..default()
        };
        let nav =
            LdtkNav::default()
                .with_layer(name, Terrain(2))
                .with_value(name, 1, Terrain::WALL);
        let world = app.world_mut().spawn((bundle, nav)).id();
        finish_loading(&mut app, world);
        let Some(int_grid) = int_grid else {
            assert!(matches!(app.error(world), MapError::UnknownName { .. }));
            continue;
        };

        let spawned = all::<LevelIid>(&mut app);
        assert_eq!(spawned.len(), levels.len());
        for entity in spawned {
            let iid = app.world().get::<LevelIid>(entity).unwrap().to_string();
            let level = levels.iter().find(|level| level["iid"] == iid).unwrap();
            let layer = items(&level["layerInstances"]).find(|layer| layer["__identifier"] == name);
            check_level(&mut app, entity, layer.unwrap());
        }
        let seams = all::<NavLink>(&mut app).len() as i32;
        assert_eq!(seams * int(&int_grid["gridSize"]), shared_border(&levels));
    }
}
