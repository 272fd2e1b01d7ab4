//! The component that asks for a flow field.

use bevy::prelude::*;
use tilepath::Profile;

use crate::path::{Goal, Location};

/// The way from every tile to the nearest of some goals: one search for any number of units.
///
/// Put it on any entity, and give each unit [`PathRequest::along`](crate::PathRequest::along) that
/// entity. It is built within the frame budget, and follows edits and moving goals.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(opaque, Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct FlowField {
    #[entities]
    pub(crate) goal: Goal,
    pub(crate) profile: Profile,
}

impl FlowField {
    /// A field that leads to the nearest of these places.
    pub fn to(goals: impl IntoIterator<Item = impl Into<Location>>) -> Self {
        Self {
            goal: Goal::nearest_of(goals),
            profile: Profile::default(),
        }
    }

    /// Sets how the field's units move.
    #[must_use]
    pub fn with_profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Names the goals' map, or any of its layers. Needed only where there are several.
    #[must_use]
    pub fn on_map(mut self, map: Entity) -> Self {
        self.goal = self.goal.on_map(map);
        self
    }
}
