//! Search speed beside other pathfinders, path construction included.

mod figure;
#[cfg(feature = "northstar")]
mod northstar;

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use self::figure::Figure;
use crate::formats::{Folder, movingai::Scenario};
use crate::report::{Report, geometric_mean, micros, millis, print_table, with_progress};
use crate::solvers::{Ours, PlainAStar};
use crate::trial::{Record, Trial, timed};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    folder: Folder,
    /// Only these figures.
    #[arg(long, value_delimiter = ',')]
    figures: Vec<Figure>,
    /// How many evenly spaced queries to take from each map.
    #[arg(long, default_value = "100")]
    queries: NonZeroUsize,
    /// Each query counts with its best time over this many rounds, for all sides.
    #[arg(long, default_value = "2")]
    rounds: NonZeroUsize,
    /// Time tilepath alone, for tuning. Costs that are not published then go unchecked.
    #[arg(long)]
    no_peers: bool,
}

/// One figure on one map.
#[derive(Default)]
struct Measurement {
    ours: Record,
    peer: Record,
    index_time: Duration,
    bytes_per_cell: f64,
}

pub fn run(options: &Options) -> Result<Report> {
    let scenarios = Scenario::read_all(&options.folder)?;
    let figures = if options.figures.is_empty() {
        Figure::value_variants()
    } else {
        &options.figures
    };
    let mut report = Report::default();
    let (mut wrong, mut sizes) = (0, Vec::new());
    for &figure in figures {
        #[cfg(feature = "northstar")]
        if figure == Figure::Northstar {
            wrong += northstar::compare(
                &scenarios,
                options.queries.get(),
                options.rounds.get(),
                &mut report,
            )?;
            continue;
        }
        let (mut rows, mut speedups, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for scenario in with_progress(figure.name(), &scenarios, |scenario| &scenario.name) {
            let trial = figure.trial(&scenario.board, &scenario.sample(options.queries.get()));
            let Measurement {
                ours,
                peer,
                index_time,
                bytes_per_cell,
            } = measure(&trial, options)?;
            let [our_time, peer_time] =
                [&ours, &peer].map(|side| micros(side.time()) / trial.query_count() as f64);
            wrong += ours.wrong(Some(&peer));
            sizes.push(bytes_per_cell);
            times.push(our_time);
            speedups.push(peer_time / our_time);
            rows.push([
                scenario.name.clone(),
                format!("{our_time:.2}"),
                format!("{peer_time:.0}"),
                format!("{:.1}", peer_time / our_time),
                format!("{:.0}", millis(index_time)),
                format!("{bytes_per_cell:.1}"),
                ours.wrong(Some(&peer)).to_string(),
            ]);
        }
        println!(
            "{}: tilepath's geometric mean is {:.2} µs a query\n",
            figure.name(),
            geometric_mean(&times)
        );
        print_table(
            [
                "map",
                "tilepath µs",
                "pathfinding µs",
                "speed-up",
                "index ms",
                "bytes a cell",
                "wrong",
            ],
            rows,
        );
        if !options.no_peers {
            report.figure(figure.name(), geometric_mean(&speedups));
        }
    }
    if let Some(bytes) = sizes.into_iter().reduce(f64::max) {
        report.figure("bytes_per_cell", bytes);
    }
    report.count("wrong", wrong);
    Ok(report)
}

fn measure(trial: &Trial, options: &Options) -> Result<Measurement> {
    let mut measurement = Measurement::default();
    let mut unedited = None;
    for _ in 0..options.rounds.get() {
        let mut ours = match unedited.take() {
            Some(ours) => ours,
            None => {
                let mut ours = Ours::new(&trial.board)?;
                measurement.index_time = timed(|| ours.atlas.settle()).1;
                measurement.bytes_per_cell =
                    ours.atlas.heap_bytes() as f64 / trial.board.area() as f64;
                ours
            }
        };
        trial.run(&mut ours, &mut measurement.ours)?;
        unedited = (trial.query_count() == trial.events.len()).then_some(ours);
        if !options.no_peers {
            trial.run(&mut PlainAStar(trial.board.clone()), &mut measurement.peer)?;
        }
    }
    Ok(measurement)
}
