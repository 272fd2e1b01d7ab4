//! One tick of a crowd.

use std::cmp::Reverse;
use std::time::Duration;

use super::scene::{Scene, Scratch, Turn};
use super::walker::{Report, Stance, Walker};
use crate::{Atlas, Place};

/// The most steps that a unit takes in one tick, however long the tick.
const MOST_ROUNDS: usize = 64;

/// Moves units so that they never share a cell, swap through each other or cross diagonals.
///
/// It holds only scratch memory, which grows with the number of units. The state of each unit is a
/// [`Member`](crate::Member), so a unit leaves the crowd by being left out of a tick.
///
/// ```
/// use std::time::Duration;
/// use tilepath::{Atlas, Cell, Crowd, Grid, Member, Profile, Request, Walker};
///
/// // Two units swap the ends of a lane that has one pocket.
/// let mut atlas = Atlas::from(Grid::from_text("...../##.##")?);
/// let (west, east, profile) = (Cell::new(0, 0), Cell::new(4, 0), Profile::default());
/// let mut units = Vec::new();
/// for (start, goal) in [(west, east), (east, west)] {
///     let mut member = Member::new(start);
///     member.set_out();
///     units.push((member, atlas.find_path(&Request::new(start, goal))?));
/// }
///
/// let mut crowd = Crowd::default();
/// for _ in 0..10 {
///     let mut walkers: Vec<_> = units
///         .iter_mut()
///         .map(|(member, path)| Walker::new(member, &profile, 1).with_path(Some(path)))
///         .collect();
///     crowd.advance(&atlas, &mut walkers, Duration::from_millis(250), |_, _, _| 1);
/// }
/// assert_eq!(units[0].0.place().cell, east);
/// assert_eq!(units[1].0.place().cell, west);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Crowd {
    scratch: Scratch,
}

impl Crowd {
    /// Runs a tick of length `elapsed`, and returns what happened, by index into `walkers`.
    ///
    /// `step_length` says how much travel a unit needs for a step between two anchors. A unit whose
    /// view is not [prepared](Atlas::prepare) keeps its room and begins no step.
    pub fn advance(
        &mut self,
        atlas: &Atlas,
        walkers: &mut [Walker],
        elapsed: Duration,
        step_length: impl Fn(usize, Place, Place) -> u64,
    ) -> Vec<(usize, Report)> {
        for walker in walkers.iter_mut() {
            walker.member.heed_edits(atlas, walker.profile);
            // A unit that has been waiting cannot have set off before this tick's end.
            let waiting = walker.member.stride.is_none() && !walker.member.fresh;
            if waiting || walker.stance == Stance::Frozen {
                walker.travel = 0;
            }
        }

        let mut scene = Scene {
            atlas,
            walkers,
            scratch: &mut self.scratch,
            step_length: &step_length,
        };
        scene.seat_all(elapsed);
        scene.take_orders();
        scene.walk();
        for round in 0..MOST_ROUNDS {
            scene.decide_all(if round == 0 { elapsed } else { Duration::ZERO });
            if !scene.walk() {
                break;
            }
        }

        let mut reports = std::mem::take(&mut self.scratch.reports);
        reports.sort_by_key(|&(unit, _)| walkers[unit].tie_break());
        reports
    }
}

impl Scene<'_, '_> {
    /// Lets every unit that stands and has somewhere to go choose its step, the most urgent first.
    fn decide_all(&mut self, elapsed: Duration) {
        self.scratch.turns.clear();
        self.scratch
            .turns
            .resize(self.walkers.len(), Turn::default());

        let mut queue: Vec<_> = (0..self.walkers.len())
            .filter(|&u| self.wants_to_step(u))
            .collect();
        queue.sort_by_cached_key(|&unit| {
            let walker = &self.walkers[unit];
            let effort = walker.member.effort;
            let standing = (!walker.member.is_resting(), effort.urgency, self.size(unit));
            (Reverse(standing), effort.best, walker.tie_break())
        });
        for &unit in &queue {
            if !self.scratch.turns[unit].decided {
                self.decide(unit);
            }
        }
        for unit in queue {
            if self.wants_to_step(unit) {
                self.wait(unit, elapsed);
            }
        }
    }

    fn wants_to_step(&self, unit: usize) -> bool {
        let Walker { member, stance, .. } = &self.walkers[unit];
        member.stride.is_none() && member.seated && !member.is_home() && *stance != Stance::Frozen
    }
}
