//! Searches and edits beside `bevy_northstar`.

use anyhow::Result;

use super::figure::{Figure, exposed_walls};
use crate::board::{GROUND, WALL};
use crate::formats::movingai::Scenario;
use crate::report::{Report, geometric_mean, micros, millis, print_table, with_progress};
use crate::solvers::{Northstar, Ours};
use crate::trial::{Event, Record, Trial, timed};

/// Each is removed and put back.
const EDITED_WALLS: usize = 3;

/// Adds the figures to the report, and returns how many of tilepath's answers were wrong.
pub fn compare(
    scenarios: &[Scenario],
    queries: usize,
    rounds: usize,
    report: &mut Report,
) -> Result<usize> {
    let (mut rows, mut speedups, mut wrong) = (Vec::new(), [Vec::new(), Vec::new()], 0);
    for scenario in with_progress(Figure::Northstar.name(), scenarios, |scenario| {
        &scenario.name
    }) {
        let board = &scenario.board;
        let edits = exposed_walls(board).into_iter().take(EDITED_WALLS);
        let edits =
            edits.flat_map(|wall| [GROUND, WALL].map(|cost| Event::Edit(vec![(wall, cost)])));
        let trials = [
            Figure::Northstar.trial(board, &scenario.sample(queries)),
            Trial {
                board: board.clone(),
                events: edits.collect(),
            },
        ];
        let mut ours = Ours::new(board)?;
        ours.atlas.settle();
        let (peer, build_time) = timed(|| Northstar::new(board));
        let mut peer = peer?;

        let mut row = vec![scenario.name.clone()];
        for (trial, speedups) in trials.iter().zip(&mut speedups) {
            let (mut our_record, mut peer_record) = (Record::default(), Record::default());
            for _ in 0..rounds {
                trial.run(&mut ours, &mut our_record)?;
                trial.run(&mut peer, &mut peer_record)?;
            }
            let [our_time, peer_time] = [&our_record, &peer_record]
                .map(|side| micros(side.time()) / trial.events.len() as f64);
            row.extend([
                format!("{our_time:.2}"),
                format!("{peer_time:.0}"),
                format!("{:.1}", peer_time / our_time),
            ]);
            if trial.query_count() > 0 {
                let (excess, missed) = peer_record.shortfall(&our_record);
                row.extend([format!("{:.1}", 100.0 * excess), missed.to_string()]);
            }
            speedups.push(peer_time / our_time);
            wrong += our_record.wrong(None);
        }
        row.push(format!("{:.0}", millis(build_time)));
        rows.push(row);
    }
    let header = [
        "map",
        "tilepath µs",
        "northstar µs",
        "speed-up",
        "its paths % longer",
        "it found none",
        "our edit µs",
        "its edit µs",
        "edit speed-up",
        "its build ms",
    ];
    print_table(header, rows);
    report.figure(Figure::Northstar.name(), geometric_mean(&speedups[0]));
    report.figure("edit_speedup_vs_northstar", geometric_mean(&speedups[1]));
    Ok(wrong)
}
