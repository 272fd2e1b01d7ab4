//! A game that does anything, in any order, breaks none of the plugin's promises.
//!
//! `TILEPATH_CHAOS_OPERATIONS` sets how many things it does, and `TILEPATH_SEED` the first game.

mod operations;
mod promises;

use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_tilepath::prelude::*;
use fastrand::Rng;

use self::promises::Referee;
use super::random;
use crate::common::*;

const SIDE: u32 = 12;
const OPERATIONS_A_GAME: u64 = 1000;
const OPERATIONS_BETWEEN_LULLS: u64 = 250;

struct Chaos {
    game: Game,
    rng: Rng,
    /// These lists keep despawned entities too, since orders may name those.
    maps: [Entity; 2],
    units: [Entity; 12],
    fixtures: [Entity; 6],
    field: Entity,
    referee: Referee,
}

impl Chaos {
    /// Each run of six seeds has each schedule with each budget.
    fn new(seed: u64) -> Self {
        let plugin = match seed % 3 {
            0 => Game::unhurried(),
            1 => TilePathPlugin::lockstep(300),
            _ => TilePathPlugin::default().with_budget(Duration::ZERO),
        };
        let schedule = [Update.intern(), FixedUpdate.intern()][seed as usize % 2];
        let mut game = Game::without_map(plugin.in_schedule(schedule));
        let referee = Referee::new(&mut game, schedule, seed % 3 != 2);
        game.keep_to_one_thread();
        let mut rng = Rng::with_seed(seed);
        game.map = game.add_map(&random::drawing(&mut rng, SIDE), Transform::IDENTITY);
        let gone = game.spawn(());
        game.world().despawn(gone);
        Self {
            maps: [game.map, gone],
            units: [gone; 12],
            fixtures: [gone; 6],
            field: gone,
            game,
            rng,
            referee,
        }
    }

    fn play(&mut self) {
        for done in 1..=OPERATIONS_A_GAME {
            self.operate();
            while self.rng.u8(..4) == 0 {
                self.frame();
            }
            if done % OPERATIONS_BETWEEN_LULLS == 0 {
                self.lull();
            }
        }
    }

    fn frame(&mut self) {
        self.referee.run_frame(&mut self.game);
    }

    /// Left alone, every request gets its answer and every walker gets there.
    fn lull(&mut self) {
        self.calm_down();
        self.referee.blocked.clear();
        for _ in 0..2000 {
            self.frame();
            if promises::unfinished(&mut self.game, &self.referee.blocked).is_none() {
                return promises::check_at_rest(&mut self.game);
            }
        }
        let stuck = promises::unfinished(&mut self.game, &self.referee.blocked).unwrap();
        panic!(
            "{stuck} is stuck: {}",
            promises::describe(&self.game, stuck)
        );
    }
}

#[test]
fn a_blocked_unit_whose_detours_keep_failing_starves_no_other_request() {
    // In this game one is blocked anew in every frame, and each frame has time for one search.
    Chaos::new(110).play();
}

#[test]
fn nothing_that_a_game_does_breaks_a_promise() {
    let operations = setting("TILEPATH_CHAOS_OPERATIONS").unwrap_or(6 * OPERATIONS_A_GAME);
    let first = setting("TILEPATH_SEED").unwrap_or(0);
    let mut steps = 0;
    for seed in first..first + operations.div_ceil(OPERATIONS_A_GAME) {
        println!("seed {seed}");
        let mut chaos = Chaos::new(seed);
        chaos.play();
        steps += chaos.referee.steps_checked;
    }
    println!("{steps} steps checked");
    assert!(steps > operations / 10, "the units hardly walked");
}
