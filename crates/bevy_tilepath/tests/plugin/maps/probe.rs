//! Reads back what the plugin has made of a map. The editors' tests share it.

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilepath::prelude::*;

pub trait Probe {
    /// Asks without running a frame.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Pathfinder) -> T) -> T;

    fn status(&self, map: Entity) -> MapStatus;

    /// Runs a frame, then draws the terrain: rows split by `/`, top row first, with `#` for a wall,
    /// `.` for ground, a digit for other terrain below 10 and `?` for the rest.
    fn picture(&mut self, map: Entity) -> String;

    /// Runs a frame, then finds the cost of a path.
    fn cost(&mut self, request: &PathRequest) -> Result<f64, PathError>;

    fn geometry(&mut self, map: Entity) -> MapGeometry {
        self.ask(|paths| *paths.geometry(map).expect("the map has no shape"))
    }

    fn error(&self, map: Entity) -> MapError {
        match self.status(map) {
            MapStatus::Failed(error) => error,
            other => panic!("the map has not failed: {other:?}"),
        }
    }
}

impl Probe for App {
    fn ask<T>(&mut self, question: impl FnOnce(&mut Pathfinder) -> T) -> T {
        let mut state = SystemState::<Pathfinder>::new(self.world_mut());
        question(&mut state.get_mut(self.world_mut()).unwrap())
    }

    fn status(&self, map: Entity) -> MapStatus {
        self.world()
            .get::<MapStatus>(map)
            .expect("no status")
            .clone()
    }

    fn picture(&mut self, map: Entity) -> String {
        self.update();
        let size = self.geometry(map).size();
        self.ask(|paths| {
            let symbol = |x, y| match paths
                .terrain_at(MapTile::new(map, TilePos::new(x, y)))
                .unwrap()
            {
                Terrain::WALL => '#',
                Terrain::GROUND => '.',
                Terrain(id) => char::from_digit(id.into(), 10).unwrap_or('?'),
            };
            let rows = (0..size.y)
                .rev()
                .map(|y| (0..size.x).map(|x| symbol(x, y)).collect());
            rows.collect::<Vec<String>>().join("/")
        })
    }

    fn cost(&mut self, request: &PathRequest) -> Result<f64, PathError> {
        self.update();
        self.ask(|paths| Ok(paths.find_path(request)?.cost().as_f64()))
    }
}
