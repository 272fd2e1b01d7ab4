//! Finding the paths that an edit touches.

use tilepath::{Atlas, Change, Grid, Marks, Profile, Request, Topology, Watchlist};

use crate::model::{Unit, World, for_seeds};
use crate::text::{at, prepare};

fn touched(watchlist: &Watchlist, changes: impl IntoIterator<Item = Change>) -> Vec<u64> {
    let mut ids = Vec::new();
    changes
        .into_iter()
        .for_each(|change| watchlist.touched(change, &mut ids));
    ids
}

#[test]
fn every_path_that_an_edit_breaks_or_reprices_is_reported() {
    for_seeds(500, |rng| {
        let (mut world, unit) = (World::draw(rng), Unit::draw(rng));
        let (profile, mut watchlist, mut paths) =
            (unit.profile(), Watchlist::default(), Vec::new());
        for id in 0..6 {
            let request = Request::new(unit.draw_place(rng, &world), unit.draw_place(rng, &world));
            let Ok(mut path) = world
                .atlas
                .find_path(&request.with_profile(profile.clone()))
            else {
                continue;
            };
            if rng.bool() {
                world.atlas.smooth(&mut path, &profile, &Marks::default());
            }
            watchlist.insert(id, &path, &profile, &world.atlas);
            paths.push((id, path));
        }
        for _ in 0..20 {
            let costs = |atlas: &Atlas| {
                paths
                    .iter()
                    .map(|(_, path)| atlas.cost_now(path, &profile, 0))
                    .collect::<Vec<_>>()
            };
            let (before, revision) = (costs(&world.atlas), world.atlas.revision());
            world.edit(rng);
            prepare(&mut world.atlas, &profile);
            let ids = touched(&watchlist, world.atlas.changes_since(revision).unwrap());
            for ((id, _), (before, after)) in paths
                .iter()
                .zip(before.into_iter().zip(costs(&world.atlas)))
            {
                assert!(
                    before == after || ids.contains(id),
                    "path {id} went from {before:?} to {after:?}"
                );
            }
        }
    });
}

#[test]
fn only_paths_beside_the_edit_and_still_watched_are_reported() {
    let mut atlas = Atlas::from(Grid::new(100, 100, Topology::Square).unwrap());
    let mut watchlist = Watchlist::default();
    for (id, start, goal) in [
        (1, at(0, 0), at(99, 99)),
        (2, at(0, 9), at(99, 9)),
        (2, at(0, 70), at(99, 70)),
    ] {
        let path = atlas.find_path(&Request::new(start, goal)).unwrap();
        watchlist.insert(id, &path, &Profile::default(), &atlas);
    }
    let touched_at = |watchlist: &Watchlist, x, y| touched(watchlist, [Change::Cell(at(x, y))]);
    assert_eq!(touched_at(&watchlist, 70, 70), [1, 2]);
    assert_eq!(touched_at(&watchlist, 64, 63), [1]);
    assert_eq!(touched_at(&watchlist, 65, 63), []);
    assert_eq!(touched_at(&watchlist, 40, 9), []);
    watchlist.remove(1);
    assert_eq!(
        (touched_at(&watchlist, 70, 70), watchlist.len()),
        (vec![2], 1)
    );
}
