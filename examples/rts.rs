//! An army of mixed speeds and sizes files through gates and over bridges, and never overlaps.
//!
//! The only thing that makes it a crowd is the `Occupant` on each unit.
//!
//! - Left drag: select. A: select all
//! - Right click: send the selection there
//! - B or X, held: build or remove walls under the pointer
//! - H: make the selection hold its ground, or yield again

pub mod common;

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, Cursor, ExamplePlugin, GOLD, RED, Status, art, tile, unit};

const SIZE: TilemapSize = TilemapSize { x: 80, y: 39 };

#[derive(Component)]
struct Selected;

/// How a unit moves, which goes into each of its orders.
#[derive(Component, Default)]
struct Gait(Profile);

/// Shown for a moment on a unit that is in another's way.
#[derive(Component)]
struct Blamed(Timer);

/// The outcome of the latest order.
#[derive(Resource, Default)]
struct News(String);

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "RTS",
            controls: &[
                ("Left drag", "select"),
                ("A", "select all"),
                ("Right click", "send"),
                ("B", "build wall"),
                ("X", "remove wall"),
                ("H", "hold ground"),
            ],
            zoom: 1.0,
        })
        .add_plugins(TilePathPlugin::default())
        .init_resource::<News>()
        .add_systems(Startup, (spawn_map, spawn_army))
        .add_systems(
            Update,
            (select, send, hold_ground, build)
                .chain()
                .before(TilePathSystems::Sync),
        )
        .add_systems(Update, (mark_units, forgive).after(TilePathSystems::Follow))
        .add_systems(
            Update,
            show_figures.run_if(on_real_timer(Duration::from_millis(250))),
        )
        .add_observer(|blocked: On<Blocked>, mut commands: Commands| {
            commands
                .entity(blocked.by)
                .insert(Blamed(Timer::from_seconds(1.5, TimerMode::Once)));
        })
        .add_observer(|failed: On<PathFailed>, mut news: ResMut<News>| {
            news.0 = failed.error.to_string();
        })
        .run()
}

/// A rampart with two gates, then a river with two bridges, and some trees.
fn scenery(TilePos { x, y }: TilePos) -> Option<u32> {
    let chance = fastrand::Rng::with_seed(u64::from(x * 97 + y)).u8(..40);
    match (x, y) {
        (28..=29, 9..=10 | 27..=29) => Some(tile::ROAD),
        (28..=29, _) => Some(tile::WALL),
        (50..=54, 6 | 18..=20) => Some(tile::BRIDGE),
        (50..=54, _) => Some(tile::WATER),
        (34..=45 | 59.., _) if chance == 0 => Some(tile::TREE),
        _ => None,
    }
}

fn spawn_map(mut commands: Commands, art: Res<Art>) {
    let is_ground = |picture: &u32| [tile::ROAD, tile::BRIDGE].contains(picture);
    art::spawn_layer(&mut commands, art.tilemap(SIZE, 0.0), |at| {
        scenery(at).filter(is_ground).or(Some(tile::meadow(at)))
    });
    let walls = art::spawn_layer(&mut commands, art.tilemap(SIZE, 1.0), |at| {
        scenery(at).filter(|picture| !is_ground(picture))
    });
    commands.entity(walls).insert(CollisionLayer::default());
}

fn spawn_army(mut commands: Commands, art: Res<Art>) {
    let companies = [(unit::MAGE, 4.0), (unit::KNIGHT, 5.0), (unit::RANGER, 6.5)];
    for (company, (picture, speed)) in (0..).zip(companies) {
        for place in art::cells(TilemapSize::new(5, 20)) {
            let start = TilePos::new(6 + company * 6 + place.x, 10 + place.y);
            commands.spawn((
                art.unit(picture),
                art::centre(SIZE, start, 2.0),
                PathFollower::new(speed),
                Occupant::default(),
                Gait::default(),
                Selected,
            ));
        }
    }
    for y in [11, 16, 22, 27] {
        // A large unit's transform is at the centre of the tiles that it covers.
        let mut transform =
            art::centre(SIZE, TilePos::new(2, y), 2.0).with_scale(vec3(2.0, 2.0, 1.0));
        transform.translation += vec3(8.0, 8.0, 0.0);
        let large = Profile::default().with_size(2);
        commands.spawn((
            art.unit(unit::OGRE),
            transform,
            PathFollower::new(3.0),
            Occupant::default().with_profile(large.clone()),
            Gait(large),
            Selected,
        ));
    }
}

fn select(
    cursor: Cursor,
    keys: Res<ButtonInput<KeyCode>>,
    units: Query<(Entity, &Transform), With<Occupant>>,
    mut corner: Local<Option<Vec2>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let area = match cursor.held(MouseButton::Left) {
        Some(pointer) => {
            let area = Rect::from_corners(*corner.get_or_insert(pointer), pointer);
            gizmos.rect_2d(area.center(), area.size(), GOLD);
            area.inflate(8.0)
        }
        None if keys.just_pressed(KeyCode::KeyA) => {
            Rect::from_center_size(Vec2::ZERO, Vec2::from(SIZE) * 16.0)
        }
        None => return *corner = None,
    };
    for (unit, transform) in &units {
        if area.contains(transform.translation.xy()) {
            commands.entity(unit).insert(Selected);
        } else {
            commands.entity(unit).remove::<Selected>();
        }
    }
}

/// Everyone gets the same goal. They spread round it by themselves.
fn send(
    mouse: Res<ButtonInput<MouseButton>>,
    space: TileSpace,
    selection: Query<(Entity, &Gait), With<Selected>>,
    mut news: ResMut<News>,
    mut commands: Commands,
) {
    if let Some(tile) = space
        .cursor_tile()
        .filter(|_| mouse.just_pressed(MouseButton::Right))
    {
        for (unit, Gait(profile)) in &selection {
            let request = PathRequest::to(Goal::at(tile).or_closest()).retried();
            commands
                .entity(unit)
                .insert(request.with_profile(profile.clone()));
        }
        news.0 = format!(
            "Sent {} to ({}, {}).",
            selection.count(),
            tile.tile.x,
            tile.tile.y
        );
    }
}

fn hold_ground(
    keys: Res<ButtonInput<KeyCode>>,
    mut selection: Query<(Entity, &mut Occupant), With<Selected>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyH) {
        let hold = !selection
            .iter()
            .all(|(_, occupant)| occupant.is_holding_ground());
        for (unit, mut occupant) in &mut selection {
            occupant.set_holding_ground(hold);
            commands.entity(unit).remove::<PathRequest>();
        }
    }
}

fn build(
    keys: Res<ButtonInput<KeyCode>>,
    space: TileSpace,
    walls: Single<(Entity, &mut TileStorage), With<CollisionLayer>>,
    mut commands: Commands,
) {
    let Some(MapTile { tile: at, .. }) = space.cursor_tile() else {
        return;
    };
    let (layer, mut storage) = walls.into_inner();
    let down = |key| keys.pressed(key) || keys.just_pressed(key);
    if down(KeyCode::KeyB) && storage.get(&at).is_none() {
        storage.set(
            &at,
            commands.spawn(art::tile_of(layer, at, tile::WALL)).id(),
        );
    } else if down(KeyCode::KeyX)
        && let Some(wall) = storage.remove(&at)
    {
        commands.entity(wall).despawn();
    }
}

fn mark_units(
    mut units: Query<(
        &Transform,
        &mut Sprite,
        &Occupant,
        Has<Selected>,
        Has<Blamed>,
    )>,
    mut gizmos: Gizmos,
) {
    for (transform, mut sprite, occupant, selected, blamed) in &mut units {
        let (centre, size) = (transform.translation.xy(), transform.scale.xy() * 16.0);
        if selected {
            gizmos.line_2d(
                centre - size * vec2(0.35, 0.45),
                centre + size * vec2(0.35, -0.45),
                GOLD,
            );
        }
        if occupant.is_holding_ground() {
            gizmos.rect_2d(centre, size - 1.0, Color::WHITE);
        }
        sprite.color = if blamed { RED } else { Color::WHITE };
    }
}

fn forgive(time: Res<Time>, mut blamed: Query<(Entity, &mut Blamed)>, mut commands: Commands) {
    for (unit, mut blame) in &mut blamed {
        if blame.0.tick(time.delta()).is_finished() {
            commands.entity(unit).remove::<Blamed>();
        }
    }
}

fn show_figures(
    stats: Res<PathStats>,
    units: Query<(&Motion, Has<Selected>)>,
    news: Res<News>,
    mut status: ResMut<Status>,
) {
    status.say(format!(
        "{} units, {} selected, {} walking. The plugin takes {:.2} ms a frame{}. Red units block another.\n{:.115}",
        units.count(),
        units.iter().filter(|(_, selected)| *selected).count(),
        units.iter().filter(|(motion, _)| motion.is_moving()).count(),
        stats.frame_time().as_secs_f64() * 1000.0,
        if cfg!(debug_assertions) { " in this debug build" } else { "" },
        news.0,
    ));
}
