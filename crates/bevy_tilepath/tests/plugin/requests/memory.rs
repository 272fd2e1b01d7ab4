//! Memory returns to its level.

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

/// Longer than unused views and scratch space are kept.
const REST: usize = 601;

/// Room for the bounded journal of edits. It is half a byte a request, or an eighth of each map.
const LEEWAY: i64 = 50_000;

/// A map, 10 profiles and 1,000 requests come and go. Some of the profiles use a map that stays.
fn wave(game: &mut Game, wave: u32) {
    let passing = game.add_map(&open(64, 64), Transform::from_xyz(10.0 * TILE, 0.0, 0.0));
    let mut entities = vec![passing];
    for n in 0..1000 {
        let kind = n / 100;
        let weight = Weight::new(f64::from(wave * 10 + kind + 1)).unwrap();
        let request = PathRequest::between(at(0, 0), at(3, n % 2))
            .on_map([passing, game.map][kind as usize % 2])
            .with_profile(Profile::default().with_cost(ROAD, weight));
        entities.push(game.spawn(request.kept_cheapest()));
    }
    let field = game.spawn(FlowField::to([at(3, 1)]).on_map(passing));
    entities.extend([field, game.walker(at(10, 0), PathRequest::along(field))]);
    let answered = |game: &Game| game.app.world().resource::<PathStats>().searches();
    let before = answered(game);
    game.run_until(|game| answered(game) > before + 1000);
    assert!(game.events::<PathFailed>().is_empty());
    for entity in entities {
        game.world().despawn(entity);
    }
    game.forget_events();
}

/// 100,000 requests, 1,000 profiles and 100 maps.
#[test]
fn requests_profiles_and_maps_leave_nothing_behind() {
    // Only this thread's allocations are counted.
    let mut game = Game::with(Game::unhurried().with_threads(1), "..#./.3..");
    game.keep_to_one_thread();
    // Transform propagation frees on other threads what it allocates on this one.
    game.world().resource_mut::<Schedules>().remove(PostUpdate);
    // Bevy's tables never shrink, so they are grown first.
    (0..3).for_each(|n| wave(&mut game, n));
    game.run(REST);
    let heap = allocation_counter::measure(|| {
        (3..103).for_each(|n| wave(&mut game, n));
        game.run(REST);
    });
    assert!(heap.bytes_max > 20 * LEEWAY as u64, "{heap:?}");
    assert!(heap.bytes_current < LEEWAY, "{heap:?}");
}
