//! Every published query, solved and checked.

use anyhow::Result;

use crate::formats::{Folder, movingai::Scenario};
use crate::report::{Report, print_table, with_progress};
use crate::solvers::Ours;
use crate::trial::{Query, Record, Solver, Trial};

#[derive(Clone, Copy, Default)]
struct Tally {
    queries: usize,
    wrong: usize,
}

pub fn run(folder: &Folder) -> Result<Report> {
    let scenarios = Scenario::read_all(folder)?;
    let mut tallies = Vec::new();
    for scenario in with_progress("verify", &scenarios, |scenario| &scenario.name) {
        // The first queries run without indexes, and later ones with those that they have earned.
        let core = check(
            scenario,
            scenario.queries.clone(),
            Ours::new(&scenario.board)?.with_upkeep(),
        )?;
        let plugin = through_plugin(scenario)?;
        tallies.push([core.queries, plugin.queries, core.wrong + plugin.wrong]);
    }
    let rows = scenarios.iter().zip(&tallies).map(|(scenario, tally)| {
        [scenario.name.clone()]
            .into_iter()
            .chain(tally.map(|count| count.to_string()))
            .collect::<Vec<_>>()
    });
    print_table(["map", "queries", "through the plugin", "wrong"], rows);
    let mut report = Report::default();
    for (column, name) in ["queries", "plugin_queries", "wrong"]
        .into_iter()
        .enumerate()
    {
        report.count(name, tallies.iter().map(|tally| tally[column]).sum());
    }
    Ok(report)
}

fn check(scenario: &Scenario, queries: Vec<Query>, mut solver: impl Solver) -> Result<Tally> {
    let (trial, mut record) = (
        Trial::of_queries(scenario.board.clone(), queries),
        Record::default(),
    );
    trial.run(&mut solver, &mut record)?;
    Ok(Tally {
        queries: trial.query_count(),
        wrong: record.wrong(None),
    })
}

/// Asks some of the queries again, by way of tile entities, `PathRequest` and `PathResult`.
#[cfg(feature = "plugin")]
fn through_plugin(scenario: &Scenario) -> Result<Tally> {
    const QUERIES: usize = 50;
    let game = crate::game::Game::new(&scenario.board, Default::default())?;
    check(scenario, scenario.sample(QUERIES), game)
}

#[cfg(not(feature = "plugin"))]
fn through_plugin(_: &Scenario) -> Result<Tally> {
    Ok(Tally::default())
}
