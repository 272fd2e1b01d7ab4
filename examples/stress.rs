//! 10,000 units wander over a generated 512 by 512 map whose walls never stop changing.
//!
//! Run it with `--release` to see real figures: a debug build spends its time in unoptimised Bevy.
//!
//! - Arrow keys: pan. Wheel: zoom
//! - Left click: send everyone there
//! - Space: stop or start the changes to the walls
//! - 1 to 5: overlay of walls, regions, paths, goals and failed requests

pub mod common;

use std::{collections::VecDeque, time::Duration};

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, ExamplePlugin, Status, art, tile};

const SIDE: u32 = 512;
const SIZE: TilemapSize = TilemapSize { x: SIDE, y: SIDE };
const UNITS: usize = 10_000;
const WALLS: usize = 3_000;
const WALLS_MOVED_A_SECOND: f32 = 20.0;
/// How far a unit wanders along each axis, in tiles.
const WANDER: u32 = 60;
/// The plugin's default, except in a debug build, whose frames are far longer anyway.
const BUDGET: Duration = Duration::from_millis(if cfg!(debug_assertions) { 60 } else { 2 });

#[derive(Resource, Deref, DerefMut)]
struct Dice(fastrand::Rng);

/// The stretches of wall, oldest first.
#[derive(Resource, Default)]
struct Masonry {
    walls: VecDeque<Vec<TilePos>>,
    paused: bool,
}

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "Stress",
            controls: &[
                ("Arrows", "pan"),
                ("Wheel", "zoom"),
                ("Left click", "send everyone"),
                ("Space", "freeze the walls"),
                ("1-5", "show walls, regions, paths, goals, failures"),
            ],
            zoom: 1.0,
        })
        .add_plugins((
            TilePathPlugin::default().with_budget(BUDGET),
            TilePathDebugPlugin,
        ))
        .insert_resource(DebugOverlay::only([]))
        .insert_resource(Dice(fastrand::Rng::with_seed(1)))
        .init_resource::<Masonry>()
        .add_systems(Startup, spawn_world)
        .add_systems(
            Update,
            (common::pan_and_zoom, press_keys, rally, move_walls, wander)
                .chain()
                .before(TilePathSystems::Sync),
        )
        .add_systems(
            Update,
            show_figures.run_if(on_real_timer(Duration::from_millis(250))),
        )
        .add_observer(|arrived: On<Arrived>, mut commands: Commands| {
            commands.entity(arrived.entity).remove::<PathRequest>();
        })
        .add_systems(
            Update,
            give_up.run_if(on_real_timer(Duration::from_secs(2))),
        )
        .run()
}

fn spawn_world(
    mut commands: Commands,
    art: Res<Art>,
    mut dice: ResMut<Dice>,
    mut masonry: ResMut<Masonry>,
) {
    commands.spawn(Sprite::from_color(
        Color::srgb_u8(111, 174, 88),
        Vec2::from(SIZE) * 16.0,
    ));
    let mut tilemap = art.tilemap(SIZE, 1.0);
    let layer = commands.spawn_empty().id();
    for _ in 0..WALLS {
        masonry.walls.push_back(build_wall(
            &mut commands,
            layer,
            &mut tilemap.storage,
            &mut dice,
        ));
    }
    commands
        .entity(layer)
        .insert((tilemap, CollisionLayer::default()));
    for _ in 0..UNITS {
        // One that starts in a wall walks out of it.
        let start = TilePos::new(dice.u32(..SIDE), dice.u32(..SIDE));
        let follower = PathFollower::new(2.0 + dice.f32() * 3.0);
        commands.spawn((
            art.figure(dice.u32(..8)),
            art::centre(SIZE, start, 2.0),
            follower,
        ));
    }
}

/// Builds a straight wall somewhere, and returns the tiles that it took.
fn build_wall(
    commands: &mut Commands,
    layer: Entity,
    storage: &mut TileStorage,
    dice: &mut Dice,
) -> Vec<TilePos> {
    let start = uvec2(dice.u32(..SIDE), dice.u32(..SIDE));
    let along = if dice.bool() { UVec2::X } else { UVec2::Y };
    let picture = match dice.u8(..3) {
        0 => tile::TREE,
        _ if along == UVec2::Y => tile::WALL_TOP,
        _ => tile::WALL,
    };
    let tiles: Vec<TilePos> = (0..dice.u32(3..14))
        .map(|offset| TilePos::from(start + along * offset))
        .filter(|tile| tile.within_map_bounds(&SIZE) && storage.get(tile).is_none())
        .collect();
    for tile in &tiles {
        storage.set(
            tile,
            commands.spawn(art::tile_of(layer, *tile, picture)).id(),
        );
    }
    tiles
}

fn move_walls(
    time: Res<Time>,
    layer: Single<(Entity, &mut TileStorage)>,
    mut masonry: ResMut<Masonry>,
    mut dice: ResMut<Dice>,
    mut due: Local<f32>,
    mut commands: Commands,
) {
    let (layer, mut storage) = layer.into_inner();
    if !masonry.paused {
        *due += time.delta_secs() * WALLS_MOVED_A_SECOND;
    }
    while *due >= 1.0 {
        *due -= 1.0;
        let oldest = masonry.walls.pop_front().unwrap_or_default();
        for tile in oldest.iter().filter_map(|tile| storage.remove(tile)) {
            commands.entity(tile).despawn();
        }
        masonry
            .walls
            .push_back(build_wall(&mut commands, layer, &mut storage, &mut dice));
    }
}

/// Gives each idle unit somewhere to go.
fn wander(
    idle: Query<(Entity, &Transform), (With<PathFollower>, Without<PathRequest>)>,
    space: TileSpace,
    storage: Single<&TileStorage>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    for (unit, transform) in &idle {
        let Ok(here) = space.tile_at(transform.translation.xy()) else {
            continue;
        };
        let mut near = |at: u32| dice.u32(at.saturating_sub(WANDER)..SIDE.min(at + WANDER));
        let goal = TilePos::new(near(here.tile.x), near(here.tile.y));
        if storage.get(&goal).is_none() {
            commands.entity(unit).insert(PathRequest::to(goal));
        }
    }
}

/// Frees the units whose goal was built over or walled off.
fn give_up(units: Query<(Entity, &PathResult)>, mut commands: Commands) {
    for (unit, _) in units.iter().filter(|(_, result)| result.path().is_err()) {
        commands.entity(unit).remove::<PathRequest>();
    }
}

/// 10,000 long searches at once. They queue up and are answered in the background.
fn rally(
    mouse: Res<ButtonInput<MouseButton>>,
    space: TileSpace,
    units: Query<Entity, With<PathFollower>>,
    mut commands: Commands,
) {
    if let Some(goal) = space
        .cursor_tile()
        .filter(|_| mouse.just_pressed(MouseButton::Left))
    {
        for unit in &units {
            commands.entity(unit).insert(PathRequest::to(goal));
        }
    }
}

fn press_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut masonry: ResMut<Masonry>,
    mut overlay: ResMut<DebugOverlay>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => masonry.paused ^= true,
            KeyCode::Digit1 => overlay.toggle(DebugPart::Walls),
            KeyCode::Digit2 => overlay.toggle(DebugPart::Regions),
            KeyCode::Digit3 => overlay.toggle(DebugPart::Paths),
            KeyCode::Digit4 => overlay.toggle(DebugPart::Goals),
            KeyCode::Digit5 => overlay.toggle(DebugPart::Failures),
            _ => {}
        }
    }
}

fn show_figures(
    stats: Res<PathStats>,
    time: Res<Time<Real>>,
    units: Query<&Motion>,
    masonry: Res<Masonry>,
    mut status: ResMut<Status>,
    mut last_shown: Local<(Duration, u64)>,
) {
    let (then, searches) = std::mem::replace(&mut *last_shown, (time.elapsed(), stats.searches()));
    let milliseconds = |duration: Duration| duration.as_secs_f64() * 1000.0;
    status.say(format!(
        "{} of {UNITS} walking, {} waiting. {:.0} answers a second, longest wait {} frames. The walls are {}.\n\
         Frame {:.1} ms, of which the plugin {:.1} ms, of which searching {:.1} ms. Memory {} KiB.{}",
        units.iter().filter(|motion| motion.is_moving()).count(),
        stats.pending(),
        (stats.searches() - searches) as f64 / (time.elapsed() - then).as_secs_f64(),
        stats.longest_wait(),
        if masonry.paused { "frozen" } else { "changing" },
        milliseconds(time.delta()),
        milliseconds(stats.frame_time()),
        milliseconds(stats.search_time()),
        stats.memory() >> 10,
        if cfg!(debug_assertions) { " Debug build." } else { "" },
    ));
}
