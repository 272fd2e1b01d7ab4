//! One flow field leads every monster to the keep, and a tower that would seal the maze is refused.
//!
//! - Left click: build a tower
//! - Right click: remove a tower
//! - F: show the flow field

pub mod common;

use std::time::Duration;

use bevy::{
    input::common_conditions::input_just_pressed, prelude::*, time::common_conditions::on_timer,
};
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, Cursor, ExamplePlugin, PAPER, Plan, RED, Status, art, tile, unit};

const LEVEL: Plan = Plan(&[
    "TTTTTTTTTTTT~~TTTTTTTTTTTT",
    "TT....T.....~~.....T....TT",
    "T...........==...........T",
    "T.....t....~~~...t.......T",
    "T.....o....~~....o.......T",
    "T.....o....~~....o..t....T",
    "T.C...o.....~~...o.....K.T",
    "T.....o.....~~...o.......T",
    "T.....t.....~~...t.......T",
    "T........o..~~~.......o..T",
    "T............==..........T",
    "TT...T.......~~...T.....TT",
    "TTTTTTTTTTTTT~~TTTTTTTTTTT",
]);
const CAVE: TilePos = TilePos { x: 2, y: 6 };
const KEEP: TilePos = TilePos { x: 23, y: 6 };
const TOWER_REACH: f32 = 36.0;

#[derive(Component)]
struct Monster {
    /// Seconds under one tower's fire that it can still take.
    health: f32,
}

#[derive(Component)]
struct Tower;

#[derive(Resource, Default)]
struct Score {
    stopped: u32,
    leaked: u32,
    /// Why the last tower was refused.
    refusal: Option<&'static str>,
}

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "Tower defense",
            controls: &[
                ("Left click", "build a tower"),
                ("Right click", "remove a tower"),
                ("F", "show the flow field"),
            ],
            zoom: 3.0,
        })
        .add_plugins((TilePathPlugin::default(), TilePathDebugPlugin))
        .insert_resource(DebugOverlay::only([DebugPart::FlowFields]).hidden())
        .init_resource::<Score>()
        .add_systems(Startup, spawn_level)
        .add_systems(
            Update,
            (
                spawn_monster.run_if(on_timer(Duration::from_millis(700))),
                (|mut overlay: ResMut<DebugOverlay>| overlay.toggle_visible())
                    .run_if(input_just_pressed(KeyCode::KeyF)),
                (build, demolish, shoot, pave_route, show_score).chain(),
            )
                .after(TilePathSystems::Follow),
        )
        .add_observer(
            |arrived: On<Arrived>, mut score: ResMut<Score>, mut commands: Commands| {
                score.leaked += 1;
                commands.entity(arrived.entity).despawn();
            },
        )
        .run()
}

fn spawn_level(mut commands: Commands, art: Res<Art>) {
    art::spawn_layer(&mut commands, art.tilemap(LEVEL.size(), 0.0), |_| {
        Some(tile::GRASS)
    });
    let scenery =
        art::spawn_layer(
            &mut commands,
            art.tilemap(LEVEL.size(), 1.0),
            |position| match LEVEL.at(position) {
                '~' => Some(tile::WATER),
                'T' => Some(tile::TREE),
                'o' => Some(tile::ROCK),
                _ => None,
            },
        );
    commands.entity(scenery).insert(CollisionLayer::default());
    for (picture, position) in [(tile::CAVE, CAVE), (tile::KEEP, KEEP)] {
        commands.spawn((art.prop(picture), art::centre(LEVEL.size(), position, 4.0)));
    }
    for position in LEVEL.find('t') {
        commands.spawn(tower(&art, position));
    }
    // One search serves any number of monsters, and is repaired when the map changes.
    commands.spawn(FlowField::to([KEEP]).with_profile(Profile::four_way()));
}

/// An `Obstacle` blocks the tile under it for as long as it exists.
fn tower(art: &Art, position: TilePos) -> impl Bundle {
    (
        Tower,
        Obstacle::default(),
        art.prop(tile::TOWER),
        art::centre(LEVEL.size(), position, 2.0),
    )
}

fn spawn_monster(
    mut commands: Commands,
    art: Res<Art>,
    field: Single<Entity, With<FlowField>>,
    mut count: Local<usize>,
) {
    let kinds = [
        (unit::SLIME, 2.0),
        (unit::GOBLIN, 3.0),
        (unit::SKELETON, 5.0),
    ];
    let (picture, health) = kinds[*count % kinds.len()];
    *count += 1;
    commands.spawn((
        Monster { health },
        art.unit(picture),
        art::centre(LEVEL.size(), CAVE, 3.0),
        PathRequest::along(*field),
        PathFollower::new(2.5),
    ));
}

fn build(
    mouse: Res<ButtonInput<MouseButton>>,
    mut pathfinder: Pathfinder,
    monsters: Query<Entity, With<Monster>>,
    art: Res<Art>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) -> Result {
    let Some(site) = pathfinder
        .cursor_tile()
        .filter(|_| mouse.just_pressed(MouseButton::Left))
    else {
        return Ok(());
    };
    let is_free =
        ![CAVE, KEEP].contains(&site.tile) && pathfinder.is_open(site, &Profile::four_way())?;
    // Asking leaves the map as it is.
    let mut cuts_off = |start: Location| {
        let walk = PathRequest::between(start, KEEP).with_profile(Profile::four_way());
        pathfinder.would_block(&walk, [site]) == Ok(true)
    };
    score.refusal = if !is_free {
        Some("Something stands there already.")
    } else if cuts_off(CAVE.into()) {
        Some("A tower there would seal the maze.")
    } else if monsters.iter().any(|monster| cuts_off(monster.into())) {
        Some("A tower there would trap a monster.")
    } else {
        commands.spawn(tower(&art, site.tile));
        None
    };
    Ok(())
}

fn demolish(
    cursor: Cursor,
    towers: Query<(Entity, &Transform), With<Tower>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let Some(point) = cursor.clicked(MouseButton::Right) else {
        return;
    };
    for (tower, transform) in &towers {
        if (transform.translation.xy() - point).abs().max_element() < 8.0 {
            commands.entity(tower).despawn();
            score.refusal = None;
        }
    }
}

fn shoot(
    time: Res<Time>,
    towers: Query<&Transform, With<Tower>>,
    mut monsters: Query<(Entity, &Transform, &mut Monster)>,
    mut score: ResMut<Score>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    for tower in towers.iter().map(|transform| transform.translation.xy()) {
        let target = monsters.iter_mut().find(|(_, at, monster)| {
            monster.health > 0.0 && at.translation.xy().distance(tower) < TOWER_REACH
        });
        let Some((entity, at, mut monster)) = target else {
            continue;
        };
        gizmos.line_gradient_2d(tower + Vec2::Y * 4.0, at.translation.xy(), PAPER, RED);
        monster.health -= time.delta_secs();
        if monster.health <= 0.0 {
            score.stopped += 1;
            commands.entity(entity).despawn();
        }
    }
}

/// Paves the way that the field leads from the cave to the keep.
fn pave_route(
    pathfinder: Pathfinder,
    field: Single<Entity, With<FlowField>>,
    ground: Single<Entity, (With<TileStorage>, Without<CollisionLayer>)>,
    mut tiles: Query<(&TilePos, &TilemapId, &mut TileTextureIndex)>,
) {
    let next = |&tile: &TilePos| Some(pathfinder.flow_step(*field, tile)?.tile);
    let route: Vec<TilePos> = std::iter::successors(Some(CAVE), next).collect();
    // The field is still catching up with an edit.
    if route.last() != Some(&KEEP) {
        return;
    }
    for (&position, _, mut picture) in tiles.iter_mut().filter(|(_, layer, _)| layer.0 == *ground) {
        picture.set_if_neq(TileTextureIndex(match LEVEL.at(position) {
            '=' => tile::BRIDGE,
            _ if route.contains(&position) => tile::ROAD,
            _ => tile::meadow(position),
        }));
    }
}

fn show_score(score: Res<Score>, mut status: ResMut<Status>) {
    let tally = format!(
        "{} monsters stopped, {} reached the keep.",
        score.stopped, score.leaked
    );
    match score.refusal {
        Some(reason) => status.warn(format!("{tally} {reason}")),
        None => status.say(format!(
            "{tally} Make their walk longer, or try to close both bridges."
        )),
    }
}
