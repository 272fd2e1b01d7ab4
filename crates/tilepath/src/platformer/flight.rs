//! Follows a body through the air.
//!
//! How high it is does not depend on how it steers. So each tick keeps all the places at which it can
//! be, which widen by its air speed and are cut by walls. A ceiling or a released jump forks the arc.
//! From a landing, one way of steering is traced back.

use super::body::{Body, time_over};
use super::exits::{Quickest, Stance, grip_reach, is_clear};
use super::moves::{Move, MoveKind};
use super::probe::{Mask, Probe, Tile, columns, each_column, rows};
use super::spans::Spans;
use super::{Fine, Position, TICKS_A_SECOND, TILE, cell_of};

/// No arc leads farther to a side.
const FARTHEST: Fine = 54 * TILE;

/// A variable jump is let go this far above each row.
const RELEASE: Fine = TILE / 4;

/// By this much an arc must clear a platform that it rises through, and a hazard above it.
const MARGIN: Fine = TILE / 32;

pub(super) struct Launch {
    pub kind: MoveKind,
    pub places: Spans,
    pub height: Fine,
}

/// Where the body can be at one tick.
struct State {
    places: Spans,
    height: Fine,
    tick: i32,
    came: Option<Origin>,
}

#[derive(Clone, Copy)]
struct Origin {
    state: usize,
    /// It does not steer into, along or out of these columns in this tick.
    blocked: Mask,
}

/// One course of heights.
#[derive(Clone, Copy)]
struct Branch {
    state: usize,
    speed: Fine,
    /// The greatest height of its feet so far.
    top: Fine,
    /// How much higher it may be, as when it lets go of the jump a frame late.
    excess: Fine,
    /// The least and greatest height of its box in the tick before. A game's frames are not in step
    /// with ticks, so those count too.
    swept: [Fine; 2],
    release: Option<Fine>,
}

pub(super) struct Flight<'a, 'p> {
    body: &'a Body,
    probe: &'a mut Probe<'p>,
    start: Stance,
    found: &'a mut Quickest,
    kind: MoveKind,
    states: Vec<State>,
    forks: Vec<Branch>,
}

impl<'a, 'p> Flight<'a, 'p> {
    pub fn new(
        body: &'a Body,
        probe: &'a mut Probe<'p>,
        start: Stance,
        found: &'a mut Quickest,
    ) -> Self {
        Self {
            body,
            probe,
            start,
            found,
            kind: MoveKind::Jump,
            states: Vec::new(),
            forks: Vec::new(),
        }
    }

    pub fn follow(
        mut self,
        Launch {
            kind,
            places,
            height,
        }: Launch,
    ) {
        self.kind = kind;
        let first = Branch {
            state: self.add(places, height, None),
            speed: if kind == MoveKind::Jump {
                self.body.launch_speed()
            } else {
                0
            },
            top: height,
            // It holds on to a ladder, or treads water, a little higher than it should.
            excess: if self.start.gait == MoveKind::Run {
                0
            } else {
                TILE / 16
            },
            swept: [height, height + self.body.height],
            release: None,
        };
        self.forks.push(first);
        while let Some(mut branch) = self.forks.pop() {
            while !self.states[branch.state].places.is_empty() {
                self.tick(&mut branch);
            }
        }
    }

    fn add(&mut self, places: Spans, height: Fine, came: Option<Origin>) -> usize {
        let tick = came.map_or(0, |it| self.states[it.state].tick + 1);
        self.states.push(State {
            places,
            height,
            tick,
            came,
        });
        self.states.len() - 1
    }

    /// A little less than it can, which leaves a game's controller room to catch up.
    fn stride(&self) -> Fine {
        self.body.air_speed() / TICKS_A_SECOND * 127 / 128
    }

    fn tick(&mut self, branch: &mut Branch) {
        let (body, reach, stride) = (self.body, self.body.half_width(), self.stride());
        let State {
            ref places,
            height: before,
            tick,
            ..
        } = self.states[branch.state];
        let after = before + branch.speed - body.pull() / 2;
        let now = [
            before.min(after),
            before.max(after) + body.height + branch.excess,
        ];
        let last = std::mem::replace(&mut branch.swept, now);
        let near = places.columns(reach + stride);
        let (low, high) = (now[0].min(last[0]), now[1].max(last[1]));
        let mut blocked = self.probe.blocked(low, high, near);
        // It must be clear of a platform well before and after its feet pass that.
        for row in rows(low - MARGIN + TILE - 1, high - body.height + 1).filter(|_| after < before)
        {
            blocked |= self.probe.platforms_under(row, near);
        }
        // It goes over an edge a frame before a game's controller can tell.
        if tick == 0 && self.kind == MoveKind::Fall && self.start.gait == MoveKind::Run {
            blocked = Mask::MAX;
        }
        let mut steered = places
            .clone()
            .without(blocked, reach)
            .grown(stride, FARTHEST);
        if tick == 0 && after > before {
            // The jump itself is in step with a frame, so it may slip out from under a ceiling until it touches that.
            let headroom = (-(before + body.height))
                .rem_euclid(TILE)
                .min(after - before);
            let short = i64::from(stride) * i64::from(headroom) / i64::from(after - before);
            steered = steered.with(&places.clone().grown(short as Fine, FARTHEST));
        }
        let mut places = steered.without(blocked, reach).with(places);
        let origin = Origin {
            state: branch.state,
            blocked,
        };
        if after > before {
            self.rise(&mut places, [before, after], origin, branch);
        } else {
            self.land_late([before, after], high, branch);
            self.fall(&mut places, [before, after], origin, branch);
        }
        self.grab(&places, [before, after], origin, branch);
        (branch.speed, branch.top) = (branch.speed - body.pull(), branch.top.max(after));
        branch.state = self.add(places, after, Some(origin));
    }

    fn rise(
        &mut self,
        places: &mut Spans,
        [before, after]: [Fine; 2],
        origin: Origin,
        branch: &Branch,
    ) {
        let (body, reach) = (self.body, self.body.half_width());
        for row in rows(before + body.height, after + body.height + MARGIN) {
            let near = places.columns(reach);
            places.remove(self.probe.find(&[Tile::Deadly], row, near), reach);
            let (ceiling, height) = (
                self.probe.find(&[Tile::Solid], row, near),
                row * TILE - body.height,
            );
            if ceiling != 0 && (before..after).contains(&height) {
                self.fork(
                    places.near(ceiling, body.width / 2 - TILE / 8),
                    [before, height, after],
                    origin,
                    *branch,
                );
                places.remove(ceiling, reach);
            }
        }
        let height = cell_of(after - RELEASE) * TILE + RELEASE;
        if body.has_variable_jump
            && height > before
            && height + TILE / 2 < self.states[0].height + body.jump_height
        {
            // One frame at 50 a second.
            let excess = branch.excess + branch.speed * TICKS_A_SECOND / 50;
            let (near, head) = (places.columns(reach), height + body.height);
            let deadly = rows(head, head + excess).fold(0, |all, row| {
                all | self.probe.find(&[Tile::Deadly], row, near)
            });
            let released = Branch {
                excess,
                release: Some(height),
                ..*branch
            };
            self.fork(
                places.clone().without(deadly, reach),
                [before, height, after],
                origin,
                released,
            );
        }
    }

    /// It stops rising at the middle one of these heights, and falls for the rest of the tick.
    fn fork(
        &mut self,
        places: Spans,
        [before, top, after]: [Fine; 3],
        origin: Origin,
        branch: Branch,
    ) {
        let rest = |whole: Fine| {
            (i64::from(whole) * i64::from(after - top) / i64::from(after - before)) as Fine
        };
        let speed = -rest(self.body.pull());
        let state = self.add(places, (top + rest(speed) / 2).max(before), Some(origin));
        self.forks.push(Branch {
            state,
            speed,
            top,
            ..branch
        });
    }

    fn fall(
        &mut self,
        places: &mut Spans,
        [before, after]: [Fine; 2],
        origin: Origin,
        branch: &Branch,
    ) {
        let (body, reach) = (self.body, self.body.half_width());
        let lowest = branch.top + branch.excess - body.longest_fall;
        for row in (cell_of(after)..=cell_of(before)).rev() {
            self.dive(
                places,
                row,
                after.max(row * TILE + TILE / 2).min(before),
                origin,
                branch,
            );
            let height = row * TILE;
            if after >= height || height < lowest {
                break;
            }
            let near = places.columns(reach);
            let floors = match (self.kind, row) {
                (MoveKind::Drop, 0) => 0,
                _ => self.probe.floors_under(row, near),
            };
            self.land(places, (floors, row), grip_reach(body), origin, branch);
            // A floor bears a box that hangs over a hazard beside it.
            let deadly = self.probe.find(&[Tile::Deadly], row - 1, near);
            places.remove(floors | deadly, reach);
        }
        if after < lowest {
            *places = Spans::default();
        }
    }

    /// Offers each of these floors that its middle can come within `reach` of.
    fn land(
        &mut self,
        places: &Spans,
        (floors, row): (Mask, i32),
        reach: Fine,
        origin: Origin,
        branch: &Branch,
    ) {
        let is_sure = row <= 0 || branch.top >= row * TILE + MARGIN;
        for x in each_column(floors).filter(|_| is_sure) {
            let (left, right) = (x * TILE - reach, (x + 1) * TILE + reach);
            if places.nearest(left, left, right).is_some()
                && let Some(end) = Stance::at(self.body, self.probe, [x, row])
                && let Some(landing) = places.nearest(end.feet[0], left, right)
            {
                self.offer(end, [landing, row * TILE], end.gait, origin, branch);
            }
        }
    }

    /// The longest leaps get over their floor only in the very tick in which they come down on it.
    fn land_late(&mut self, [before, after]: [Fine; 2], high: Fine, branch: &Branch) {
        let (body, reach, stride) = (self.body, self.body.half_width(), self.stride());
        let (row, State { places, tick, .. }) = (cell_of(before), &self.states[branch.state]);
        let height = row * TILE;
        if after >= height + MARGIN
            || after == before
            || *tick < 2
            || branch.top + branch.excess - height > body.longest_fall
        {
            return;
        }
        let near = places.columns(reach + stride);
        // It keeps off a platform from a little above it, so that tick is its last chance too.
        let floors = match after < height {
            true => self.probe.floors_under(row, near),
            false => self.probe.platforms_under(row, near),
        };
        if floors != 0 {
            let blocked = self.probe.blocked(height, high, near);
            let places = places
                .clone()
                .without(blocked | floors, reach)
                .grown(stride, FARTHEST);
            let too_late =
                i64::from(stride) * i64::from((height - after).max(0)) / i64::from(before - after);
            let origin = Origin {
                state: branch.state,
                blocked,
            };
            self.land(
                &places.without(blocked, reach),
                (floors, row),
                grip_reach(body) - too_late as Fine,
                origin,
                branch,
            );
        }
    }

    /// Water ends a fall.
    fn dive(
        &mut self,
        places: &mut Spans,
        row: i32,
        height: Fine,
        origin: Origin,
        branch: &Branch,
    ) {
        if self.body.swim_speed.is_none() {
            return;
        }
        let water = self
            .probe
            .find(&[Tile::Water], row, places.columns(TILE / 8));
        for x in each_column(water)
            .filter(|_| branch.top + branch.excess - height <= self.body.longest_fall)
        {
            if let Some(end) = Stance::at(self.body, self.probe, [x, row])
                && let Some(landing) =
                    places.nearest(end.feet[0], x * TILE + TILE / 8, x * TILE + TILE * 7 / 8)
                && is_clear(self.body, self.probe, [landing, height], end.feet)
            {
                self.offer(end, [landing, height], MoveKind::Swim, origin, branch);
            }
        }
        places.remove(water, TILE / 8);
    }

    /// It takes hold of a ladder that its box overlaps all through the tick.
    fn grab(
        &mut self,
        places: &Spans,
        [before, after]: [Fine; 2],
        origin: Origin,
        branch: &Branch,
    ) {
        let (body, margin) = (self.body, TILE / 8);
        if body.climb_speed.is_none() {
            return;
        }
        for row in rows(
            before.max(after) + branch.excess + margin,
            before.min(after) + body.height - margin,
        ) {
            for x in each_column(self.probe.find(&[Tile::Ladder], row, places.columns(1))) {
                // Hopping along its own ladder might be quicker than climbing, but looks like a fault.
                let is_own = x == 0
                    && (row.min(-1) + 1..row.max(0)).all(|y| self.probe.is(Tile::Ladder, 0, y));
                if !is_own
                    && let Some(end) = Stance::at(body, self.probe, [x, row])
                    && let Some(landing) =
                        places.nearest(end.feet[0], x * TILE + TILE / 16, x * TILE + TILE * 15 / 16)
                    && is_clear(body, self.probe, [landing, after], end.feet)
                {
                    self.offer(end, [landing, after], MoveKind::Climb, origin, branch);
                }
            }
        }
    }

    fn offer(
        &mut self,
        end: Stance,
        landing: Position,
        gait: MoveKind,
        origin: Origin,
        branch: &Branch,
    ) {
        let flight = time_over(self.states[origin.state].tick + 1, TICKS_A_SECOND);
        if end.cell == [0, 0]
            || self
                .found
                .0
                .get(&end.cell)
                .is_some_and(|it| it.duration() <= flight)
        {
            return;
        }
        let arc = self.trace(landing, origin);
        // A wide body steps over a narrow gap.
        let is_step = self.kind == MoveKind::Fall
            && arc.len() == 2
            && [self.start.gait, gait] == [MoveKind::Run; 2];
        let (ends, gaits) = ([self.start.feet, end.feet], [self.start.gait, gait]);
        let mut new = match is_step {
            true => Move::new(self.body, MoveKind::Run, ends, gaits, &[]),
            false => Move::new(self.body, self.kind, ends, gaits, &arc),
        };
        if self.kind == MoveKind::Jump {
            (new.launch[1], new.release) = (self.body.launch_speed(), branch.release);
        }
        self.found.offer(end.cell, new);
    }

    /// A way to the landing: as near as the walls allow to one even speed from where the body rests.
    fn trace(&self, landing: Position, origin: Origin) -> Vec<Position> {
        let (reach, stride, home) = (self.body.half_width(), self.stride(), self.start.feet[0]);
        let (mut arc, mut x, mut came) = (vec![landing], landing[0], Some(origin));
        while let Some(Origin { state, blocked }) = came {
            let state = &self.states[state];
            let is_free = |x: Fine| columns(x - reach, x + reach) & blocked == 0;
            let even = x + ((home - x) / (state.tick + 1)).clamp(-stride, stride);
            if is_free(x) && is_free(even) && state.places.contains(even) {
                x = even;
            } else if is_free(x) {
                let free = state.places.clone().without(blocked, reach);
                let near = |places: &Spans, wanted| places.nearest(wanted, x - stride, x + stride);
                x = near(&free, even)
                    .or_else(|| near(&state.places, x))
                    .unwrap_or(x);
            }
            arc.push([x, state.height]);
            came = state.came;
        }
        arc.reverse();
        arc
    }
}
