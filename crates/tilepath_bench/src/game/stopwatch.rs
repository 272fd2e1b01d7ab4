//! Timing an app's `Update` schedule alone.

use std::time::{Duration, Instant};

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

/// Each side of a comparison counts with its best median of so many rounds of so many frames.
const ROUNDS: usize = 3;
const FRAMES: usize = 100;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Lap {
    Start,
    Stop,
}

#[derive(Resource, Default)]
struct Laps(Vec<Instant>);

/// Runs so many frames. Systems run one after another, so that the time is their work rather than
/// the waking of threads, which would hide the cost of a small system.
pub fn median_update_time(app: &mut App, frames: usize) -> Duration {
    if !app.world().contains_resource::<Laps>() {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.insert_before(Update, Lap::Start);
        order.insert_after(Update, Lap::Stop);
        for lap in [Lap::Start, Lap::Stop] {
            app.add_systems(lap, |mut laps: ResMut<Laps>| laps.0.push(Instant::now()));
        }
        for label in [Lap::Start.intern(), Update.intern(), Lap::Stop.intern()] {
            app.edit_schedule(label, |schedule| {
                _ = schedule.set_executor(SingleThreadedExecutor::new())
            });
        }
    }
    app.insert_resource(Laps::default());
    (0..frames).for_each(|_| app.update());
    let mut times: Vec<_> = app
        .world()
        .resource::<Laps>()
        .0
        .chunks(2)
        .map(|lap| lap[1] - lap[0])
        .collect();
    times.sort();
    times[times.len() / 2]
}

/// The time of a frame in each of two apps, which take turns.
pub fn compare(first: &mut App, second: &mut App) -> [Duration; 2] {
    (0..ROUNDS).fold([Duration::MAX; 2], |best, _| {
        [
            best[0].min(median_update_time(first, FRAMES)),
            best[1].min(median_update_time(second, FRAMES)),
        ]
    })
}
