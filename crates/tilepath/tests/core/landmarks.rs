//! Landmarks on maps large enough to be caught half measured, against A* without them.

use fastrand::Rng;
use tilepath::{
    Algorithm, Atlas, Cost, Grid, PathError, Profile, Progress, Request, Search, Terrain, Work,
};

use crate::model::{TOPOLOGIES, for_seeds, pick};
use crate::text::{at, costing, prepare};

const SIDE: u32 = 40;

fn draw(rng: &mut Rng) -> (Atlas, Profile) {
    let mut atlas = Atlas::from(Grid::new(SIDE, SIDE, pick(rng, &TOPOLOGIES)).unwrap());
    let weights = [0.001, 0.007, 0.333, 1.0, 1.001, 77.7, 10_000.0];
    let profile = (0..3).fold(Profile::default(), |profile, terrain| {
        costing(profile, terrain, pick(rng, &weights))
    });
    scatter(rng, &mut atlas, &[Terrain::WALL], 300);
    prepare(&mut atlas, &profile);
    atlas.settle();
    (atlas, profile)
}

fn scatter(rng: &mut Rng, atlas: &mut Atlas, terrains: &[Terrain], count: u32) {
    for _ in 0..count {
        let place = at(rng.u32(..SIDE), rng.u32(..SIDE));
        atlas.set_terrain(place, pick(rng, terrains)).unwrap();
    }
}

fn crossing(rng: &mut Rng, profile: &Profile) -> Request {
    Request::new(at(0, rng.u32(..SIDE)), at(SIDE - 1, rng.u32(..SIDE)))
        .with_profile(profile.clone())
}

fn cost(atlas: &mut Atlas, request: &Request, algorithm: Algorithm) -> Result<Cost, PathError> {
    let path = atlas.find_path(&request.clone().with_algorithm(algorithm))?;
    Ok(path.cost())
}

#[test]
fn landmarks_measured_between_edits_stay_a_bound_at_any_weights() {
    for_seeds(20, |rng| {
        let (mut atlas, profile) = draw(rng);
        for _ in 0..150 {
            let terrains = [0, 0, 0, 0, 255, 255, rng.u8(..3)].map(Terrain);
            scatter(rng, &mut atlas, &terrains, 3);
            let request = crossing(rng, &profile);
            assert_eq!(
                cost(&mut atlas, &request, Algorithm::Fastest),
                cost(&mut atlas, &request, Algorithm::Plain)
            );
            atlas.build_indexes(&mut Work(rng.u64(..800)));
        }
    });
}

#[test]
fn a_paused_search_stays_exact_when_landmarks_are_measured_anew() {
    for_seeds(20, |rng| {
        let (mut atlas, profile) = draw(rng);
        scatter(rng, &mut atlas, &[Terrain::WALL, Terrain::GROUND], 200);
        let request = crossing(rng, &profile);
        let expected = cost(&mut atlas, &request, Algorithm::Plain);
        let mut search = Search::default();
        search.start(request);
        let answer = loop {
            if let Progress::Done(answer) = search.run(&atlas, &mut Work(20)) {
                break answer;
            }
            atlas.settle();
        };
        assert_eq!(answer.map(|path| path.cost()), expected);
    });
}
