//! The rim of a goal's range: the only part that a path needs, and far fewer cells than the whole.

use std::ops::Range;

use super::map_state::{End, MapSearch, MapSearchState};
use super::plan::Plan;
use crate::map::Point;
use crate::route::{Goal, Nearness, Request};
use crate::store::Store;

impl Plan {
    /// Whether a unit that starts on an open cell can get within range of a target only by the rim of
    /// that, and meets the goal there.
    pub fn must_cross_rims(&self, store: &Store, request: &Request) -> bool {
        let is_plain = |it: &MapSearchState| !it.has_marks() && !store.surface(it.map).wraps();
        matches!(request.goal.nearness, Nearness::Within(2..))
            && !request.goal.has_further_tests()
            && !request.has_history()
            && self.link_ends == 0
            && self.maps.iter().all(is_plain)
    }
}

impl MapSearch<'_> {
    /// Lists the rims of the targets with these numbers or, for one that is in range already, `start`.
    pub fn list_rims(
        &self,
        goal: &Goal,
        numbers: Range<usize>,
        (margin, start): (u32, Option<Point>),
        ends: &mut Vec<End>,
    ) {
        let judge = self.judge();
        for (target, centre) in self.targets_among(goal, numbers) {
            let is_near = |at| judge.is_near(goal, at, centre);
            let mut list = |at| ends.extend(self.end(at, target));
            match start.filter(|&at| is_near(at)) {
                Some(start) => list(start),
                None => rim(margin, |at| is_near(centre + at), |at| list(centre + at)),
            }
        }
    }
}

/// Visits the offsets of a convex shape that have a neighbour outside it. None is beyond `margin`.
fn rim(margin: u32, is_inside: impl Fn(Point) -> bool, mut visit: impl FnMut(Point)) {
    let far = margin as i32;
    // Each end of a row is found from that of the row before.
    let row = |r: i32, before: Option<[i32; 2]>| {
        let has = |q| is_inside(Point::new(q, r));
        let [mut first, mut last] = before.unwrap_or([-far, far]);
        while has(first - 1) {
            first -= 1;
        }
        while has(last + 1) {
            last += 1;
        }
        first = (first..=last).find(|&q| has(q))?;
        Some([first, (first..=last).rfind(|&q| has(q))?])
    };
    let (mut below, mut here) = (None::<[i32; 2]>, row(-far, None));
    for r in -far..=far {
        let above = row(r + 1, here);
        if let Some([first, last]) = here {
            let inner = match below.zip(above) {
                Some(([a, b], [c, d])) => first.max(a).max(c) + 1..last.min(b).min(d),
                None => first..first,
            };
            let left = first..inner.start.min(last + 1);
            let right = inner.end.max(left.end)..=last;
            left.chain(right).for_each(|q| visit(Point::new(q, r)));
        }
        (below, here) = (here, above);
    }
}
