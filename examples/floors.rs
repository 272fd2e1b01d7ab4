//! Two isometric maps joined by stairs, with a locked door, a large unit and smoothed paths.
//!
//! One request crosses both floors. Only the knight has the door's key, and the ogre, who is two
//! tiles wide, fits through no narrow gap.
//!
//! - Left click: send the selected unit, on either floor
//! - Tab: select the next unit
//! - S: smooth paths, or keep to the grid
//! - O: the debug overlay, as the selected unit sees the maps

pub mod common;

use bevy::{prelude::*, sprite::Anchor};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, ExamplePlugin, PAPER, Plan, Status, art, unit};

const DOWNSTAIRS: Plan = Plan(&[
    "############",
    "#____#_____#",
    "#____#___S_#",
    "#__________#",
    "#____#_____#",
    "##_###__####",
    "............",
    "............",
    "...#....#...",
    "............",
    "............",
    "............",
]);
const UPSTAIRS: Plan = Plan(&[
    "############",
    "#,,,,#,,,,,#",
    "#,,,,#,,$,,#",
    "#,,,,#,,,,,#",
    "#,,,,#,,,,,#",
    "#,#####D####",
    "#,,,,,,,,,,#",
    "#,,,,,,,,,,#",
    "#,,,,#,,#,,#",
    "#,S,,,,,,,,#",
    "#,,,,,,,,,,#",
    "############",
]);
const KEY: Key = Key(0);
const CLIMB_SECONDS: f32 = 0.5;

/// Pictures in `iso.png`.
mod iso {
    pub const GRASS: u32 = 0;
    pub const STONE: u32 = 1;
    pub const WOOD: u32 = 2;
    pub const WALL: u32 = 3;
    pub const STAIRS_UP: u32 = 4;
    pub const STAIRS_DOWN: u32 = 5;
    pub const DOOR: u32 = 6;
    pub const DOORWAY: u32 = 7;
}

#[derive(Component)]
struct Walker(Profile);

/// Seconds until a unit has climbed the stairs.
#[derive(Component)]
struct Climbing(f32);

#[derive(Resource)]
struct Orders {
    /// The selected unit comes first.
    units: Vec<Entity>,
    smooth: bool,
}

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "Floors",
            controls: &[
                ("Left click", "send the unit, on either floor"),
                ("Tab", "next unit"),
                ("S", "smoothing"),
                ("O", "debug overlay"),
            ],
            zoom: 2.0,
        })
        .add_plugins((TilePathPlugin::default(), TilePathDebugPlugin))
        .insert_resource(DebugOverlay::default().hidden())
        .add_systems(Startup, (spawn_house, spawn_units))
        .add_systems(
            Update,
            (choose, send, climb).chain().before(TilePathSystems::Sync),
        )
        .add_systems(
            Update,
            (common::draw_routes, mark_selected, swing_door).after(TilePathSystems::Follow),
        )
        .add_observer(|reached: On<LinkReached>, mut commands: Commands| {
            commands
                .entity(reached.entity)
                .insert(Climbing(CLIMB_SECONDS));
        })
        // Replaces an earlier failure in the status bar.
        .add_observer(|_: On<PathFound>, mut orders: ResMut<Orders>| orders.set_changed())
        .add_observer(|failed: On<PathFailed>, mut status: ResMut<Status>| {
            status.warn(format!("The unit stays: {}.", failed.error))
        })
        .run()
}

/// Where the middle of the ground floor is. The upper floor lies opposite.
const DOWNSTAIRS_AT: Vec2 = vec2(-122.0, -51.0);

fn tilemap(art: &Art, assets: &AssetServer, at: Vec3) -> TilemapBundle {
    TilemapBundle {
        map_type: TilemapType::Isometric(IsoCoordSystem::Diamond),
        texture: TilemapTexture::Single(assets.load("iso.png")),
        tile_size: TilemapTileSize::new(32.0, 32.0),
        grid_size: TilemapGridSize::new(32.0, 16.0),
        transform: Transform::from_translation(at),
        // Draws the rows from back to front.
        render_settings: TilemapRenderSettings {
            render_chunk_size: uvec2(DOWNSTAIRS.size().x, 1),
            y_sort: true,
        },
        ..art.tilemap(DOWNSTAIRS.size(), 0.0)
    }
}

fn spawn_house(mut commands: Commands, art: Res<Art>, assets: Res<AssetServer>) -> Result {
    let mut spawn_floor = |plan: Plan, at: Vec2, indoors, stairs| {
        art::spawn_layer(
            &mut commands,
            tilemap(&art, &assets, at.extend(0.0)),
            |tile| {
                Some(if plan.at(tile) == '.' {
                    iso::GRASS
                } else {
                    indoors
                })
            },
        );
        let walls = art::spawn_layer(
            &mut commands,
            tilemap(&art, &assets, at.extend(2.0)),
            |tile| match plan.at(tile) {
                '#' => Some(iso::WALL),
                'S' => Some(stairs),
                'D' => Some(iso::DOOR),
                _ => None,
            },
        );
        commands
            .entity(walls)
            .insert(CollisionLayer::by_texture([(iso::WALL, Terrain::WALL)]))
            .id()
    };
    let downstairs = spawn_floor(DOWNSTAIRS, DOWNSTAIRS_AT, iso::STONE, iso::STAIRS_UP);
    let upstairs = spawn_floor(UPSTAIRS, -DOWNSTAIRS_AT, iso::WOOD, iso::STAIRS_DOWN);

    commands.spawn(
        NavLink::two_way(DOWNSTAIRS.first('S')?, UPSTAIRS.first('S')?)
            .between_maps(downstairs, upstairs)
            .with_cost(2.0),
    );
    commands.spawn(
        Obstacle::door(KEY)
            .at(UPSTAIRS.first('D')?)
            .on_map(upstairs),
    );

    for (name, at) in [
        ("Downstairs", vec2(-255.0, 15.0)),
        ("Upstairs", vec2(255.0, -15.0)),
    ] {
        // At half scale, one pixel of the font is one of the screen.
        let place = Transform::from_translation(at.extend(0.0)).with_scale(Vec3::splat(0.5));
        commands.spawn((Text2d::new(name), TextColor(PAPER), place));
    }

    let chest = art::centre_on(
        &tilemap(&art, &assets, (-DOWNSTAIRS_AT).extend(4.0)),
        UPSTAIRS.first('$')?,
    );
    commands.spawn((
        art.prop(common::tile::CHEST),
        Transform::from_translation(chest + Vec3::Y * 3.0),
    ));
    Ok(())
}

fn spawn_units(mut commands: Commands, art: Res<Art>, assets: Res<AssetServer>) {
    let map = tilemap(&art, &assets, DOWNSTAIRS_AT.extend(5.0));
    let kinds = [
        (
            "The knight has the key",
            unit::KNIGHT,
            Profile::default().with_key(KEY),
            TilePos::new(1, 2),
        ),
        (
            "The ranger has no key",
            unit::RANGER,
            Profile::default(),
            TilePos::new(5, 1),
        ),
        (
            "The ogre is two tiles wide",
            unit::OGRE,
            Profile::default().with_size(2),
            TilePos::new(9, 0),
        ),
    ];
    let units = kinds.map(|(name, picture, profile, tile)| {
        // A large unit stands in the middle of its footprint.
        let extra = u32::from(profile.size()) - 1;
        let middle = art::centre_on(&map, tile).midpoint(art::centre_on(
            &map,
            TilePos::new(tile.x + extra, tile.y + extra),
        ));
        let transform =
            Transform::from_translation(middle).with_scale(Vec3::splat(profile.size().into()));
        let feet = Anchor(vec2(0.0, -0.35));
        commands
            .spawn((
                Name::new(name),
                art.unit(picture),
                feet,
                transform,
                Walker(profile),
                PathFollower::new(4.0).waiting_at_links(),
            ))
            .id()
    });
    commands.insert_resource(Orders {
        units: units.into(),
        smooth: true,
    });
}

fn choose(
    keys: Res<ButtonInput<KeyCode>>,
    mut orders: ResMut<Orders>,
    units: Query<(&Name, &Walker)>,
    mut overlay: ResMut<DebugOverlay>,
    mut status: ResMut<Status>,
) -> Result {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Tab => orders.units.rotate_left(1),
            KeyCode::KeyS => orders.smooth ^= true,
            KeyCode::KeyO => overlay.toggle_visible(),
            _ => {}
        }
    }
    if orders.is_changed() {
        let (name, Walker(profile)) = units.get(orders.units[0])?;
        overlay.set_profile(profile.clone());
        status.say(format!(
            "{name}. New paths {}.",
            if orders.smooth {
                "are smoothed"
            } else {
                "keep to the grid"
            }
        ));
    }
    Ok(())
}

fn send(
    mouse: Res<ButtonInput<MouseButton>>,
    space: TileSpace,
    orders: Res<Orders>,
    units: Query<&Walker>,
    mut commands: Commands,
) -> Result {
    // The tile under the cursor names its map, so the goal may be on either floor.
    let Some(goal) = space
        .cursor_tile()
        .filter(|_| mouse.just_pressed(MouseButton::Left))
    else {
        return Ok(());
    };
    let unit = orders.units[0];
    // Within no distance: any part of a large unit may cover the tile.
    let request =
        PathRequest::to(Goal::at(goal).within(0)).with_profile(units.get(unit)?.0.clone());
    commands.entity(unit).insert(if orders.smooth {
        request.smoothed()
    } else {
        request
    });
    Ok(())
}

/// The follower waits at the stairs while the unit fades away, then appears at their other end.
fn climb(
    time: Res<Time>,
    mut units: Query<(Entity, &mut Climbing, &mut Sprite, &mut PathFollower)>,
    mut commands: Commands,
) {
    for (unit, mut climbing, mut sprite, mut follower) in &mut units {
        climbing.0 -= time.delta_secs();
        sprite.color.set_alpha(climbing.0 / CLIMB_SECONDS);
        if climbing.0 <= 0.0 {
            sprite.color.set_alpha(1.0);
            follower.resume();
            commands.entity(unit).remove::<Climbing>();
        }
    }
}

/// Only for show: the `Obstacle` decides who passes.
fn swing_door(
    space: TileSpace,
    units: Query<(&Transform, &Walker)>,
    mut tiles: Query<(&TilePos, &TilemapId, &mut TileTextureIndex)>,
) {
    for (&tile, layer, mut picture) in &mut tiles {
        if let iso::DOOR | iso::DOORWAY = picture.0
            && let Some(door) = space.position_of(MapTile::new(layer.0, tile))
        {
            let opens = |(at, walker): (&Transform, &Walker)| {
                walker.0.has_key(KEY) && at.translation.xy().distance(door) < 24.0
            };
            picture.set_if_neq(TileTextureIndex(if units.iter().any(opens) {
                iso::DOORWAY
            } else {
                iso::DOOR
            }));
        }
    }
}

fn mark_selected(orders: Res<Orders>, units: Query<&Transform>, mut gizmos: Gizmos) -> Result {
    let unit = units.get(orders.units[0])?;
    let head = unit.translation.xy() + Vec2::Y * (unit.scale.y * 14.0 + 2.0);
    gizmos
        .arrow_2d(head + Vec2::Y * 7.0, head, PAPER)
        .with_tip_length(4.0);
    Ok(())
}
