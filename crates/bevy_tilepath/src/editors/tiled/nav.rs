//! The component that says what a Tiled map's layers and tiles mean.

use bevy::prelude::*;

use crate::editors::adoption::Adopted;
use crate::map::{Blueprint, NavMap, Terrain};

/// Makes the `TiledMap` on the same entity a [`NavMap`].
///
/// Names match whatever their letter case and surrounding spaces, an exact match first; an unknown
/// one fails the map. Where rules overlap, a wall wins; otherwise the upper layer does, and on one
/// tile the later rule.
///
/// A file that fails to load leaves the entity in place, with the reason in its
/// [`MapStatus`](crate::MapStatus), where the loader alone would despawn it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[require(NavMap, Blueprint, Adopted)]
#[reflect(Component, Default)]
#[type_path = "bevy_tilepath"]
pub struct TiledNav {
    pub(super) rules: Vec<(Selector, Terrain)>,
    pub(super) cost_property: Option<String>,
    pub(super) empty: Terrain,
    pub(super) is_static: bool,
}

#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
pub(super) enum Selector {
    Layer(String),
    CollisionShape,
    Class(String),
    Property(String),
}

impl TiledNav {
    /// All in the layer with this name is a wall.
    pub fn walls(layer: impl Into<String>) -> Self {
        Self::default().with_layer(layer, Terrain::WALL)
    }

    /// All in the layer with this name is ground, and cells that no rule covers are walls.
    pub fn floor(layer: impl Into<String>) -> Self {
        let empty = Terrain::WALL;
        Self { empty, ..default() }.with_layer(layer, Terrain::GROUND)
    }

    /// All in the tile layer, object layer or group with this name is this terrain, even if it is
    /// hidden. An object covers the cells whose centres it contains.
    #[must_use]
    pub fn with_layer(self, layer: impl Into<String>, terrain: Terrain) -> Self {
        self.with(Selector::Layer(layer.into()), terrain)
    }

    /// Tiles that have a collision shape are walls, in any tile layer.
    #[must_use]
    pub fn with_collision_shapes(self) -> Self {
        self.with(Selector::CollisionShape, Terrain::WALL)
    }

    /// Tiles of this class are this terrain, in any tile layer.
    #[must_use]
    pub fn with_class(self, class: impl Into<String>, terrain: Terrain) -> Self {
        self.with(Selector::Class(class.into()), terrain)
    }

    /// Tiles that have this property are this terrain, in any tile layer, unless its value is
    /// false or zero.
    #[must_use]
    pub fn with_property(self, property: impl Into<String>, terrain: Terrain) -> Self {
        self.with(Selector::Property(property.into()), terrain)
    }

    /// This tile property is the cost of entering the tile: an int, a float or a numeric string,
    /// which may be a member of a class property.
    ///
    /// A tile whose class or property gives it a terrain sets that terrain's cost. Otherwise each
    /// distinct cost takes a terrain id, from 254 down to 128.
    #[must_use]
    pub fn with_costs(mut self, property: impl Into<String>) -> Self {
        self.cost_property = Some(property.into());
        self
    }

    /// As [`CollisionLayer::declared_static`](crate::CollisionLayer::declared_static), for every
    /// tile layer of the map.
    #[must_use]
    pub fn declared_static(mut self) -> Self {
        self.is_static = true;
        self
    }

    fn with(mut self, selector: Selector, terrain: Terrain) -> Self {
        self.rules.push((selector, terrain));
        self
    }
}

/// The index of a rule, and the terrain that it gives.
pub(super) type Verdict = Option<(usize, Terrain)>;

/// A wall wins, and otherwise the later rule.
pub(super) fn stronger(a: Verdict, b: Verdict) -> Verdict {
    let verdicts = a.into_iter().chain(b);
    verdicts.max_by_key(|&(rule, terrain)| (terrain == Terrain::WALL, rule))
}
