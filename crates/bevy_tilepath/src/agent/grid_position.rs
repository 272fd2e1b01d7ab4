//! Where the units that the plugin moves are standing, which is where their plans start.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use tilepath::Profile;

use super::lookahead::Lookahead;
use crate::path::MapTile;

/// The step that a [`PathFollower`](crate::PathFollower) is taking.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default),
    reflect(Serialize, Deserialize)
)]
#[type_name = "Footing"]
pub(crate) struct GridPosition {
    /// `None` before the first path, and off the map.
    #[entities]
    #[cfg_attr(feature = "serde", serde(rename = "stride"))]
    pub(crate) segment: Option<Segment>,
    /// The profile of the last path.
    pub(crate) profile: Profile,
    /// The last tile for which `TileEntered` was due.
    #[entities]
    pub(crate) entered: Option<MapTile>,
    /// The link at whose entrance the unit is waiting.
    #[entities]
    pub(crate) at_link: Option<Entity>,
    /// It has been paused there, so the game may be playing an animation that moves it.
    pub(crate) held_at_link: bool,
    /// The tile that the unit stands on or is entering is a wall, and a way out is to be sought.
    pub(crate) buried: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) ahead: Lookahead,
}

/// A straight move of at most one tile. At rest, both ends are equal.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Segment {
    #[entities]
    pub from: TilePoint,
    #[entities]
    pub to: TilePoint,
}

/// A point on a map, in terms that stay true when the map moves.
#[derive(Clone, Copy, Debug, PartialEq, MapEntities)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TilePoint {
    #[entities]
    pub at: MapTile,
    /// From the tile's centre, in lattice coordinates.
    pub offset: Vec2,
}

impl TilePoint {
    pub fn centered(at: MapTile) -> Self {
        Self {
            at,
            offset: Vec2::ZERO,
        }
    }

    pub fn is_centered(&self) -> bool {
        self.offset == Vec2::ZERO
    }
}

impl GridPosition {
    pub fn is_animated(&self) -> bool {
        self.at_link.is_some() && self.held_at_link
    }

    /// The tile that the unit stands on or is entering.
    pub fn tile(&self) -> Option<MapTile> {
        self.segment.map(|segment| segment.to.at)
    }
}

/// Marks a unit in a crowd. If it has a [`GridPosition`] the crowd moves it, and it may leave its path.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_tilepath"]
#[type_name = "Steered"]
pub(crate) struct InCrowd {
    /// Tiles that its next plan avoids if it can.
    #[entities]
    pub avoid: Vec<MapTile>,
}
