//! Where a unit wants to be.

use crate::map::{Cell, Place};

/// How near to a target the unit must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Reach {
    At,
    NextTo,
    Within(u32),
    Away(u32),
}

/// Where a path should end. The path is the cheapest to any cell that meets the goal.
///
/// Distances count the steps that the unit would take on open ground, from its nearest cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Goal {
    targets: Targets,
    pub(crate) reach: Reach,
    pub(crate) needs_sight: bool,
    pub(crate) takes_closest: bool,
}

/// One target is by far the commonest case, and needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Targets {
    One(Place),
    Many(Vec<Place>),
}

impl Goal {
    /// The most targets of one goal.
    pub const MAX_TARGETS: usize = 65_536;

    /// The unit's anchor is on `target`.
    pub fn at(target: impl Into<Place>) -> Self {
        let targets = Targets::One(target.into());
        Self {
            targets,
            reach: Reach::At,
            needs_sight: false,
            takes_closest: false,
        }
    }

    /// The nearest of `targets` by walking; [`Path::target`](crate::Path::target) says which.
    pub fn any_of(targets: impl IntoIterator<Item = impl Into<Place>>) -> Self {
        let mut targets = targets.into_iter().map(Into::into).peekable();
        match (targets.next(), targets.peek()) {
            (Some(only), None) => Self::at(only),
            (first, _) => Self {
                targets: Targets::Many(first.into_iter().chain(targets).collect()),
                ..Self::at(Place::default())
            },
        }
    }

    /// At least `distance` from all `threats`. Another map is far enough.
    pub fn away_from(threats: impl IntoIterator<Item = impl Into<Place>>, distance: u32) -> Self {
        Self {
            reach: Reach::Away(distance),
            ..Self::any_of(threats)
        }
    }

    /// One step from a target, rather than on it.
    #[must_use]
    pub fn next_to(self) -> Self {
        Self {
            reach: Reach::NextTo,
            ..self
        }
    }

    /// At most `distance` from a target.
    #[must_use]
    pub fn within(self, distance: u32) -> Self {
        Self {
            reach: Reach::Within(distance),
            ..self
        }
    }

    /// The target must also be in sight of the unit's anchor.
    #[must_use]
    pub fn in_sight(self) -> Self {
        Self {
            needs_sight: true,
            ..self
        }
    }

    /// If the goal cannot be met, a partial path leads to the reachable cell that is closest to a
    /// target, or farthest from the threats. Of equally close cells it takes the cheapest to reach.
    #[must_use]
    pub fn or_closest(self) -> Self {
        Self {
            takes_closest: true,
            ..self
        }
    }

    /// The targets or threats, in the order given.
    pub fn targets(&self) -> &[Place] {
        match &self.targets {
            Targets::One(target) => std::slice::from_ref(target),
            Targets::Many(targets) => targets,
        }
    }
}

impl From<Place> for Goal {
    fn from(target: Place) -> Self {
        Self::at(target)
    }
}

impl From<Cell> for Goal {
    fn from(target: Cell) -> Self {
        Self::at(target)
    }
}
