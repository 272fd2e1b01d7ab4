//! The event for a unit that cannot get through a crowd.

use bevy::prelude::*;

/// An [`Occupant`](crate::Occupant) has got no nearer to its goal for as long as its patience
/// lasts, or has found no room to stand in. It now tries a route round whoever is in its way.
///
/// This repeats while the unit is stuck. Waiting in a queue that moves does not count.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocked {
    /// The unit that is stuck.
    pub entity: Entity,
    /// The unit in its way.
    pub by: Entity,
}
