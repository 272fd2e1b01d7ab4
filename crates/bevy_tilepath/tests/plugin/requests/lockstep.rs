//! A busy game depends only on its maps, its orders and the tick.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;
use fastrand::Rng;

use super::random::{self, Landmarks};
use crate::common::*;

const TICKS: u64 = 2000;
const SIDE: u32 = 20;
const UNITS: usize = 24;

/// Little enough that requests queue, and that long searches span ticks.
const WORK: u64 = 400;

/// The game's own name for an entity, which a load keeps.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(Component)]
enum Id {
    Map(usize),
    Unit(usize),
    Fixture(usize),
    Field,
}

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Tick(u64);

/// What can be seen after one tick.
#[derive(Clone, Debug, Default, PartialEq)]
struct Snapshot {
    /// In the order in which they were sent.
    events: Vec<(&'static str, Id)>,
    /// A hash of each unit's position, result and progress.
    units: Vec<u64>,
    pending: usize,
}

#[derive(Resource, Default)]
struct History {
    past: Vec<Snapshot>,
    now: Snapshot,
}

fn find(world: &mut World, id: Id) -> Entity {
    let mut ids = world.query::<(Entity, &Id)>();
    ids.iter(world).find(|&(_, &it)| it == id).unwrap().0
}

fn empty_game(plugin: TilePathPlugin) -> Game {
    fn record<E: EntityEvent>(event: On<E>, ids: Query<&Id>, mut history: ResMut<History>) {
        let id = *ids.get(event.event_target()).unwrap();
        history.now.events.push((std::any::type_name::<E>(), id));
    }
    let mut game = Game::without_map(plugin);
    game.app
        .register_type::<Id>()
        .register_type::<Tick>()
        .init_resource::<Tick>()
        .init_resource::<History>()
        .add_observer(record::<Arrived>)
        .add_observer(record::<Blocked>)
        .add_observer(record::<LinkReached>)
        .add_observer(record::<PathFailed>)
        .add_observer(record::<PathFound>)
        .add_observer(record::<PathInvalidated>)
        .add_observer(record::<TileEntered>)
        .add_systems(FixedPreUpdate, play)
        .add_systems(FixedPostUpdate, take_snapshot);
    game
}

fn busy_game(plugin: TilePathPlugin) -> Game {
    let (mut game, mut rng) = (empty_game(plugin), Rng::with_seed(seed()));
    let maps = [0, 1].map(|index| {
        let place = Transform::from_xyz(index as f32 * 30.0 * TILE, 0.0, 0.0);
        let map = game.add_map(&random::drawing(&mut rng, SIDE), place);
        game.insert(map, Id::Map(index));
        map
    });
    for index in 0..6 {
        let [from, to] = [(); 2].map(|()| random::tile(&mut rng, SIDE));
        let link = NavLink::two_way(from, to).between_maps(maps[0], maps[index % 2]);
        game.spawn((link, Id::Fixture(index)));
    }
    game.spawn((
        FlowField::to([at(3, 3), at(15, 12)]).on_map(maps[0]),
        Id::Field,
    ));
    for index in 0..UNITS {
        let unit = game.thing(random::tile(&mut rng, SIDE));
        game.insert(unit, Id::Unit(index));
        // The rest are moved by `play`.
        if index >= 3 {
            game.insert(unit, random::follower(&mut rng));
        }
        if index % 3 != 0 {
            game.insert(unit, random::occupant(&mut rng));
        }
    }
    game
}

/// `TILEPATH_SEED` plays another game.
fn seed() -> u64 {
    setting("TILEPATH_SEED").unwrap_or(0)
}

/// One tick's orders and edits.
fn play(world: &mut World) {
    let tick = world.resource::<Tick>().0;
    let rng = &mut Rng::with_seed(seed() * TICKS + tick);
    for _ in 0..if tick.is_multiple_of(200) { UNITS } else { 1 } {
        let landmarks = Landmarks {
            side: SIDE,
            map: find(world, Id::Map(rng.usize(..2))),
            unit: find(world, Id::Unit(rng.usize(..UNITS))),
            field: find(world, Id::Field),
        };
        act(world, rng, &landmarks);
    }
    let mut own =
        world.query_filtered::<(&mut Transform, &mut PathCursor), Without<PathFollower>>();
    let origins = [0, 1].map(|index| find(world, Id::Map(index)));
    let origins = origins.map(|map| (map, world.get::<Transform>(map).unwrap().translation));
    for (mut transform, mut cursor) in own.iter_mut(world).filter(|_| tick.is_multiple_of(3)) {
        if let Some(next) = cursor.next_waypoint() {
            let (_, origin) = origins.into_iter().find(|it| it.0 == next.map).unwrap();
            let spread = f32::from(cursor.path().profile().size() - 1) * TILE / 2.0;
            transform.translation = origin + (center(next.tile) + spread).extend(0.0);
            cursor.advance();
        }
    }
}

fn act(world: &mut World, rng: &mut Rng, landmarks: &Landmarks) {
    let (map, tile) = (landmarks.map, random::tile(rng, SIDE));
    let unit = find(world, Id::Unit(rng.usize(..UNITS)));
    match rng.u8(..40) {
        0..=21 => {
            _ = world
                .entity_mut(unit)
                .insert(random::request(rng, landmarks))
        }
        22 => _ = world.entity_mut(unit).remove::<PathRequest>(),
        23 => world.get_mut::<Transform>(unit).unwrap().translation = center(tile).extend(0.0),
        24..=31 => {
            clear(world, map, tile);
            if rng.u8(..3) == 0 {
                world.spawn((
                    tile,
                    TilemapId(map),
                    TileTextureIndex(0),
                    random::terrain(rng),
                ));
            }
        }
        32 => {
            let id = Id::Fixture(rng.usize(2..6));
            let old = find(world, id);
            world.despawn(old);
            if rng.bool() {
                world.spawn((random::obstacle(rng).at(tile).on_map(map), id));
            } else {
                world.spawn((
                    NavLink::one_way(tile, random::tile(rng, SIDE)).on_map(map),
                    id,
                ));
            }
        }
        33 => {
            _ = world
                .entity_mut(landmarks.field)
                .insert(FlowField::to([tile]).on_map(map))
        }
        34 => {
            world.entity_mut(unit).clone_and_spawn();
            world.despawn(unit);
        }
        _ => {}
    }
}

fn take_snapshot(
    units: Query<(&Id, &Transform, Option<&PathResult>, Option<&PathCursor>)>,
    ids: Query<&Id>,
    stats: Res<PathStats>,
    mut tick: ResMut<Tick>,
    mut history: ResMut<History>,
) {
    let mut now = std::mem::take(&mut history.now);
    for (_, transform, result, cursor) in units.iter().sort::<&Id>() {
        let mut hasher = DefaultHasher::new();
        transform
            .translation
            .to_array()
            .map(f32::to_bits)
            .hash(&mut hasher);
        cursor.map(PathCursor::reached).hash(&mut hasher);
        match result.map(PathResult::path) {
            Some(Ok(path)) => (path.waypoints())
                .for_each(|step| (ids.get(step.map).ok(), step.tile, step.cost).hash(&mut hasher)),
            Some(Err(error)) => std::mem::discriminant(error).hash(&mut hasher),
            None => {}
        }
        now.units.push(hasher.finish());
    }
    now.pending = stats.pending();
    history.past.push(now);
    tick.0 += 1;
}

fn tick(game: &Game) -> u64 {
    game.app.world().resource::<Tick>().0
}

fn history(game: &mut Game) -> Vec<Snapshot> {
    std::mem::take(&mut game.world().resource_mut::<History>().past)
}

static ON_ONE_THREAD: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let mut game = busy_game(TilePathPlugin::lockstep(WORK).with_threads(1));
    game.keep_to_one_thread();
    game.run(TICKS as usize);
    history(&mut game)
});

#[track_caller]
fn assert_same(history: &[Snapshot]) {
    assert!(history.len() >= TICKS as usize);
    for (tick, (found, expected)) in history.iter().zip(&*ON_ONE_THREAD).enumerate() {
        assert_eq!(found, expected, "on tick {tick}");
    }
}

#[test]
fn the_game_is_busy() {
    let events = ON_ONE_THREAD.iter().flat_map(|tick| &tick.events);
    for kind in ["Arrived", "LinkReached", "PathFailed", "PathInvalidated"] {
        let count = events
            .clone()
            .filter(|(name, _)| name.ends_with(kind))
            .count();
        assert!(count >= 50, "only {count} of {kind}");
    }
    let blocks = events.filter(|(name, _)| name.ends_with("Blocked")).count();
    assert!(blocks >= 5, "only {blocks} units were blocked");
    let queued = ON_ONE_THREAD.iter().filter(|tick| tick.pending > 0).count();
    assert!((100..1900).contains(&queued), "a queue on {queued} ticks");
}

#[test]
fn threads_and_frame_rates_change_nothing() {
    let (mut game, mut rng) = (busy_game(TilePathPlugin::lockstep(WORK)), Rng::with_seed(1));
    while tick(&game) < TICKS {
        let frame = FRAME * rng.u32(1..=40) / 10;
        game.world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        game.run(1);
    }
    assert_same(&history(&mut game));
}

#[test]
fn previews_change_nothing() {
    let mut game = busy_game(TilePathPlugin::lockstep(WORK));
    let map = find(game.world(), Id::Map(0));
    let mut rng = Rng::with_seed(2);
    let preview = move |mut pathfinder: Pathfinder, mut found: Local<u32>| {
        let [from, to, wall] = [(); 3].map(|()| random::tile(&mut rng, SIDE));
        let profile = random::profile(&mut rng).with_key(Key(rng.u8(..2)));
        let request = PathRequest::between(from, to)
            .on_map(map)
            .with_profile(profile);
        *found += u32::from(pathfinder.find_path(&request).is_ok());
        _ = pathfinder.range(&request, cost(5.0));
        _ = pathfinder.would_block(&request, [wall]);
        *found
    };
    let preview = game.world().register_system(preview);
    game.keep_to_one_thread();
    let found = (0..TICKS).map(|_| {
        game.run(1);
        game.world().run_system(preview).unwrap()
    });
    assert!(found.max() > Some(500));
    assert_same(&history(&mut game));
}

#[cfg(feature = "serde")]
#[test]
fn saving_and_loading_change_nothing() {
    use crate::saves::{load, save};

    let mut game = busy_game(TilePathPlugin::lockstep(WORK));
    let mut ticks = Vec::new();
    // Every other save comes just after a burst of orders, with searches under way.
    let between_saves = setting("TILEPATH_SAVE_EVERY").unwrap_or(101);
    while ticks.len() < TICKS as usize {
        game.keep_to_one_thread();
        game.run(between_saves as usize);
        ticks.extend(history(&mut game));
        let saved = save(game.world());
        // The budget is part of the save.
        game = empty_game(TilePathPlugin::default().in_schedule(FixedUpdate));
        load(game.world(), &saved);
    }
    assert_same(&ticks);
}
