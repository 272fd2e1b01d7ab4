//! Carries units through their steps, none further through than the one whose cell it is entering.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use super::member::{Errand, Stride, WHOLE};
use super::tick::CrowdTick;
use super::walker::{Report, Stance, Walker};
use crate::Place;

impl CrowdTick<'_, '_> {
    /// Spends these units' travel, and returns whether any finished a step.
    pub(super) fn walk(&mut self, units: impl IntoIterator<Item = usize>) -> bool {
        let mut trails = Vec::new();
        let mut ended = Vec::new();
        for unit in units {
            let walker = &mut self.walkers[unit];
            let Some(stride) = &mut walker.member.stride else {
                continue;
            };
            if walker.travel > 0 {
                walker.travel = stride.spend(walker.travel);
            }
            if stride.trailing || stride.has_ended() {
                ended.push(unit);
            }
        }
        for &unit in &ended {
            let stride = self.walkers[unit].member.stride.as_ref();
            if let Some(to) = stride.filter(|it| it.trailing).map(|it| it.to) {
                self.find_leaders(unit, to, &mut trails);
            }
        }
        self.hold_back(trails);

        ended.retain(|&unit| {
            let walker = &mut self.walkers[unit];
            let has_ended = walker.member.stride.is_some_and(Stride::has_ended);
            if !has_ended {
                walker.travel = 0;
            }
            has_ended
        });
        self.read_paths(&ended);
        // All leave before any lands, because they may land on each other's cells.
        for &unit in &ended {
            self.edit_slots(unit, self.walkers[unit].member.at, |slot| slot.now = None);
        }
        for &unit in &ended {
            self.land(unit);
        }
        !ended.is_empty()
    }

    /// Finds these units' places in their paths. In a loop this short, the cache misses overlap.
    fn read_paths(&mut self, units: &[usize]) {
        for &unit in units {
            let Walker { member, path, .. } = &self.walkers[unit];
            let bookmark = self.scratch.bookmarks[unit];
            black_box((path.map(|path| path.touch(bookmark)), *member.effort));
        }
        for &unit in units {
            let Walker { member, path, .. } = &self.walkers[unit];
            let bookmark = &mut self.scratch.bookmarks[unit];
            *bookmark = path.map_or(*bookmark, |path| path.bookmark(member.cursor, *bookmark));
        }
    }

    /// Adds a pair `(leader, unit)` for each unit that is leaving the cells ahead of this one.
    fn find_leaders(&mut self, unit: usize, to: Place, trails: &mut Vec<(usize, usize)>) {
        let known = trails.len();
        let users = self.slots(unit, to).filter_map(|slot| slot.now);
        trails.extend(
            users
                .map(|user| (user as usize, unit))
                .filter(|trail| trail.0 != unit),
        );
        let leaders = &trails[known..];
        let stuck = leaders
            .iter()
            .any(|trail| self.walkers[trail.0].stance == Stance::Frozen);
        if let Some(stride) = &mut self.walkers[unit].member.stride {
            stride.trailing = !leaders.is_empty();
            stride.retreating |= stuck;
        }
    }

    /// Keeps each follower behind its leaders, and turns it back when one of them turns back.
    fn hold_back(&mut self, mut trails: Vec<(usize, usize)>) {
        let stride = |tick: &Self, unit: usize| tick.walkers[unit].member.stride;
        // Only a leader that trails another can yet be held back itself.
        trails.retain(|&(leader, follower)| {
            let Some(ahead) = stride(self, leader) else {
                return false;
            };
            if !ahead.trailing {
                self.keep_behind(follower, ahead);
            }
            ahead.trailing
        });
        trails.sort_unstable();
        let mut held = BinaryHeap::from_iter(trails.iter().filter_map(|&(leader, follower)| {
            let ahead = stride(self, leader)?;
            stride(self, follower)?
                .overtakes(ahead)
                .then_some(Reverse((ahead.progress, leader)))
        }));
        while let Some(Reverse((_, leader))) = held.pop() {
            let Some(ahead) = stride(self, leader) else {
                continue;
            };
            let first = trails.partition_point(|trail| trail.0 < leader);
            for &(_, follower) in trails[first..].iter().take_while(|trail| trail.0 == leader) {
                if let Some(progress) = self.keep_behind(follower, ahead) {
                    held.push(Reverse((progress, follower)));
                }
            }
        }
    }

    /// Returns the unit's progress if it had to be held back.
    #[inline]
    fn keep_behind(&mut self, unit: usize, ahead: Stride) -> Option<u32> {
        let stride = self.walkers[unit].member.stride.as_mut();
        let behind = stride.filter(|stride| stride.overtakes(ahead))?;
        behind.progress = behind.progress.min(ahead.progress);
        behind.retreating |= ahead.retreating;
        Some(behind.progress)
    }

    fn land(&mut self, unit: usize) {
        let member = &mut *self.walkers[unit].member;
        let at = member.destination();
        let Some(stride) = member.stride.take() else {
            return;
        };
        (member.at, member.step_scores) = (at, None);
        self.edit_slots(unit, stride.to, |slot| slot.next = None);
        self.edit_slots(unit, at, |slot| slot.now = Some(unit as u32));
        if stride.retreating {
            return;
        }
        self.report(unit, Report::Entered(at));
        self.count_step(unit);

        let walker = &mut self.walkers[unit];
        if let Some(path) = walker
            .path
            .filter(|_| walker.member.errand == Errand::Travelling)
            && let Some(step) = path
                .steps_near(walker.member.cursor + 1, self.scratch.bookmarks[unit])
                .next()
                .filter(|step| step.place == at)
        {
            walker.member.cursor += 1;
            walker.member.effort.note(path.cost() - step.cost);
        }
        self.arrive_if_there(unit);
    }
}

impl Stride {
    fn overtakes(self, leader: Self) -> bool {
        self.progress > leader.progress || leader.retreating && !self.retreating
    }

    fn has_ended(self) -> bool {
        self.progress == if self.retreating { 0 } else { WHOLE }
    }

    /// Moves by `travel`, and returns what is left of it at the end of the step.
    fn spend(&mut self, travel: u64) -> u64 {
        let (length, whole) = (self.length.max(1), u64::from(WHOLE));
        let left = if self.retreating {
            self.progress
        } else {
            WHOLE.saturating_sub(self.progress)
        };
        let gained = match travel.checked_mul(whole) {
            Some(scaled) => scaled.div_ceil(length).min(left.into()) as u32,
            None => (u128::from(travel) * u128::from(whole))
                .div_ceil(length.into())
                .min(left.into()) as u32,
        };
        self.progress = if self.retreating {
            self.progress - gained
        } else {
            self.progress + gained
        };
        if gained < left {
            return 0;
        }
        let needed = u128::from(left) * u128::from(length) / u128::from(whole);
        travel.saturating_sub(needed as u64)
    }
}
