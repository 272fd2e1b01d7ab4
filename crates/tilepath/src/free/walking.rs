//! What a body on its way wants to do.

use super::disc::{DiscReport, Phase, SECOND};
use super::plane::{TILE, Vector};
use super::sighting::Sighting;
use super::swerving::turned;
use super::tick::{Plan, Tick};
use super::walls::Walls;

/// How often a body looks round, besides on each new cell.
pub(super) const LOOKING: i64 = SECOND / 8;

/// The time in which a body takes most of a turn aside.
const TURNING: i64 = SECOND / 12;

/// Bodies this close stand together.
pub(super) const CLOSE: i64 = TILE / 8;

impl Tick<'_, '_> {
    pub fn plan_walk(&mut self, index: usize, reviews: bool) -> Option<Plan> {
        let (walls, elapsed) = (self.walls(index)?, self.since_review(index));
        let disc = &mut self.discs[index];
        let ((path, marks), spot) = (disc.route?, disc.state.spot);
        let looks =
            reviews && (disc.state.pause <= 0 || disc.state.looked_from != Some(spot.place.cell));
        if looks {
            let sighting = Sighting {
                walls,
                path,
                marks,
                spot,
            };
            disc.state.pause = LOOKING;
            if !sighting.look(disc) {
                disc.state.stop();
                self.reports.push((index, DiscReport::Lost));
                return None;
            }
            // The goal may be too near a wall for it.
            let goal = disc
                .state
                .goal
                .filter(|_| disc.state.aim == path.step_count());
            disc.state.goal = goal.map(|it| walls.cleared(it)).or(disc.state.goal);
        }
        let is_last = disc.state.aim == path.step_count();
        let aim = disc.state.goal.filter(|_| is_last);
        let aim = aim.or_else(|| Some(path.step(disc.state.aim)?.place.into()))?;
        let line = spot.to(aim, disc.surface);
        let (distance, left) = (line.length(), line.length() + disc.state.beyond);
        let via = walls.way_round(spot.place, aim.place);
        let line = via.map_or(line, |it| spot.to(it, disc.surface));
        disc.state.heading = line.with_length(TILE);
        if reviews {
            let state = &mut *disc.state;
            state.pause -= elapsed;
            state.urgency = (state.urgency - elapsed).max(0);
            if disc.speed > 0 {
                state.note_progress(left, (disc.speed / 8).clamp(1, TILE / 8), elapsed);
            }
            if aim.place == spot.place && disc.held_before.is_some_and(|it| it <= state.aim + 1) {
                // The game is told of that wait in another way.
                (state.best, state.stalled) = (None, 0);
            }
            let is_at_link = path.step(state.aim + 1).is_some_and(|it| it.link.is_some());
            if is_at_link && aim.place == spot.place && self.enters_link(index, distance)
                || self.arrives(index, is_last.then_some(distance), looks)
            {
                return None;
            }
            self.check_patience(index, line);
        }
        // It otherwise moves over sides alone, which would keep it on a lane of arrows.
        if let Some(corner) = via.filter(|it| it.place == spot.place && line.length() <= TILE / 32)
        {
            let spot = &mut self.discs[index].state.spot;
            (spot.place, spot.offset) = (aim.place, Vector::ZERO - corner.offset);
            // Without a review its aim stays the same, so it cannot cross again.
            return self.plan_walk(index, false);
        }
        if looks {
            self.discs[index].state.swerve[1] = self.choose_swerve(index, &walls, line);
        }
        let [swerve, meant] = &mut self.discs[index].state.swerve;
        *swerve += (*meant - *swerve) * self.step.min(TURNING) / TURNING;
        *swerve *= i64::from(*meant != 0 || swerve.abs() > TILE / 64);
        let (swerve, travel) = (*swerve, self.travel(index));
        let distance = distance.min(line.length());
        let wanted = match is_last && self.eased(index, distance) <= travel {
            true => line.with_length(self.eased(index, distance)),
            false => self.along_walls(
                index,
                &walls,
                turned(line, swerve).with_length(travel.min(distance)),
            ),
        };
        Some(Plan {
            wanted,
            rank: left,
            pushes: true,
            ..Plan::default()
        })
    }

    /// A body that meets a wall keeps its speed.
    fn along_walls(&mut self, index: usize, walls: &Walls, wanted: Vector) -> Vector {
        let known = self.scratch.limits.len();
        self.add_walls(index, walls);
        let slide = self.allowed(wanted, known);
        self.scratch.limits.truncate(known);
        let slide = slide.filter(|&it| it != wanted && it.length() > wanted.length() / 64);
        slide.map_or(wanted, |it| it.with_length(wanted.length()))
    }

    /// In a crowd, anywhere on the entrance will do.
    fn enters_link(&mut self, index: usize, distance: i64) -> bool {
        let spot = self.discs[index].state.spot;
        let enters = distance <= CLOSE || self.near((index, spot), CLOSE, |_, it| !it.is_empty());
        if enters {
            let state = &mut *self.discs[index].state;
            (state.phase, state.corner) = (Phase::AtLink, state.aim + 1);
        }
        enters
    }
}
