//! A recording of the search, so that it can be played in both directions.

use bevy::prelude::Resource;
use tilepath::{
    Algorithm, Atlas, Heuristic, MapId, Node, Path, PathError, Progress, Request, Search, Work,
};

use crate::puzzle::Puzzle;

#[derive(Resource, Default)]
pub struct Trace {
    /// The open and closed nodes after each slice of work that changed them.
    steps: Vec<Vec<Node>>,
    shown: usize,
    outcome: Option<Result<Path, PathError>>,
    expanded: u64,
}

impl Trace {
    /// Runs the search in the smallest slices it has, and shows its end.
    pub fn record(puzzle: &Puzzle, algorithm: Algorithm, heuristic: Heuristic) -> Self {
        let mut atlas = Atlas::from(puzzle.grid.clone());
        let mut trace = Self::default();
        let (profile, mut unlimited) = (puzzle.profile(), Work::unlimited());
        if let Err(error) = atlas.prepare(MapId::default(), &profile, &mut unlimited) {
            trace.outcome = Some(Err(error));
            return trace;
        }
        let mut search = Search::default();
        search.start(
            Request::new(puzzle.start, puzzle.goal)
                .with_profile(profile)
                .with_algorithm(algorithm)
                .with_heuristic(heuristic),
        );
        while trace.outcome.is_none() {
            if let Progress::Done(outcome) = search.run(&atlas, &mut Work(1)) {
                trace.outcome = Some(outcome);
            }
            let nodes: Vec<Node> = search.nodes().collect();
            if !nodes.is_empty() && trace.steps.last() != Some(&nodes) {
                trace.steps.push(nodes);
            }
        }
        trace.expanded = search.expanded();
        trace.show(usize::MAX);
        trace
    }

    pub fn step(&self) -> usize {
        self.shown
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn show(&mut self, step: usize) {
        self.shown = step.min(self.steps.len().saturating_sub(1));
    }

    pub fn is_at_end(&self) -> bool {
        self.shown + 1 >= self.steps.len()
    }

    /// The open and closed nodes at the step shown.
    pub fn nodes(&self) -> &[Node] {
        self.steps.get(self.shown).map_or(&[], Vec::as_slice)
    }

    /// The answer, once the last step is shown.
    pub fn outcome(&self) -> Option<&Result<Path, PathError>> {
        self.outcome.as_ref().filter(|_| self.is_at_end())
    }

    /// How many nodes the whole search expanded, unless it refused to start.
    pub fn expanded(&self) -> Option<u64> {
        (!self.steps.is_empty()).then_some(self.expanded)
    }
}
