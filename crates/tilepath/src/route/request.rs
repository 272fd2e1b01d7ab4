//! A question for the search.

use super::goal::Goal;
use super::marks::Marks;
use crate::cost::Cost;
use crate::map::Place;
use crate::profile::Profile;
use crate::work::Work;

/// Which successors and indexes A* uses. The cost of the answer is the same with all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Algorithm {
    /// Jump points, and every index that is ready.
    #[default]
    Fastest,
    /// Textbook A*: one cell at a time, with no index.
    Plain,
    /// Jump points, with no index.
    JumpPoints,
}

/// How A* estimates the cost that remains. Distances are scaled by the cheapest terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Heuristic {
    /// The tightest for the movement rule: Manhattan, octile or hex distance.
    #[default]
    Automatic,
    /// Columns plus rows; for four-way movement only.
    Manhattan,
    /// The shortest eight-way walk; not for hexes.
    Octile,
    /// The straight line; not for hexes.
    Euclidean,
    /// No estimate, which makes A* Dijkstra's algorithm.
    Zero,
}

/// A start, a [`Goal`], and the rules of the walk between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Request {
    pub(crate) start: Place,
    pub(crate) goal: Goal,
    pub(crate) profile: Profile,
    pub(crate) marks: Marks,
    pub(crate) max_cost: Cost,
    pub(crate) max_work: Work,
    pub(crate) escapes_walls: bool,
    pub(crate) algorithm: Algorithm,
    pub(crate) heuristic: Heuristic,
}

impl Request {
    /// The cheapest path from `start` to `goal` for the default [`Profile`].
    pub fn new(start: impl Into<Place>, goal: impl Into<Goal>) -> Self {
        Self {
            start: start.into(),
            goal: goal.into(),
            profile: Profile::default(),
            marks: Marks::default(),
            max_cost: Cost::MAX,
            max_work: Work::unlimited(),
            escapes_walls: false,
            algorithm: Algorithm::default(),
            heuristic: Heuristic::default(),
        }
    }

    /// Sets the kind of unit.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Sets the cells that this request treats specially.
    #[must_use]
    pub fn with_marks(self, marks: Marks) -> Self {
        Self { marks, ..self }
    }

    /// Considers no path that costs more than `max_cost`.
    #[must_use]
    pub fn with_max_cost(self, max_cost: Cost) -> Self {
        Self { max_cost, ..self }
    }

    /// Gives up after `max_work`.
    #[must_use]
    pub fn with_max_work(self, max_work: Work) -> Self {
        Self { max_work, ..self }
    }

    /// From a blocked start, first walks straight out to the nearest open cell, at the cost of
    /// plain ground.
    #[must_use]
    pub fn escaping_walls(self) -> Self {
        Self {
            escapes_walls: true,
            ..self
        }
    }

    /// Sets the successors and indexes to use.
    #[must_use]
    pub fn with_algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets the estimate. One that could overestimate fails the request.
    #[must_use]
    pub fn with_heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic, ..self }
    }

    /// Where the path starts.
    pub fn start(&self) -> Place {
        self.start
    }

    /// Where it should end.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The kind of unit.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The cells that it treats specially.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }
}
