//! The plugin's frames and memory while a player walks through a generated world.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::NavWorld;
use bevy_tilepath::prelude::*;

use crate::game::{TILE_SIDE, empty_app};
use crate::memory::process_mib;
use crate::report::{Report, millis, print_table};

const CHUNK: i32 = 32;
/// The chunks on each side of a player's.
const REACH: i32 = 4;
const CHASERS: i32 = 200;
const TILES_A_SECOND: f32 = 30.0;
const BUDGET: Duration = Duration::from_millis(2);
/// Memory at the start is read after so many tiles, when everybody is under way.
const FIRST_TILES: usize = 300;
/// A player who enters no tile for so many frames is stuck.
const PATIENCE: usize = 100_000;
const MUD: Terrain = Terrain(1);

#[derive(Component, Default)]
struct TilesEntered(usize);

struct Stream {
    app: App,
    world: Entity,
    players: Vec<Entity>,
    /// Each chunk's tilemap and tiles.
    chunks: HashMap<IVec2, Vec<Entity>>,
}

pub fn run(tiles: usize, report: &mut Report) -> Result<()> {
    let memory = || process_mib("RssAnon:").unwrap_or(f64::NAN);
    // All are kept, so that none reuses another's memory. The first starts the threads.
    let (mut streams, mut held) = (Vec::new(), Vec::new());
    for apart in [1_000_000, CHUNK * (2 * REACH + 1), 1_000_000] {
        let mut stream = Stream::new();
        let before = memory();
        stream.add_player(IVec2::ZERO, ivec2(0, 100));
        stream.add_player(ivec2(apart, 0), ivec2(apart, 100));
        stream.walk(20, |_| ())?;
        held.push(memory() - before);
        streams.push(stream);
    }
    report.figure("far_over_near", held[2] / held[1]);

    // With room for every frame, so that recording them takes no memory later.
    let mut times = vec![Duration::MAX; 4 * tiles];
    times.clear();
    let mut stream = Stream::new();
    let before = memory();
    stream.add_player(IVec2::ZERO, ivec2(-1_000_000, 400_000));
    stream.walk(FIRST_TILES.min(tiles), |time| times.push(time))?;
    let at_start = memory() - before;
    stream.walk(tiles, |time| times.push(time))?;
    let at_end = memory() - before;
    times.sort_unstable();
    let [median, p99, worst] = [50, 99, 100].map(|it| times[(times.len() - 1) * it / 100]);
    let figures = [millis(median), millis(p99), millis(worst), at_start, at_end];
    print_table(
        [
            "median ms",
            "p99 ms",
            "worst ms",
            "MiB at the start",
            "MiB at the end",
        ],
        [figures.map(|it| format!("{it:.2}"))],
    );
    report.figure("p99_over_budget", p99.div_duration_f64(BUDGET));
    report.figure("memory_end_over_start", at_end / at_start);
    report.count("left_behind", stream.count_left_behind());
    Ok(())
}

/// Boulders, long walls with gaps, and patches of mud.
fn terrain(cell: IVec2) -> Option<Terrain> {
    let roll = |salt: u64, size: IVec2| {
        let [x, y] = cell
            .div_euclid(size)
            .to_array()
            .map(|it| u64::from(it as u32));
        fastrand::Rng::with_seed((x << 32 | y) ^ salt << 60).u8(..100)
    };
    let is_wall =
        roll(1, ivec2(2, 2)) < 8 || roll(2, ivec2(12, 1)) < 4 || roll(3, ivec2(1, 12)) < 4;
    match () {
        // Players start in a clearing.
        () if cell.y.abs() < 8 && cell.x.rem_euclid(CHUNK) < 20 => None,
        () if is_wall => Some(Terrain::WALL),
        () => (roll(4, ivec2(6, 6)) < 15).then_some(MUD),
    }
}

fn place_of(cell: IVec2) -> Transform {
    Transform::from_translation((cell.as_vec2() * TILE_SIDE).extend(0.0))
}

impl Stream {
    fn new() -> Self {
        let mut app = empty_app();
        app.add_plugins(TilePathPlugin::default().with_budget(BUDGET))
            .finish();
        let costs = NavMap::default().with_cost(MUD, 2.0);
        let world = app.world_mut().spawn((NavWorld::default(), costs)).id();
        app.update();
        Self {
            app,
            world,
            players: Vec::new(),
            chunks: HashMap::new(),
        }
    }

    fn add_player(&mut self, start: IVec2, goal: IVec2) {
        let world = self.app.world_mut();
        let order = PathRequest::to(Goal::at(goal).or_closest());
        let player = (place_of(start), order, PathFollower::new(TILES_A_SECOND));
        let player = (world.spawn((player, TilesEntered::default())))
            .observe(
                |event: On<TileEntered>, mut counts: Query<&mut TilesEntered>| {
                    counts
                        .get_mut(event.entity)
                        .into_iter()
                        .for_each(|mut it| it.0 += 1);
                },
            )
            .id();
        for number in 0..CHASERS {
            world.spawn((
                place_of(start + ivec2(number % 20, number / 20 - 5)),
                PathRequest::to(Goal::at(player).within(1 + number as u32 % 40)),
                PathFollower::new(TILES_A_SECOND * 1.2),
            ));
        }
        self.players.push(player);
    }

    /// Runs until the first player has entered so many tiles in all.
    fn walk(&mut self, tiles: usize, mut record: impl FnMut(Duration)) -> Result<()> {
        let (mut entered, mut idle) = (0, 0);
        while entered < tiles {
            self.keep_chunks();
            self.app.update();
            let world = self.app.world();
            record(world.resource::<PathStats>().frame_time());
            let now = world
                .get::<TilesEntered>(self.players[0])
                .map_or(0, |it| it.0);
            (entered, idle) = (now, if now == entered { idle + 1 } else { 0 });
            ensure!(idle < PATIENCE, "the player is stuck after {entered} tiles");
        }
        Ok(())
    }

    fn keep_chunks(&mut self) {
        let world = self.app.world_mut();
        let chunk_of = |&player: &Entity| {
            let at = world.get::<Transform>(player)?.translation.truncate() / TILE_SIDE;
            Some(at.round().as_ivec2().div_euclid(IVec2::splat(CHUNK)))
        };
        let middles = Vec::from_iter(self.players.iter().filter_map(chunk_of));
        let is_far = |at: &IVec2| {
            middles
                .iter()
                .all(|it| (at - it).abs().max_element() > REACH)
        };
        for entity in self
            .chunks
            .extract_if(|at, _| is_far(at))
            .flat_map(|it| it.1)
        {
            world.despawn(entity);
        }
        let offsets = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| ivec2(x, y)));
        for at in offsets.flat_map(|offset| middles.iter().map(move |it| it + offset)) {
            self.chunks
                .entry(at)
                .or_insert_with(|| spawn_chunk(world, self.world, at * CHUNK));
        }
    }

    /// The chasers that are no longer on a loaded chunk.
    fn count_left_behind(&mut self) -> usize {
        let world = self.app.world_mut();
        let mut results = world.query::<&PathResult>();
        let is_behind = |it: &&PathResult| matches!(it.path(), Err(PathError::NotLoaded { .. }));
        results.iter(world).filter(is_behind).count()
    }
}

/// A tilemap with a tile entity for each cell that is not plain ground.
fn spawn_chunk(world: &mut World, map: Entity, corner: IVec2) -> Vec<Entity> {
    let size = TilemapSize::new(CHUNK as u32, CHUNK as u32);
    let grid = TilemapGridSize::new(TILE_SIDE, TILE_SIDE);
    let layer = CollisionLayer::default().on_map(map);
    let layer = world.spawn((size, grid, layer, place_of(corner))).id();
    let tiles = (0..CHUNK * CHUNK).filter_map(|number| {
        let own = ivec2(number % CHUNK, number / CHUNK);
        let tile = TileBundle {
            position: own.as_uvec2().into(),
            tilemap_id: TilemapId(layer),
            ..default()
        };
        Some((tile, terrain(corner + own)?))
    });
    // Given fewer bundles than an iterator promises at most, Bevy 0.19.1 can hand out an entity twice.
    let tiles = Vec::from_iter(tiles);
    world.spawn_batch(tiles).chain([layer]).collect()
}
