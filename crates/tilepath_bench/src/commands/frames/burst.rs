//! Many requests at once, on a map that is edited every frame.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy_tilepath::prelude::{PathStats, TilePathPlugin};
use fastrand::Rng;
use tilepath::Cell;

use crate::board::{GROUND, WALL};
use crate::formats::movingai::Scenario;
use crate::game::Game;
use crate::solvers::PlainAStar;
use crate::trial::{Expected, Query, Solver, timed};

const REQUESTS: usize = 10_000;
const EDITS_A_FRAME: usize = 10;
/// Once this many walls have been built, every other edit removes the oldest.
const STANDING_WALLS: usize = 100;
const MOST_FRAMES: usize = 100_000;

/// The frames until every request had been answered once.
pub struct Burst {
    /// Of the whole app, sorted.
    frame_times: Vec<Duration>,
    /// Replans included.
    pub searches: u64,
    /// First answers that were illegal or mispriced on the map as it then was, or wrongly failures.
    pub wrong: usize,
}

impl Burst {
    pub fn run(scenario: &Scenario, threads: usize) -> Result<Self> {
        let mut game = Game::new(
            &scenario.board,
            TilePathPlugin::default().with_threads(threads),
        )?;
        let mut peer = PlainAStar(scenario.board.clone());
        let mut builder = Builder::new(scenario);
        let mut queries: Vec<Query> = scenario
            .sample(REQUESTS)
            .into_iter()
            .cycle()
            .take(REQUESTS)
            .collect();
        builder.rng.shuffle(&mut queries);
        let mut pending: Vec<_> = queries
            .into_iter()
            .map(|query| (game.ask(query.start, query.goal), query))
            .collect();

        let (mut frame_times, mut wrong) = (Vec::new(), 0);
        while !pending.is_empty() {
            ensure!(
                frame_times.len() < MOST_FRAMES,
                "{} requests were never answered",
                pending.len()
            );
            let edits: Vec<_> = (0..EDITS_A_FRAME).filter_map(|_| builder.edit()).collect();
            game.edit(&edits)?;
            peer.edit(&edits)?;
            frame_times.push(timed(|| game.app.update()).1);
            for (request, query) in std::mem::take(&mut pending) {
                let Some(route) = game.answer(request).transpose()? else {
                    pending.push((request, query));
                    continue;
                };
                let has_path = route.is_some() || peer.solve(query.start, query.goal)?.is_some();
                let expected = if has_path {
                    Expected::SomePath
                } else {
                    Expected::NoPath
                };
                wrong += usize::from(!Query { expected, ..query }.accepts(&peer.0, route.as_ref()));
            }
        }
        frame_times.sort();
        Ok(Self {
            frame_times,
            searches: game.app.world().resource::<PathStats>().searches(),
            wrong,
        })
    }

    pub fn frames(&self) -> usize {
        self.frame_times.len()
    }

    pub fn time(&self) -> Duration {
        self.frame_times.iter().sum()
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        self.frame_times[(self.frames() * percent).div_ceil(100) - 1]
    }
}

/// Builds walls on open ground where no query starts or ends, and takes them down again.
struct Builder {
    rng: Rng,
    free: Vec<Cell>,
    built: VecDeque<Cell>,
}

impl Builder {
    fn new(Scenario { board, queries, .. }: &Scenario) -> Self {
        let ends: HashSet<Cell> = queries
            .iter()
            .flat_map(|query| [query.start, query.goal])
            .collect();
        let free = board
            .cells()
            .filter(|cell| board.is_open(*cell) && !ends.contains(cell))
            .collect();
        Self {
            rng: Rng::with_seed(1),
            free,
            built: VecDeque::new(),
        }
    }

    fn edit(&mut self) -> Option<(Cell, u8)> {
        if self.built.len() >= STANDING_WALLS || self.free.is_empty() {
            let cell = self.built.pop_front()?;
            self.free.push(cell);
            return Some((cell, GROUND));
        }
        let cell = self.free.swap_remove(self.rng.usize(..self.free.len()));
        self.built.push_back(cell);
        Some((cell, WALL))
    }
}
