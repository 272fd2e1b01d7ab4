//! What the rules make of each tile in a map's tilesets.

use std::collections::BTreeMap;

use bevy_ecs_tiled::prelude::tiled::{Map, Properties, PropertyValue, Tile, TileId, Tileset};
use tilepath::Weight;

use super::nav::{Selector, TiledNav, Verdict, stronger};
use crate::editors::names;
use crate::map::{MapError, Terrain};

/// Terrain ids below this are left to the game.
const LEAST_COST_TERRAIN: u8 = 128;

/// One tile of one tileset.
pub(super) struct TileKind<'map> {
    pub(super) tileset_index: usize,
    pub(super) id: TileId,
    /// The `TileTextureIndex` that draws it, which is all that a game changes to edit a tile.
    pub(super) texture: u32,
    tileset: &'map Tileset,
    tile: Tile<'map>,
    /// Those within class properties too, the outer ones first.
    properties: Vec<(String, PropertyValue)>,
    verdict: Verdict,
    /// The terrain that stands for its cost.
    priced: Option<Terrain>,
}

impl TileKind<'_> {
    /// Its terrain in a layer that has this verdict.
    pub(super) fn terrain(&self, layer: Verdict) -> Option<Terrain> {
        match stronger(self.verdict, layer) {
            None => self.priced,
            Some((_, Terrain::GROUND)) => self.priced.or(Some(Terrain::GROUND)),
            Some((_, terrain)) => Some(terrain),
        }
    }

    fn property(&self, name: &str) -> Option<&(String, PropertyValue)> {
        names::matching(name, &self.properties, |property| &property.0)
            .first()
            .copied()
    }

    fn refuse(&self, (property, value): &(String, PropertyValue), remedy: &str) -> MapError {
        MapError::BadProperty {
            tileset: self.tileset.name.clone(),
            tile: self.id,
            property: property.clone(),
            value: match value {
                PropertyValue::StringValue(text) => format!("{text:?}"),
                PropertyValue::BoolValue(flag) => flag.to_string(),
                _ => number(value).map_or("not a number".to_owned(), |number| number.to_string()),
            },
            remedy: remedy.to_owned(),
        }
    }
}

/// The tiles in order of tileset and id, and the costs of their terrains.
pub(super) fn read_tilesets<'map>(
    map: &'map Map,
    nav: &TiledNav,
) -> Result<(Vec<TileKind<'map>>, Vec<(Terrain, Weight)>), MapError> {
    let mut kinds = list_tiles(map);
    for (rule, (selector, terrain)) in nav.rules.iter().enumerate() {
        let chosen = select(selector, &kinds)?;
        for (kind, _) in kinds.iter_mut().zip(chosen).filter(|(_, chosen)| *chosen) {
            kind.verdict = stronger(kind.verdict, Some((rule, *terrain)));
        }
    }
    let weights = match &nav.cost_property {
        Some(property) => price(property, &mut kinds, nav)?,
        None => Vec::new(),
    };
    Ok((kinds, weights))
}

fn list_tiles(map: &Map) -> Vec<TileKind<'_>> {
    let mut kinds = Vec::new();
    for (tileset_index, tileset) in map.tilesets().iter().enumerate() {
        // The loader numbers a collection's images in the order that the tileset gives them.
        let is_atlas = tileset.image.is_some();
        let drawn = tileset
            .tiles()
            .filter(|(_, tile)| is_atlas || tile.image.is_some());
        kinds.extend(drawn.zip(0..).map(|((id, tile), position)| {
            let mut properties = Vec::new();
            flatten(&tile.properties, &mut properties);
            TileKind {
                tileset_index,
                id,
                texture: if is_atlas { id } else { position },
                tileset,
                tile,
                properties,
                verdict: None,
                priced: None,
            }
        }));
    }
    kinds.sort_by_key(|kind| (kind.tileset_index, kind.id));
    kinds
}

fn flatten(properties: &Properties, flat: &mut Vec<(String, PropertyValue)>) {
    let sorted = BTreeMap::from_iter(properties);
    flat.extend(
        sorted
            .iter()
            .map(|(&name, &value)| (name.clone(), value.clone())),
    );
    for value in sorted.values() {
        if let PropertyValue::ClassValue { properties, .. } = value {
            flatten(properties, flat);
        }
    }
}

/// Whether the selector picks each tile.
fn select(selector: &Selector, kinds: &[TileKind]) -> Result<Vec<bool>, MapError> {
    let each = |test: &dyn Fn(&TileKind) -> bool| kinds.iter().map(test).collect();
    Ok(match selector {
        Selector::Layer(_) => Vec::new(),
        Selector::CollisionShape => each(&|kind| {
            let shapes = kind.tile.collision.as_ref();
            shapes.is_some_and(|shapes| !shapes.object_data().is_empty())
        }),
        Selector::Class(class) => {
            let mut classes: Vec<_> = kinds.iter().map(|kind| &kind.tile.user_type).collect();
            classes.retain(|class| !class.is_empty());
            let mut found = names::find("tile class", class, &classes, |class| class)?;
            found.dedup();
            each(&|kind| found.contains(&&&kind.tile.user_type))
        }
        Selector::Property(name) => {
            require_property(name, kinds)?;
            each(&|kind| {
                kind.property(name)
                    .is_some_and(|property| is_set(&property.1))
            })
        }
    })
}

fn require_property(name: &str, kinds: &[TileKind]) -> Result<(), MapError> {
    let all: Vec<_> = kinds.iter().flat_map(|kind| &kind.properties).collect();
    names::find("tile property", name, &all, |property| &property.0).map(drop)
}

fn is_set(value: &PropertyValue) -> bool {
    match value {
        PropertyValue::BoolValue(flag) => *flag,
        PropertyValue::StringValue(text) if text.trim().eq_ignore_ascii_case("false") => false,
        _ => number(value) != Some(0.0),
    }
}

fn number(value: &PropertyValue) -> Option<f64> {
    match value {
        PropertyValue::IntValue(int) => Some(f64::from(*int)),
        // By way of its shortest decimal, so that 0.1 is the same cost as a float and as a string.
        PropertyValue::FloatValue(float) => float.to_string().parse().ok(),
        PropertyValue::StringValue(text) => text.trim().parse().ok(),
        _ => None,
    }
}

/// Gives each tile with a cost a terrain that has it.
fn price(
    name: &str,
    kinds: &mut [TileKind],
    nav: &TiledNav,
) -> Result<Vec<(Terrain, Weight)>, MapError> {
    require_property(name, kinds)?;
    let mut spare = (LEAST_COST_TERRAIN..Terrain::WALL.0).rev().map(Terrain);
    let mut named = BTreeMap::new();
    let mut unnamed = BTreeMap::from([(Weight::ONE, Terrain::GROUND)]);
    for kind in kinds {
        let terrain = kind.verdict.map_or(Terrain::GROUND, |verdict| verdict.1);
        let Some(property) = kind.property(name).filter(|_| terrain != Terrain::WALL) else {
            continue;
        };
        let weight = number(&property.1).and_then(|cost| Weight::new(cost).ok());
        let weight =
            weight.ok_or_else(|| kind.refuse(property, "use a number from 0.001 to 10000"))?;
        if terrain != Terrain::GROUND {
            if *named.entry(terrain).or_insert(weight) != weight {
                return Err(kind.refuse(property, "give all the tiles of one terrain one cost"));
            }
        } else if let Some(&terrain) = unnamed.get(&weight) {
            kind.priced = Some(terrain);
        } else {
            let unused = spare.find(|id| nav.rules.iter().all(|rule| rule.1 != *id));
            let unused =
                unused.ok_or_else(|| kind.refuse(property, "use at most 127 different costs"))?;
            unnamed.insert(weight, unused);
            kind.priced = Some(unused);
        }
    }
    let unnamed = unnamed
        .into_iter()
        .map(|(weight, terrain)| (terrain, weight));
    Ok(unnamed.chain(named).collect())
}
