//! Rules are saved, and grids are rebuilt from them.

use bevy::ecs::entity::EntityHashMap;
use bevy::world_serialization::DynamicWorldBuilder;

use super::*;

fn saving_app() -> App {
    let mut app = app();
    app.register_type::<Transform>()
        .register_type::<TilePos>()
        .register_type::<TilemapId>()
        .register_type::<TileTextureIndex>()
        .register_type::<TilemapSize>()
        .register_type::<TilemapGridSize>();
    app
}

#[test]
fn a_loaded_world_has_the_same_maps_under_new_entities() {
    let mut app = saving_app();
    let street = spawn_walls(&mut app, ".#..");
    let cellar = app
        .world_mut()
        .spawn(NavMap::default().with_cost(MUD, 4.0))
        .id();
    spawn_layer(
        &mut app,
        ".1.",
        CollisionLayer::by_texture([(1, MUD)]).on_map(cellar),
    );
    app.world_mut()
        .spawn(NavLink::two_way(at(0, 0), at(0, 0)).between_maps(street, cellar));
    app.world_mut()
        .spawn(NavLink::one_way(at(2, 0), at(2, 0)).between_maps(cellar, street));
    app.world_mut()
        .spawn(Obstacle::door(Key(1)).at(at(3, 0)).on_map(street));
    let request = |street| four_way(at(0, 0), at(3, 0)).on_map(street);
    let with_key = |street| request(street).with_profile(Profile::four_way().with_key(Key(1)));
    assert_eq!(app.cost(&with_key(street)), Ok(8.0));
    let gathered = app
        .ask(|paths| paths.locate(MapTile::new(street, at(0, 0))))
        .unwrap()
        .map;

    type Saved = Or<(
        With<MapStatus>,
        With<TilePos>,
        With<NavLink>,
        With<Obstacle>,
    )>;
    let entities: Vec<_> = app
        .world_mut()
        .query_filtered::<Entity, Saved>()
        .iter(app.world())
        .collect();
    let types = app.world().resource::<AppTypeRegistry>().read();
    let save = DynamicWorldBuilder::from_world(app.world(), &types)
        .extract_entities(entities.into_iter())
        .build();

    let mut loaded = saving_app();
    loaded.world_mut().spawn_batch((0..17).map(|_| ()));
    let mut renamed = EntityHashMap::new();
    save.write_to_world(loaded.world_mut(), &mut renamed)
        .unwrap();
    // bevy_ecs_tilemap does not mark this field as an entity, so a game must rename it.
    for mut tilemap in loaded
        .world_mut()
        .query::<&mut TilemapId>()
        .iter_mut(loaded.world_mut())
    {
        tilemap.0 = renamed[&tilemap.0];
    }

    assert_eq!(loaded.cost(&with_key(renamed[&street])), Ok(8.0));
    assert!(loaded.cost(&request(renamed[&street])).is_err());
    assert_eq!(loaded.picture(renamed[&gathered]), ".#..");
    assert_eq!(count::<NavMap>(&mut loaded), 2);
}
