//! How large a world gets, and what it refuses.

use tilepath::{Atlas, Bounds, Grid, MapError, Profile, Terrain, Work, WorldGrid};

use super::{MAP, cell, chunk, open_world};

fn bytes(atlas: &mut Atlas) -> usize {
    atlas
        .prepare(MAP, &Profile::default(), &mut Work::unlimited())
        .unwrap();
    atlas.heap_bytes()
}

fn square(x: i32, y: i32, side: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..side * side).map(move |it| (x + it % side, y + it / side))
}

#[test]
fn memory_follows_what_is_loaded() {
    let one = bytes(&mut open_world(square(0, 0, 4)));
    let mut atlas = open_world(square(0, 0, 4).chain(square(31_250, -31_250, 4)));
    assert!(bytes(&mut atlas) <= 3 * one);

    // Two players set out from one place, and part.
    let mut atlas = open_world(square(0, 0, 4));
    for step in 0..200 {
        for y in 0..4 {
            for (new, old) in [(4 + step, step), (-1 - step, 3 - step)] {
                atlas.load(MAP, chunk(new, y), |_| Terrain::GROUND).unwrap();
                if step >= 2 {
                    atlas.unload(MAP, chunk(old, y)).unwrap();
                }
            }
        }
    }
    assert!(bytes(&mut atlas) <= 4 * one);

    let mut atlas = open_world(square(0, 0, 30));
    atlas
        .unload(MAP, Bounds::new(cell(128, 0), 2000, 2000))
        .unwrap();
    atlas
        .unload(MAP, Bounds::new(cell(0, 128), 2000, 2000))
        .unwrap();
    assert!(bytes(&mut atlas) <= 3 * one);
}

#[test]
fn what_is_too_far_or_too_large_is_refused_and_changes_nothing() {
    let mut atlas = open_world([(0, 0)]);
    let (version, limit) = (atlas.version(), WorldGrid::LIMIT);
    let mut load =
        |x, width| atlas.load(MAP, Bounds::new(cell(x, 0), width, 1), |_| Terrain::GROUND);
    assert!(
        matches!(load(limit - 1, 2), Err(MapError::BeyondWorld { cell: it, .. }) if it == cell(limit, 0))
    );
    assert!(
        matches!(load(i32::MIN, u32::MAX), Err(MapError::BeyondWorld { cell: it, .. }) if it == cell(i32::MIN, 0))
    );
    assert!(matches!(
        load(32, Grid::MAX_SIDE),
        Err(MapError::AreaTooLarge { .. })
    ));
    assert_eq!(atlas.version(), version);
}

#[test]
fn a_plain_map_takes_many_cells_at_once_but_unloads_none() {
    let mut atlas = Atlas::from(Grid::from_text("..../....").unwrap());
    atlas
        .load(MAP, Bounds::new(cell(1, 0), 2, 2), |_| Terrain::WALL)
        .unwrap();
    assert_eq!(
        atlas.grid(MAP),
        Some(&Grid::from_text(".##./.##.").unwrap())
    );
    let outside = MapError::OutOfBounds {
        cell: cell(4, 0),
        width: 4,
        height: 2,
    };
    assert_eq!(
        atlas.load(MAP, Bounds::new(cell(3, 0), 2, 1), |_| Terrain::WALL),
        Err(outside)
    );
    assert!(
        matches!(atlas.unload(MAP, chunk(0, 0)), Err(MapError::NotAWorld { map: it, .. }) if it == MAP)
    );
}

#[test]
fn the_journal_remembers_a_thousand_chunks_and_no_more() {
    let mut atlas = open_world([(0, 0)]);
    let (first, mut terrains) = (
        atlas.revision(),
        [Terrain::WALL, Terrain::GROUND].into_iter().cycle(),
    );
    let mut reload = |atlas: &mut Atlas| {
        let terrain = terrains.next();
        atlas.load(MAP, chunk(0, 0), |_| terrain).unwrap();
    };
    (0..1024).for_each(|_| reload(&mut atlas));
    assert_eq!(atlas.changes_since(first).map(Iterator::count), Some(1024));
    let latest = atlas.revision();
    reload(&mut atlas);
    assert!(atlas.changes_since(first).is_none());
    assert_eq!(atlas.changes_since(latest).map(Iterator::count), Some(1));
}
