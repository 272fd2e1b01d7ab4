//! Every part of the debug overlay, on every type of tilemap.
//!
//! The knight patrols through a door, the resting ranger has a partial path towards the island, and the slime's
//! request to go there fails.
//!
//! - Tab: the next map type
//! - P: the next profile
//! - 1 to 0: switch a part of the overlay

pub mod common;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, ExamplePlugin, Plan, Status, art, unit};

const LEVEL: Plan = Plan(&[
    ".....~..,,,...",
    ".K...~.,,,,.G.",
    ".....~..,,....",
    "..:::D:::::...",
    ".....~.S......",
    ".....~....~~~~",
    ".R...>....~I.~",
    "..__.~....~~~~",
    ".L...~..L.....",
]);
const ROAD: Terrain = Terrain(1);
const SWAMP: Terrain = Terrain(2);
const KEY: Key = Key(0);

const PARTS: [(KeyCode, DebugPart); 10] = [
    (KeyCode::Digit1, DebugPart::Walls),
    (KeyCode::Digit2, DebugPart::Costs),
    (KeyCode::Digit3, DebugPart::Regions),
    (KeyCode::Digit4, DebugPart::Edges),
    (KeyCode::Digit5, DebugPart::Links),
    (KeyCode::Digit6, DebugPart::Paths),
    (KeyCode::Digit7, DebugPart::Goals),
    (KeyCode::Digit8, DebugPart::FlowFields),
    (KeyCode::Digit9, DebugPart::Occupancy),
    (KeyCode::Digit0, DebugPart::Failures),
];

/// The one in use comes first.
#[derive(Resource)]
struct MapTypes([TilemapType; 9]);

/// The one in use comes first.
#[derive(Resource)]
struct Profiles([(&'static str, Profile); 3]);

/// Goes when the map type changes.
#[derive(Component)]
struct Exhibit;

fn main() -> AppExit {
    use HexCoordSystem::{Column, ColumnEven, ColumnOdd, Row, RowEven, RowOdd};
    use TilemapType::{Hexagon, Isometric, Square};

    let mut overlay = DebugOverlay::default();
    overlay.toggle(DebugPart::FlowFields);
    App::new()
        .add_plugins(ExamplePlugin {
            title: "Overlay",
            controls: &[
                ("Tab", "map type"),
                ("P", "profile"),
                ("1", "walls"),
                ("2", "costs"),
                ("3", "regions"),
                ("4", "edges"),
                ("5", "links"),
                ("6", "paths"),
                ("7", "goals"),
                ("8", "flow fields"),
                ("9", "occupancy"),
                ("0", "failures"),
            ],
            zoom: 2.0,
        })
        .add_plugins((TilePathPlugin::default(), TilePathDebugPlugin))
        .insert_resource(overlay)
        .insert_resource(MapTypes([
            Square,
            Isometric(IsoCoordSystem::Diamond),
            Isometric(IsoCoordSystem::Staggered),
            Hexagon(RowOdd),
            Hexagon(RowEven),
            Hexagon(Row),
            Hexagon(ColumnOdd),
            Hexagon(ColumnEven),
            Hexagon(Column),
        ]))
        .insert_resource(Profiles([
            ("a unit with the key", Profile::default().with_key(KEY)),
            ("a unit without the key", Profile::default()),
            ("a large unit", Profile::default().with_size(2)),
        ]))
        .add_systems(
            Update,
            (choose, (clear, spawn).run_if(resource_changed::<MapTypes>))
                .chain()
                .before(TilePathSystems::Sync),
        )
        .run()
}

fn choose(
    keys: Res<ButtonInput<KeyCode>>,
    mut map_types: ResMut<MapTypes>,
    mut profiles: ResMut<Profiles>,
    mut overlay: ResMut<DebugOverlay>,
    mut status: ResMut<Status>,
) {
    if keys.just_pressed(KeyCode::Tab) {
        map_types.0.rotate_left(1);
    }
    if keys.just_pressed(KeyCode::KeyP) {
        profiles.0.rotate_left(1);
    }
    let (name, profile) = &profiles.0[0];
    overlay.set_profile(profile.clone());
    let mut shown = Vec::new();
    for (key, part) in PARTS {
        if keys.just_pressed(key) {
            overlay.toggle(part);
        }
        shown.extend(overlay.shows(part).then(|| format!("{part:?}")));
    }
    let map_type = map_types.0[0];
    status.say(format!(
        "{map_type:?}, as {name} sees it.\nShowing: {}",
        shown.join(", ")
    ));
}

fn clear(old: Query<Entity, Or<(With<Exhibit>, With<TilePos>)>>, mut commands: Commands) {
    for entity in &old {
        commands.entity(entity).despawn();
    }
}

/// A tilemap that fills the window, and the first of its four pictures in `shapes.png`.
fn tilemap(art: &Art, assets: &AssetServer, map_type: TilemapType) -> (TilemapBundle, u32) {
    use HexCoordSystem::{Row, RowEven, RowOdd};
    let (row, grid) = match map_type {
        TilemapType::Square => (0, vec2(32.0, 32.0)),
        TilemapType::Isometric(_) => (1, vec2(32.0, 16.0)),
        TilemapType::Hexagon(Row | RowEven | RowOdd) => (2, vec2(28.0, 32.0)),
        TilemapType::Hexagon(_) => (3, vec2(32.0, 28.0)),
    };
    let mut map = TilemapBundle {
        map_type,
        texture: TilemapTexture::Single(assets.load("shapes.png")),
        tile_size: TilemapTileSize::new(32.0, 32.0),
        grid_size: grid.into(),
        ..art.tilemap(LEVEL.size(), 0.0)
    };
    let centres = art::cells(map.size).map(|tile| art::centre_on(&map, tile).xy().abs());
    let extent = centres.fold(Vec2::ZERO, Vec2::max) + grid / 2.0;
    map.transform.scale = Vec2::splat((vec2(310.0, 148.0) / extent).min_element()).extend(1.0);
    (map, row * 4)
}

fn spawn(
    map_types: Res<MapTypes>,
    art: Res<Art>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let (map, grass) = tilemap(&art, &assets, map_types.0[0]);
    let [water, road, swamp] = [grass + 1, grass + 2, grass + 3];
    let [goal, island] = [LEVEL.first('G')?, LEVEL.first('I')?];

    let patrol = PathRequest::to(goal).then(LEVEL.first('K')?).looping();
    let patrol = patrol.with_profile(Profile::default().with_key(KEY));
    let approach = PathRequest::to(Goal::at(island).or_closest());
    for (symbol, picture, request, speed) in [
        ('K', unit::KNIGHT, patrol, 1.0),
        ('R', unit::RANGER, approach, 0.0),
        ('S', unit::SLIME, PathRequest::to(island), 1.0),
    ] {
        let start = art::centre_on(&map, LEVEL.first(symbol)?).with_z(1.0);
        let looks = (
            art.unit(picture),
            Transform::from_translation(start).with_scale(Vec3::splat(1.5)),
        );
        commands.spawn((
            Exhibit,
            looks,
            request,
            PathFollower::new(speed),
            Occupant::default(),
        ));
    }

    let layer = art::spawn_layer(&mut commands, map, |tile| match LEVEL.at(tile) {
        '~' => Some(water),
        ':' | 'D' => Some(road),
        ',' => Some(swamp),
        _ => Some(grass),
    });
    commands.entity(layer).insert((
        Exhibit,
        CollisionLayer::by_texture([(water, Terrain::WALL), (road, ROAD), (swamp, SWAMP)]),
        NavMap::default().with_cost(ROAD, 0.5).with_cost(SWAMP, 3.0),
    ));
    for (symbol, obstacle) in [
        ('D', Obstacle::door(KEY)),
        ('>', Obstacle::one_way(Direction::East)),
        ('_', Obstacle::thin_walls([Direction::South])),
    ] {
        for tile in LEVEL.find(symbol) {
            commands.spawn((Exhibit, obstacle.clone().at(tile)));
        }
    }
    if let [from, to] = LEVEL.find('L').collect::<Vec<_>>()[..] {
        commands.spawn((Exhibit, NavLink::two_way(from, to).with_cost(15.0)));
    }
    commands.spawn((Exhibit, FlowField::to([goal])));
    Ok(())
}
