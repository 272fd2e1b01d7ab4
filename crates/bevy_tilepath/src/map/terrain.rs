//! The words that maps and profiles share, in a form that Bevy can reflect.

use bevy::prelude::*;

/// A kind of ground. A game numbers its own from 1 to 254: `const MUD: Terrain = Terrain(1);`.
///
/// As a component on a tile, it overrides the rule of the tile's
/// [`CollisionLayer`](crate::CollisionLayer).
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(immutable)]
#[reflect(Component, Default, PartialEq, Hash)]
#[type_path = "bevy_tilepath"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terrain(pub u8);

impl Terrain {
    /// Plain ground, where a straight step costs 1.
    pub const GROUND: Self = Self(tilepath::Terrain::GROUND.0);
    /// What nobody enters, unless a profile gives it a cost.
    pub const WALL: Self = Self(tilepath::Terrain::WALL.0);
}

impl From<Terrain> for tilepath::Terrain {
    fn from(terrain: Terrain) -> Self {
        Self(terrain.0)
    }
}

impl From<tilepath::Terrain> for Terrain {
    fn from(terrain: tilepath::Terrain) -> Self {
        Self(terrain.0)
    }
}

/// What a profile must hold to pass a door or take a locked link.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key(pub u8);

impl From<Key> for tilepath::Key {
    fn from(key: Key) -> Self {
        Self(key.0)
    }
}

impl From<tilepath::Key> for Key {
    fn from(key: tilepath::Key) -> Self {
        Self(key.0)
    }
}

/// A step along the grid's own axes, which on isometric and hex maps are not the screen's.
///
/// Hexes have no `NorthEast` or `SouthWest`.
/// [`MapGeometry::direction`](crate::MapGeometry::direction) names the step between two tiles.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[reflect(PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// +x.
    East,
    /// +x and +y.
    NorthEast,
    /// +y.
    North,
    /// −x and +y.
    NorthWest,
    /// −x.
    West,
    /// −x and −y.
    SouthWest,
    /// −y.
    South,
    /// +x and −y.
    SouthEast,
}

macro_rules! convert_directions {
    ($from:ty => $to:ty) => {
        impl From<$from> for $to {
            fn from(direction: $from) -> Self {
                match direction {
                    <$from>::East => Self::East,
                    <$from>::NorthEast => Self::NorthEast,
                    <$from>::North => Self::North,
                    <$from>::NorthWest => Self::NorthWest,
                    <$from>::West => Self::West,
                    <$from>::SouthWest => Self::SouthWest,
                    <$from>::South => Self::South,
                    <$from>::SouthEast => Self::SouthEast,
                }
            }
        }
    };
}

convert_directions!(Direction => tilepath::Direction);
convert_directions!(tilepath::Direction => Direction);
