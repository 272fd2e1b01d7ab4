//! Draws the board, the nodes and the panel.

use std::collections::HashSet;

use bevy::prelude::*;
use tilepath::{Algorithm, Cell, Cost, Terrain};

use crate::{
    common::{Art, GOLD, INK, PAPER, Status, tile, unit},
    puzzle::{ALGORITHMS, HEURISTICS, Puzzle, SWAMP, SWAMP_COST},
    trace::Trace,
};

const CELL: f32 = 64.0;
const PANEL: f32 = 290.0;
const OPEN: Color = Color::srgb_u8(190, 240, 170);
const CLOSED: Color = Color::srgb_u8(160, 200, 240);

/// Part of the picture of the [`Puzzle`].
#[derive(Component)]
pub struct BoardPiece;

/// Part of the picture of one step.
#[derive(Component)]
pub struct NodePiece;

#[derive(Component)]
pub struct Panel;

fn centre(puzzle: &Puzzle, cell: Cell) -> Vec2 {
    let size = UVec2::new(puzzle.grid.width(), puzzle.grid.height()).as_vec2();
    (UVec2::new(cell.x, cell.y).as_vec2() - (size - 1.0) / 2.0) * CELL - Vec2::X * PANEL / 2.0
}

pub fn cell_at(puzzle: &Puzzle, point: Vec2) -> Option<Cell> {
    let steps = ((point - centre(puzzle, Cell::new(0, 0))) / CELL)
        .round()
        .as_ivec2();
    let cell = Cell::new(steps.x.try_into().ok()?, steps.y.try_into().ok()?);
    puzzle.grid.contains(cell).then_some(cell)
}

fn placed(sprite: Sprite, side: f32, at: Vec3) -> impl Bundle {
    (
        Sprite {
            custom_size: Some(Vec2::splat(side)),
            ..sprite
        },
        Transform::from_translation(at),
    )
}

pub fn spawn_board(
    mut commands: Commands,
    puzzle: Res<Puzzle>,
    art: Res<Art>,
    old: Query<Entity, With<BoardPiece>>,
) {
    old.iter()
        .for_each(|piece| commands.entity(piece).despawn());
    for y in 0..puzzle.grid.height() {
        for cell in (0..puzzle.grid.width()).map(|x| Cell::new(x, y)) {
            let picture = match puzzle.grid.terrain(cell) {
                Some(Terrain::WALL) => tile::WALL,
                Some(SWAMP) => tile::SWAMP,
                _ => tile::FLOOR,
            };
            commands.spawn((
                BoardPiece,
                placed(
                    art.prop(picture),
                    CELL - 2.0,
                    centre(&puzzle, cell).extend(0.0),
                ),
            ));
        }
    }
    for (sprite, cell) in [
        (art.figure(unit::KNIGHT), puzzle.start),
        (art.prop(tile::FLAG), puzzle.goal),
    ] {
        commands.spawn((
            BoardPiece,
            placed(sprite, 32.0, centre(&puzzle, cell).extend(3.0)),
        ));
    }
}

/// A cost to one decimal place, without a trailing zero.
fn short(cost: Cost) -> String {
    let digits = if cost.as_f64() < 99.95 { 1 } else { 0 };
    format!("{:.digits$}", cost.as_f64())
        .trim_end_matches(".0")
        .to_owned()
}

pub fn show_nodes(
    mut commands: Commands,
    puzzle: Res<Puzzle>,
    trace: Res<Trace>,
    old: Query<Entity, With<NodePiece>>,
) {
    old.iter()
        .for_each(|piece| commands.entity(piece).despawn());
    let mut tint = |cell, color: Color, z| {
        // Lets swamp show through.
        let is_swamp = puzzle.grid.terrain(cell) == Some(SWAMP);
        let alpha = if is_swamp { 0.4 } else { 0.9 };
        let sprite = Sprite {
            color: color.with_alpha(alpha),
            ..default()
        };
        commands.spawn((
            NodePiece,
            placed(sprite, CELL - 2.0, centre(&puzzle, cell).extend(z)),
        ));
    };
    let path = trace.outcome().and_then(|outcome| outcome.as_ref().ok());
    let route: HashSet<Cell> = path.into_iter().flat_map(|path| path.cells()).collect();
    route.iter().for_each(|&cell| tint(cell, GOLD, 1.0));
    for node in trace
        .nodes()
        .iter()
        .filter(|node| !route.contains(&node.place.cell))
    {
        tint(
            node.place.cell,
            if node.is_closed { CLOSED } else { OPEN },
            1.0,
        );
    }
    for node in trace.nodes() {
        let figures = [
            (node.f(), 16.0, vec2(0.0, 22.0)),
            (node.g, 11.0, vec2(-15.0, -24.0)),
            (node.h, 11.0, vec2(15.0, -24.0)),
        ];
        for (cost, size, offset) in figures {
            let at = Transform::from_translation(
                (centre(&puzzle, node.place.cell) + offset).extend(4.0),
            );
            commands.spawn((
                NodePiece,
                Text2d::new(short(cost)),
                TextFont::from_font_size(size),
                TextColor(INK),
                at,
            ));
        }
    }
}

pub fn draw_arrows(mut gizmos: Gizmos, puzzle: Res<Puzzle>, trace: Res<Trace>) {
    for node in trace
        .nodes()
        .iter()
        .filter(|node| node.place.cell != puzzle.goal)
    {
        let Some(parent) = node.parent else { continue };
        let here = centre(&puzzle, node.place.cell);
        let back = (centre(&puzzle, parent.cell) - here).normalize_or_zero() * 10.0;
        gizmos
            .arrow_2d(here - back, here + back, INK.with_alpha(0.7))
            .with_tip_length(8.0);
    }
}

pub fn spawn_panel(mut commands: Commands) {
    let font = TextFont::from_font_size(15.0);
    let line = |text: &str, color| (Text::new(text), font.clone(), TextColor(color));
    commands.spawn((
        Node {
            position_type: PositionType::Absolute,
            right: px(0),
            top: px(48),
            bottom: px(48),
            width: px(PANEL),
            padding: UiRect::all(px(16)),
            flex_direction: FlexDirection::Column,
            ..default()
        },
        BackgroundColor(INK.with_alpha(0.6)),
        children![
            (Panel, line("", PAPER)),
            line("\nopen: met, not yet expanded", OPEN),
            line("closed: expanded", CLOSED),
            line("the cheapest path", GOLD),
            line(
                &format!(
                    "\ntop    F = G + H\nleft   G, the cost so far\nright  H, the estimate left\narrow  towards the parent\n\nA step into swamp costs {SWAMP_COST}."
                ),
                PAPER
            ),
        ],
    ));
}

pub fn show_figures(
    puzzle: Res<Puzzle>,
    trace: Res<Trace>,
    mut panel: Single<&mut Text, With<Panel>>,
    mut status: ResMut<Status>,
) {
    let closed = trace.nodes().iter().filter(|node| node.is_closed).count();
    let progress = format!(
        "Step {} of {}: {} open, {closed} closed.",
        trace.step() + 1,
        trace.step_count(),
        trace.nodes().len() - closed
    );
    match trace.outcome() {
        None => status.say(progress),
        Some(Ok(path)) => status.say(format!(
            "{progress} The path has {} steps and costs {:.2}.",
            path.step_count(),
            path.cost().as_f64()
        )),
        Some(Err(error)) => status.warn(error),
    }
    if puzzle.is_changed() {
        panel.0 = comparison(&puzzle);
    }
}

/// The settings, and a table of nodes expanded with the chosen entry in brackets.
fn comparison(puzzle: &Puzzle) -> String {
    let moves = if puzzle.four_way {
        "four-way"
    } else {
        "eight-way"
    };
    let algorithm = match puzzle.algorithm {
        Algorithm::Plain => "plain A*",
        _ => "jump points",
    };
    let mut text = format!(
        "{}\n{moves}, {algorithm}\n\nNodes expanded\n\n{:<10}{:^8}{:^8}\n",
        puzzle.name, "heuristic", "plain", "jump"
    );
    for (heuristic, name) in HEURISTICS {
        text += &format!("{name:<10}");
        for algorithm in ALGORITHMS {
            let expanded = Trace::record(puzzle, algorithm, heuristic).expanded();
            let count = expanded.map_or("-".to_owned(), |count| count.to_string());
            let chosen = (algorithm, heuristic) == (puzzle.algorithm, puzzle.heuristic);
            text += &format!("{:^8}", if chosen { format!("[{count}]") } else { count });
        }
        text.push('\n');
    }
    text + "\n- means that the heuristic would overestimate."
}
