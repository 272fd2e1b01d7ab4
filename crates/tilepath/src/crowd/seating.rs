//! Rebuilds occupancy from the members, and finds room for those that have none.

use std::time::Duration;

use super::member::{Errand, Member};
use super::scene::Scene;
use super::scout::estimate;
use super::walker::Report;
use crate::{Cost, Place};

/// How often a unit for which there was no room looks again.
const RETRY: Duration = Duration::from_millis(250);

/// How far through walls a unit looks for room.
const THICKEST_WALL: u32 = 32;

impl Scene<'_, '_> {
    pub(super) fn seat_all(&mut self, elapsed: Duration) {
        let count = self.walkers.len();
        self.scratch.occupancy.clear();
        if !(0..count).all(|unit| !self.walkers[unit].member.seated || self.take_seat(unit)) {
            self.settle_disputes();
        }

        let mut newcomers: Vec<_> = (0..count)
            .filter(|&u| !self.walkers[u].member.seated)
            .collect();
        newcomers.sort_by_key(|&unit| self.walkers[unit].tie_break());
        // All that fit where they are go first, or one that is moved could take their cells.
        newcomers.retain(|&unit| !self.seat_at(unit, self.walkers[unit].member.at));
        for unit in newcomers {
            self.find_room(unit, elapsed);
        }
    }

    /// Members overlap, as after one was copied, grew or sat out some ticks. The later ones move.
    fn settle_disputes(&mut self) {
        let mut seated: Vec<_> = (0..self.walkers.len())
            .filter(|&unit| self.walkers[unit].member.seated)
            .collect();
        seated.sort_by_key(|&unit| self.walkers[unit].tie_break());
        self.scratch.occupancy.clear();
        for unit in seated {
            if self.fits(unit) {
                self.take_seat(unit);
            } else {
                let member = &mut *self.walkers[unit].member;
                member.at = member.position().unwrap_or(member.at);
                (member.stride, member.outlook, member.seated) = (None, None, false);
            }
        }
    }

    /// Writes a unit into the occupancy, and returns whether it fitted.
    fn take_seat(&mut self, unit: usize) -> bool {
        let Member { at, stride, .. } = *self.walkers[unit].member;
        let mut contested = false;
        let mut clashes = false;
        self.edit_slots(unit, at, |slot| {
            clashes |= slot.now.replace(unit as u32).is_some();
            contested |= slot.next.is_some();
        });
        if let Some(stride) = stride {
            self.edit_slots(unit, stride.to, |slot| {
                clashes |= slot.next.replace(unit as u32).is_some();
                contested |= slot.now.is_some();
            });
        }
        self.claim_spot(unit);
        !clashes && (!contested || self.fits(unit))
    }

    /// Whether the only cells that a unit shares are those that one leaves and the other trails into.
    fn fits(&self, unit: usize) -> bool {
        let other = |user: Option<u32>| user.map(|user| user as usize).filter(|&user| user != unit);
        let may_follow = |follower: usize, leader: usize| {
            let trailing = self.walkers[follower]
                .member
                .stride
                .is_some_and(|step| step.trailing);
            trailing && self.walkers[leader].member.stride.is_some()
        };
        let member = &self.walkers[unit].member;
        self.slots(unit, member.at).all(|slot| {
            other(slot.now).is_none() && other(slot.next).is_none_or(|next| may_follow(next, unit))
        }) && member
            .stride
            .iter()
            .flat_map(|stride| self.slots(unit, stride.to))
            .all(|slot| {
                other(slot.next).is_none()
                    && other(slot.now).is_none_or(|now| may_follow(unit, now))
            })
    }

    fn user_at(&self, unit: usize, anchor: Place) -> Option<usize> {
        self.slots(unit, anchor)
            .find_map(|slot| slot.now.or(slot.next))
            .map(|user| user as usize)
    }

    fn seat_at(&mut self, unit: usize, anchor: Place) -> bool {
        if self.user_at(unit, anchor).is_some() {
            return false;
        }
        let member = &mut *self.walkers[unit].member;
        member.buried &= member.at == anchor;
        (member.at, member.seated) = (anchor, true);
        member.effort = Default::default();
        if member.is_resting() {
            member.errand = Errand::Resting(anchor);
        }
        self.take_seat(unit)
    }

    fn find_room(&mut self, unit: usize, elapsed: Duration) {
        let Member { at, effort, .. } = *self.walkers[unit].member;
        if effort.waited.is_zero() {
            let free = |scene: &Self, anchor| scene.user_at(unit, anchor).is_none();
            if let Some(room) = self.nearest(unit, at, free) {
                self.seat_at(unit, room);
                return;
            }
        }
        let patience = self.walkers[unit].patience;
        let effort = &mut self.walkers[unit].member.effort;
        effort.waited = Some(effort.waited.saturating_add(elapsed))
            .filter(|&w| w < RETRY)
            .unwrap_or_default();
        effort.stalled = effort.stalled.saturating_add(elapsed);
        if effort.stalled >= patience {
            effort.stalled = Duration::ZERO;
            if let Some(by) = self.user_at(unit, at) {
                self.report(
                    unit,
                    Report::Blocked {
                        by,
                        avoid: Vec::new(),
                    },
                );
            }
        }
    }

    /// The anchor nearest to `centre` by walking that `suits` a unit. Among those that are equally
    /// near, to the whole step, it is the one nearest to the unit.
    pub(super) fn nearest(
        &mut self,
        unit: usize,
        centre: Place,
        suits: impl Fn(&Self, Place) -> bool,
    ) -> Option<Place> {
        let view = self.atlas.view(centre.map, self.walkers[unit].profile)?;
        let (topology, from) = (view.topology(), self.walkers[unit].member.at.cell);
        let mut found: Option<(Cost, Place)> = None;
        let mut band = None;
        self.scratch.scout.start(centre.cell, centre.cell);
        while let Some((visit, _)) = self.scratch.scout.pop() {
            let whole_steps = visit.cost.to_bits() / Cost::STEP.to_bits();
            if band.is_some_and(|band| whole_steps > band) {
                break;
            }
            let place = Place::new(centre.map, visit.cell);
            if !view.is_open(visit.cell) {
                // The centre is in a wall, which is left in any direction.
                let around = topology.directions().iter();
                for cell in around.filter_map(|&way| topology.neighbour(visit.cell, way)) {
                    if cell.x < view.width()
                        && cell.y < view.height()
                        && visit.steps < THICKEST_WALL
                    {
                        self.scratch
                            .scout
                            .reach(visit, cell, Cost::STEP, || Cost::ZERO);
                    }
                }
                continue;
            }
            if suits(self, place) {
                let walk = estimate(view, from, visit.cell);
                if found.is_none_or(|(shortest, _)| walk < shortest) {
                    found = Some((walk, place));
                }
                band = Some(whole_steps);
            }
            for (cell, cost) in view.steps_from(visit.cell) {
                self.scratch.scout.reach(visit, cell, cost, || Cost::ZERO);
            }
        }
        found.map(|(_, place)| place)
    }
}
