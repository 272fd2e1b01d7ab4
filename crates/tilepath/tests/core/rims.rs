//! A search lists only the rim of a goal's range where it can, which must change no answer.

use tilepath::DistanceMetric::{Alternating, Chebyshev, Euclidean, Manhattan, Steps};
use tilepath::{Atlas, Cost, Goal, Grid, Link, LinkId, Path, Profile, Request, Terrain, Topology};

use crate::model::for_seeds;
use crate::text::at;

const SIDE: u32 = 40;

#[test]
fn a_range_of_any_shape_is_reached_at_the_same_cost_as_when_all_its_cells_are_listed() {
    for_seeds(1500, |rng| {
        let topologies = [
            Topology::Square,
            Topology::Staggered,
            Topology::HexAxial,
            Topology::HexRowOdd,
        ];
        let topology = rng.choice(topologies).unwrap();
        let (mut grid, walls) = (Grid::new(SIDE, SIDE, topology).unwrap(), rng.u32(..500));
        let place = |rng: &mut fastrand::Rng| at(rng.u32(..SIDE), rng.u32(..SIDE));
        let corner = [at(0, 0), at(1, 0)];
        for place in (0..walls).map(|_| place(rng)).chain(corner) {
            grid.set_terrain(place.cell, Terrain::WALL).unwrap();
        }
        // A link could lead into the middle of a range, so even this useless one has all cells listed.
        let (mut rims, mut whole) = (Atlas::from(grid.clone()), Atlas::from(grid));
        let link = Link::two_way(corner[0], corner[1], Cost::STEP);
        whole.insert_link(LinkId(0), link).unwrap();

        let metrics = [Steps, Euclidean, Chebyshev, Manhattan, Alternating];
        let metric = metrics[rng.usize(..if topology.is_hex() { 2 } else { 5 })];
        let profile = rng
            .choice([Profile::default(), Profile::four_way()])
            .unwrap();
        let profile = profile.with_size(rng.u8(1..4));
        for _ in 0..4 {
            let targets = Vec::from_iter((0..rng.u8(1..3)).map(|_| place(rng)));
            let goal = Goal::any_of(targets)
                .within(rng.u32(2..16))
                .measured_by(metric);
            let request = Request::new(place(rng), goal).with_profile(profile.clone());
            let cost = |path: Path| path.cost();
            assert_eq!(
                rims.find_path(&request).map(cost),
                whole.find_path(&request).map(cost),
                "{request:?}"
            );
        }
    });
}
