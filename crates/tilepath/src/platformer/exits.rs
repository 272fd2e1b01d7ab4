//! Where a body can rest, and the moves that lead on from there.

use std::collections::BTreeMap;

use super::body::Body;
use super::flight::{Flight, Launch};
use super::moves::{Move, MoveKind};
use super::probe::{Probe, Tile, column, columns};
use super::spans::Spans;
use super::{Fine, Position, TILE};

/// The body's middle keeps this far inside the cell that it rests in.
const INSET: Fine = TILE / 16;

/// A swimmer jumps with its feet this far up the topmost cell of water.
const SURFACE: Fine = TILE * 7 / 8;

/// How a body rests with its feet in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stance {
    pub cell: [i32; 2],
    /// As near to the middle of the cell's bottom as its box lets it be.
    pub feet: Position,
    /// How it moves there: `Run` on a floor, else `Climb` or `Swim`.
    pub gait: MoveKind,
    pub is_on_ladder: bool,
}

/// The quickest move to each of some cells.
#[derive(Default)]
pub(super) struct Quickest(pub BTreeMap<[i32; 2], Move>);

impl Quickest {
    pub fn offer(&mut self, cell: [i32; 2], new: Move) {
        if self
            .0
            .get(&cell)
            .is_none_or(|old| new.duration() < old.duration())
        {
            self.0.insert(cell, new);
        }
    }
}

impl Stance {
    pub fn at(body: &Body, probe: &mut Probe, cell @ [x, y]: [i32; 2]) -> Option<Self> {
        let is_on_ladder = body.climb_speed.is_some() && probe.is(Tile::Ladder, x, y);
        let gait = if probe.is(Tile::Water, x, y) {
            MoveKind::Swim
        } else if probe.floors_under(y, column(x)) != 0 {
            MoveKind::Run
        } else {
            is_on_ladder.then_some(MoveKind::Climb)?
        };
        let (left, right) = (x * TILE + INSET, (x + 1) * TILE - INSET);
        let room = free(body, probe, Spans::between(left, right), y * TILE);
        Some(Self {
            cell,
            feet: [room.nearest(x * TILE + TILE / 2, left, right)?, y * TILE],
            gait,
            is_on_ladder,
        })
    }
}

/// Those of the places at which the box fits with its feet at this height.
fn free(body: &Body, probe: &mut Probe, places: Spans, feet: Fine) -> Spans {
    let blocked = probe.blocked(feet, feet + body.height, places.columns(body.half_width()));
    places.without(blocked, body.half_width())
}

/// Whether the box fits everywhere in the rectangle between two points.
pub(super) fn is_clear(body: &Body, probe: &mut Probe, a: Position, b: Position) -> bool {
    let reach = body.half_width();
    let swept = columns(a[0].min(b[0]) - reach, a[0].max(b[0]) + reach);
    probe.blocked(a[1].min(b[1]), a[1].max(b[1]) + body.height, swept) == 0
}

/// How far past the edge of a floor its middle may be, as it takes off or lands.
pub(super) fn grip_reach(body: &Body) -> Fine {
    body.width / 2 - TILE / 48
}

/// The quickest move to each cell that one move leads to from the probe's own.
pub(crate) fn moves_from(body: &Body, probe: &mut Probe) -> BTreeMap<[i32; 2], Move> {
    let mut found = Quickest::default();
    if let Some(here) = Stance::at(body, probe, [0, 0]) {
        for offset in [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1],
            [1, 1],
            [-1, 1],
            [1, -1],
            [-1, -1],
        ] {
            if let Some(step) = step(body, probe, here, offset) {
                found.offer(offset, step);
            }
        }
        for launch in launches(body, probe, here) {
            Flight::new(body, probe, here, &mut found).follow(launch);
        }
    }
    found.0
}

/// The same, if it is a run, climb or swim to a neighbour.
pub(crate) fn step_to(body: &Body, probe: &mut Probe, offset: [i32; 2]) -> Option<Move> {
    let here = Stance::at(body, probe, [0, 0]).filter(|_| offset.iter().all(|it| it.abs() <= 1))?;
    step(body, probe, here, offset)
}

/// The run, climb or swim to a neighbour.
fn step(body: &Body, probe: &mut Probe, here: Stance, offset @ [x, y]: [i32; 2]) -> Option<Move> {
    use MoveKind::{Climb, Run, Swim};
    if y != 0 && here.gait == Run && !here.is_on_ladder && (x, y) != (0, -1) {
        return None;
    }
    let there = Stance::at(body, probe, offset)?;
    let (lower, upper) = if y > 0 { (here, there) } else { (there, here) };
    let kind = match ([here.gait, there.gait], offset) {
        ([Run, Run], [_, 0]) => Run,
        ([Swim, _] | [_, Swim], [_, 0]) => Swim,
        (_, [_, 0]) => Climb,
        ([Swim, Swim], [0, _]) => Swim,
        ([Swim, Swim], _) if probe.is(Tile::Water, x, 0) && probe.is(Tile::Water, 0, y) => Swim,
        (_, [0, _]) if lower.is_on_ladder || lower.gait == Swim && upper.is_on_ladder => Climb,
        _ => return None,
    };
    is_clear(body, probe, here.feet, there.feet)
        .then(|| Move::new(body, kind, [here.feet, there.feet], [kind; 2], &[]))
}

fn launches(body: &Body, probe: &mut Probe, here: Stance) -> Vec<Launch> {
    let ([x, _], mut launches) = (here.feet, Vec::new());
    let mut launch = |kind, places: Spans, height| {
        launches.push(Launch {
            kind,
            places,
            height,
        })
    };
    let middle = Spans::between(TILE / 32, TILE * 31 / 32);
    match here.gait {
        MoveKind::Run => {
            // Only at the end of a floor does it take off from beyond its own cell.
            let is_edge = [-1, 1].map(|side| probe.floors_under(0, column(side)) == 0);
            let [left, right] = is_edge.map(|it| if it { grip_reach(body) } else { 0 });
            launch(
                MoveKind::Jump,
                free(body, probe, Spans::between(-left, TILE + right), 0).round(x),
                0,
            );
            let off = [-body.half_width(), TILE + body.half_width()];
            for (off, _) in off.into_iter().zip(is_edge).filter(|it| it.1) {
                if is_clear(body, probe, here.feet, [off, 0]) {
                    launch(MoveKind::Fall, Spans::between(off, off), 0);
                }
            }
            if probe.platforms_under(0, column(0)) != 0 {
                let places = Spans::between(0, TILE);
                let solid = probe.find(&[Tile::Solid], -1, places.columns(body.half_width()));
                launch(
                    MoveKind::Drop,
                    free(body, probe, places, 0)
                        .round(x)
                        .without(solid, body.half_width()),
                    0,
                );
            }
        }
        MoveKind::Climb => {
            let places = free(body, probe, middle, 0).round(x);
            // From halfway up the cell, an arc may pass where that from the next one meets a ceiling.
            let higher = free(body, probe, places.clone(), TILE / 2);
            launch(MoveKind::Jump, places.clone(), 0);
            launch(MoveKind::Jump, higher.round(x), TILE / 2);
            launch(MoveKind::Fall, places, 0);
        }
        _ if probe.is(Tile::Water, 0, 1) => {}
        _ => {
            let places = free(body, probe, middle, 0);
            launch(
                MoveKind::Jump,
                free(body, probe, places, SURFACE).round(x),
                SURFACE,
            );
        }
    }
    launches.retain(|it| it.kind != MoveKind::Jump || body.launch_speed() > 0);
    launches
}
