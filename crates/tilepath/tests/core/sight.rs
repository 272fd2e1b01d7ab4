//! Line of sight.

use tilepath::{Atlas, Cell, Direction, Fixture, Grid, Key, MapId, PathError, Place, Terrain};

use crate::model::{TOPOLOGIES, World, for_seeds};
use crate::text::{Text, at};

fn sees(atlas: &Atlas, from: Place, to: Place) -> bool {
    atlas
        .has_line_of_sight(from.map, from.cell, to.cell)
        .unwrap()
}

#[test]
fn walls_between_the_ends_block_sight_and_walls_at_the_ends_do_not() {
    for (text, expected) in [
        ("S.#.G", false),
        ("S.../###G", false),
        ("S..#/#..G", true),
        ("S#./..G", true),
        ("S../.#G", true),
        ("S#./.#G", false),
        ("S#/.G", true),
        ("S#/#G", false),
    ] {
        let text = Text(text);
        assert_eq!(
            sees(&text.atlas(), text.place('S'), text.place('G')),
            expected,
            "{}",
            text.0
        );
    }
    assert!(sees(&Text("#.#").atlas(), at(0, 0), at(2, 0)));
}

#[test]
fn all_fixtures_but_one_way_tiles_block_sight() {
    for fixture in [
        Fixture::Obstacle,
        Fixture::Door(Key(0)),
        Fixture::EdgeWall(Direction::East),
        Fixture::EdgeDoor(Direction::West, Key(0)),
        Fixture::OneWay(Direction::West),
        Fixture::EdgeWall(Direction::North),
    ] {
        let mut atlas = Text(".../...").atlas();
        atlas.add_fixture(at(1, 0), fixture).unwrap();
        let is_clear = matches!(
            fixture,
            Fixture::OneWay(_) | Fixture::EdgeWall(Direction::North)
        );
        assert_eq!(sees(&atlas, at(0, 0), at(2, 0)), is_clear, "{fixture:?}");
    }
}

#[test]
fn sight_is_symmetric() {
    for_seeds(300, |rng| {
        let world = World::draw(rng);
        let from = world.draw_place(rng);
        for to in world.places().filter(|to| to.map == from.map) {
            assert_eq!(
                sees(&world.atlas, from, to),
                sees(&world.atlas, to, from),
                "{from:?} {to:?}"
            );
        }
    });
}

#[test]
fn on_every_topology_open_ground_is_seen_and_a_ring_of_walls_hides_its_centre() {
    for topology in TOPOLOGIES {
        let mut atlas = Atlas::from(Grid::new(9, 9, topology).unwrap());
        let (centre, places) = (at(4, 4), || (0..81).map(|index| at(index % 9, index / 9)));
        assert!(
            places().all(|from| places().all(|to| sees(&atlas, from, to))),
            "{topology:?}"
        );

        let neighbours = topology
            .directions()
            .iter()
            .filter_map(|&direction| topology.neighbour(centre.cell, direction));
        let ring: Vec<Place> = neighbours.map(Place::from).collect();
        for &wall in &ring {
            atlas.set_terrain(wall, Terrain::WALL).unwrap();
        }
        let mut outside = places().filter(|place| *place != centre && !ring.contains(place));
        assert!(
            outside.all(|from| !sees(&atlas, from, centre)),
            "{topology:?}"
        );
    }
}

#[test]
fn sight_off_the_map_is_an_error() {
    let (atlas, origin) = (Text("..").atlas(), Cell::new(0, 0));
    let far = atlas.has_line_of_sight(MapId(0), origin, Cell::new(u32::MAX, 0));
    assert!(matches!(far, Err(PathError::OutOfBounds { .. })));
    assert_eq!(
        atlas.has_line_of_sight(MapId(1), origin, origin),
        Err(PathError::NoSuchMap { map: MapId(1) })
    );
}
