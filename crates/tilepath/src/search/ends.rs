//! Which cells meet a goal, and which come closest.

use std::ops::Range;

use super::map_state::{End, MapSearch};
use crate::map::Point;
use crate::route::{Goal, Judge, Nearness, TARGETS_A_UNIT};

/// A goal that could hold more cells than this is tested node by node instead of listed.
const MOST_LISTED: u64 = Goal::MAX_TARGETS as u64;

/// Steps along an axis beyond which a target in a world counts as only this far.
const FARTHEST: u32 = 1 << 18;

/// How far an anchor that meets `goal` can be from its target on either axis; `None` if unbounded.
pub(super) fn margin(goal: &Goal, size: u8) -> Option<u32> {
    match goal.nearness {
        Nearness::At => Some(0),
        Nearness::NextTo => Some(size.into()),
        Nearness::Within(_) => Some(goal.reach().extent() + u32::from(size)),
        Nearness::Away(_) | Nearness::Unseen => None,
    }
}

/// The margin, if the cells within it of all targets are few enough to list.
pub(super) fn listable_margin(goal: &Goal, size: u8) -> Option<u32> {
    let area = |margin: u32| (2 * u64::from(margin) + 1).pow(2);
    margin(goal, size).filter(|&margin| area(margin) * goal.targets().len() as u64 <= MOST_LISTED)
}

/// The offsets at exactly `radius` on the farther axis.
fn ring(radius: u32) -> impl Iterator<Item = Point> {
    let far = radius as i32;
    (-far..=far).flat_map(move |r| {
        let stride = if r.abs() == far {
            1
        } else {
            2 * radius as usize
        };
        (-far..=far).step_by(stride).map(move |q| Point::new(q, r))
    })
}

impl MapSearch<'_> {
    /// The goal's targets on this map, with their numbers.
    pub fn targets(&self, goal: &Goal) -> impl Iterator<Item = (u32, Point)> {
        self.targets_among(goal, 0..goal.targets().len())
    }

    pub fn targets_among(
        &self,
        goal: &Goal,
        numbers: Range<usize>,
    ) -> impl Iterator<Item = (u32, Point)> {
        let here = (numbers.start as u32..)
            .zip(&goal.targets()[numbers])
            .filter(|(_, target)| target.map == self.state.map);
        here.map(|(number, target)| {
            (
                number,
                self.drawn_in(self.view.topology().point(target.cell)),
            )
        })
    }

    /// `target` or, if lengths to it would overflow, a point on the way there.
    #[inline]
    fn drawn_in(&self, target: Point) -> Point {
        let Point { q, r } = target - self.state.home;
        let distance = q.unsigned_abs().max(r.unsigned_abs());
        if distance <= FARTHEST {
            return target;
        }
        let scaled =
            |along: i32| (i64::from(along) * i64::from(FARTHEST) / i64::from(distance)) as i32;
        self.state.home + Point::new(scaled(q), scaled(r))
    }

    /// Lists the anchors that meet the goal, sight aside, for the targets with these numbers.
    #[inline]
    pub fn list_ends(&self, goal: &Goal, numbers: Range<usize>, margin: u32, ends: &mut Vec<End>) {
        let (far, judge) = (margin as i32, self.judge());
        for (target, centre) in self.targets_among(goal, numbers) {
            for r in -far..=far {
                let row = (-far..=far).map(|q| centre + Point::new(q, r));
                ends.extend(
                    row.filter(|&at| judge.is_near(goal, at, centre))
                        .filter_map(|at| self.end(at, target)),
                );
            }
        }
    }

    /// The ends at `radius` from a target on the farther axis, each with its distance from it.
    pub fn ends_in_ring(&self, goal: &Goal, radius: u32) -> impl Iterator<Item = (u32, End)> {
        self.targets(goal).flat_map(move |(target, centre)| {
            ring(radius).filter_map(move |offset| {
                Some((
                    self.view.movement.metric.length(offset),
                    self.end(centre + offset, target)?,
                ))
            })
        })
    }

    /// The target of a listed end at `index`. If it `must_meet` the goal, the best that does.
    #[inline]
    pub fn listed_target(
        &self,
        goal: &Goal,
        index: usize,
        must_meet: bool,
        spent: &mut u64,
    ) -> Option<u32> {
        let ends = &self.state.ends;
        let here = &ends[ends.partition_point(|end| (end.index as usize) < index)..];
        let first = here.first().filter(|end| end.index as usize == index)?;
        if !must_meet || !goal.has_further_tests() && !goal.has_penalties() {
            return Some(first.target);
        }
        let here = here.iter().take_while(|end| end.index == first.index);
        (self.judge()).best_of(goal, first.point, here.map(|end| end.target), spent)
    }

    /// All targets that are at the right distance from `anchor`, if the unit may stop there.
    pub fn near_targets(
        &self,
        goal: &Goal,
        anchor: Point,
        is_listed: bool,
        spent: &mut u64,
    ) -> Vec<u32> {
        let (index, ends) = (self.view.layout.index(anchor), &self.state.ends);
        if is_listed {
            let here = ends[ends.partition_point(|end| (end.index as usize) < index)..].iter();
            let here = here.take_while(|end| end.index as usize == index);
            return here.map(|end| end.target).collect();
        }
        *spent += goal.targets().len() as u64 / TARGETS_A_UNIT;
        let targets = self.targets(goal).take_while(|_| self.can_stop(index));
        let near = targets.filter(|&(_, at)| self.judge().is_near(goal, anchor, at));
        near.map(|(target, _)| target).collect()
    }

    /// Whether one of those passes the goal's other tests too.
    pub fn passes(&self, goal: &Goal, anchor: Point, target: u32, spent: &mut u64) -> bool {
        let only = std::iter::once(target);
        self.judge().best_of(goal, anchor, only, spent).is_some()
    }

    /// Whether `anchor` meets a goal that is not listed, and if so for which target.
    pub fn meets(
        &self,
        goal: &Goal,
        anchor: Point,
        index: usize,
        spent: &mut u64,
    ) -> Option<Option<u32>> {
        (self.can_stop(index)).then(|| self.judge().meets(goal, anchor, spent))?
    }

    /// How badly `anchor` misses the goal, and for which target; less is better.
    /// Too near is worse than too far.
    pub fn miss(&self, goal: &Goal, anchor: Point, index: usize) -> Option<(u32, Option<u32>)> {
        let lengths = self
            .targets(goal)
            .map(|(target, centre)| (self.view.length_between(anchor, centre), target));
        let (length, target) = lengths.min().filter(|_| self.can_stop(index))?;
        Some(match goal.nearness {
            Nearness::Away(_) => (u32::MAX - length, None),
            _ if goal.has_minimum() && self.judge().is_too_near(goal, anchor) => {
                (u32::MAX - length, Some(target))
            }
            _ => (length, Some(target)),
        })
    }

    #[inline]
    pub fn judge(&self) -> Judge<'_> {
        Judge {
            map: self.state.map,
            grid: self.grid,
            view: self.view,
            avoided: &self.state.avoided,
        }
    }

    #[inline]
    pub fn end(&self, point: Point, target: u32) -> Option<End> {
        let point = self.view.layout.on_map(point)?;
        let index = self.view.layout.index(point);
        self.can_stop(index).then_some(End {
            index: index as u32,
            target,
            point,
        })
    }
}

/// How many rings round the targets are worth scanning before a flood is cheaper.
pub(super) fn ring_count(goal: &Goal) -> u32 {
    if goal.has_minimum() {
        return 0;
    }
    (MOST_LISTED / goal.targets().len() as u64).isqrt() as u32 / 2
}
