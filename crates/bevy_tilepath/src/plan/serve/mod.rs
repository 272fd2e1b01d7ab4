//! Answers pending requests within the frame budget, and in the background.

mod delivery;
mod intake;
mod job;
mod landmarks;
mod running;
mod scheduler;
mod start;
mod sweep;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;

use self::delivery::Maps;
use self::intake::Intake;
use self::running::RunningWork;
use self::scheduler::{Scheduler, Tools};
use super::queue::{PathClock, Queue, requeue, while_closed};
use super::request_index::RequestIndex;
use super::version::MapsVersion;
use crate::agent::UnitEvents;
use crate::background::Background;
use crate::budget::{Allowance, PathStats, Stage, TilePathSystems};
use crate::locate::UnitSync;
use crate::map::NavAtlas;
use crate::path::RequestState;

/// Runs of the schedule between two sweeps of unused views and scratch space.
const SWEEP_INTERVAL: u64 = 300;

/// Runs of the schedule between two counts of the memory in use.
const WEIGHING_INTERVAL: u64 = 20;

pub(super) fn register(app: &mut App) {
    app.init_resource::<RunningWork>()
        .register_type::<RunningWork>()
        .add_systems(
            Stage(TilePathSystems::Sync),
            landmarks::update_landmarks.after(UnitSync::Look),
        )
        .add_systems(Stage(TilePathSystems::Search), serve);
}

/// Exclusive, so that delivering results happens inside the budget rather than as commands after it.
fn serve(
    world: &mut World,
    intake: &mut SystemState<Intake<'static, 'static>>,
    maps: &mut SystemState<Maps>,
    mut tools: Local<Tools>,
    mut answers_at_last_sweep: Local<u64>,
) {
    // The game may have triggered an event and left its observers' commands waiting.
    world.flush();
    UnitEvents::find_observers(world);
    let mut running = core::mem::take(&mut *world.resource_mut::<RunningWork>());
    if !core::mem::replace(&mut running.is_attached, true) {
        attach(world, &running);
    }
    let threads = match world.resource::<Allowance>().time_granted().is_zero() {
        true => 0,
        false => world.resource::<Background>().threads(),
    };
    while_closed(world, |world| {
        Scheduler {
            has_background: threads > 0 || running.is_lockstep,
            world,
            intake,
            maps,
            running: &mut running,
            tools: &mut tools,
            snapshot: None,
        }
        .run();
    });
    let tick = world.resource::<PathClock>().tick;
    if tick.is_multiple_of(SWEEP_INTERVAL) {
        sweep::sweep_views(world, &mut running.indexer);
        tools.spares.trim();
        let answers = world.resource::<PathStats>().searches;
        if core::mem::replace(&mut *answers_at_last_sweep, answers) == answers {
            tools.spares = default();
            running.searches.shrink_to_fit();
            world.resource_mut::<Queue>().shrink();
            world.resource_mut::<RequestIndex>().shrink();
        }
    }
    record_stats(world, &running);
    let searches = running.searches.iter();
    let tasks = searches.map(|search| search.progress.task.clone() as _);
    world.resource_mut::<Background>().hand_over(tasks, threads);
    *world.resource_mut() = running;
}

/// Takes up work that was loaded, or that has replaced the work of another kind of budget.
fn attach(world: &mut World, running: &RunningWork) {
    let mut states = world.query::<(Entity, &RequestState)>();
    let pending = states
        .iter(world)
        .filter(|(_, state)| state.waiting().is_some());
    for entity in pending.map(|(entity, _)| entity).collect::<Vec<_>>() {
        world.resource_mut::<RequestIndex>().parked.remove(&entity);
        requeue(world, entity);
    }
    if let Some(job) = &running.index_job {
        let mut background = world.resource_mut::<Background>();
        background.add_upkeep(&job.task, false);
    }
}

fn record_stats(world: &mut World, running: &RunningWork) {
    let tick = world.resource::<PathClock>().tick;
    let queue = world.resource::<Queue>();
    let parked = world.resource::<RequestIndex>().parked.len();
    let pending = queue.waiting() + parked + running.searches.len();
    let first_running = running.searches.front();
    let first_running = first_running.and_then(|it| world.get::<RequestState>(it.client.entity));
    let running_since = first_running.and_then(|state| Some(state.phase.ticket()?.since));
    let oldest = queue.oldest().into_iter().chain(running_since).min();
    let is_weighed =
        tick.is_multiple_of(WEIGHING_INTERVAL) || world.resource::<PathStats>().memory == 0;
    let memory = is_weighed.then(|| world.resource::<NavAtlas>().heap_bytes());
    let maps_version = world.resource::<MapsVersion>().get();
    let mut stats = world.resource_mut::<PathStats>();
    stats.longest_wait = oldest.map_or(0, |since| (tick + 1).saturating_sub(since));
    (stats.pending, stats.maps_version) = (pending, maps_version);
    stats.memory = memory.unwrap_or(stats.memory);
}
