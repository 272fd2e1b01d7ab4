//! What comes of waiting: urgency, a report of being blocked, or settling for where the unit stands.

use std::time::Duration;

use super::member::Errand;
use super::scene::Scene;
use super::walker::Report;
use crate::Place;

/// How long a waiting unit trusts its outlook before it looks again.
const OUTLOOK_LIFE: Duration = Duration::from_millis(250);
/// How long a unit waits before the one that it cannot push gets to push back.
const STANDOFF: Duration = Duration::from_millis(500);
/// How long a unit goes without getting nearer before it becomes more urgent.
const STARVING: Duration = Duration::from_secs(2);
/// This many steps that get a unit no nearer use up its patience, whatever its speed.
const FRUITLESS_STEPS: u32 = 48;

impl Scene<'_, '_> {
    /// Counts a step against a unit's patience. Getting nearer by it wipes that out.
    pub(super) fn count_step(&mut self, unit: usize) {
        let walker = &mut self.walkers[unit];
        let effort = &mut walker.member.effort;
        effort.stalled = effort
            .stalled
            .saturating_add(walker.patience / FRUITLESS_STEPS);
    }

    /// Lets a unit that could not be pushed go before the pusher, if that has been stuck a while.
    pub(super) fn corner(&mut self, unit: usize, pusher: usize) {
        let pushing = self.walkers[pusher].member.effort;
        if pushing.stalled >= STANDOFF {
            let urgency = &mut self.walkers[unit].member.effort.urgency;
            *urgency = pushing.urgency.saturating_add(1).max(*urgency);
        }
    }

    /// Accounts for a round in which a unit wanted to step and did not.
    pub(super) fn wait(&mut self, unit: usize, elapsed: Duration) {
        let obstacle = self.scratch.turns[unit]
            .obstacle
            .map(|other| other as usize);
        // A unit behind one that is getting somewhere is in a queue, not blocked.
        let queue = obstacle
            .map(|other| &self.walkers[other])
            .filter(|other| !other.member.is_resting() && !other.is_fixed())
            .map_or(Duration::MAX, |other| other.member.effort.stalled);

        let walker = &mut self.walkers[unit];
        walker.travel = 0;
        let member = &mut *walker.member;
        member.outlook = member.outlook.take().and_then(|mut outlook| {
            outlook.age = outlook.age.saturating_add(elapsed);
            (outlook.age < OUTLOOK_LIFE).then_some(outlook)
        });
        let effort = &mut member.effort;
        effort.stalled = effort.stalled.min(queue).saturating_add(elapsed);
        effort.reported = effort.reported.min(effort.stalled);
        effort.waited = effort.waited.saturating_add(elapsed);
        if effort.waited >= STARVING {
            (effort.waited, effort.urgency) = (Duration::ZERO, effort.urgency.saturating_add(1));
        }
        self.run_out_of_patience(unit, obstacle);
    }

    fn run_out_of_patience(&mut self, unit: usize, obstacle: Option<usize>) {
        let walker = &mut self.walkers[unit];
        let (travelling, buried) = (
            walker.member.errand == Errand::Travelling,
            walker.member.buried,
        );
        let effort = &mut walker.member.effort;
        if effort.stalled.saturating_sub(effort.reported) < walker.patience {
            return;
        }
        if !travelling && !buried {
            self.rest_here(unit);
        } else if let Some(by) = obstacle.filter(|_| travelling) {
            effort.reported = effort.stalled;
            let avoid = self.cells_to_avoid(unit, by);
            self.report(unit, Report::Blocked { by, avoid });
        }
    }

    /// The cells of the unit in the way and of all that will not move, or another route would run
    /// into the next of a line of guards.
    fn cells_to_avoid(&self, unit: usize, obstacle: usize) -> Vec<Place> {
        let goal = self.walkers[unit].member.goal;
        let mut others: Vec<_> = (0..self.walkers.len())
            .filter(|&other| other != unit && (other == obstacle || self.walkers[other].is_fixed()))
            .filter(|&other| {
                let body = (other, self.walkers[other].member.at);
                goal.is_none_or(|goal| !self.overlap((unit, goal), body))
            })
            .collect();
        others.sort_by_key(|&other| self.walkers[other].tie_break());
        let bodies = others
            .into_iter()
            .map(|other| self.body(other, self.walkers[other].member.at));
        bodies.flat_map(|body| body.cells()).collect()
    }
}
