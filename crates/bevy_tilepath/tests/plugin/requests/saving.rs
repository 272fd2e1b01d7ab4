//! A saved game resumes.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;
use crate::saves::{load, named, save};

/// A game in mid-walk, with one of everything that is saved.
fn game_in_progress() -> Game {
    let mut game = Game::with(
        TilePathPlugin::lockstep(10_000),
        "......#./.###..#./.3rr..##/........",
    );
    let (ground, attic) = (
        game.map,
        game.add_map("....", Transform::from_xyz(0.0, 10.0 * TILE, 0.0)),
    );
    game.spawn(NavLink::two_way(at(5, 0), at(0, 0)).between_maps(ground, attic));
    game.spawn(Obstacle::door(Key(1)).at(at(4, 3)).on_map(ground));
    let field = game.spawn(FlowField::to([at(0, 3)]).on_map(ground));
    let prey = game.thing(at(7, 3));
    let keyed = Profile::four_way()
        .with_key(Key(1))
        .with_cost(ROAD, Weight::ONE);
    let requests = [
        ("climber", PathRequest::to(MapTile::new(attic, at(3, 0)))),
        (
            "courier",
            PathRequest::to(at(5, 1))
                .then(at(3, 3))
                .avoiding([at(2, 0)])
                .smoothed(),
        ),
        (
            "hunter",
            PathRequest::to(Goal::at(prey).next_to()).with_profile(keyed),
        ),
        ("drifter", PathRequest::along(field)),
        ("prisoner", PathRequest::to(at(7, 0)).retried()),
    ];
    for (name, request) in requests {
        let unit = game.walker(at(0, 0), request);
        game.insert(unit, Name::new(name));
    }
    game.run(5);
    game.world()
        .insert_resource(FrameBudget::Lockstep { work: 5 });
    for name in ["searching", "queued"] {
        let request = PathRequest::between(at(0, 0), at(7, 3)).on_map(ground);
        game.spawn((request.with_algorithm(Algorithm::Plain), Name::new(name)));
    }
    game.run(1);
    game
}

fn resumes(saved: &str, budget: Option<FrameBudget>) {
    let mut game = Game::without_map(TilePathPlugin::default().in_schedule(FixedUpdate));
    load(game.world(), saved);
    if let Some(budget) = budget {
        game.world().insert_resource(budget);
    }
    let [
        climber,
        courier,
        hunter,
        drifter,
        prisoner,
        searching,
        queued,
    ] = [
        "climber",
        "courier",
        "hunter",
        "drifter",
        "prisoner",
        "searching",
        "queued",
    ]
    .map(|name| named(game.world(), name));
    let path = game.result(climber).unwrap();
    assert_eq!(game.position(climber), Vec2::new(1.5 * TILE, 0.0));
    game.run(1);
    assert_eq!(game.position(climber), Vec2::new(1.75 * TILE, 0.0));
    game.run(150);
    assert_eq!(game.result(climber), Ok(path));
    assert_eq!(
        [climber, courier, hunter, drifter].map(|unit| game.tile(unit)),
        [at(3, 10), at(3, 3), at(6, 3), at(0, 3)]
    );
    assert!(matches!(
        game.result(prisoner),
        Err(PathError::Unreachable { .. })
    ));
    assert_eq!(game.cost(searching), game.cost(queued));
    assert!(game.events::<PathInvalidated>().is_empty() && game.events::<PathFailed>().is_empty());
}

/// `TILEPATH_WRITE_SAVE` names a file to write, as the fixture of a new release.
#[test]
fn a_game_saved_in_mid_walk_resumes_with_either_budget() {
    let saved = save(game_in_progress().world());
    resumes(&saved, None);
    resumes(&saved, Some(FrameBudget::default()));
    if let Some(file) = std::env::var_os("TILEPATH_WRITE_SAVE") {
        std::fs::write(file, saved).unwrap();
    }
}

/// The fixture is never rewritten: players' saves are not either.
#[test]
fn a_save_of_the_first_release_resumes() {
    resumes(include_str!("../fixtures/save_0_1.ron"), None);
}

#[test]
fn a_loaded_path_that_the_map_no_longer_allows_is_replaced() {
    let mut game = Game::new("S...G/.###./.....");
    let unit = game.traveller();
    game.insert(unit, Name::new("unit"));
    game.run(2);
    game.wall(at(2, 0));
    let mut loaded = Game::without_map(Game::unhurried());
    load(loaded.world(), &save(game.world()));
    loaded.arrive();
    assert!(!loaded.entered().contains(&at(2, 0)));
    let unit = named(loaded.world(), "unit");
    assert_eq!(loaded.tile(unit), at(4, 0));
}

#[test]
fn plain_data_goes_through_serde() {
    fn survives<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(value: &T) -> bool {
        serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap() == *value
    }
    let mut game = Game::new("S.3/.#G");
    let request = game.request(at(2, 1)).paying_extra([at(1, 0)], cost(2.0));
    assert!(survives(&request));
    assert!(survives(&game.ask(request)));
    assert!(survives(&game.ask(game.request(at(1, 1)))));
    assert!(survives(&PathFollower::new(2.5).steering()));
}

#[test]
fn saved_types_keep_their_paths_and_their_fields_their_names() {
    let saved = save(game_in_progress().world());
    let is_name = |word: &&str| word.ends_with(':') && word.contains(char::is_alphabetic);
    let released = include_str!("../fixtures/save_0_1.ron").split_whitespace();
    // A search that was under way is asked again, and the release itself ignored `answers`.
    let dropped = [
        "progress:",
        "work_done:",
        "restarts:",
        "maps_version:",
        "answers:",
    ];
    let is_lost = |name: &&str| !dropped.contains(name) && !saved.contains(name);
    let lost: BTreeSet<_> = released.filter(is_name).filter(is_lost).collect();
    assert!(lost.is_empty(), "{lost:?}");
    assert_eq!(
        [MapTile::type_path(), Location::type_path()],
        ["MapTile", "Location"].map(|name| format!("bevy_tilepath::request::location::{name}"))
    );
}
