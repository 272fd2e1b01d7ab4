//! Small maps written as text.

use tilepath::{Atlas, Cell, Grid, MapId, Path, Place, Profile, Request, Terrain, Weight, Work};

/// Rows are split by `/`. `#` is a wall, a digit is that terrain, and letters mark places.
pub struct Text(pub &'static str);

impl Text {
    pub fn atlas(&self) -> Atlas {
        Grid::from_text(self.0).unwrap().into()
    }

    pub fn place(&self, letter: char) -> Place {
        let found = self
            .0
            .split('/')
            .zip(0..)
            .find_map(|(row, y)| Some(at(row.find(letter)? as u32, y)));
        found.expect("the letter is on the map")
    }

    /// From `S` to `G`.
    pub fn request(&self, profile: Profile) -> Request {
        Request::new(self.place('S'), self.place('G')).with_profile(profile)
    }

    pub fn path(&self, profile: Profile) -> Path {
        self.atlas().find_path(&self.request(profile)).unwrap()
    }
}

pub fn at(x: u32, y: u32) -> Place {
    Cell::new(x, y).into()
}

pub fn cells(path: &Path) -> Vec<(u32, u32)> {
    path.cells().map(|cell| (cell.x, cell.y)).collect()
}

pub fn costing(profile: Profile, terrain: u8, weight: f64) -> Profile {
    profile.with_cost(Terrain(terrain), Weight::new(weight).unwrap())
}

/// Compiles the profile's view on every map.
pub fn prepare(atlas: &mut Atlas, profile: &Profile) {
    let mut work = Work::unlimited();
    for map in atlas.maps().collect::<Vec<MapId>>() {
        assert!(atlas.prepare(map, profile, &mut work).unwrap());
    }
}
