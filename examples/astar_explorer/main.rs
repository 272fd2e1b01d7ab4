//! Watch the real search, one expanded node at a time. This uses the `tilepath` core, not the plugin.
//!
//! Each cell that the search has met shows F above, G on the left, H on the right, and an arrow to
//! its parent. The panel compares how many nodes each algorithm and heuristic expands.
//!
//! - Left drag: move the start or the goal, or paint walls
//! - Right drag: paint swamp. A drag that begins on what it paints erases
//! - Left, Right: one step back or on. Space: play or pause. R: rewind. E: skip to the end
//! - D: four-way or eight-way. H: next heuristic. J: plain A* or jump points
//! - 1 to 5: presets

#[path = "../common/mod.rs"]
pub mod common;
mod puzzle;
mod trace;
mod view;

use bevy::prelude::*;
use common::{Cursor, ExamplePlugin};
use puzzle::{Puzzle, SWAMP};
use tilepath::Terrain;
use trace::Trace;

const STEPS_PER_SECOND: f32 = 8.0;

fn main() -> AppExit {
    App::new()
        .add_plugins(ExamplePlugin {
            title: "A* explorer",
            controls: &[
                ("Drag", "move the knight or the flag, or paint walls"),
                ("Right drag", "paint swamp"),
                ("Left/Right", "step"),
                ("Space", "play or pause"),
                ("R", "rewind"),
                ("E", "skip to the end"),
                ("D", "four-way or eight-way"),
                ("H", "heuristic"),
                ("J", "jump points"),
                ("1-5", "presets"),
            ],
            zoom: 1.0,
        })
        .insert_resource(Puzzle::preset(0))
        .init_resource::<Trace>()
        .add_systems(Startup, view::spawn_panel)
        .add_systems(
            Update,
            (
                choose,
                paint,
                (search, view::spawn_board).run_if(resource_changed::<Puzzle>),
                play,
                (view::show_nodes, view::show_figures).run_if(resource_changed::<Trace>),
                view::draw_arrows,
            )
                .chain(),
        )
        .run()
}

fn choose(keys: Res<ButtonInput<KeyCode>>, mut puzzle: ResMut<Puzzle>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyD => puzzle.four_way ^= true,
            KeyCode::KeyH => puzzle.next_heuristic(),
            KeyCode::KeyJ => puzzle.next_algorithm(),
            KeyCode::Digit1 => *puzzle = Puzzle::preset(0),
            KeyCode::Digit2 => *puzzle = Puzzle::preset(1),
            KeyCode::Digit3 => *puzzle = Puzzle::preset(2),
            KeyCode::Digit4 => *puzzle = Puzzle::preset(3),
            KeyCode::Digit5 => *puzzle = Puzzle::preset(4),
            _ => {}
        }
    }
}

/// What a drag does, decided by the cell on which it began.
#[derive(Clone, Copy)]
enum Drag {
    Start,
    Goal,
    Paint(Terrain),
}

fn paint(
    cursor: Cursor,
    mouse: Res<ButtonInput<MouseButton>>,
    mut puzzle: ResMut<Puzzle>,
    mut drag: Local<Option<Drag>>,
) -> Result {
    if mouse.any_just_pressed([MouseButton::Left, MouseButton::Right]) {
        *drag = None;
    }
    let brush = |button, terrain| cursor.held(button).map(|point| (point, terrain));
    let Some((point, brush)) =
        brush(MouseButton::Left, Terrain::WALL).or(brush(MouseButton::Right, SWAMP))
    else {
        return Ok(());
    };
    let Some(cell) = view::cell_at(&puzzle, point) else {
        return Ok(());
    };
    let here = puzzle.grid.terrain(cell);
    let drag = *drag.get_or_insert(match cell {
        _ if cell == puzzle.start => Drag::Start,
        _ if cell == puzzle.goal => Drag::Goal,
        _ if here == Some(brush) => Drag::Paint(Terrain::GROUND),
        _ => Drag::Paint(brush),
    });
    if cell == puzzle.start || cell == puzzle.goal {
        return Ok(());
    }
    match drag {
        Drag::Start if here != Some(Terrain::WALL) => puzzle.start = cell,
        Drag::Goal if here != Some(Terrain::WALL) => puzzle.goal = cell,
        Drag::Paint(terrain) if here != Some(terrain) => {
            puzzle.grid.set_terrain(cell, terrain)?;
        }
        _ => {}
    }
    Ok(())
}

fn search(puzzle: Res<Puzzle>, mut trace: ResMut<Trace>) {
    *trace = Trace::record(&puzzle, puzzle.algorithm, puzzle.heuristic);
}

/// `playing` holds the part of a step that has passed, or nothing while paused.
fn play(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut trace: ResMut<Trace>,
    mut playing: Local<Option<f32>>,
) {
    for key in keys.get_just_pressed() {
        let (step, play) = match key {
            KeyCode::ArrowLeft => (trace.step().saturating_sub(1), false),
            KeyCode::ArrowRight => (trace.step() + 1, false),
            KeyCode::KeyR => (0, false),
            KeyCode::KeyE => (usize::MAX, false),
            KeyCode::Space if trace.is_at_end() => (0, true),
            KeyCode::Space => (trace.step(), playing.is_none()),
            _ => continue,
        };
        trace.show(step);
        *playing = play.then_some(0.0);
    }
    if let Some(due) = &mut *playing {
        *due += time.delta_secs() * STEPS_PER_SECOND;
        if *due >= 1.0 && !trace.is_at_end() {
            let step = trace.step() + *due as usize;
            trace.show(step);
        }
        *due = due.fract();
    }
}
