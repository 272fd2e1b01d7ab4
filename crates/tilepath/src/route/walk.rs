//! Straight runs of steps, and walking along them.

use crate::cost::Cost;
use crate::map::{Direction, LinkId, Place, Point, Topology};

/// One cell of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Step {
    /// Where the unit's anchor is.
    pub place: Place,
    /// The link taken to get here.
    pub link: Option<LinkId>,
    /// The cost so far.
    pub cost: Cost,
}

/// How the cells of a run are reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Means {
    Start,
    Walk(Direction),
    Link(LinkId),
}

/// Steps in one direction at one price, described from their last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Run {
    pub end: Place,
    pub end_index: u32,
    pub end_cost: Cost,
    pub step_cost: Cost,
    pub means: Means,
    pub topology: Topology,
}

impl Run {
    /// From one of its cells to the next.
    #[inline]
    pub fn stride(&self) -> Point {
        match self.means {
            Means::Walk(way) => way.step(),
            Means::Start | Means::Link(_) => Point::default(),
        }
    }

    /// The step with this index in the path, which must lie in this run.
    #[inline]
    pub fn step(&self, index: u32) -> Step {
        let back = self.end_index.saturating_sub(index);
        let cost = self.end_cost - Cost(self.step_cost.0.wrapping_mul(back.into()));
        match self.means {
            Means::Start => Step {
                place: self.end,
                link: None,
                cost,
            },
            Means::Link(link) => Step {
                place: self.end,
                link: Some(link),
                cost,
            },
            Means::Walk(way) => {
                let point = self.topology.point(self.end.cell) - way.step() * back;
                let place = Place::new(self.end.map, self.topology.cell_on_map(point));
                Step {
                    place,
                    link: None,
                    cost,
                }
            }
        }
    }
}

/// The run in which a reader of a path last was, from which the next few are found without a search.
/// A wrong one costs only time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bookmark(pub(super) usize);

impl Bookmark {
    const NEARBY_RUNS: usize = 4;

    /// The bookmark of the step with this index.
    #[inline]
    pub(super) fn moved_to(self, runs: &[Run], index: usize) -> Self {
        let is_behind = |run: &Run| (run.end_index as usize) < index;
        let nearby = runs
            .split_at_checked(self.0)
            .filter(|(before, _)| before.last().is_none_or(is_behind))
            .and_then(|(_, rest)| {
                let mut rest = rest.iter().take(Self::NEARBY_RUNS);
                rest.position(|run| !is_behind(run))
            });
        Self(nearby.map_or_else(|| runs.partition_point(is_behind), |ahead| self.0 + ahead))
    }
}

/// The steps of `runs` from one index on.
#[derive(Clone)]
pub(super) struct Walk<'a> {
    runs: &'a [Run],
    next: u32,
}

impl<'a> Walk<'a> {
    #[inline]
    pub fn new(runs: &'a [Run], first: usize, near: Bookmark) -> Self {
        Self {
            runs: &runs[near.moved_to(runs, first).0..],
            next: u32::try_from(first).unwrap_or(u32::MAX),
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let (run, rest) = self.runs.split_first()?;
        let step = run.step(self.next);
        if self.next >= run.end_index {
            self.runs = rest;
        }
        self.next = self.next.saturating_add(1);
        Some(step)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.runs.last().map_or(0, |run| {
            run.end_index.saturating_sub(self.next) as usize + 1
        });
        (left, Some(left))
    }
}

impl ExactSizeIterator for Walk<'_> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bookmark_leads_to_the_run_of_a_step() {
        let runs = [0, 1, 4, 5, 6, 9, 10, 20].map(|end_index| Run {
            end: Place::default(),
            end_index,
            end_cost: Cost::ZERO,
            step_cost: Cost::ZERO,
            means: Means::Start,
            topology: Topology::Square,
        });
        for index in 0..23 {
            let behind = runs.iter().filter(|run| (run.end_index as usize) < index);
            let expected = behind.count();
            for guess in 0..12 {
                assert_eq!(Bookmark(guess).moved_to(&runs, index).0, expected);
            }
        }
    }
}
