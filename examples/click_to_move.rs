//! Click-to-move on a tilemap whose walls change while units walk.
//!
//! The pathfinding is the four parts marked 1 to 4. The rest is the game around it.
//!
//! - Left click: select a unit, or send the selected one
//! - Right click: build or remove a wall
//! - O: the debug overlay

pub mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, ExamplePlugin, GOLD, Plan, Status, art, tile, unit};

const LEVEL: Plan = Plan(&[
    "TTT..T.....~~....T....T.TT",
    "T..........~~............T",
    "..######...~~...#######...",
    "..#____#...~~~..#_____#...",
    "..#____#....~~..#____$#.T.",
    "..###_##..o.~~..##_####...",
    ".....:......~~....:.......",
    ".K:::::::::.~~.::::...o...",
    "...M......::==::..........",
    ".R....T.....~~...####..~~~",
    "....o..TT..~~~......#.~~..",
    "T.......T..==....T..#.~~.o",
    "TT..T......~~...TT....~~..",
]);
const HEROES: [(char, &str, u32); 3] = [
    ('K', "Knight", unit::KNIGHT),
    ('M', "Mage", unit::MAGE),
    ('R', "Ranger", unit::RANGER),
];

/// The unit that takes orders.
#[derive(Resource)]
struct Selected(Entity);

/// The brackets around that unit.
#[derive(Component)]
struct Marker;

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "Click to move",
            controls: &[
                ("Left click", "select a unit, or send it"),
                ("Right click", "build or remove a wall"),
                ("O", "debug overlay"),
            ],
            zoom: 3.0,
        })
        // 1. Add the plugin.
        .add_plugins(TilePathPlugin::default())
        .add_plugins(TilePathDebugPlugin)
        .insert_resource(DebugOverlay::default().hidden())
        .add_systems(Startup, (spawn_level, spawn_heroes))
        .add_systems(
            Update,
            (
                select.run_if(input_just_pressed(MouseButton::Left)),
                send.run_if(input_just_pressed(MouseButton::Left))
                    .run_if(not(resource_changed::<Selected>)),
                build.run_if(input_just_pressed(MouseButton::Right)),
            )
                .chain()
                .before(TilePathSystems::Sync),
        )
        .add_systems(
            Update,
            (mark_selected, common::draw_routes).after(TilePathSystems::Follow),
        )
        .add_systems(
            Update,
            toggle_overlay.run_if(input_just_pressed(KeyCode::KeyO)),
        )
        .add_observer(report_route)
        .add_observer(report_failure)
        .add_observer(report_arrival)
        .run()
}

fn spawn_level(mut commands: Commands, art: Res<Art>) {
    art::spawn_layer(&mut commands, art.tilemap(LEVEL.size(), 0.0), |position| {
        Some(match LEVEL.at(position) {
            ':' => tile::ROAD,
            '_' | '$' => tile::FLOOR,
            '=' => tile::BRIDGE,
            _ => tile::meadow(position),
        })
    });
    let walls =
        art::spawn_layer(
            &mut commands,
            art.tilemap(LEVEL.size(), 1.0),
            |position| match LEVEL.at(position) {
                '#' => Some(LEVEL.wall(position)),
                '~' => Some(tile::WATER),
                'T' => Some(tile::TREE),
                'o' => Some(tile::ROCK),
                '$' => Some(tile::CHEST),
                _ => None,
            },
        );
    // 2. Every tile of this layer is a wall.
    commands.entity(walls).insert(CollisionLayer::default());
}

fn spawn_heroes(mut commands: Commands, art: Res<Art>, mut status: ResMut<Status>) {
    for (symbol, name, picture) in HEROES.into_iter().rev() {
        for position in LEVEL.find(symbol) {
            let looks = (
                Name::new(name),
                art.unit(picture),
                art::centre(LEVEL.size(), position, 3.0),
            );
            // 3. A unit walks at four tiles a second.
            let hero = commands.spawn((looks, PathFollower::new(4.0))).id();
            commands.insert_resource(Selected(hero));
        }
    }
    commands.spawn((
        Marker,
        Sprite {
            color: GOLD,
            ..art.prop(tile::BRACKETS)
        },
    ));
    status.say("Send the knight somewhere, then build a wall in his way.");
}

// 4. A click is an order, unless it selected a unit.
fn send(space: TileSpace, unit: Res<Selected>, mut commands: Commands) {
    if let Some(goal) = space.cursor_tile() {
        commands.entity(unit.0).insert(PathRequest::to(goal));
    }
}

fn select(
    space: TileSpace,
    heroes: Query<(Entity, &Name, &Transform), With<PathFollower>>,
    mut selected: ResMut<Selected>,
    mut status: ResMut<Status>,
) {
    let Some(point) = space.cursor_position() else {
        return;
    };
    if let Some((hero, name, _)) = heroes
        .iter()
        .find(|(.., at)| (at.translation.xy() - point).abs().max_element() < 8.0)
    {
        selected.0 = hero;
        status.say(format!("{name} awaits orders."));
    }
}

/// Edits the tilemap as any game would. The plugin notices by itself.
fn build(
    space: TileSpace,
    walls: Single<(Entity, &mut TileStorage), With<CollisionLayer>>,
    mut commands: Commands,
) {
    let Some(clicked) = space.cursor_tile() else {
        return;
    };
    let (layer, mut storage) = walls.into_inner();
    match storage.remove(&clicked.tile) {
        Some(wall) => commands.entity(wall).despawn(),
        None => {
            let wall = commands.spawn(art::tile_of(layer, clicked.tile, tile::WALL));
            storage.set(&clicked.tile, wall.id());
        }
    }
}

fn report_route(
    found: On<PathFound>,
    heroes: Query<(&Name, &PathResult)>,
    mut status: ResMut<Status>,
) {
    if let Ok((name, result)) = heroes.get(found.entity)
        && let Ok(path) = result.path()
    {
        status.say(format!(
            "{name} has {:.1} tiles to walk.",
            path.cost().as_f64()
        ));
    }
}

fn report_failure(
    failed: On<PathFailed>,
    names: Query<&Name>,
    mut status: ResMut<Status>,
) -> Result {
    status.warn(format!(
        "{} stays: {}.",
        names.get(failed.entity)?,
        failed.error
    ));
    Ok(())
}

fn report_arrival(
    arrived: On<Arrived>,
    heroes: Query<(&Name, &Transform)>,
    space: TileSpace,
    mut status: ResMut<Status>,
) -> Result {
    let (name, transform) = heroes.get(arrived.entity)?;
    let TilePos { x, y } = space.tile_at(transform.translation.xy())?.tile;
    let news = format!("{name} arrived at ({x}, {y}).");
    info!("{news}");
    status.say(news);
    Ok(())
}

fn mark_selected(
    selected: Res<Selected>,
    heroes: Query<&Transform, Without<Marker>>,
    mut marker: Single<&mut Transform, With<Marker>>,
) -> Result {
    marker.translation = heroes.get(selected.0)?.translation.with_z(2.0);
    Ok(())
}

fn toggle_overlay(mut overlay: ResMut<DebugOverlay>) {
    overlay.toggle_visible();
}
