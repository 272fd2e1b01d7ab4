//! What the plugin costs a frame.

mod burst;

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result};
use bevy::prelude::{App, Changed, Or, Query, Update};
use bevy_ecs_tilemap::prelude::{TileBundle, TilePos, TileTextureIndex};
use bevy_tilepath::prelude::{CollisionLayer, TilePathPlugin};

use self::burst::Burst;
use crate::board::{Board, WALL};
use crate::formats::{Folder, movingai::Scenario};
use crate::game::{Game, bare_walkers, compare, empty_app, walkers};
use crate::report::{Report, micros, millis, print_table, with_progress};

/// The plugin's default.
const BUDGET: Duration = Duration::from_millis(2);
const WALKERS: usize = 10_000;
const IDLE_MAP_SIDE: u32 = 1000;

pub fn run(folder: &Folder) -> Result<Report> {
    let scenarios = Scenario::read_all(folder)?;
    let largest = scenarios
        .iter()
        .rev()
        .max_by_key(|scenario| scenario.board.area())
        .context("there is no map")?;
    let mut report = Report::default();
    bursts(largest, &mut report)?;

    let walking = compare(&mut walkers(WALKERS)?.app, &mut bare_walkers(WALKERS));
    let all_tiles = Board::new(IDLE_MAP_SIDE, IDLE_MAP_SIDE, |_| WALL);
    let mut game = Game::new(&all_tiles, TilePathPlugin::default())?;
    let mut scan = plain_scan(all_tiles.area());
    let idle = compare(&mut game.app, &mut scan);
    game.mark(CollisionLayer::default().declared_static())?;
    let still = compare(&mut game.app, &mut scan);
    let rows = [
        ("10,000 walkers", "follow_over_bare", walking),
        ("a million untouched tiles", "idle_over_plain_scan", idle),
        ("a million static tiles", "static_over_plain_scan", still),
    ];
    let rows = rows.map(|(name, figure, [plugin, plain])| {
        report.figure(figure, plugin.div_duration_f64(plain));
        [
            name.to_owned(),
            format!("{:.1}", micros(plugin)),
            format!("{:.1}", micros(plain)),
        ]
    });
    print_table(
        [
            "Update schedule with",
            "the plugin, µs",
            "a plain system, µs",
        ],
        rows,
    );
    Ok(report)
}

fn bursts(scenario: &Scenario, report: &mut Report) -> Result<()> {
    let runs = [("one thread", 1), ("two threads", 2)];
    let bursts = with_progress("frames", &runs, |(name, _)| name)
        .map(|&(_, threads)| Burst::run(scenario, threads));
    let bursts = bursts.collect::<Result<Vec<_>>>()?;
    let rows = runs.iter().zip(&bursts).map(|((name, _), burst)| {
        let times = [
            burst.time(),
            burst.percentile(50),
            burst.percentile(99),
            burst.percentile(100),
        ];
        let counts = [
            name.to_string(),
            burst.frames().to_string(),
            burst.searches.to_string(),
        ];
        counts
            .into_iter()
            .chain(times.map(|time| format!("{:.2}", millis(time))))
            .collect::<Vec<_>>()
    });
    print_table(
        [
            &scenario.name,
            "frames",
            "searches",
            "total ms",
            "median ms",
            "p99 ms",
            "worst ms",
        ],
        rows,
    );

    let (one, two) = (&bursts[0], &bursts[1]);
    // A slower run lasts through more edits, and so has more to replan. That is not held against it.
    let share_of_work = (two.searches as f64 / one.searches as f64).min(1.0);
    report.figure(
        "p99_over_budget",
        two.percentile(99).div_duration_f64(BUDGET),
    );
    report.figure(
        "p99_over_budget_one_thread",
        one.percentile(99).div_duration_f64(BUDGET),
    );
    report.figure(
        "two_thread_speedup",
        one.time().div_duration_f64(two.time()) * share_of_work,
    );
    report.count("wrong", one.wrong + two.wrong);
    Ok(())
}

/// An app that only looks for changed tiles, in the usual way.
fn plain_scan(tiles: usize) -> App {
    let mut app = empty_app();
    app.add_systems(
        Update,
        |changed: Query<(), Or<(Changed<TilePos>, Changed<TileTextureIndex>)>>| {
            black_box(changed.iter().count());
        },
    );
    app.world_mut()
        .spawn_batch((0..tiles).map(|_| TileBundle::default()));
    app
}
