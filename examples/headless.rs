//! Pathfinding without a window, as on a server, with a movement system of the game's own.
//!
//! It prints a map with its path, moves a unit one tile a tick, and exits when the unit arrives.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

/// Top row first. A tilemap counts y from the bottom.
const MAP: [&str; 7] = [
    "......#.........",
    ".####.#.######..",
    "....#.#......#..",
    "###.#.######.#..",
    "....#........#..",
    ".############...",
    "................",
];
const SIZE: TilemapSize = TilemapSize { x: 16, y: 7 };
const START: TilePos = TilePos { x: 0, y: 4 };
const GOAL: TilePos = TilePos { x: 8, y: 6 };

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, TransformPlugin, TilePathPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(
            Update,
            (print_path, walk).chain().in_set(TilePathSystems::Follow),
        )
        .add_observer(
            |_: On<Arrived>,
             unit: Single<&Transform, With<PathRequest>>,
             mut exit: MessageWriter<AppExit>| {
                println!("The unit arrived at {}.", unit.translation.xy());
                exit.write(AppExit::Success);
            },
        )
        .add_observer(|failed: On<PathFailed>, mut exit: MessageWriter<AppExit>| {
            eprintln!("{}", failed.error);
            exit.write(AppExit::error());
        })
        .run()
}

/// Each row of the map, top first, as its tiles and their characters.
fn rows() -> impl Iterator<Item = impl Iterator<Item = (TilePos, char)>> {
    (0..SIZE.y)
        .rev()
        .zip(MAP)
        .map(|(y, row)| (0..).map(move |x| TilePos::new(x, y)).zip(row.chars()))
}

fn setup(mut commands: Commands) {
    // Nothing is drawn, so a tilemap needs only its geometry. Here a tile is one world unit.
    let geometry = (
        SIZE,
        TilemapType::Square,
        TilemapGridSize::new(1.0, 1.0),
        TilemapTileSize::new(1.0, 1.0),
        Transform::default(),
    );
    let walls = commands.spawn((geometry, CollisionLayer::default())).id();
    for (position, _) in rows().flatten().filter(|&(_, symbol)| symbol == '#') {
        commands.spawn((position, TilemapId(walls)));
    }
    commands.spawn((
        Transform::from_translation(Vec2::from(START).extend(0.0)),
        PathRequest::to(GOAL),
    ));
}

fn print_path(results: Query<&PathResult, Changed<PathResult>>) {
    for path in results.iter().filter_map(|result| result.path().ok()) {
        let route: Vec<TilePos> = path.tiles().collect();
        for row in rows() {
            let line: String = row
                .map(|(position, symbol)| match position {
                    START => 'S',
                    GOAL => 'G',
                    _ if route.contains(&position) => '*',
                    _ => symbol,
                })
                .collect();
            println!("{line}");
        }
        println!(
            "{} steps, cost {:.2}",
            path.step_count(),
            path.cost().as_f64()
        );
    }
}

/// Moves towards the next waypoint. Advancing the cursor gives this unit the same replanning and
/// events as one with a `PathFollower`.
fn walk(space: TileSpace, mut units: Query<(&mut Transform, &mut PathCursor)>) {
    for (mut transform, mut cursor) in &mut units {
        let Some(waypoint) = cursor
            .next_waypoint()
            .and_then(|step| space.position_of(step))
        else {
            continue;
        };
        let position = transform.translation.xy().move_towards(waypoint, 1.0);
        transform.translation = position.extend(transform.translation.z);
        if position == waypoint {
            cursor.advance();
        }
    }
}
