//! Click-to-move across three adjoining LDtk levels: `assets/borderland.ldtk`.
//!
//! One component says what the values of the IntGrid layer "Terrain" mean. The loader spawns the
//! knight, and he walks from level to level as if they were one map.
//!
//! - Left click: send the knight
//! - M: unload or load the marsh, the level at the top right

pub mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_ecs_ldtk::prelude::*;
use bevy_tilepath::prelude::*;
use common::{Art, ExamplePlugin, Status, unit};

const SWAMP: Terrain = Terrain(1);

/// The levels' iids, as the editor shows them.
const KEEP: &str = "6aa87c09-baf8-4131-abbd-5e94b83d5f7b";
const MARSH: &str = "efac6de6-c7c6-4f53-9de5-52dd2bfcd686";
const WOODS: &str = "efb9f2c6-aa61-4488-8436-682694b24700";

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "LDtk",
            controls: &[
                ("Left click", "send the knight"),
                ("M", "unload or load the marsh"),
            ],
            zoom: 3.0,
        })
        .add_plugins((LdtkPlugin, TilePathPlugin::default()))
        // Levels adjoin only if they are spawned where the editor has them.
        .insert_resource(LdtkSettings {
            level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation {
                load_level_neighbors: false,
            },
            ..default()
        })
        .add_systems(Startup, load_world)
        .add_systems(
            Update,
            (
                (dress_knight, send).before(TilePathSystems::Sync),
                toggle_marsh.run_if(input_just_pressed(KeyCode::KeyM)),
                common::draw_routes.after(TilePathSystems::Follow),
            ),
        )
        .add_observer(|failed: On<PathFailed>, mut status: ResMut<Status>| {
            status.warn(&failed.error)
        })
        .add_observer(|_: On<PathFound>, mut status: ResMut<Status>| status.say("On his way."))
        .add_observer(|_: On<Arrived>, mut status: ResMut<Status>| status.say("He is there."))
        .run()
}

fn load_world(mut commands: Commands, assets: Res<AssetServer>, mut status: ResMut<Status>) {
    commands.spawn((
        LdtkWorldBundle {
            ldtk_handle: assets.load("borderland.ldtk").into(),
            level_set: LevelSet::from_iids([KEEP, MARSH, WOODS]),
            transform: Transform::from_xyz(-208.0, 104.0, 0.0),
            ..default()
        },
        LdtkNav::walls("Terrain")
            .with_named_value("Terrain", "Floor", Terrain::GROUND)
            .with_named_value("Terrain", "Swamp", SWAMP),
        NavMap::default().with_cost(SWAMP, 3.0),
    ));
    status
        .say("The keep, the marsh and the woods are three levels. Send the knight to any of them.");
}

/// The knight is the project's only entity, and a child of its level's entity layer.
fn dress_knight(
    knight: Single<Entity, Added<EntityInstance>>,
    art: Res<Art>,
    mut commands: Commands,
) {
    let follower = PathFollower::new(4.0).slowed_by_terrain();
    commands
        .entity(*knight)
        .insert((art.unit(unit::KNIGHT), follower));
}

fn send(
    mouse: Res<ButtonInput<MouseButton>>,
    space: TileSpace,
    knight: Single<Entity, With<PathFollower>>,
    mut commands: Commands,
) {
    if mouse.just_pressed(MouseButton::Left)
        && let Some(goal) = space.cursor_tile()
    {
        commands.entity(*knight).insert(PathRequest::to(goal));
    }
}

fn toggle_marsh(mut levels: Single<&mut LevelSet>) {
    let marsh = LevelIid::new(MARSH);
    if !levels.iids.remove(&marsh) {
        levels.iids.insert(marsh);
    }
}
