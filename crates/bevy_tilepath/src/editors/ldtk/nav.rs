//! The component that says what an LDtk project's IntGrid values mean.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::{LayerDefinition, Type};

use crate::editors::names;
use crate::map::{Blueprint, MapError, NavMap, Terrain};

/// Makes a map of each loaded level of the `LdtkProjectHandle` on the same entity, and joins those
/// that adjoin.
///
/// Names match whatever their letter case and surrounding spaces, an exact match first; an unknown
/// one fails the maps. Where layers overlap, a wall wins, and otherwise the upper layer. A
/// [`NavMap`] on this entity sets the costs of all levels.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[require(NavMap, Blueprint)]
#[reflect(Component, Default)]
#[type_path = "bevy_tilepath"]
pub struct LdtkNav {
    rules: Vec<(String, Values, Terrain)>,
    pub(super) empty: Terrain,
}

#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
enum Values {
    All,
    Number(i32),
    Named(String),
}

impl LdtkNav {
    /// Every value of the IntGrid layer with this name is a wall.
    pub fn walls(layer: impl Into<String>) -> Self {
        Self::default().with_layer(layer, Terrain::WALL)
    }

    /// Every value of the IntGrid layer with this name is ground, and cells that no rule covers
    /// are walls.
    pub fn floor(layer: impl Into<String>) -> Self {
        let empty = Terrain::WALL;
        Self { empty, ..default() }.with_layer(layer, Terrain::GROUND)
    }

    /// Every value of an IntGrid layer is this terrain, except those with a rule of their own.
    #[must_use]
    pub fn with_layer(mut self, layer: impl Into<String>, terrain: Terrain) -> Self {
        self.rules.push((layer.into(), Values::All, terrain));
        self
    }

    /// One value of an IntGrid layer is this terrain.
    #[must_use]
    pub fn with_value(mut self, layer: impl Into<String>, value: i32, terrain: Terrain) -> Self {
        self.rules
            .push((layer.into(), Values::Number(value), terrain));
        self
    }

    /// The value of an IntGrid layer that has this name in the editor is this terrain.
    #[must_use]
    pub fn with_named_value(
        mut self,
        layer: impl Into<String>,
        value: impl Into<String>,
        terrain: Terrain,
    ) -> Self {
        self.rules
            .push((layer.into(), Values::Named(value.into()), terrain));
        self
    }

    /// The legend of each layer that is named, by its uid, in the order of first mention.
    pub(super) fn legends(
        &self,
        layers: &[LayerDefinition],
    ) -> Result<Vec<(i32, Legend)>, MapError> {
        let int_grids: Vec<_> = layers
            .iter()
            .filter(|layer| layer.purple_type == Type::IntGrid)
            .collect();
        let mut legends: Vec<(i32, Legend)> = Vec::new();
        for (name, values, terrain) in &self.rules {
            for layer in names::find("IntGrid layer", name, &int_grids, |layer| &layer.identifier)?
            {
                let known = legends.iter().position(|legend| legend.0 == layer.uid);
                let index = known.unwrap_or(legends.len());
                if known.is_none() {
                    legends.push((layer.uid, Legend::default()));
                }
                legends[index].1.add(layer, values, *terrain)?;
            }
        }
        Ok(legends)
    }
}

/// The terrain of each value of one IntGrid layer. It is kept on that layer's tilemap.
#[derive(Component, Clone, Default)]
pub(super) struct Legend {
    values: BTreeMap<i32, Terrain>,
    others: Option<Terrain>,
}

impl Legend {
    /// Zero is LDtk's empty cell.
    pub(super) fn terrain(&self, value: i32) -> Option<Terrain> {
        self.values
            .get(&value)
            .copied()
            .or(self.others)
            .filter(|_| value != 0)
    }

    fn add(
        &mut self,
        layer: &LayerDefinition,
        values: &Values,
        terrain: Terrain,
    ) -> Result<(), MapError> {
        let kind = format!("value of the layer {:?}", layer.identifier);
        let defined = &layer.int_grid_values;
        match values {
            Values::All => self.others = Some(terrain),
            Values::Number(number) if defined.iter().any(|value| value.value == *number) => {
                self.values.insert(*number, terrain);
            }
            Values::Number(number) => {
                let known = defined.iter().map(|value| value.value.to_string());
                return Err(names::unknown(&kind, &number.to_string(), known));
            }
            Values::Named(name) => {
                let found = names::find(&kind, name, defined, |value| {
                    value.identifier.as_deref().unwrap_or_default()
                })?;
                self.values
                    .extend(found.iter().map(|value| (value.value, terrain)));
            }
        }
        Ok(())
    }
}
