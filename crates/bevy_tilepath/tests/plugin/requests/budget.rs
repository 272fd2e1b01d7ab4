//! Who is served when there is not time for everyone.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::log::tracing::{self, span};
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::{Layer, registry};
use bevy::prelude::*;
use bevy_tilepath::prelude::*;

use crate::common::*;

/// Each tick has work for one short request.
fn one_at_a_time() -> Game {
    Game::with(TilePathPlugin::lockstep(16), "S.")
}

fn served(game: &Game) -> Vec<Entity> {
    let events = game.events::<PathFound>().iter();
    events.map(|event| event.entity).collect()
}

/// A request that plain A* needs thousands of nodes for.
fn long_search() -> PathRequest {
    PathRequest::between(at(0, 0), at(99, 99))
        .with_heuristic(Heuristic::Zero)
        .with_algorithm(Algorithm::Plain)
}

#[test]
fn higher_priorities_go_first_and_equal_ones_in_order() {
    let mut game = one_at_a_time();
    let request = game.request(at(0, 0));
    let [low, first, high, second] =
        [-1, 0, 5, 0].map(|rank| game.spawn(request.clone().with_priority(rank)));
    game.run(1);
    assert_eq!(
        game.get::<RequestState>(low).unwrap().waiting(),
        Some(&Waiting::Turn)
    );
    game.run(3);
    assert_eq!(served(&game), [high, first, second, low]);
}

#[test]
fn a_stream_of_urgent_requests_starves_nobody() {
    let no_time = TilePathPlugin::default().with_budget(Duration::ZERO);
    for mut game in [one_at_a_time(), Game::with(no_time, "S.")] {
        game.run(1);
        let humble = game.spawn(game.request(at(0, 0)));
        while served(&game).len() < 8 {
            for _ in 0..3 {
                game.spawn(game.request(at(0, 0)).with_priority(9));
            }
            game.run(1);
        }
        assert_eq!(served(&game)[7], humble);
    }
}

#[test]
fn a_replaced_request_keeps_its_place() {
    let mut game = one_at_a_time();
    let [first, second] = [(); 2].map(|()| game.spawn(game.request(at(0, 0))));
    let third = game.spawn(game.request(at(1, 0)));
    game.run(1);
    game.insert(second, PathRequest::between(at(1, 0), at(1, 0)));
    game.run(5);
    assert_eq!(served(&game), [first, second, third]);
}

#[test]
fn a_long_search_is_sliced_and_outlasts_a_stream_of_edits() {
    let no_time = TilePathPlugin::default().with_budget(Duration::ZERO);
    for plugin in [no_time, TilePathPlugin::lockstep(200)] {
        let mut game = Game::with(plugin, &open(100, 100));
        let question = game.spawn(long_search());
        let mut wall = game.wall(at(90, 5));
        let mut y = 0;
        let frames = game.run_until(|game| {
            game.world().despawn(wall);
            y = (y + 1) % 9;
            wall = game.wall(at(90, y));
            game.get::<PathResult>(question).is_some()
        });
        assert!(frames > 3);
        assert_eq!(game.result(question).unwrap().step_count(), 99);
    }
}

#[test]
fn a_long_search_does_not_hold_up_a_short_one() {
    let plugin = TilePathPlugin::default().with_budget(Duration::ZERO);
    let mut game = Game::with(plugin.with_threads(1), &open(100, 100));
    let long = game.spawn(long_search());
    let short = game.spawn(PathRequest::between(at(0, 0), at(1, 0)));
    game.run_until(|game| served(game).len() == 2);
    assert_eq!(served(&game), [short, long]);
}

#[test]
fn a_stream_of_shorter_searches_of_any_length_does_not_starve_a_long_one() {
    let plugin = TilePathPlugin::default().with_budget(Duration::ZERO);
    let mut game = Game::with(plugin.with_threads(1), &open(100, 100));
    for reach in [4, 6, 8, 11, 15] {
        let short = PathRequest::between(at(0, 0), at(reach, 0))
            .with_algorithm(Algorithm::Plain)
            .with_heuristic(Heuristic::Zero);
        let (long, nagger) = (game.spawn(long_search()), game.spawn(short.clone()));
        game.run_until(|game| {
            if game.get::<PathResult>(nagger).is_some() {
                game.world().entity_mut(nagger).remove::<PathRequest>();
                game.insert(nagger, short.clone());
            }
            game.get::<PathResult>(long).is_some()
        });
        assert_eq!(game.result(long).unwrap().step_count(), 99);
        game.world().despawn(nagger);
    }
}

#[test]
fn a_batch_gets_the_same_costs_on_one_thread_or_several() {
    let costs = [1, 4].map(|threads| {
        let plugin = TilePathPlugin::default().with_threads(threads);
        let mut game = Game::with(
            plugin,
            &["..#...5.....#...", "3...#......#..r.", "......9........."]
                .repeat(8)
                .join("/"),
        );
        let request = |n: u32| PathRequest::between(at(0, n % 24), at(15, n / 24));
        let questions: Vec<_> = (0..500).map(|n| game.spawn(request(n))).collect();
        game.run_until(|game| served(game).len() == 500);
        questions
            .iter()
            .map(|&entity| game.cost(entity))
            .collect::<Vec<_>>()
    });
    assert_eq!(costs[0], costs[1]);
}

#[test]
fn the_load_is_reported_as_diagnostics() {
    let mut game = one_at_a_time();
    for _ in 0..3 {
        game.spawn(game.request(at(0, 0)));
    }
    game.run(1);
    let store = game.world().resource::<DiagnosticsStore>();
    let value = |path| store.get(&path).unwrap().value();
    assert_eq!(value(TilePathPlugin::QUEUE_LENGTH), Some(2.0));
    assert_eq!(value(TilePathPlugin::SEARCHES), Some(1.0));
    assert!(value(TilePathPlugin::SEARCH_TIME).is_some());
}

#[test]
fn each_stage_of_the_work_has_a_tracing_span() {
    struct Names(Arc<Mutex<BTreeSet<&'static str>>>);
    impl<S: tracing::Subscriber> Layer<S> for Names {
        fn on_new_span(&self, span: &span::Attributes, _: &span::Id, _: Context<S>) {
            self.0.lock().unwrap().insert(span.metadata().name());
        }
    }
    let play = || {
        let mut game = Game::new("S...G/.....");
        game.keep_to_one_thread();
        game.spawn(FlowField::to([at(0, 0)]));
        game.traveller();
        game.run(1);
        game.wall(at(3, 0));
        game.run(1);
    };
    let names = Arc::default();
    tracing::subscriber::with_default(registry().with(Names(Arc::clone(&names))), || {
        play();
        // A span that another test's thread reached first is cached as having no listener.
        tracing::callsite::rebuild_interest_cache();
        play();
    });
    let names = names.lock().unwrap();
    for stage in [
        "audit",
        "delivery",
        "flow fields",
        "intake",
        "searches",
        "regions",
        "indexes",
        "walking",
    ] {
        assert!(names.contains(&*format!("tilepath {stage}")), "{stage}");
    }
}

#[test]
fn no_two_systems_run_in_an_ambiguous_order() {
    let mut game = Game::new("S.G");
    let mut schedules = game.world().resource_mut::<Schedules>();
    let is_ours = |label: &str| label == "Update" || label.starts_with("Stage");
    let ours = schedules
        .iter_mut()
        .filter(|(label, _)| is_ours(&format!("{label:?}")));
    let checked = ours.map(|(_, schedule)| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        // Adding a system makes the schedule build again, which panics on an ambiguity.
        schedule.add_systems((|| {}).ambiguous_with_all());
    });
    assert_eq!(checked.count(), 5);
    game.traveller();
    assert_eq!(game.arrive(), 8);
}
