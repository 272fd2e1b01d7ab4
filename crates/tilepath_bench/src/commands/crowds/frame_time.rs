//! What it costs a frame that units take up room.

use anyhow::{Result, ensure};
use bevy::prelude::{Entity, With};
use bevy_tilepath::prelude::{Motion, Occupant, PathFollower};

use crate::game::{Game, compare, walkers};
use crate::report::{Report, micros, print_table};

const UNITS: usize = 5000;
/// Ten seconds, in which the units meet on the streets and spare time finishes the indexes.
const FRAMES_BEFORE: usize = 600;

pub fn measure(report: &mut Report) -> Result<()> {
    let (mut crowd, mut ghosts) = (walkers(UNITS)?, walkers(UNITS)?);
    let world = crowd.app.world_mut();
    let mut units = world.query_filtered::<Entity, With<PathFollower>>();
    let occupants = units.iter(world).map(|unit| (unit, Occupant::default()));
    world.insert_batch(occupants.collect::<Vec<_>>());
    for game in [&mut crowd, &mut ghosts] {
        (0..FRAMES_BEFORE).for_each(|_| game.app.update());
    }

    let times = compare(&mut crowd.app, &mut ghosts.app);
    let moving = [&mut crowd, &mut ghosts].map(count_moving);
    ensure!(moving[0] > UNITS / 2, "most of the crowd stands still");
    let rows = ["taking up room", "walking through each other"]
        .into_iter()
        .zip(moving)
        .zip(times);
    print_table(
        ["5,000 units on 512×512", "moving", "µs a frame"],
        rows.map(|((name, moving), time)| {
            [
                name.to_owned(),
                moving.to_string(),
                format!("{:.1}", micros(time)),
            ]
        }),
    );
    report.figure("crowd_over_follow", times[0].div_duration_f64(times[1]));
    Ok(())
}

fn count_moving(game: &mut Game) -> usize {
    let world = game.app.world_mut();
    let mut motions = world.query::<&Motion>();
    motions
        .iter(world)
        .filter(|motion| motion.is_moving())
        .count()
}
