//! Queries on maps that are edited between them. Edits and all upkeep count towards the time.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::formats::{Folder, changing};
use crate::report::{Report, geometric_mean, millis, print_table, with_progress};
use crate::solvers::{Ours, PlainAStar};
use crate::trial::Record;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    folder: Folder,
    /// Each edit and query counts with its best time over this many rounds, for both sides.
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
}

pub fn run(options: &Options) -> Result<Report> {
    let trials = changing::read_all(&options.folder)?;
    let (mut rows, mut speedups, mut queries, mut wrong) = (Vec::new(), Vec::new(), 0, 0);
    for (name, trial) in with_progress("changing", &trials, |(name, _)| name) {
        let (mut ours, mut peer) = (Record::default(), Record::default());
        for _ in 0..options.rounds.get() {
            trial.run(&mut Ours::new(&trial.board)?.with_upkeep(), &mut ours)?;
            trial.run(&mut PlainAStar(trial.board.clone()), &mut peer)?;
        }
        let speedup = peer.time().div_duration_f64(ours.time());
        speedups.push(speedup);
        queries += trial.query_count();
        wrong += ours.wrong(Some(&peer));
        rows.push([
            name.clone(),
            (trial.events.len() - trial.query_count()).to_string(),
            trial.query_count().to_string(),
            ours.wrong(Some(&peer)).to_string(),
            format!("{:.1}", millis(ours.time())),
            format!("{:.1}", millis(peer.time())),
            format!("{speedup:.1}"),
        ]);
    }
    print_table(
        [
            "map",
            "edits",
            "queries",
            "wrong",
            "tilepath ms",
            "pathfinding ms",
            "speed-up",
        ],
        rows,
    );
    let mut report = Report::default();
    report.count("queries", queries);
    report.count("wrong", wrong);
    report.figure("speedup_vs_pathfinding", geometric_mean(&speedups));
    Ok(report)
}
