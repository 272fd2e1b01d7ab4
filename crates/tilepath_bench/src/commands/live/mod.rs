//! What a running game gets: answers a second, waits and frame times, while its map is edited.

mod builder;
mod session;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::prelude::Update;
use bevy::tasks::AsyncComputeTaskPool;
use bevy::tasks::futures_lite::future::yield_now;
use bevy_tilepath::prelude::{FrameBudget, TilePathPlugin};
use fastrand::Rng;

use self::session::{Orders, Phase, Session};
use crate::board::Board;
use crate::formats::{Folder, movingai::Scenario};
use crate::report::{Report, geometric_mean, millis, print_table, with_progress};
use crate::solvers::PlainAStar;
use crate::trial::{Query, Solver, timed};

/// The plugin's default.
const BUDGET: Duration = Duration::from_millis(2);
/// What a lockstep game starts with, before its work is fitted to the timed game's frames.
const FIRST_WORK: u64 = 20_000;
const FITTING_ROUNDS: u32 = 4;
/// The length of the game's own tasks on a busy pool.
const BUSY_TASK: Duration = Duration::from_millis(30);

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    folder: Folder,
    /// Only the maps that are at least this wide.
    #[arg(long, default_value = "1024")]
    least_width: u32,
    /// How many evenly spaced queries to take from each map.
    #[arg(long, default_value = "200")]
    queries: NonZeroUsize,
    /// The length of the cold phase, and of the steady one.
    #[arg(long, default_value = "10", value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
}

/// One map's figures.
struct Measurement {
    peer_rate: f64,
    cold: Phase,
    steady: Phase,
    single: Phase,
    busy: Phase,
    frozen: Phase,
    lockstep: Phase,
    wrong: usize,
}

impl Measurement {
    /// Ticks that took longer than the timed frames count for that much less.
    fn lockstep_over_timed(&self) -> f64 {
        let times = self
            .steady
            .mean_frame_time()
            .div_duration_f64(self.lockstep.mean_frame_time());
        self.lockstep.answers_a_second() / self.steady.answers_a_second() * times.min(1.0)
    }

    fn p99_frame_time(&self) -> Duration {
        let phases = [&self.cold, &self.steady, &self.single, &self.busy];
        phases
            .map(Phase::p99_frame_time)
            .into_iter()
            .fold(Duration::ZERO, Duration::max)
    }
}

pub fn run(options: &Options) -> Result<Report> {
    let mut scenarios = Scenario::read_all(&options.folder)?;
    scenarios.retain(|scenario| scenario.board.width >= options.least_width);
    ensure!(
        !scenarios.is_empty(),
        "no map is at least {} wide; lower --least-width",
        options.least_width
    );
    let maps = with_progress("live", &scenarios, |scenario| &scenario.name);
    let maps = maps
        .map(|scenario| measure(scenario, options))
        .collect::<Result<Vec<_>>>()?;
    print_tables(&scenarios, &maps);

    let mut report = Report::default();
    let mean =
        |of: fn(&Measurement) -> f64| geometric_mean(&maps.iter().map(of).collect::<Vec<_>>());
    report.figure(
        "cold_over_pathfinding_thread",
        mean(|it| it.cold.answers_a_second() / it.peer_rate),
    );
    report.figure(
        "steady_over_pathfinding_thread",
        mean(|it| it.steady.answers_a_second() / it.peer_rate),
    );
    report.figure(
        "edited_over_frozen",
        mean(|it| it.steady.answers_a_second() / it.frozen.answers_a_second()),
    );
    report.figure(
        "lockstep_over_timed",
        mean(Measurement::lockstep_over_timed),
    );
    report.count(
        "wait_p99_frames",
        maps.iter()
            .map(|it| it.single.p99_wait())
            .max()
            .unwrap_or(0),
    );
    let slowest = maps.iter().map(Measurement::p99_frame_time).max();
    report.figure(
        "p99_over_budget",
        slowest.unwrap_or_default().div_duration_f64(BUDGET),
    );
    report.count("wrong", maps.iter().map(|it| it.wrong).sum());
    Ok(report)
}

fn print_tables(scenarios: &[Scenario], maps: &[Measurement]) {
    let rows = |cells: fn(&Measurement) -> Vec<String>| {
        let named = scenarios.iter().zip(maps);
        named.map(move |(scenario, map)| [vec![scenario.name.clone()], cells(map)].concat())
    };
    print_table(
        [
            "answers a second",
            "pathfinding",
            "cold",
            "steady",
            "frozen",
            "lockstep",
            "busy pool",
        ],
        rows(|map| {
            let phases = [
                &map.cold,
                &map.steady,
                &map.frozen,
                &map.lockstep,
                &map.busy,
            ];
            let rates = std::iter::once(map.peer_rate).chain(phases.map(Phase::answers_a_second));
            rates.map(|rate| format!("{rate:.1}")).collect()
        }),
    );
    print_table(
        [
            "ms a frame: mean, p99",
            "cold",
            "steady",
            "one order",
            "busy pool",
            "lockstep",
        ],
        rows(|map| {
            let phases = [
                &map.cold,
                &map.steady,
                &map.single,
                &map.busy,
                &map.lockstep,
            ];
            let times = |it: &Phase| {
                format!(
                    "{:.2}, {:.2}",
                    millis(it.mean_frame_time()),
                    millis(it.p99_frame_time())
                )
            };
            phases.map(times).into()
        }),
    );
}

fn measure(scenario: &Scenario, options: &Options) -> Result<Measurement> {
    let (board, time) = (&scenario.board, Duration::from_secs(options.seconds));
    let mut queries = scenario.sample(options.queries.get());
    Rng::with_seed(1).shuffle(&mut queries);

    // The peer's turns lie between the games, so that both sides meet the same load on the host.
    let mut peer_turns = queries.chunks(queries.len().div_ceil(3));
    let mut time_peer = || peer_time(board, peer_turns.next().unwrap_or_default());
    let mut peer_took = time_peer()?;

    let mut game = Session::new(board, &queries, TilePathPlugin::default(), true)?;
    let cold = game.play(Orders::Backlog, time)?;
    let steady = game.play(Orders::Backlog, time)?;
    let busy = with_busy_pool(|| game.play(Orders::Backlog, time / 2))?;
    let single = game.play(Orders::OneAFrame, time / 2)?;
    let mut wrong = game.wrong();
    peer_took += time_peer()?;

    let mut game = Session::new(board, &queries, TilePathPlugin::default(), false)?;
    game.play(Orders::Backlog, time)?;
    let frozen = game.play(Orders::Backlog, time)?;
    wrong += game.wrong();
    peer_took += time_peer()?;

    let plugin = TilePathPlugin::lockstep(FIRST_WORK).in_schedule(Update);
    let mut game = Session::new(board, &queries, plugin, true)?;
    game.play(Orders::Backlog, time)?;
    fit_work(&mut game, steady.mean_frame_time(), time / 10)?;
    let lockstep = game.play(Orders::Backlog, time)?;
    wrong += game.wrong();

    let peer_rate = queries.len() as f64 / peer_took.as_secs_f64();
    Ok(Measurement {
        peer_rate,
        cold,
        steady,
        single,
        busy,
        frozen,
        lockstep,
        wrong,
    })
}

/// Gives a lockstep game the work that takes about `frame_time` a tick.
fn fit_work(game: &mut Session, frame_time: Duration, round: Duration) -> Result<()> {
    let mut work = FIRST_WORK;
    for _ in 0..FITTING_ROUNDS {
        let took = game.play(Orders::Backlog, round)?.mean_frame_time();
        work = (work as f64 * frame_time.div_duration_f64(took).clamp(0.5, 2.0)) as u64;
        game.game
            .app
            .insert_resource(FrameBudget::Lockstep { work });
    }
    Ok(())
}

/// Runs `play` while every thread of the async pool has a long task of the game's own, over and over.
fn with_busy_pool<T>(play: impl FnOnce() -> T) -> T {
    let (pool, is_playing) = (AsyncComputeTaskPool::get(), Arc::new(()));
    for _ in 0..pool.thread_num() {
        let is_playing = Arc::downgrade(&is_playing);
        let tasks = async move {
            while is_playing.strong_count() > 0 {
                let began = Instant::now();
                while began.elapsed() < BUSY_TASK {}
                yield_now().await;
            }
        };
        pool.spawn(tasks).detach();
    }
    let outcome = play();
    drop(is_playing);
    std::thread::sleep(BUSY_TASK);
    outcome
}

/// The peer has the machine to itself, and no edits to heed.
fn peer_time(board: &Board, queries: &[Query]) -> Result<Duration> {
    let mut peer = PlainAStar(board.clone());
    let mut queue = queries.iter();
    let (solved, time) = timed(|| queue.try_for_each(|it| peer.solve(it.start, it.goal).map(drop)));
    solved.map(|()| time)
}
