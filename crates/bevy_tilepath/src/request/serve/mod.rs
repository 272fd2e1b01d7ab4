//! Answers pending requests within the frame budget.

mod counted;
mod intake;
mod job;
mod sweep;
mod timed;
mod workers;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::ecs::system::SystemState;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, available_parallelism};

use self::counted::CountedServer;
use self::intake::Intake;
use self::timed::TimedServer;
use super::events::Observed;
use super::ledger::Ledger;
use super::queue::{PathClock, Queue};
use super::stats::PathStats;
use crate::budget::Allowance;
use crate::map::NavAtlas;
use crate::sets::TilePathSystems;

/// Runs of the schedule between two sweeps of unused views and scratch space.
const SWEEP_INTERVAL: u64 = 300;

/// Runs of the schedule between two counts of the memory in use.
const WEIGHING_INTERVAL: u64 = 20;

/// The most threads that search at once, if the game has set it.
#[derive(Resource, Default)]
pub(crate) struct ThreadLimit(pub Option<usize>);

#[derive(Default)]
struct Server {
    timed: TimedServer,
    counted: CountedServer,
    threads: Option<usize>,
    searches_at_last_sweep: u64,
}

pub(super) fn register(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<ThreadLimit>()
        .add_systems(schedule, serve.in_set(TilePathSystems::Search));
}

/// Exclusive, so that delivering results happens inside the budget rather than as commands after it.
fn serve(world: &mut World, intake: &mut SystemState<Intake>, mut server: Local<Server>) {
    let began = Instant::now();
    // The game may have triggered an event and left its observers' commands waiting.
    world.flush();
    Observed::refresh(world);
    if let Ok(mut intake) = intake.get_mut(world) {
        intake.unpark();
    }
    if world.resource::<Allowance>().is_lockstep() {
        server.timed.give_back(world);
        server.counted.serve(world, intake);
    } else {
        let threads = *server.threads.get_or_insert_with(|| thread_count(world));
        server.timed.serve(world, intake, threads);
    }
    let tick = world.resource::<PathClock>().tick;
    if tick.is_multiple_of(SWEEP_INTERVAL) {
        server.sweep(world);
    }
    if tick.is_multiple_of(WEIGHING_INTERVAL) || world.resource::<PathStats>().memory == 0 {
        world.resource_mut::<PathStats>().memory = world.resource::<NavAtlas>().heap_bytes();
    }
    let pending = world.resource::<Queue>().len()
        + world.resource::<Ledger>().parked.len()
        + server.timed.running();
    let mut stats = world.resource_mut::<PathStats>();
    stats.pending = pending;
    stats.this_frame.search_time += began.elapsed();
}

impl Server {
    fn sweep(&mut self, world: &mut World) {
        sweep::sweep_views(world);
        let searches = world.resource::<PathStats>().searches;
        if core::mem::replace(&mut self.searches_at_last_sweep, searches) == searches {
            self.timed.release_scratch();
            self.counted.release_scratch();
            world.resource_mut::<Queue>().shrink();
            world.resource_mut::<Ledger>().shrink();
        }
    }
}

/// The compute pool's threads and the calling one, but no more than there are cores.
fn thread_count(world: &World) -> usize {
    let pool = ComputeTaskPool::try_get().map_or(0, |pool| pool.thread_num());
    let limit = world.resource::<ThreadLimit>().0;
    (pool + 1)
        .min(limit.unwrap_or_else(available_parallelism))
        .max(1)
}
