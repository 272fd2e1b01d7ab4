//! How much smoothing shortens the published queries' paths.

use std::time::Duration;

use anyhow::{Context, Result};
use tilepath::{Cell, Marks};

use crate::board::Board;
use crate::formats::{Folder, movingai::Scenario};
use crate::report::{Report, geometric_mean, micros, print_table, with_progress};
use crate::solvers::Ours;
use crate::trial::timed;

/// Sums over one map's queries.
#[derive(Default)]
struct Totals {
    tile_length: f64,
    smooth_length: f64,
    tile_waypoints: usize,
    smooth_waypoints: usize,
    time: Duration,
    wrong: usize,
}

pub fn run(folder: &Folder) -> Result<Report> {
    let scenarios = Scenario::read_all(folder)?;
    let (mut rows, mut lengths, mut waypoints, mut wrong) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for scenario in with_progress("smooth", &scenarios, |scenario| &scenario.name) {
        let totals = smooth_all(scenario)?;
        let length = totals.smooth_length / totals.tile_length;
        let kept = totals.smooth_waypoints as f64 / totals.tile_waypoints as f64;
        rows.push([
            scenario.name.clone(),
            format!("{:.2}", percent_saved(length)),
            format!("{:.0}", percent_saved(kept)),
            format!("{:.1}", micros(totals.time) / scenario.queries.len() as f64),
            totals.wrong.to_string(),
        ]);
        lengths.push(length);
        waypoints.push(kept);
        wrong += totals.wrong;
    }
    print_table(
        [
            "map",
            "% shorter",
            "% fewer waypoints",
            "µs a path",
            "wrong",
        ],
        rows,
    );
    let mut report = Report::default();
    report.count(
        "queries",
        scenarios
            .iter()
            .map(|scenario| scenario.queries.len())
            .sum(),
    );
    report.count("wrong", wrong);
    report.figure("percent_shorter", percent_saved(geometric_mean(&lengths)));
    report.figure(
        "percent_fewer_waypoints",
        percent_saved(geometric_mean(&waypoints)),
    );
    Ok(report)
}

fn smooth_all(scenario: &Scenario) -> Result<Totals> {
    let mut ours = Ours::new(&scenario.board)?.with_upkeep();
    let mut totals = Totals::default();
    for query in &scenario.queries {
        let mut path = ours
            .find_path(query.start, query.goal)?
            .context("a published query has no path")?;
        totals.tile_waypoints += path.waypoints().count();
        totals.time += timed(|| {
            ours.atlas
                .smooth(&mut path, &ours.profile, &Marks::default())
        })
        .1;

        let points: Vec<Cell> = path.waypoints().map(|(_, step)| step.place.cell).collect();
        let length: f64 = points
            .windows(2)
            .map(|pair| distance(pair[0], pair[1]))
            .sum();
        let is_right = (points.first(), points.last()) == (Some(&query.start), Some(&query.goal))
            && length <= path.cost().as_f64() + 1e-6
            && !points
                .windows(2)
                .any(|pair| touches_wall(&scenario.board, pair[0], pair[1]));
        totals.tile_length += path.cost().as_f64();
        totals.smooth_length += length;
        totals.smooth_waypoints += points.len();
        totals.wrong += usize::from(!is_right);
    }
    Ok(totals)
}

fn percent_saved(ratio: f64) -> f64 {
    100.0 * (1.0 - ratio)
}

fn distance(a: Cell, b: Cell) -> f64 {
    f64::from(a.x.abs_diff(b.x)).hypot(f64::from(a.y.abs_diff(b.y)))
}

/// Whether a unit one cell wide overlaps a wall anywhere along the segment.
fn touches_wall(board: &Board, a: Cell, b: Cell) -> bool {
    const SLACK: f64 = 1e-9;
    let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(f64::from);
    (a.x.min(b.x)..=a.x.max(b.x)).any(|x| {
        // The unit overlaps this column from when it is one cell short of it until it is one past.
        let y_at = |x: f64| ay + (by - ay) * ((x - ax) / (bx - ax)).clamp(0.0, 1.0);
        let (first, last) = if a.x == b.x {
            (ay, by)
        } else {
            (y_at(f64::from(x) - 1.0), y_at(f64::from(x) + 1.0))
        };
        let rows =
            (first.min(last) + SLACK).floor() as u32..=(first.max(last) - SLACK).ceil() as u32;
        rows.into_iter().any(|y| !board.is_open(Cell::new(x, y)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{GROUND, WALL};

    #[test]
    fn brushing_a_wall_counts_and_sliding_along_one_does_not() {
        let board = Board::new(5, 3, |cell| {
            if cell == Cell::new(1, 1) {
                WALL
            } else {
                GROUND
            }
        });
        assert!(touches_wall(&board, Cell::new(0, 0), Cell::new(4, 1)));
        assert!(!touches_wall(&board, Cell::new(0, 0), Cell::new(4, 0)));
        assert!(!touches_wall(&board, Cell::new(2, 0), Cell::new(4, 2)));
    }
}
