//! Regions that are kept up under edits.

use std::collections::BTreeMap;

use tilepath::{Atlas, Cell, Corners, Grid, MapId, Profile, Terrain, Work};

use crate::model::{TOPOLOGIES, for_seeds, pick};
use crate::text::prepare;

/// Wide enough for two chunks each way.
const SIDE: u32 = 44;

/// Each cell's region, named by its first cell so that two atlases can be compared.
fn partition(atlas: &mut Atlas, profile: &Profile) -> Vec<Option<Cell>> {
    prepare(atlas, profile);
    atlas.refresh_regions(&mut Work::unlimited());
    let mut firsts = BTreeMap::new();
    (0..SIDE * SIDE)
        .map(|number| Cell::new(number % SIDE, number / SIDE))
        .map(|cell| Some(*firsts.entry(atlas.region(cell, profile)?).or_insert(cell)))
        .collect()
}

#[test]
fn regions_after_edits_equal_those_of_a_fresh_map() {
    for_seeds(40, |rng| {
        let topology = pick(rng, &TOPOLOGIES);
        let corners = pick(
            rng,
            &[Corners::Never, Corners::PastOneWall, Corners::Always],
        );
        let rule = pick(rng, &[0, 0, 1]);
        let size = pick(rng, &[1, 1, 2]);
        let profile = [
            Profile::default().with_corners(corners),
            Profile::four_way(),
        ][rule]
            .clone()
            .with_size(size);
        // Near the density at which the ground falls apart, so that many edits join or part.
        let walls = rng.u32(30..55) / u32::from(size).pow(2);
        let mut atlas = Atlas::from(Grid::new(SIDE, SIDE, topology).unwrap());
        for edits in [SIDE * SIDE * 3].into_iter().chain([1, 2, 3].repeat(20)) {
            for _ in 0..edits {
                let terrain = if rng.u32(..100) < walls {
                    Terrain::WALL
                } else {
                    Terrain::GROUND
                };
                // The few edits favour the chunks' borders, where joins are easily left stale.
                let mut along = || {
                    let near_border = edits < SIDE && rng.bool();
                    rng.u32(if near_border { 29..35 } else { 0..SIDE })
                };
                let cell = Cell::new(along(), along());
                atlas.set_terrain(cell, terrain).unwrap();
            }
            let mut fresh = Atlas::from(atlas.grid(MapId::default()).unwrap().clone());
            assert!(partition(&mut atlas, &profile) == partition(&mut fresh, &profile));
        }
    });
}
