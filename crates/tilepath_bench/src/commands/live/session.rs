//! A game that is paced at 60 frames a second, and what is measured in it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_tilepath::prelude::{PathFailed, PathFound, PathStats, RequestState, TilePathPlugin};
use tilepath::Cell;

use super::builder::Builder;
use crate::board::Board;
use crate::game::Game;
use crate::trial::{Expected, Query, Route, Solver};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const BACKLOG: usize = 2000;
/// Each is one wall built and one removed.
const WALLS_MOVED_A_FRAME: usize = 5;
/// So many of each phase's answers are checked, evenly spread over its time.
const CHECKS: u32 = 12;

#[derive(Resource, Default)]
struct Answered(Vec<Entity>);

/// How orders are given.
#[derive(Clone, Copy, PartialEq)]
pub enum Orders {
    /// Each answer is replaced by a new order.
    Backlog,
    OneAFrame,
}

/// What one stretch of play gave.
#[derive(Default)]
pub struct Phase {
    answers: usize,
    time: Duration,
    /// The plugin's own time in each frame.
    frame_times: Vec<Duration>,
    /// In frames, for each order. One that is still waiting counts with its wait so far.
    waits: Vec<usize>,
}

impl Phase {
    pub fn answers_a_second(&self) -> f64 {
        self.answers as f64 / self.time.as_secs_f64()
    }

    pub fn mean_frame_time(&self) -> Duration {
        self.frame_times.iter().sum::<Duration>() / self.frame_times.len() as u32
    }

    pub fn p99_frame_time(&self) -> Duration {
        p99(&self.frame_times)
    }

    pub fn p99_wait(&self) -> usize {
        p99(&self.waits)
    }
}

fn p99<T: Copy + Ord + Default>(values: &[T]) -> T {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let rank = (sorted.len() * 99).div_ceil(100).saturating_sub(1);
    sorted.get(rank).copied().unwrap_or_default()
}

/// An answer, and how many edits had been made to the version that it was searched on.
struct Sample {
    query: Query,
    route: Option<Route>,
    edit_count: usize,
}

pub struct Session<'a> {
    pub game: Game,
    queries: &'a [Query],
    orders_given: usize,
    /// Each request's query, and the frame in which it was given.
    pending: EntityHashMap<(Query, usize)>,
    frame: usize,
    builder: Option<Builder>,
    first_board: Board,
    edits: Vec<(Cell, u8)>,
    /// Each version of the map, with the count of edits that led to it.
    versions: Vec<(u64, usize)>,
    samples: Vec<Sample>,
}

impl<'a> Session<'a> {
    /// A game whose map has just loaded.
    pub fn new(
        board: &Board,
        queries: &'a [Query],
        plugin: TilePathPlugin,
        is_edited: bool,
    ) -> Result<Self> {
        let mut board = board.clone();
        let builder = is_edited.then(|| Builder::new(&mut board, queries));
        let mut game = Game::new(&board, plugin)?;
        game.app
            .init_resource::<Answered>()
            .add_observer(|found: On<PathFound>, mut all: ResMut<Answered>| {
                all.0.push(found.entity)
            })
            .add_observer(|failed: On<PathFailed>, mut all: ResMut<Answered>| {
                all.0.push(failed.entity)
            });
        Ok(Self {
            game,
            queries,
            orders_given: 0,
            pending: default(),
            frame: 0,
            builder,
            first_board: board,
            edits: Vec::new(),
            versions: Vec::new(),
            samples: Vec::new(),
        })
    }

    pub fn play(&mut self, orders: Orders, time: Duration) -> Result<Phase> {
        if orders == Orders::OneAFrame {
            self.cancel_orders();
        }
        let (mut phase, began, mut checks) = (Phase::default(), Instant::now(), 0);
        while began.elapsed() < time {
            let frame_began = Instant::now();
            self.give_orders(if orders == Orders::Backlog {
                BACKLOG - self.pending.len()
            } else {
                1
            });
            phase.frame_times.push(self.run_frame()?);
            let answered =
                std::mem::take(&mut self.game.app.world_mut().resource_mut::<Answered>().0);
            for request in answered {
                let (query, given) = self
                    .pending
                    .remove(&request)
                    .context("an answer came twice")?;
                if began.elapsed() >= time * checks / CHECKS {
                    self.keep_sample(request, query)?;
                    checks += 1;
                }
                phase.answers += 1;
                phase.waits.push(self.frame - given);
                self.game.app.world_mut().despawn(request);
            }
            self.frame += 1;
            std::thread::sleep(FRAME.saturating_sub(frame_began.elapsed()));
        }
        phase
            .waits
            .extend(self.pending.values().map(|(_, given)| self.frame - given));
        phase.time = began.elapsed();
        Ok(phase)
    }

    /// Ends the game, and counts the sampled answers that are not the cheapest on their version.
    pub fn wrong(self) -> usize {
        let Self {
            game,
            mut samples,
            mut first_board,
            edits,
            ..
        } = self;
        drop(game);
        samples.sort_by_key(|sample| sample.edit_count);
        let mut applied = 0;
        let is_wrong = |Sample {
                            query,
                            route,
                            edit_count,
                        }: &&Sample| {
            for &(cell, cost) in &edits[std::mem::replace(&mut applied, *edit_count)..*edit_count] {
                first_board.set(cell, cost);
            }
            let cheapest = first_board.dijkstra(query.start, query.goal);
            let expected = cheapest.map_or(Expected::NoPath, Expected::Cost);
            !Query { expected, ..*query }.accepts(&first_board, route.as_ref())
        };
        samples.iter().filter(is_wrong).count()
    }

    /// The frame in which the plugin forgets them is not measured.
    fn cancel_orders(&mut self) {
        for (request, _) in self.pending.drain() {
            self.game.app.world_mut().despawn(request);
        }
        self.game.app.update();
    }

    fn give_orders(&mut self, count: usize) {
        for _ in 0..count {
            let query = self.queries[self.orders_given % self.queries.len()];
            self.pending
                .insert(self.game.ask(query.start, query.goal), (query, self.frame));
            self.orders_given += 1;
        }
    }

    /// Returns the plugin's own time.
    fn run_frame(&mut self) -> Result<Duration> {
        if let Some(builder) = &mut self.builder {
            let made = self.edits.len();
            self.edits
                .extend((0..WALLS_MOVED_A_FRAME).flat_map(|_| builder.move_wall()));
            self.game.edit(&self.edits[made..])?;
        }
        self.game.app.update();
        let stats = self.game.app.world().resource::<PathStats>();
        self.versions.push((stats.maps_version(), self.edits.len()));
        Ok(stats.frame_time())
    }

    fn keep_sample(&mut self, request: Entity, query: Query) -> Result<()> {
        let state = self.game.app.world().get::<RequestState>(request);
        let searched = state.context("a request has no state")?.maps_version();
        let version = self.versions.iter().find(|version| version.0 == searched);
        self.samples.push(Sample {
            query,
            route: self.game.answer(request).context("an answer has gone")??,
            edit_count: version.context("an answer names an unknown version")?.1,
        });
        Ok(())
    }
}
