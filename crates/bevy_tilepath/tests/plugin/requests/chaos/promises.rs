//! What must hold whatever the game does. Walls are read from the tiles, not from the plugin.

use std::collections::{HashMap, HashSet};

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

/// Whether the plugin's schedule ran in this frame.
#[derive(Resource)]
struct Ran;

pub struct Referee {
    /// The last tile that each unit entered, while nothing else has moved it.
    last_tiles: HashMap<Entity, MapTile>,
    /// The walls when each occupant passed the middle of its step, after which it cannot turn back.
    committed: HashMap<Entity, Walls>,
    /// Without a budget, a blocked path holds its unit but may take frames to be withdrawn.
    checks_at_once: bool,
    pub steps_checked: u64,
    /// The occupants that have said that they cannot get through.
    pub blocked: HashSet<Entity>,
}

#[derive(Clone)]
struct Walls(HashSet<MapTile>);

impl Walls {
    fn of(world: &mut World) -> Self {
        let mut tiles = world.query::<(&TilePos, &TilemapId, &Terrain)>();
        let walls = tiles.iter(world).filter(|it| *it.2 == Terrain::WALL);
        Self(
            walls
                .map(|(&tile, map, _)| MapTile::new(map.0, tile))
                .collect(),
        )
    }
}

impl Referee {
    pub fn new(game: &mut Game, schedule: InternedScheduleLabel, checks_at_once: bool) -> Self {
        let note_run = |mut commands: Commands| commands.insert_resource(Ran);
        game.app.add_systems(schedule, note_run);
        Self {
            last_tiles: HashMap::new(),
            committed: HashMap::new(),
            checks_at_once,
            steps_checked: 0,
            blocked: HashSet::new(),
        }
    }

    pub fn lose_track_of(&mut self, unit: Entity) {
        self.last_tiles.remove(&unit);
    }

    pub fn lose_track(&mut self) {
        self.last_tiles.clear();
    }

    pub fn run_frame(&mut self, game: &mut Game) {
        game.forget_events();
        game.run(1);
        if game.world().remove_resource::<Ran>().is_none() {
            return;
        }
        let blocks = game.events::<Blocked>().iter();
        self.blocked.extend(blocks.map(|block| block.entity));
        let walls = Walls::of(game.world());
        self.check_steps(game, &walls);
        self.note_commitments(game.world(), &walls);
        self.check_results(game.world(), &walls);
    }

    fn note_commitments(&mut self, world: &mut World, walls: &Walls) {
        let mut occupants = world.query_filtered::<(Entity, &Motion), With<Occupant>>();
        for (unit, motion) in occupants.iter(world) {
            if motion.progress() > 0.5 {
                self.committed.entry(unit).or_insert_with(|| walls.clone());
            } else {
                self.committed.remove(&unit);
            }
        }
    }

    /// A unit enters a wall only on its way out of one.
    fn check_steps(&mut self, game: &mut Game, walls: &Walls) {
        // Such a request may have put its unit on the start that it names.
        for found in game.events::<PathFound>() {
            let path = game.get::<PathCursor>(found.entity).map(PathCursor::path);
            if path.is_none_or(|path| Some(&path.start()) != self.last_tiles.get(&found.entity)) {
                self.last_tiles.remove(&found.entity);
            }
        }
        for step in game.events::<TileEntered>().to_vec() {
            let to = MapTile::new(step.map, step.tile);
            let earlier = self.committed.remove(&step.entity);
            let Some(from) = self.last_tiles.insert(step.entity, to) else {
                continue;
            };
            self.steps_checked += 1;
            let is_wrong = |walls: &Walls| walls.0.contains(&to) && !walls.0.contains(&from);
            if is_wrong(walls) && earlier.as_ref().is_none_or(is_wrong) {
                let profile = game
                    .get::<PathCursor>(step.entity)
                    .map(|it| it.path().profile().clone());
                let profile = profile.unwrap_or(Profile::default().with_size(2));
                let was_free = game.at_once(move |it| it.is_open(from, &profile));
                assert_ne!(
                    was_free,
                    Ok(true),
                    "{step:?} from {from:?} enters a wall: {}",
                    describe(game, step.entity)
                );
            }
        }
    }

    /// A result answers the current request, on the maps as they are.
    fn check_results(&self, world: &mut World, walls: &Walls) {
        let mut results = world.query::<(
            Entity,
            &PathResult,
            Option<(&PathRequest, &RequestState)>,
            Option<&PathCursor>,
        )>();
        for (unit, result, request, cursor) in results.iter(world) {
            let (request, state) = request.unwrap_or_else(|| panic!("{unit} asked nothing"));
            assert_eq!(result.path().ok(), cursor.map(PathCursor::path), "{unit}");
            let Some(cursor) = cursor else { continue };
            let (path, goal) = (cursor.path(), &request.goals()[state.goal_index()]);
            if let [Location::Tile(tile)] = *goal.targets()
                && *goal == Goal::at(tile)
            {
                assert_eq!(
                    (path.end().tile, path.profile()),
                    (tile, request.profile()),
                    "{unit}"
                );
            }
            let is_ready = |step: &PathStep| world.get(step.map) == Some(&MapStatus::Ready);
            if self.checks_at_once && path.steps().all(|step| is_ready(&step)) {
                let escape = ESCAPE * usize::from(path.profile().size());
                let mut ahead = path.steps().skip(escape.max(cursor.reached() + 1));
                let wall = ahead.find(|step| walls.0.contains(&step.map_tile()));
                assert_eq!(wall, None, "{unit} has a stale path {path:?}");
            }
        }
    }
}

/// The first steps of a path, for each tile of the unit's width, which may lead out of a wall.
const ESCAPE: usize = 5;

/// Whether the unit may walk for ever: a patrol, or a chase, since its prey may.
fn is_restless(request: &PathRequest) -> bool {
    let mut targets = request.goals().iter().flat_map(Goal::targets);
    *request == request.clone().looping() || targets.any(|it| matches!(it, Location::Entity(_)))
}

/// A unit that is still waiting or walking, and has not said that it is blocked.
pub fn unfinished(game: &mut Game, blocked: &HashSet<Entity>) -> Option<Entity> {
    let world = game.world();
    let mut units = world.query::<(
        Entity,
        &PathRequest,
        &RequestState,
        Has<PathResult>,
        Option<(&PathCursor, &PathFollower, &Motion)>,
    )>();
    let mut units = units.iter(world).filter(|unit| !blocked.contains(&unit.0));
    let unit = units.find(|(_, request, state, is_answered, walk)| {
        let is_walking = walk.is_some_and(|(cursor, ..)| !cursor.is_finished());
        !is_restless(request) && (!is_answered || state.waiting().is_some() || is_walking)
    });
    unit.map(|(unit, ..)| unit)
}

/// The unit's components, private ones included.
pub fn describe(game: &Game, unit: Entity) -> String {
    let world = game.app.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let components = registry.iter_with_data::<ReflectComponent>();
    let components = components.filter_map(|(_, it)| it.reflect(world.entity(unit)));
    components.map(|it| format!("\n{it:?}")).collect()
}

/// Each walker that takes up no room stands at the end of its path.
pub fn check_at_rest(game: &mut Game) {
    let world = game.world();
    let mut walkers =
        world.query_filtered::<(Entity, &PathCursor), (With<PathFollower>, Without<Occupant>)>();
    let arrived = walkers
        .iter(world)
        .filter(|(_, cursor)| cursor.is_finished());
    let ends = arrived.filter_map(|(unit, cursor)| Some((unit, cursor.path().steps().last()?)));
    for (unit, end) in Vec::from_iter(ends) {
        let position = game.position(unit);
        let size = game
            .get::<PathCursor>(unit)
            .unwrap()
            .path()
            .profile()
            .size();
        let tile = game.at_once(move |space| space.geometry(end.map)?.footprint_at(position, size));
        assert_eq!(tile, Some(end.tile), "{unit}: {}", describe(game, unit));
    }
}
