//! Checking a path that comes from a save.

use serde::de::{Deserialize, Deserializer, Error};

use super::walk::{Means, Run};
use crate::map::Grid;

/// Reads the runs of a path, and refuses them unless they form a walk.
pub(super) fn joined_runs<'de, D: Deserializer<'de>>(saved: D) -> Result<Vec<Run>, D::Error> {
    let runs = Vec::<Run>::deserialize(saved)?;
    let is_start = |run: &Run| (run.means, run.end_index) == (Means::Start, 0);
    let is_walk = runs.first().is_some_and(is_start)
        && runs
            .iter()
            .all(|run| run.end.cell.x.max(run.end.cell.y) < Grid::MAX_SIDE)
        && runs.windows(2).all(|pair| follows(&pair[0], &pair[1]));
    is_walk
        .then_some(runs)
        .ok_or_else(|| Error::custom("the saved path is damaged: its steps do not join up"))
}

fn follows(before: &Run, run: &Run) -> bool {
    let steps = run.end_index.saturating_sub(before.end_index);
    match run.means {
        Means::Start => false,
        Means::Link(_) => steps == 1,
        Means::Walk(_) => {
            let span = run.topology.point(run.end.cell) - run.topology.point(before.end.cell);
            steps > 0 && steps <= 2 * Grid::MAX_SIDE && span == run.stride() * steps
        }
    }
}
