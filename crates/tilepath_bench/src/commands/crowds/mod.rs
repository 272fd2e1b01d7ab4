//! Many units at once on the multi-agent benchmark maps: four-way, at equal speeds.

#[cfg(feature = "plugin")]
mod frame_time;
mod referee;
mod simulation;

use anyhow::{Context, Result, ensure};

use self::referee::{Referee, lone_steps};
use self::simulation::Simulation;
use crate::board::Rule;
use crate::formats::Folder;
use crate::formats::movingai::Scenario;
use crate::report::{Report, print_table, with_progress};

/// How many units walk each of the published maps.
const UNITS: [(&str, usize); 6] = [
    ("den312d", 300),
    ("maze-32-32-4", 100),
    ("ost003d", 1000),
    ("random-64-64-20", 400),
    ("room-64-64-8", 200),
    ("warehouse-10-20-10-2-1", 300),
];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    folder: Folder,
    /// Start at this row of each scenario, for another draw of units.
    #[arg(long, default_value = "0")]
    first_row: usize,
}

pub fn run(options: &Options) -> Result<Report> {
    let scenarios = read_all(options)?;
    let mut rows = Vec::new();
    let (mut units, mut arrived, mut collisions, mut illegal, mut worst_delay) =
        (0, 0, 0, 0, 0.0_f64);
    for Scenario {
        name,
        board,
        queries,
    } in with_progress("crowds", &scenarios, |map| &map.name)
    {
        let lone: Option<Vec<_>> = queries
            .iter()
            .map(|query| lone_steps(board, query))
            .collect();
        let lone = lone.with_context(|| format!("{name}: a unit has no way to its goal"))?;
        let limit = 1000 + 10 * lone.iter().max().unwrap_or(&0);

        let mut simulation = Simulation::new(board, queries)?;
        let mut referee = Referee::new(board, queries);
        while referee.arrived() < queries.len() && referee.steps < limit {
            referee.watch(simulation.step());
        }

        let delay = referee.total_steps() as f64 / lone.iter().sum::<usize>().max(1) as f64;
        worst_delay = worst_delay.max(delay);
        units += queries.len();
        arrived += referee.arrived();
        collisions += referee.collisions;
        illegal += referee.illegal_steps;
        let counts = [
            queries.len(),
            referee.arrived(),
            referee.collisions,
            simulation.blocked,
            referee.steps,
        ];
        let [units, arrived, collisions, blocked, steps] = counts.map(|count| count.to_string());
        rows.push([
            name.clone(),
            units,
            arrived,
            collisions,
            blocked,
            steps,
            format!("{delay:.3}"),
        ]);
    }
    print_table(
        [
            "map",
            "units",
            "arrived",
            "collisions",
            "blocked reports",
            "steps",
            "delay",
        ],
        rows,
    );

    let mut report = Report::default();
    report.count("units", units);
    report.count("collisions", collisions);
    report.count("wrong", collisions + illegal);
    report.figure("arrived_share", arrived as f64 / units as f64);
    report.figure("worst_delay", worst_delay);
    #[cfg(feature = "plugin")]
    frame_time::measure(&mut report)?;
    Ok(report)
}

/// Reads every `NAME.map` with as many rows of `NAME-random-1.scen` as it has units.
fn read_all(options: &Options) -> Result<Vec<Scenario>> {
    let read = |map: &std::path::PathBuf| {
        let name = map.file_stem().unwrap_or_default().to_string_lossy();
        let mut scenario =
            Scenario::read(map, &map.with_file_name(format!("{name}-random-1.scen")))?;
        scenario.board.rule = Rule::FourWay;
        let open = scenario
            .board
            .cells()
            .filter(|&cell| scenario.board.is_open(cell))
            .count();
        let units = UNITS
            .iter()
            .find(|known| known.0 == name)
            .map_or(open / 10, |known| known.1);
        let first = options.first_row % scenario.queries.len();
        scenario.queries.rotate_left(first);
        scenario.queries.truncate(units);
        ensure!(
            !scenario.queries.is_empty(),
            "{name} is too small for a crowd"
        );
        Ok(scenario)
    };
    options.folder.files("map")?.iter().map(read).collect()
}
